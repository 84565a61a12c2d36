"""Projector mode, the link, and saving figures and handouts."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.actions import go_to
from tests.browser.driving import PHONE, control, settle

LARGE = {"width": 1920, "height": 1080}
# Python runs this in the dashboard's process before anything else.
IN_A_CLASSROOM = """
import sys
sys.path.insert(0, {root!r})
from pages.parts.runtime import classroom
classroom.address = lambda: "http://198.51.100.7:8501"
"""


def save(page, label, folder):
    page.keyboard.press("Escape")
    page.locator(".toolbar").get_by_label("Save").click()
    with page.expect_download() as waiting:
        page.locator(".toolbar-panel").get_by_role("button", name=label).first.click()
    path = folder / waiting.value.suggested_filename
    waiting.value.save_as(path)
    return path


def opened_offline(browser, path):
    page = browser.new_context(offline=True).new_page()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    return page


@pytest.mark.parametrize(
    ("link", "figure", "name", "word"),
    [
        ("/fit", "y against x", "random-data-seed-42-y-against-x", "Truth"),
        ("/basis", "NMF basis images", "generated-persian-digits-nmf-basis-images", "(7)"),
        ("/basis", "Confusion matrix", "generated-persian-digits-confusion-matrix", "recall"),
        ("/why", "Residuals as squares", "9-points-residuals-as-squares", "x"),
    ],
)
def test_a_figure_is_saved_dark_on_white_from_the_dark_theme(
    visit, tmp_path, link, figure, name, word
):
    page = visit(link, color_scheme="dark")
    svg, png = (save(page, re.compile(f"{figure}.* {kind}"), tmp_path) for kind in ("SVG", "PNG"))
    assert svg.name.startswith(name) and png.stem == svg.stem
    assert word in ElementTree.parse(svg).getroot().itertext()
    grey = np.asarray(Image.open(png).convert("L"))
    assert max(grey.shape) >= 2399 and grey[0, 0] == 255 and (grey < 110).mean() > 0.0002


def test_a_screens_handout_opens_offline_with_its_formula_figures_and_settings(
    visit, browser, tmp_path
):
    page = opened_offline(browser, save(visit("/race?noise=0.7&rate=0.2"), "handout", tmp_path))
    expect(page.locator("math")).to_contain_text("0.2")
    expect(page.locator("img.figure")).to_have_count(3)
    expect(page.locator(".settings")).to_contain_text("Noise0.7")
    expect(page.locator(".racer.descent")).to_contain_text("converged")
    expect(page.locator("button, input, script")).to_have_count(0)
    assert page.pdf().count(b"/Type /Page\n") == 1
    page.context.close()


def test_a_lessons_handout_has_every_step(visit, browser, tmp_path):
    lesson = visit("/fit?lesson=singular&step=2")
    page = opened_offline(browser, save(lesson, "handout", tmp_path))
    expect(page.locator("section h2")).to_have_text(
        [re.compile("need"), re.compile("repeats"), re.compile("unique")]
    )
    expect(page.locator("section").nth(1)).to_contain_text("2 of 3")
    expect(lesson.locator(".lesson h2")).to_contain_text("repeats")
    page.context.close()


def test_projector_mode_fills_the_screen_and_lasts_through_a_lesson(visit):
    page = visit("/fit?lesson=line&step=1", viewport=LARGE)
    chart, title = page.locator(".js-plotly-plot"), page.locator("h1")
    usual = chart.bounding_box()["height"], title.bounding_box()["height"]
    page.get_by_label("Projector").click()
    page.wait_for_function("document.querySelector('.js-plotly-plot')?.clientHeight > 600")
    settle(page)
    box = chart.bounding_box()
    assert 0.9 * LARGE["height"] < box["y"] + box["height"] <= LARGE["height"]
    assert title.bounding_box()["height"] > 1.3 * usual[1]
    expect(control(page, "noise")).to_be_visible()
    expect(control(page, "rows")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("step=2&projector=true"))
    page.keyboard.press("PageUp")
    expect(page).to_have_url(re.compile("step=1&projector=true"))
    page.get_by_label("Projector").click()
    settle(page)
    assert chart.bounding_box()["height"] == usual[0]


def test_in_a_classroom_the_start_page_and_copied_links_have_its_address(visit, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(IN_A_CLASSROOM.format(root=str(driving.ROOT)))
    with driving.serve(PYTHONPATH=tmp_path) as server:
        page = visit("/fit?noise=2", on=server, permissions=["clipboard-read"])
        page.locator(".toolbar").get_by_label("Link").click()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == "http://198.51.100.7:8501/fit?noise=2"
        go_to(page, "Start")
        expect(page.locator(".join")).to_contain_text("http://198.51.100.7:8501")
        assert page.get_by_alt_text("QR code").bounding_box()["height"] > 100


def test_on_a_phone_no_toolbar_covers_a_chart_and_no_table_is_cut_off(visit):
    page = visit("/fit?features=3&tab=statistics", viewport=PHONE, has_touch=True, is_mobile=True)
    assert page.locator(".listing").first.evaluate("box => box.scrollWidth <= box.clientWidth")
    page.get_by_role("tab", name="Fit", exact=True).tap()
    page.locator(".js-plotly-plot").tap()
    expect(page.locator(".modebar")).to_be_hidden()
    page.locator(".toolbar").get_by_label("Save").tap()
    expect(page.locator(".toolbar-panel")).to_be_in_viewport(ratio=1)
