"""From a control's release to the repaint, in Chromium, beside a bare one-chart Streamlit page."""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, once
from tests.browser import driving

REPEATS = 9
# The bare page gets the dashboard's own fast setting, so the ratio measures our pages alone.
BARE = {"STREAMLIT_RUNNER_POST_SCRIPT_GC": "false"}
SLIDERS = (
    ("/fit: noise", "/fit", "noise"),
    ("/fit: noise, a million rows", "/fit?rows=1000000", "noise"),
    ("/race: noise", "/race", "noise"),
    ("/race: noise, a million rows", "/race?rows=1000000", "noise"),
    ("/anls: k", "/anls", "k"),
    ("/factor: k", "/factor?parts=2", "parts"),
    ("/basis: k near 10, the paper's sample", "/basis", "k"),
    ("/basis: k near 50, the paper's sample", "/basis?k=50", "k"),
    ("/basis: k near 10, the whole set", "/basis?sample=Whole", "k"),
    ("/basis: k near 50, the whole set", "/basis?sample=Whole&k=50", "k"),
)
# Stamps the release, and the frame after each change to what the main area draws.
WATCH = """() => {
    const stamp = () => requestAnimationFrame(() => { window.painted = performance.now(); });
    const what = {subtree: true, childList: true, characterData: true,
                  attributeFilter: ['d', 'src', 'transform']};
    const main = document.querySelector('[data-testid=stMain]');
    const shadows = [...main.querySelectorAll('*')].map(node => node.shadowRoot).filter(Boolean);
    for (const root of [main, ...shadows]) new MutationObserver(stamp).observe(root, what);
    addEventListener('pointerup', () => { window.released = performance.now(); }, true);
}"""


def latency(page, address, act):
    driving.open_screen(page, address)
    page.evaluate(WATCH)
    seconds = []
    for turn in range(REPEATS + 1):
        act(page, turn)
        page.wait_for_timeout(500)  # polling for the end would itself take a core
        driving.settle(page)
        seconds.append(page.evaluate("window.painted - window.released") / 1000)
    return statistics.median(seconds[1:])


def drag(key):
    def act(page, turn):
        """To a value not seen before, so that no cache answers."""
        track = page.locator(f".st-key-{key}").bounding_box()
        thumb = page.locator(f".st-key-{key}").get_by_test_id("stSliderThumbValue").bounding_box()
        x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 6
        page.mouse.move(x, y)
        page.mouse.down()
        control = page.locator(f".st-key-{key}").get_by_role("slider")
        low, high, step = (float(control.get_attribute(name)) for name in ("min", "max", "step"))
        page.mouse.move(x + track["width"] * step / (high - low), y, steps=2)
        page.mouse.up()

    return act


def draw(page, turn):
    pad = page.locator(".pad svg").first.bounding_box()
    if turn:
        page.get_by_role("button", name="Clear").click()
        driving.settle(page)
    for step, (x, y) in enumerate([(0.3, 0.2), (0.45 + turn / 100, 0.8), (0.7, 0.2)]):
        page.mouse.move(pad["x"] + x * pad["width"], pad["y"] + y * pad["height"], steps=6)
        if not step:
            page.mouse.down()
    page.mouse.up()


def run():
    with driving.chromium() as browser:

        def visitor():
            for context in browser.contexts:
                context.close()
            return browser.new_context(viewport=driving.PROJECTOR).new_page()

        with driving.serve(Path(__file__).with_name("bare_page.py"), **BARE) as server:
            bare = latency(visitor(), server.url, drag("noise"))

        def row(feature, seconds):
            return Row(
                feature, "browser", seconds, figure=f"{seconds / bare:.1f} times the bare page"
            )

        yield Row("A bare one-chart page", "browser", bare)
        with driving.serve() as server:
            yield row("/read: a stroke on the pad", latency(visitor(), f"{server.url}/read", draw))
            for feature, link, key in SLIDERS:
                yield row(feature, latency(visitor(), server.url + link, drag(key)))
            for link in ("/rank", "/solvers"):
                page = visitor()
                seconds = once(
                    lambda page=page, link=link: driving.open_screen(page, server.url + link)
                )
                yield Row(f"{link}: opened and finished", "browser", seconds)
        for link, ready in (("/", ".lessons"), ("/fit", ".js-plotly-plot"), ("/read", ".answer")):
            yield Row(
                f"{link}: from the first start on a new machine",
                "browser",
                first_start(visitor(), link, ready),
            )


def first_start(page, link, ready):
    """With no data sets, no trained model and nothing compiled."""
    with tempfile.TemporaryDirectory() as empty:
        folders = dict.fromkeys(("LSQLAB_DATA", "LSQLAB_CACHE", "NUMBA_CACHE_DIR"), empty)
        started = time.perf_counter()
        with driving.serve(**folders) as server:
            page.goto(server.url + link)
            page.locator(ready).first.wait_for(timeout=driving.PATIENCE_MS)
            return time.perf_counter() - started
