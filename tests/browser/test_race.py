import re

import numpy as np
import pytest
from playwright.sync_api import expect

from engine.regression import random_data
from tests.browser.actions import chart_pixel, press, upload
from tests.browser.driving import PHONE, settle, slider

FIVE_POINTS = "/race?source=By+hand&points=1,0%0A2,-1%0A3,-2%0A4,-3%0A35,-34&scale=false"


def card(page, name):
    return page.locator(f".racer.{name}")


def steps_taken(page):
    return int(re.search(r"([\d,]+) steps", card(page, "descent").inner_text())[1].replace(",", ""))


def descent_trace(page, chart):
    plot = page.locator(f".st-key-race-{chart} .js-plotly-plot")
    return plot.evaluate("plot => [plot.data.at(-2).x, plot.data.at(-2).y]")


def wait_for_step(page, step):
    plot = "document.querySelector('.st-key-race-loss .js-plotly-plot')"
    page.wait_for_function(f"{plot}.data.at(-2).x[0] == {step}")


def test_both_methods_find_the_tutorial_s_line_on_one_screen(visit):
    page = visit("/race")
    for name in ("descent", "exact"):
        expect(card(page, name)).to_contain_text("intercept 1.0388102 slope 1.90949642")
        expect(card(page, name)).to_contain_text(re.compile(r"Loss 1.366704 · \d+ steps? · .* ms"))
    box = page.locator(".st-key-race-loss").bounding_box()
    assert box["y"] + box["height"] <= 720


def test_the_player_moves_all_three_charts_without_the_server(visit):
    page = visit("/race?rate=0.1&scale=false")
    readout = page.locator(".player output")
    page.evaluate("() => { window.sent = 0; WebSocket.prototype.send = () => window.sent++ }")
    page.get_by_label("Step shown").fill("0")
    wait_for_step(page, 0)
    assert descent_trace(page, "contours") == [[0], [0]]
    assert descent_trace(page, "line")[1] == [0, 0]

    page.get_by_role("button", name="Step forward").click()
    wait_for_step(page, 1)
    [intercept], [slope] = descent_trace(page, "contours")
    ends, heights = descent_trace(page, "line")
    assert slope > 0
    assert heights == pytest.approx([intercept + slope * x for x in ends])
    for chart in ("line", "contours", "loss"):
        plot = page.locator(f".st-key-race-{chart} .js-plotly-plot")
        expect(plot.locator(".scatterlayer .trace")).to_have_count(
            plot.evaluate("p => p.data.length")
        )
    page.get_by_role("button", name="Step back").click()
    expect(readout).to_contain_text("Step 0 of")

    page.get_by_role("button", name="Play").click()
    expect(readout).not_to_contain_text(re.compile("Step [01] of"))
    page.get_by_role("button", name="Pause").click()
    paused_at = readout.inner_text()
    page.wait_for_timeout(600)
    assert readout.inner_text() == paused_at
    page.get_by_role("button", name="Play").click()
    wait_for_step(page, steps_taken(page))
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert page.evaluate("window.sent") == 0


def test_a_new_rate_reaches_the_link_and_ends_on_its_own_last_step(visit):
    page = visit("/race?rate=0.2")
    before = steps_taken(page)
    page.get_by_label("Step shown").fill("3")
    slider(page, "rate").press("ArrowRight")
    expect(page).to_have_url(re.compile("rate=0.3"))
    settle(page)
    assert steps_taken(page) < before
    wait_for_step(page, steps_taken(page))
    assert descent_trace(page, "contours")[1] == pytest.approx([1.90949642])


