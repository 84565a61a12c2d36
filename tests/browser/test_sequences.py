"""Sequences that cross screens, files and restarts: no click may crash or change an answer."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from engine.digits.examples import written
from tests.browser import driving
from tests.browser.actions import (
    chart_pixel,
    choose,
    draw,
    go_back,
    go_to,
    menu,
    open_tab,
    picture,
    press,
    query,
    reload,
    source,
    upload,
    workbook,
)
from tests.browser.driving import PHONE, metric, results, settle, slider

LINE = "x,y\n1,3\n2,5.1\n3,7\n4,9\n"


def answer(page):
    return page.locator(".answer .written")


def predicted(page):
    return page.get_by_test_id("stMetric").filter(has_text="Predicted")


def test_two_screens_may_each_have_a_setting_called_example(visit):
    page = visit("/read?example=Number")
    go_to(page, "Basis")
    open_tab(page, "Build a digit")
    expect(page.get_by_alt_text("the sum so far")).to_be_visible()
    expect(driving.control(page, "example").locator("input")).to_have_value("1")
    go_to(page, "Read")
    expect(answer(page)).to_have_text("۱۴۰۵")


def test_parts_added_is_capped_at_k(visit):
    page = visit("/basis?view=Build+a+digit&parts=8&k=8")
    for _ in range(4):
        slider(page, "k").press("ArrowLeft")
    settle(page)
    expect(slider(page, "parts")).to_have_attribute("aria-valuetext", "4")
    assert (query(page)["k"], query(page)["parts"]) == (["4"], ["4"])


def test_a_feature_is_a_category_in_one_file_and_a_number_in_the_next(visit):
    page = visit("/fit?source=Upload&tab=Predict")
    upload(page, {"a.csv": "size,y\nsmall,1\nlarge,5\nsmall,3\nlarge,7\nsmall,2\nlarge,6\n"})
    choose(page, "size", "small")
    expect(predicted(page).get_by_test_id("stMetricValue")).to_have_text("2")
    upload(page, {"b.csv": "size,y\n1,10\n2,20\n4,40\n"})
    expect(predicted(page).get_by_test_id("stMetricValue")).to_have_text("20")
    page.get_by_role("spinbutton").first.fill("7")
    page.keyboard.press("Enter")
    expect(predicted(page).get_by_test_id("stMetricValue")).to_have_text("70")
    assert query(page).keys() == {"source", "tab"}


@pytest.mark.parametrize(
    ("link", "key", "other"),
    [
        ("/basis?data=generated-western&k=20&norm=Stretch", "k", "Solvers"),
        ("/fit?slope=-3&model=Polynomial&tab=Statistics", "noise", "Race"),
        ("/race?rate=0.2&scale=false", "rate", "Fit"),
        ("/rank?seeds=3&norm=Stretch", None, "Basis"),
        ("/solvers?k=4&solvers=HALS&solvers=MU", "k", "Basis"),
        ("/read?example=Chalk&reader=Paper", None, "Start"),
    ],
)
def test_one_back_returns_to_a_screen_as_it_was_left(visit, link, key, other):
    page = visit(link)
    if key:
        slider(page, key).press("ArrowRight")
        settle(page)
    address, shown = page.url, results(page)
    assert shown
    go_to(page, other)
    if key == "k":  # the other screen's change to a shared setting is not this address's
        slider(page, "k").press("ArrowRight")
        settle(page)
    go_back(page)
    assert (page.url, results(page)) == (address, shown)


def test_back_from_a_lesson_is_the_start_page_and_a_lesson_keeps_only_uploads(visit):
    page = visit("/fit?source=Upload&model=Ridge")
    upload(page, {"mine.csv": LINE})
    go_to(page, "Start")
    page.get_by_role("link", name="A line through noise").click()
    expect(metric(page, "Slope")).to_have_text("1.9095")
    page.get_by_label("Leave the lesson").click()
    press(page, "Upload")
    expect(source(page)).to_have_text("mine.csv")
    go_back(page)
    go_back(page)
    expect(page.locator(".lessons").first).to_be_visible()


def test_the_recommended_k_beats_what_basis_was_left_with(visit):
    page = visit("/basis?k=31&view=Build+a+digit&weights=true&draw=5")
    go_to(page, "Which k?")
    slider(page, "train").press("ArrowRight")
    settle(page)
    k = metric(page, "Recommended").inner_text().removeprefix("k = ")
    page.get_by_role("link", name="See the basis images").click()
    expect(page.get_by_alt_text(f"NMF basis images, {k} for each digit")).to_be_visible()
    settle(page)
    expect(page.get_by_text("on 2,000 digits")).to_be_visible()
    assert query(page)["train"] == ["2000"]
    assert not query(page).keys() & {"view", "weights", "draw"}
    shown = results(page)
    reload(page)
    assert results(page) == shown


def test_a_decimal_mark_belongs_to_its_file(visit):
    page = visit("/fit?source=Upload")
    upload(page, {"a.csv": "x;y\n1,500;3\n2,500;5\n4,500;9\n"})
    expect(page.locator(".problem")).to_contain_text("a.csv: '1,500' in column 'x'")
    choose(page, "Decimal mark", "Comma")
    expect(metric(page, "Slope")).to_have_text("2")
    upload(page, {"b.csv": "x,y\n1,1.836\n2,3.672\n4,7.344\n"})
    expect(metric(page, "Slope")).to_have_text("1.836")
    assert query(page).keys() == {"source"}


def test_a_sheet_without_a_table_can_be_left_again(visit):
    page = visit("/fit?source=Upload")
    sheets = {"Data": [["x", "y"], [1, 3], [2, 5], [4, 9]], "Notes": [["Read me"]], "Blank": []}
    upload(page, {"book.xlsx": workbook(sheets)})
    for empty in "Notes", "Blank":
        choose(page, "Sheet", empty)
        expect(page.get_by_test_id("stMain").locator(".problem")).to_contain_text("book.xlsx")
        expect(page.get_by_test_id("stMetric")).to_have_count(0)
        expect(menu(page, "Sheet")).to_be_visible()
    choose(page, "Sheet", "Data")
    expect(metric(page, "Slope")).to_have_text("2")
    expect(source(page)).to_have_text("book.xlsx, sheet Data")


def test_after_a_restart_uploads_are_asked_for_again_and_the_first_click_counts(visit):
    with driving.serve() as first:
        table, pictures, random = (
            visit(link, on=first) for link in ("/fit?source=Upload", "/read", "/fit?noise=0")
        )
        upload(table, {"mine.csv": LINE})
        upload(pictures, {"mine.png": picture("46")})
    for page in table, pictures, random:
        page.locator("[data-test-connection-state=CONNECTED]").wait_for(state="detached")
    with driving.serve(port=urlsplit(first.url).port):
        for page in table, pictures, random:
            page.locator("[data-test-connection-state=CONNECTED]").wait_for()
        open_tab(table, "Statistics")
        press(pictures, "Residual")
        for page in table, pictures:
            expect(page.get_by_test_id("stMain")).to_contain_text("upload it again")
            expect(page.locator("[data-testid=stMetric], .answer")).to_have_count(0)
        upload(table, {"again.csv": LINE})
        expect(source(table)).to_have_text("again.csv")
        slider(random, "slope").press("ArrowRight")
        expect(metric(random, "Slope")).to_have_text("2.1")


def test_an_uploaded_digit_outlasts_an_absent_data_set(visit):
    page = visit("/read?data=hoda")
    upload(page, {"mine.png": picture("8")})
    expect(page.get_by_text("Hoda is not on this computer yet")).to_be_visible()
    press(page, "Residual")
    expect(answer(page)).to_have_text("۸")
    expect(source(page)).to_have_text("mine.png")


def test_a_drawing_outlasts_a_visit_elsewhere(visit):
    page = visit("/read")
    draw(page, written("7", "persian"))
    expect(answer(page)).to_have_text("۷")
    for leave, come_back in ("Fit", go_back), ("Basis", lambda page: go_to(page, "Read")):
        go_to(page, leave)
        come_back(page)
        expect(answer(page)).to_have_text("۷")
        expect(source(page)).to_have_text("Your drawing")
        expect(page.locator(".pad svg path")).to_have_count(1)


def test_a_batch_is_one_click_away_after_a_tap_on_the_pad(visit):
    page = visit("/read")
    upload(page, {"a.png": picture("9"), "b.png": picture("25")})
    page.locator(".pad svg").click()
    expect(source(page)).to_have_text("Your drawing")
    press(page, "Uploads")
    expect(page.get_by_role("button", name="Download the table")).to_be_visible()
    expect(answer(page)).to_have_text("۲۵")
    press(page, "Remove all")
    expect(page.locator(".notice")).to_contain_text("no picture")
    expect(answer(page)).to_have_count(0)


@pytest.mark.parametrize("pause", [150, 40])
def test_quick_clicks_on_the_chart_all_count(visit, pause):
    page = visit("/fit?source=By+hand&points=0,0%0A17,17")
    for x, y in [chart_pixel(page, n, n + 3 * (-1) ** n * (2 < n < 15)) for n in range(1, 17)]:
        page.mouse.click(x, y)
        page.wait_for_timeout(pause)
    expect(metric(page, "Rows used")).to_have_text("18")
    settle(page)
    assert len(query(page)["points"][0].split()) == 18


def test_a_click_straight_after_an_edit_does_not_undo_it(visit):
    page = visit("/fit?source=By+hand&points=0,0%0A17,17")
    tab = page.get_by_role("tab", name="Statistics").bounding_box()
    page.mouse.click(*chart_pixel(page, 5, 10))
    page.wait_for_timeout(30)
    page.mouse.click(tab["x"] + 10, tab["y"] + 10)
    expect(metric(page, "Degrees of freedom")).to_have_text("1")


def test_points_that_cannot_be_used_are_not_replaced_by_others(visit):
    page = visit("/fit?source=By+hand&points=one+two")
    expect(page.get_by_test_id("stMain").locator(".problem")).to_contain_text("cannot be used")
    expect(page.get_by_test_id("stMetric")).to_have_count(0)


def test_a_tap_opens_that_confusion_cell_in_view(visit):
    page = visit("/basis", viewport=PHONE, has_touch=True, is_mobile=True)
    for digit, name in (3, "۳ (3)"), (9, "۹ (9)"), (0, "۰ (0)"):
        page.locator(f".confusion button[value='{digit}-read-as-{digit}']").tap()
        heading = page.get_by_text(f"{name} read as {name}")
        expect(heading).to_be_in_viewport()
        settle(page)
        expect(heading).to_be_in_viewport()
        expect(page.get_by_alt_text("its two reconstructions")).to_be_in_viewport()


def test_two_quick_changes_both_count(visit):
    page = visit("/fit?rows=200000")
    for key in "slope", "noise", "intercept", "slope":
        slider(page, key).press("ArrowRight")
    settle(page)
    assert [query(page)[key] for key in ("slope", "noise", "intercept")] == [
        ["2.2"],
        ["1.3"],
        ["1.1"],
    ]
