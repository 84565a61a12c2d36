"""The classifier on the user's own pictures, and how soon Basis shows a basis forming."""

import statistics
from pathlib import Path

from benchmarks.harness import Row, once
from benchmarks.screens import BARE, REPEATS, drag, latency
from engine.data.folders import data_folder
from engine.digits.experiment import evaluate
from engine.digits.own_pictures import own_pictures
from engine.digits.paper import Recipe
from tests.browser import driving

SEEDS = range(20)
# Stamps the release, and the frame after the first new picture that follows it.
WATCH = """() => {
    let shown;
    const picture = () => document.querySelector('.sheet img')?.src;
    addEventListener('pointerup', () => {
        window.released = performance.now();
        shown = picture();
    }, true);
    new MutationObserver(() => {
        if (!shown || !picture() || picture() === shown) return;
        shown = null;
        requestAnimationFrame(() => { window.first = performance.now(); });
    }).observe(document.body, {subtree: true, childList: true, attributeFilter: ['src']});
}"""


def first_picture(page, address):
    driving.open_screen(page, address)
    page.evaluate(WATCH)
    seconds = []
    for turn in range(REPEATS + 1):
        drag("k")(page, turn)
        page.wait_for_timeout(500)
        driving.settle(page)
        seconds.append(page.evaluate("window.first - window.released") / 1000)
    return statistics.median(seconds[1:])


def run():
    path = data_folder() / "matrices" / "faces.zip"
    faces = own_pictures(path)
    scores = [evaluate(Recipe(faces, seed=seed)).accuracy for seed in SEEDS]
    yield Row(
        "20 people's faces at the defaults: read, train and test",
        seconds=once(lambda: evaluate(Recipe(own_pictures(path)))),
        figure=f"{statistics.mean(scores):.2%} held out over seeds 0 to {SEEDS[-1]} "
        f"({min(scores):.1%} to {max(scores):.1%}); {scores[0]:.1%} at seed 0",
    )
    with driving.chromium() as browser:
        page = browser.new_context(viewport=driving.PROJECTOR).new_page()
        with driving.serve(Path(__file__).with_name("bare_page.py"), **BARE) as server:
            bare = latency(page, server.url, drag("noise"))
        yield Row("A bare one-chart page", "browser", bare)
        with driving.serve() as server:
            driving.open_screen(page, f"{server.url}/read")  # so that warming up is over
            for k in 10, 50:
                seconds = first_picture(page, f"{server.url}/basis?sample=whole&k={k}")
                feature = f"/basis: the first picture, k near {k}, the whole set"
                yield Row(
                    feature, "browser", seconds, figure=f"{seconds / bare:.1f} times the bare page"
                )