def test_the_start_is_dragged_and_each_step_is_worked_out(visit):
    page = visit("/race?rate=0.1&scale=false")
    chart = ".st-key-race-contours .js-plotly-plot"
    page.mouse.move(*chart_pixel(page, 0, 0, chart))
    page.mouse.down()
    page.mouse.move(*chart_pixel(page, 1.2, 0.5, chart), steps=4)
    page.mouse.up()
    expect(page).to_have_url(re.compile("from="))
    settle(page)
    page.get_by_label("Step shown").fill("1")
    numbers = re.findall(r"-?\d+\.?\d*", page.locator("output").last.inner_text().replace("−", "-"))
    *before, rate, across, up, intercept, slope = map(float, numbers[-7:])
    assert before == pytest.approx([1.2, 0.5], abs=0.03) and rate == 0.1
    x, y = random_data(500, 1, 1.2, 42)
    misses = before[0] + before[1] * x[:, 0] - y
    gradient = [2 * misses.mean(), 2 * (misses * x[:, 0]).mean()]
    assert [across, up] == pytest.approx(gradient, abs=0.02)
    assert [intercept, slope] == pytest.approx(before - rate * np.array(gradient), abs=0.01)
    press(page, "Undo the dragged start")
    assert "from=" not in page.url


def test_divergence_is_drawn_and_explained(visit):
    page = visit(FIVE_POINTS + "&rate=0.0123")
    expect(card(page, "descent")).to_contain_text("diverged")
    expect(page.get_by_text("The rate is 0.0123; above 0.003979 descent diverges")).to_be_visible()
    assert descent_trace(page, "loss")[1][0] > 1e8
    assert not re.search(r"\b(nan|inf)\b", page.get_by_test_id("stMain").inner_text().lower())


def test_a_link_s_own_rate_survives_a_change_of_page(visit):
    page = visit("/race?rate=0.0123&steps=50")
    page.get_by_role("link", name="Fit").click()
    expect(page.locator(".racer")).to_have_count(0)
    settle(page)
    page.get_by_role("link", name="Race").first.click()
    expect(page.get_by_text("The rate is 0.0123")).to_be_visible()
    expect(card(page, "descent")).to_contain_text("50 steps")


def test_scaling_shortens_the_walk(visit):
    page = visit("/race?centre=5&scale=false")
    expect(page.get_by_text("times as long as it is wide")).to_be_visible()
    before = steps_taken(page)
    page.locator(".st-key-scale").get_by_text("Scale the features").click()
    expect(page.get_by_text("times as long as it is wide")).to_be_hidden()
    assert steps_taken(page) < before / 20


@pytest.mark.parametrize(
    "query",
    [
        "method=Mini-batch&start=Random&features=3&duplicate=true",
        "method=Stochastic&rows=3",
        "method=Momentum&noise=0&slope=0&intercept=0",
        "method=Adam&rows=100000",
        "rate=nan&steps=-1&method=Newton&start=1&from=0:nan,9:1",
        "features=3&from=1:5,3:-2",
    ],
)
def test_links_of_every_kind_converge(visit, query):
    expect(card(visit(f"/race?{query}"), "descent")).to_contain_text("converged")


def test_an_uploaded_table_races_and_its_names_stay_text(visit):
    page = visit("/race?source=Upload")
    rows = [f"{i * i % 17},{i * 7 % 11},{3 * (i * i % 17) - i * 7 % 11}" for i in range(30)]
    table = "\n".join(["<a href=x>bold</a>,![x](y),price", *rows, "?,1,2"])
    upload(page, {"table.csv": table})
    expect(card(page, "exact")).to_contain_text("slopes 3 …")
    expect(card(page, "descent")).to_contain_text("converged")
    expect(page.locator(".st-key-race-contours")).to_contain_text("slope of <a href=x>bold</a>")
    expect(page.locator(".remarks")).to_contain_text("Dropped row 32")


def test_charts_stack_on_a_phone(visit):
    page = visit("/race", viewport=PHONE)
    line, loss = (page.locator(f".st-key-race-{key}").bounding_box() for key in ("line", "loss"))
    assert 300 < line["width"] <= PHONE["width"]
    assert loss["y"] > line["y"] + line["height"]


def test_which_should_i_use(visit):
    page = visit("/race?race=Which+should+I+use%3F&budget=2&accuracy=2+digits")
    expect(page.get_by_text("normal equation for up to 20,000 rows")).to_be_visible()
    expect(page.get_by_text(re.compile("The lines (cross near|do not cross)"))).to_have_count(2)
    expect(page.get_by_text("Million operations")).to_have_count(2)
    sizes, seconds = descent_trace(page, "by-rows")
    assert sizes[0] == 100
    assert min(seconds) > 0
