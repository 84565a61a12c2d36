"""What a visitor does on the screens, for the tests to string together."""

import io
from urllib.parse import parse_qs, urlsplit

import openpyxl

from engine.digits.examples import written
from engine.digits.reading.ink.pad import PAD_WIDTH, draw_strokes
from tests.browser.driving import settle
from tests.digits.scenes import saved


def go_to(page, screen):
    page.get_by_test_id("stTopNavLink").filter(has_text=screen).last.click()
    settle(page)


def go_back(page):
    page.go_back()
    settle(page)


def reload(page):
    page.reload()
    page.locator("h1").wait_for()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def choose(page, label, option):
    settle(page)
    menu(page, label).get_by_role("combobox").click()
    page.get_by_role("option", name=option).click()
    settle(page)


def menu(page, label):
    return page.get_by_test_id("stSelectbox").filter(has=page.get_by_text(label, exact=True))


def press(page, label):
    page.locator("button:visible", has=page.get_by_text(label, exact=True)).first.click()
    settle(page)


def upload(page, files):
    """`files` maps each name to its text or bytes."""
    contents = {n: data.encode() if isinstance(data, str) else data for n, data in files.items()}
    page.get_by_test_id("stFileUploaderDropzoneInput").first.set_input_files(
        [{"name": name, "mimeType": "", "buffer": data} for name, data in contents.items()]
    )
    page.get_by_test_id("stFileChip").first.wait_for(state="detached")
    settle(page)


def query(page):
    return parse_qs(urlsplit(page.url).query, keep_blank_values=True)


def source(page):
    """What the screen says that its result comes from."""
    return page.locator(".st-key-heading .source")


def chart_pixel(page, x, y, chart=".js-plotly-plot"):
    return page.locator(chart).first.evaluate(
        """(chart, [x, y]) => {
            const box = chart.querySelector('.nsewdrag').getBoundingClientRect();
            const {xaxis, yaxis} = chart._fullLayout;
            return [box.left + xaxis.d2p(x), box.top + yaxis.d2p(y)];
        }""",
        [x, y],
    )


def on_pad(page, strokes):
    page.locator(".pad svg").scroll_into_view_if_needed()
    box = page.locator(".pad svg").bounding_box()
    return [(s * box["width"] / PAD_WIDTH + (box["x"], box["y"])).tolist() for s in strokes]


def draw(page, strokes):
    for stroke in on_pad(page, strokes):
        page.mouse.move(*stroke[0])
        page.mouse.down()
        for point in stroke[1:]:
            page.mouse.move(*point)
        page.mouse.up()


def picture(text, script="persian"):
    return saved(draw_strokes(written(text, script, 100)))


def workbook(sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
