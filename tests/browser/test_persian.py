import re

import pytest
from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.actions import go_to, upload

PERSIAN = re.compile("[\u0600-\u06ff]")
SCREENS = ["", "why", "fit", "race", "basis", "rank", "anls", "solvers", "factor", "read"]


def test_the_browsers_language_is_followed_until_the_visitor_switches(visit):
    page = visit("/why", locale="fa-IR")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    expect(page.locator("h1")).to_have_text("چرا کمترین مربعات")
    page.get_by_role("button", name="English").click()
    expect(page.locator("h1")).to_have_text("Why least squares")
    expect(page.locator("html")).to_have_attribute("dir", "ltr")
    expect(page.locator(".squares button")).to_have_text("Let the normal equation finish")
    expect(page).to_have_url(re.compile("lang=en"))


def test_the_language_travels_through_a_lesson_and_to_other_screens(visit):
    page = visit("/")
    page.get_by_role("button", name="فارسی").click()
    page.get_by_role("link", name="چرا مربع‌ها؟").click()
    page.get_by_role("link", name="بعدی").click()
    expect(page.locator(".lesson h2")).to_have_text("چرا خود خطاها را جمع نکنیم؟")
    expect(page).to_have_url(re.compile("step=2.*lang=fa"))
    go_to(page, "مسابقه")
    expect(page.locator("h1")).to_have_text("مسابقه")
    expect(page).to_have_url(re.compile(r"/race\?lang=fa$"))


def test_one_link_gives_the_same_figures_in_both_languages(visit):
    english, persian = (
        visit(f"/race?slope=-1.5&seed=7&lang={code}").locator(".theta bdi").all_inner_texts()
        for code in ("en", "fa")
    )
    assert english == persian
    assert float(persian[1]) == pytest.approx(-1.5, abs=0.3)


def test_a_slider_follows_the_pointer_and_a_field_takes_persian_numerals(visit):
    page = visit("/fit?lang=fa", locale="fa-IR", viewport={"width": 1280, "height": 1200})
    thumb = driving.control(page, "noise").get_by_test_id("stSliderThumbValue").locator("..")
    start = thumb.bounding_box()
    x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 80, y, steps=4)
    page.mouse.up()
    expect(page).to_have_url(re.compile("noise="))
    driving.settle(page)
    assert float(driving.slider(page, "noise").input_value()) > 2
    assert thumb.bounding_box()["x"] - start["x"] == pytest.approx(80, abs=6)

    page.locator("details", has=driving.control(page, "seed")).locator("summary").click()
    field = driving.control(page, "seed").locator("input")
    field.select_text()
    page.keyboard.type("۱۴۰۵")
    field.press("Enter")
    expect(page).to_have_url(re.compile("seed=1405"))


def test_an_error_about_an_upload_is_in_persian(visit):
    page = visit("/fit?source=upload&lang=fa")
    upload(page, {"days.csv": "y,day\n1,01/02/2024\n3,01/03/2024\n7,01/05/2024\n"})
    problem = page.locator(".problem")
    expect(problem).to_contain_text("2024-02-01")
    assert PERSIAN.search(problem.inner_text())
    words = re.sub(r"--format|\w+-first", "", problem.inner_text())  # typed at the command line
    assert set(re.findall("[A-Za-z]{3,}", words)) <= {"day", "days", "csv"}


def test_on_a_phone_the_closed_sidebar_and_the_menu_cover_nothing(visit):
    page = visit("/why?lang=fa", viewport=driving.PHONE)
    expect(page.get_by_test_id("stSidebar").get_by_text("استفاده از")).not_to_be_in_viewport()
    menu = page.get_by_test_id("stMainMenuButton").bounding_box()
    assert menu["x"] + menu["width"] <= page.locator(".toolbar").bounding_box()["x"]


@pytest.mark.parametrize("screen", SCREENS)
def test_each_screen_opens_in_persian(visit, screen):
    page = visit(f"/{screen}?lang=fa")
    expect(page.locator("html")).to_have_attribute("lang", "fa")
    assert PERSIAN.search(page.locator("h1").inner_text())
