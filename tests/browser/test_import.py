"""The import step and pasting, as a visitor uses them."""

from playwright.sync_api import expect

from tests.browser.actions import choose, go_to, menu, press, query, source, upload
from tests.browser.driving import PHONE, metric, settle

GAUGE = (
    "River gauge\n\nid;<b>site</b>;flow;depth;level\n"
    "11;1;1;5;3\n12;2;2;3;5\n13;1;<5;4;1\n14;2;4;9;-99,99\n15;1;5;2;11\n16;2;6;7;13\n17;1;8;1;17\n"
    "18;2;9;6;19\n"
)


def type_into(page, label, words, key="Enter"):
    box = page.get_by_role("textbox", name=label)
    box.fill(words)
    box.press(key)
    settle(page)


def features(page):
    return page.locator("[class*=st-key-features-]")


def test_the_guesses_are_shown_on_the_cells_and_can_be_changed(visit):
    page = visit("/fit?source=upload")
    upload(page, {"gauge.csv": GAUGE})
    expect(metric(page, "Rows used")).to_have_text("6 of 8")
    press(page, "Check the import")
    grid = page.locator(".import-grid")
    expect(grid.locator("tr.header")).to_contain_text("<b>site</b>")
    expect(grid.locator("tr.dropped")).to_contain_text(["'flow' is not a number", "-99,99"])

    grid.get_by_role("button", name="level").click()
    settle(page)
    expect(page.get_by_role("textbox", name="Missing codes")).to_have_value("-99.99")
    type_into(page, "Missing codes", "")
    expect(grid.locator("tr.dropped")).to_have_count(1)
    grid.get_by_role("button", name="site").click()
    choose(page, "Kind", "Category")
    expect(grid.get_by_role("button", name="site")).to_contain_text("Category · feature")
    type_into(page, "Rows of data", "soon")
    expect(page.locator(".problem")).to_contain_text("'soon' is no range")
    type_into(page, "Rows of data", "4-10")
    press(page, "Show the fit")
    expect(metric(page, "Rows used")).to_have_text("6 of 7")
    expect(page.get_by_test_id("stMain")).to_contain_text("<b>site</b>=2")

    press(page, "Check the import")
    press(page, "Undo changes")
    expect(grid.locator("tr.dropped")).to_have_count(2)
    press(page, "Show the fit")
    features(page).get_by_role("button", name="site").last.click()
    choose(page, "Target", "depth")
    expect(features(page)).to_contain_text("flow")
    expect(features(page)).not_to_contain_text("site")
    assert query(page).keys() == {"source"}


def test_a_date_that_reads_two_ways_opens_the_step_at_its_column(visit):
    page = visit("/fit?source=upload", viewport=PHONE)
    upload(page, {"days.csv": "y,day\n1,01/02/2024\n3,01/03/2024\n7,01/05/2024\n"})
    expect(page.locator(".problem")).to_contain_text("could be 2024-02-01 or 2024-01-02")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    choose(page, "Format", "Month first")
    expect(metric(page, "Slope")).to_have_text("2")


def test_a_pasted_table_keeps_its_names_and_stays_out_of_the_address(visit):
    page = visit("/fit?source=by-hand")
    type_into(page, "Points", "1,2\n2,4\n3,6,1\n4,8", "Control+Enter")
    expect(page.locator(".remarks")).to_contain_text("Dropped row 3")
    pasted = "t\tcounts\tσ\n0\t40\t2\n1\t30\t1\n2\t20\t3\n3\t10\t1"
    type_into(page, "Points", pasted, "Control+Enter")
    expect(source(page)).to_have_text("Pasted table")
    expect(menu(page, "Target").get_by_role("combobox")).to_have_value("counts")
    expect(menu(page, "Uncertainty").get_by_role("combobox")).to_have_value("σ, as σ")
    expect(metric(page, "Slope")).to_have_text("-10")
    assert "counts" not in page.url
    go_to(page, "Race")
    type_into(page, "Pasted text", "t,y\n1,2\n2,5\n3,8", "Control+Enter")
    go_to(page, "Fit")
    expect(metric(page, "Slope")).to_have_text("3")
    press(page, "Remove")
    type_into(page, "Or paste cells", "a,b\n1,2\n2,6\n3,10", "Control+Enter")
    expect(metric(page, "Slope")).to_have_text("4")
