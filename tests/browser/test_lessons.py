import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pages.parts.lessons import catalogue
from tests.browser import driving
from tests.browser.actions import go_back, go_to, query, reload
from tests.browser.driving import PHONE, control, metric, results, settle, slider

LESSONS, _ = catalogue.load()


def test_a_clicker_goes_through_every_step_of_every_lesson(visit):
    page = visit("/")
    page.locator(".lessons a").first.click()
    for lesson in LESSONS.values():
        for number, step in enumerate(lesson.steps, 1):
            expect(page.locator(".lesson h2")).to_have_text(step.question)
            settle(page)
            assert urlsplit(page.url).path == f"/{step.screen}"
            assert query(page).keys() <= {"lesson", "step", "data"}
            assert query(page)["step"] == [str(number)]
            expect(page.locator("[data-testid=stException], .problem, .notice")).to_have_count(0)
            expect(page.locator(".st-key-heading-method .katex").first).to_be_in_viewport()
            expect(page.locator(".katex-error")).to_have_count(0)
            expect(page.locator(".lesson a.next")).to_be_in_viewport(ratio=1)
            for key in set(step.controls) - {"from"}:  # that one appears after a drag
                expect(control(page.locator(".st-key-lesson"), key)).to_be_visible()
            page.keyboard.press("PageDown")
    expect(page.locator(".lessons").first).to_be_visible()


def test_a_step_is_a_link_from_any_screen_and_keeps_its_changes(visit):
    page = visit("/basis?lesson=diverge&step=3")
    expect(page.locator(".racer.descent")).to_contain_text("diverged")
    assert urlsplit(page.url).path == "/race"
    for _ in range(3):
        slider(page, "rate").press("ArrowLeft")  # a control keeps its arrows
    expect(page.locator(".racer.descent")).to_contain_text("converged")
    settle(page)
    shown = results(page)
    reload(page)
    assert results(page) == shown
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("step=2$"))
    go_back(page)
    assert results(page) == shown
    go_to(page, "Fit")
    assert query(page) == {"centre": ["1"]}
    expect(page.locator(".lesson")).to_have_count(0)


@pytest.mark.parametrize("link", ["lesson=nothing", "lesson=line&step=99", "lesson=line&step=x"])
def test_a_link_to_no_step_still_opens(visit, link):
    expect(metric(visit(f"/fit?{link}"), "Slope")).to_be_visible()


def test_a_teachers_own_lesson_on_a_phone(visit, tmp_path):
    step = 'link = "fit?slope=-1&noise=0"\ncontrols = ["slope"]\nquestion = "<b>Q</b>"\ndo = "D"\n'
    mine = f'title = "Mine"\nsummary = "S"\n[[steps]]\n{step}'
    (tmp_path / "mine.toml").write_text(mine + 'notice = "N"')
    (tmp_path / "short.toml").write_text(mine)
    with driving.serve(LSQLAB_LESSONS=tmp_path) as server:
        page = visit("/", on=server, viewport=PHONE)
        expect(page.locator(".problem")).to_contain_text(re.compile("short.toml .*'notice'"))
        page.get_by_role("link", name="Mine").click()
        expect(metric(page, "Slope")).to_have_text("-1")
        expect(page.locator(".lesson h2")).to_have_text("<b>Q</b>")
        expect(control(page, "slope")).to_be_in_viewport()
