from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser import driving
from tests.browser.driving import settle, slider
from tests.browser.visitor import Visitor

SCREENS = {
    "/": ".lessons",
    "/why": ".pictures",
    "/fit": ".js-plotly-plot",
    "/race": ".player",
    "/basis": ".confusion",
    "/rank": ".js-plotly-plot",
    "/solvers": ".js-plotly-plot",
    "/read": ".pad",
}


@pytest.mark.parametrize(("path", "picture"), SCREENS.items())
def test_the_main_picture_fits_a_projector_and_a_phone(visit, path, picture):
    page = visit(path)
    box = page.locator(picture).first.bounding_box()
    assert box["y"] + box["height"] <= driving.PROJECTOR["height"]
    page.set_viewport_size(driving.PHONE)
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_deep_link_to_a_fresh_server_has_the_navigation(visit):
    with driving.serve() as fresh:
        page = visit("/race", on=fresh)
        expect(page.get_by_test_id("stTopNavLink").first).to_be_visible()


def test_settings_survive_a_change_of_page(visit):
    page = visit("/basis?k=7&data=generated-western")
    for screen in ("Fit", "Basis"):
        page.get_by_test_id("stTopNavLink").filter(has_text=screen).last.click()
        settle(page)
    expect(page.get_by_alt_text("NMF basis images, 7 for each")).to_be_visible()
    assert "k=7" in page.url and "data=generated-western" in page.url


def test_a_setting_that_two_screens_share_holds_from_the_first_run(visit):
    page = visit("/fit?slope=-4&noise=0")
    page.get_by_test_id("stTopNavLink").filter(has_text="Race").last.click()
    expect(page.get_by_role("heading", name="The race")).to_be_visible()
    settle(page)
    expect(page.get_by_test_id("stMain")).to_contain_text("slope -4")
    assert "slope=-4" in page.url


def test_sliders_are_not_mirrored_in_a_persian_browser(visit):
    page = visit("/basis?k=1&lang=en", locale="fa-IR")
    assert slider(page, "k").bounding_box()["x"] < 60


def test_the_server_listens_on_loopback_only(server):
    listening = [
        c for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
    ]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_other_sites_get_no_session_and_pages_may_load_nothing_from_them(server):
    with pytest.raises(InvalidStatus, match="403"):
        connect(
            f"{server.url.replace('http', 'ws')}/_stcore/stream",
            origin="http://localhost:1",
            proxy=None,
        )
    with requests.Session() as http:
        http.trust_env = False
        assert "default-src 'self'" in http.get(server.url).headers["Content-Security-Policy"]


def test_the_total_of_uploads_is_capped(visit, tmp_path):
    content = bytes(110 * 10**6)
    with driving.serve() as own, Visitor(own.url, "/") as visitor:
        visitor.run()
        for _ in range(4):
            visitor.send("large.png", content)
        with pytest.raises(requests.RequestException):
            visitor.send("large.png", content)
        visitor.send("small.png", content[:1000])
        (large := tmp_path / "large.csv").write_bytes(content[: 70 * 10**6])
        page = visit("/fit?source=upload", on=own)
        page.locator("input[type=file]").first.set_input_files(large)
        expect(page.locator(".toolbar-panel")).to_contain_text("no room for more uploads")


def test_thirty_visitors_on_two_servers_with_one_cache(browser, tmp_path):
    shared = {"LSQLAB_CACHE": tmp_path, "NUMBA_THREADING_LAYER": "workqueue"}
    with driving.serve(**shared) as one, driving.serve(**shared) as other:

        def attend(number):
            with Visitor((one, other)[number % 2].url, "/basis") as visitor:
                visitor.run()
                visitor.slide("k", 3 + number % 3)
                return tuple(visitor.problems), number % 3, visitor.metrics["Reconstruction error"]

        with ThreadPoolExecutor(30) as pool:
            problems, _, errors = zip(*set(pool.map(attend, range(30))), strict=True)
        assert problems == ((), (), ()), one.log.read_text() + other.log.read_text()
        assert len(set(errors)) == 3
