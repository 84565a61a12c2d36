import csv
import io
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.optimize import curve_fit

from tests.browser.actions import chart_pixel, choose, go_to, open_tab, press, query, source, upload
from tests.browser.driving import PHONE, PROJECTOR, metric, settle, slider

HOUSES = (
    "Houses sold\n\nId;area;town;price\n"
    "1;50,5;Qom;111\n2;80;Rey;175\n3;?;Qom;90\n4;65;Rey;145\n5;120;Qom;250\n6;99;Qom;208\n"
)
LINE = "/fit?source=By+hand&points=0,0%0A4,4%0A10,10"


def traces(page):
    return page.locator(".js-plotly-plot").first.evaluate(
        "chart => chart._fullData.map(t => ({name: t.name, type: t.type, points: t.x.length}))"
    )


def points_in_link(page):
    lines = query(page)["points"][0].split()
    return np.array([line.split(",") for line in lines], float)


def download(page, label, folder):
    with page.expect_download() as waiting:
        page.get_by_test_id("stDownloadButton").get_by_role("button", name=label).first.click()
    path = folder / waiting.value.suggested_filename
    waiting.value.save_as(path)
    return path


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def test_opens_on_the_tutorials_line_and_keeps_settings_in_the_link(visit):
    page = visit("/fit?noise=banana&rows=-3")
    expect(page.locator(".listing")).to_contain_text("1.90949642")
    expect(page.locator(".listing")).to_contain_text("1.0388102")
    chart = page.locator(".js-plotly-plot").bounding_box()
    assert chart["y"] + chart["height"] <= PROJECTOR["height"]
    slider(page, "slope").press("ArrowRight")
    expect(metric(page, "Slope")).to_have_text("2.0095")
    assert "slope=2.1" in page.url


@pytest.mark.parametrize(
    "settings",
    [
        "features=2&model=Ridge&ridge_degree=2",
        "model=Locally+weighted&curve=1",
        "rows=3&features=5&noise=0",
        "slope=0&noise=0",
        "model=curve&shape=double-exponential&offset=true&log_y=true&log_x=true&band=both&exclude=3",
    ],
)
def test_every_tab_copes(visit, settings):
    page = visit(f"/fit?{settings}")
    for tab in "Statistics", "Residuals", "Overfitting", "Working", "Predict", "Data":
        open_tab(page, tab)
        assert page.get_by_role("tabpanel", name=tab).inner_text().strip()
        assert page.locator("[data-testid=stException], .problem").count() == 0, tab


def test_a_singular_matrix_is_explained(visit):
    page = visit("/fit?duplicate=true&tab=Working")
    expect(metric(page, "Rank")).to_have_text("2 of 3")
    expect(page.locator(".remarks")).to_contain_text("'copy of x' follows from 'x'")
    open_tab(page, "Statistics")
    expect(page.get_by_text("No standard errors")).to_be_visible()


def test_held_out_error_finds_the_true_degree(visit):
    page = visit("/fit?tab=Overfitting&rows=20&curve=1&model=Polynomial&degree=9")
    expect(page.get_by_text("Degree 2 predicts unseen rows best")).to_be_visible()


def test_a_million_rows_are_fitted_and_a_sample_drawn(visit):
    page = visit("/fit?rows=1000000")
    expect(page.get_by_text("All 1,000,000 rows are fitted; a sample of 1,000")).to_be_visible()
    assert max(trace["points"] for trace in traces(page)) == 1000


def test_points_are_added_dragged_and_removed_on_the_chart(visit):
    page = visit(LINE)
    steps_back = page.evaluate("history.length")
    page.mouse.move(*chart_pixel(page, 10, 10))
    page.mouse.down()
    page.mouse.move(*chart_pixel(page, 10, 2), steps=8)
    expect(metric(page, "Slope")).not_to_have_text("1")  # while the button is still down
    page.mouse.up()
    settle(page)
    assert points_in_link(page) == pytest.approx(np.array([[0, 0], [4, 4], [10, 2]]), abs=0.1)
    assert page.evaluate("history.length") <= steps_back
    page.mouse.click(*chart_pixel(page, 7, 8))
    expect(metric(page, "Rows used")).to_have_text("4")
    settle(page)
    page.mouse.click(*chart_pixel(page, 4, 4))
    expect(metric(page, "Rows used")).to_have_text("3")
    settle(page)
    x, y = points_in_link(page).T
    assert x == pytest.approx([0, 10, 7], abs=0.1)
    slope = float(metric(page, "Slope").inner_text())
    assert slope == pytest.approx(np.polyfit(x, y, 1)[0], rel=1e-5)
    for count in "433":  # the whole drag is one step
        press(page, "Undo")
        expect(metric(page, "Rows used")).to_have_text(count)
    assert points_in_link(page).tolist() == [[0, 0], [4, 4], [10, 10]]


def test_a_finger_adds_a_point(visit):
    page = visit(LINE, viewport=PHONE, has_touch=True, is_mobile=True)
    page.locator(".js-plotly-plot").scroll_into_view_if_needed()
    page.touchscreen.tap(*chart_pixel(page, 8, 2))
    expect(metric(page, "Rows used")).to_have_text("4")


