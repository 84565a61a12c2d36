import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.actions import open_tab, press, query, reload, upload
from tests.browser.driving import PHONE, settle, slider

X, Y = np.array([0, 1, 2, 4]), np.array([1, 3, 2, 6])
LINK = "/why?points=" + "%0A".join(f"{x},{y}" for x, y in zip(X, Y, strict=True))


def total(page):
    return float(page.locator(".total").inner_text().replace(",", ""))


def areas(page):
    return page.locator(".square").evaluate_all(
        "all => all.map(square => square.getBBox()).map(box => [box.width, box.height])"
    )


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_line_follows_the_pointer_without_the_server_and_the_equation_finishes(visit):
    page = visit(LINK)
    before, sides, point = total(page), np.array(areas(page)), middle(page.locator(".now"))
    page.evaluate(
        """() => { window.sent = 0; const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (m) { window.sent++; send.call(this, m); } }"""
    )
    x, y = middle(page.locator(".handle").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 80, steps=5)
    now, new_sides = total(page), np.array(areas(page))
    assert page.evaluate("window.sent") == 0 and now < before
    assert middle(page.locator(".now"))[1] > point[1]
    assert new_sides[:, 0] == pytest.approx(new_sides[:, 1])
    assert new_sides.prod(axis=1).sum() / sides.prod(axis=1).sum() == pytest.approx(
        now / before, 0.01
    )
    page.mouse.up()
    settle(page)
    reload(page)
    assert total(page) == now

    page.get_by_role("button", name="Let the normal equation finish").click()
    (slope, intercept), (least,), *_ = np.polyfit(X, Y, 1, full=True)
    expect(page.get_by_text(f"θ₀ = {intercept:.4g} and the slope θ₁ = {slope:.4g}")).to_be_visible()
    assert total(page) == pytest.approx(least, 1e-3)


def test_a_finger_and_the_keyboard_move_a_handle(visit):
    page = visit(LINK, viewport=PHONE, has_touch=True, is_mobile=True)
    touch, (x, y) = page.context.new_cdp_session(page), middle(page.locator(".handle").last)
    for kind, points in ("Start", [y]), ("Move", [y - 30]), ("Move", [y - 60]), ("End", []):
        event = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": at} for at in points]}
        touch.send("Input.dispatchTouchEvent", event)
    page.get_by_label("Left end of your line").press("ArrowDown")
    settle(page)
    assert float(query(page)["right"][0]) > 0.6 and query(page)["left"] == ["0.61"]


def test_it_takes_an_upload_and_shows_the_projection(visit):
    page = visit("/why?source=upload")
    press(page, "Fit's data")
    upload(page, {"mine.csv": "<b>t</b>,v\n1,3\n2,5\n3,4\n"})
    expect(page.locator(".minimum")).to_have_text("1.5")
    expect(page.locator(".plane")).to_contain_text("<b>t</b>")
    open_tab(page, "The right angle")
    slider(page, "y1").press("ArrowRight")
    slope, intercept = np.polyfit([-1, 0, 2], [0.1, 2.5, 1.5], 1)
    expect(page.locator(".st-key-heading-method")).to_contain_text(
        f"({intercept:.3g}, {slope:.3g})"
    )