def test_an_upload_is_fitted_accounted_for_and_kept_across_screens(visit):
    page = visit("/fit?source=Upload")
    upload(page, {"table.csv": HOUSES})
    expect(metric(page, "Rows used")).to_have_text("5 of 6")
    for sentence in "row 6: 'area' is missing", "Left out 'Id'", "baseline of 'town' is 'Qom'":
        expect(page.locator(".remarks")).to_contain_text(sentence)
    open_tab(page, "Predict")
    page.locator("[class*=st-key-at_area] input").fill("100")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stMetric").filter(has_text="Predicted")).to_contain_text("210")
    choose(page, "Target", "area")
    expect(page.get_by_test_id("stMetric").filter(has_text="Predicted")).to_contain_text("area")
    for screen in "Race", "Start", "Fit":
        go_to(page, screen)
        if screen != "Start":
            expect(source(page)).to_have_text("table.csv")
            expect(page.locator("[class*=st-key-features-]")).to_contain_text("price")


def test_the_downloads_reproduce_the_fit(visit, tmp_path):
    page = visit("/fit?tab=Data&model=Polynomial&degree=2&curve=1")
    data, coefficients, predictions, script = (
        download(page, label, tmp_path)
        for label in ("Data", "Coefficients", "Predictions", "NumPy")
    )
    x, y = np.loadtxt(data, delimiter=",", skiprows=1).T
    expected = np.polyfit(x, y, 2)
    assert [float(row["estimate"]) for row in rows_of(coefficients)] == pytest.approx(
        expected[::-1]
    )
    predicted = [float(row["predicted"]) for row in rows_of(predictions)]
    assert predicted == pytest.approx(np.polyval(expected, x))
    printed = subprocess.check_output([sys.executable, script], text=True).splitlines()[1:]
    assert [float(line.split()[-1]) for line in printed] == pytest.approx(expected[::-1])


def test_new_data_is_another_draw_with_nothing_excluded(visit):
    page = visit("/fit?exclude=3,4")
    expect(metric(page, "Rows used")).to_have_text("498 of 500")
    assert sum("band" in trace["name"] for trace in traces(page)) == 1
    press(page, "New data")
    expect(metric(page, "Rows used")).to_have_text("500")
    assert query(page) == {"seed": ["43"]}


def test_a_lab_report(visit, tmp_path):
    t = np.arange(15)
    counts = np.random.default_rng(1).poisson(1000 * np.exp(-0.25 * t)) + 200 * (t == 4)
    rows = "".join(f"{a},{b},{b**0.5}\n" for a, b in zip(t, counts, strict=True))
    page = visit("/fit?source=upload&model=curve&log_y=true&log_line=true")
    upload(page, {"decay.csv": f"t,counts,sigma\n{rows}"})
    for words in "taken as given", "Row 6 is influential", "line through log y":
        expect(page.locator(".remarks")).to_contain_text(words)
    for used in "14 of 15", "15", "14 of 15":
        page.mouse.click(*chart_pixel(page, 4, int(counts[4])))
        expect(metric(page, "Rows used")).to_have_text(used)
        settle(page)
    assert "exclude" not in page.url and "Excluded" in [trace["name"] for trace in traces(page)]
    t, counts = t[t != 4], counts[t != 4]
    (a, b), covariance = curve_fit(
        lambda t, a, b: a * np.exp(b * t), t, counts, [1000, -0.25], counts**0.5, True
    )
    formula = page.locator(".st-key-heading-method annotation").first
    assert f"({b:.4f} \\pm {covariance[1, 1] ** 0.5:.4f})" in formula.text_content()
    handout = page.locator(".for-handout").first.text_content()
    assert "excluded by choice: 6." in handout and "Degrees of freedom: 12" in handout
    open_tab(page, "Predict")
    page.get_by_role("tabpanel").get_by_test_id("stFileUploaderDropzoneInput").set_input_files(
        {"name": "new.csv", "mimeType": "", "buffer": b"note,t\nsoon,2.5\nlate,20\n"}
    )
    predicted = [float(row["predicted"]) for row in rows_of(download(page, "Download 2", tmp_path))]
    assert predicted == pytest.approx(a * np.exp(b * np.array([2.5, 20])), rel=1e-5)
    open_tab(page, "Data")
    script = [download(page, label, tmp_path) for label in ("Data", "NumPy")][1]
    printed = subprocess.check_output([sys.executable, script], text=True).splitlines()
    assert float(printed[2].split()[1]) == pytest.approx(b, rel=1e-5) and len(printed) == 4


def test_logs_by_menu_and_a_date_typed_as_a_date(visit):
    rows = "".join(f"2024-01-{day:02},{2**day}\n" for day in range(1, 11))
    page = visit("/fit?source=upload&tab=predict")
    upload(page, {"growth.csv": f"day,cells\n{rows}"})
    page.get_by_text("Logs and interactions").click()
    page.get_by_test_id("stSidebar").get_by_text("Log of the target").click()
    expect(metric(page, "Slope")).to_have_text("0.693147")
    page.locator("[class*=st-key-on_day] input").fill("2024-01-12")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stMetric").filter(has_text="Predicted")).to_contain_text("4096")
    assert "log" not in page.url


def test_names_stay_text(visit, tmp_path):
    page = visit("/fit?source=Upload")
    image, link = "![a](/leak.png) <img src=/leak.png>", "=<a href='/leak'>b</a> [c](/leak)"
    rows = "".join(f"{n},{n * n}\n" for n in range(9))
    upload(page, {"`[d](leak)` <img src=leak>.csv": f'"{image}","{link}"\n{rows}'})
    expect(page.locator(".listing")).to_contain_text(image)
    for tab in "Fit", "Statistics", "Residuals", "Working", "Predict", "Data":
        open_tab(page, tab)
        assert page.locator("img[src*=leak], a[*|href$=leak]").count() == 0, tab
    assert list(rows_of(download(page, "Data", tmp_path))[0]) == [image, f"'{link}"]
