"""A seeded random walk of ordinary actions. It finds the controls itself, so it covers new ones.

`LSQLAB_WALK_SEEDS=3,4,5` takes other walks.
"""

import os
import random
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import TimeoutError as NotThere

from engine.digits.examples import written
from tests.browser import actions, driving
from tests.browser.driving import results
from tests.digits.picture_folders import photographs, zipped

SEEDS = [int(seed) for seed in os.environ.get("LSQLAB_WALK_SEEDS", "0,1,2").split(",")]
ACTIONS = 100
TABLES = {
    "line.csv": "x,y\n1,3\n2,5.1\n3,7\n4,9\n",
    "sizes.csv": "size,age,y\n" + "small,1,2\nlarge,4,5\nsmall,3,3\nlarge,9,7\n" * 3,
    "numbers.csv": "size;y\n1,500;3\n2,500;5\n4,500;9\n",
    "words.txt": "Nothing but words",
    "book.xlsx": actions.workbook({"A": [["t", "v"], [1, 2], [2, 5], [3, 5]], "B": [["Notes"]]}),
}
# They would reach for the network, save a file, ask for a device, or only cover the page.
NOT_PRESSED = "Download|Upload$|upload|Use the camera|Save|Copy"
OWN_WORK = {"upload", "drawing", "camera", "own", "paste"}


def one_of(page, rng, selector):
    found = page.locator(selector).locator("visible=true")
    count = found.count()
    return found.nth(rng.randrange(count)) if count else None


def click(selector):
    def act(page, rng):
        if target := one_of(page, rng, selector):
            words = target.inner_text()
            target.click()
            return words
        return None

    return act


def slide(page, rng):
    if thumb := one_of(page, rng, "[data-testid=stSlider] :is([role=slider], input):enabled"):
        keys = [rng.choice(["ArrowLeft", "ArrowRight"])] * rng.choice([1, 1, 3, 9])
        for key in keys:
            thumb.press(key)
        return f"{thumb.get_attribute('aria-label')} {keys}"
    return None


def pick(page, rng):
    if box := one_of(page, rng, "[role=combobox]:enabled"):
        box.click()
        page.get_by_role("option").first.wait_for()
        words = click("[role=option]")(page, rng)
        page.keyboard.press("Escape")
        return words
    return None


def type_number(page, rng):
    if field := one_of(page, rng, "[data-testid=stNumberInput] input:enabled"):
        typed = rng.choice(["0", "2", "7", "-1", "0.5", "1e9", ""])
        field.fill(typed)
        field.press("Enter")
        return typed or "nothing"
    return None


def upload(page, rng):
    if not page.get_by_test_id("stFileUploaderDropzoneInput").count():
        return None
    files = dict([rng.choice(list(TABLES.items()))])
    takes_zips = page.locator("input[type=file][accept*='.zip']").count()
    if takes_zips and (urlsplit(page.url).path != "/factor" or rng.random() < 0.3):
        files = {"set.zip": zipped(photographs({"a": 6, "<b>": rng.choice([1, 3, 9]), "c": 5}))}
    elif urlsplit(page.url).path in ("/read", "/basis"):
        texts = rng.sample(["7", "25", "8", ""], rng.choice([1, 1, 3]))
        files = {f"{text}.png": actions.picture(text) if text else b"no picture" for text in texts}
    actions.upload(page, files)
    return ", ".join(files)


def draw(page, rng):
    if not page.locator(".pad").count():
        return None
    actions.draw(page, [stroke[::4] for stroke in written(str(rng.randrange(1, 10)), "persian")])
    return "a digit"


def click_chart(page, rng):
    if area := one_of(page, rng, ".nsewdrag"):
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        across, down = rng.random() * box["width"], rng.random() * box["height"]
        page.mouse.click(box["x"] + across, box["y"] + down)
        return "a point"
    return None


def travel(page, rng):
    way = rng.choice(["back", "back", "forward"])
    if not page.evaluate(f"navigation.canGo{way.title()}"):
        return None
    page.evaluate(f"history.{way}()")
    return way


BUTTON = f"button:enabled:not(:has(:text-matches('{NOT_PRESSED}')))"
WEIGHTS = {
    click("[data-testid=stTopNavLink]"): 4,
    click(".lessons a, .lesson a, [data-testid=stPageLink] a"): 6,
    click("[role=tab]"): 4,
    click("[data-testid=stButtonGroup] button:enabled:not([aria-label^=Help])"): 6,
    click(f"[data-testid=stButton] {BUTTON}, .pad button, .player button, .score button"): 2,
    click("svg.plane"): 1,
    click("[data-testid=stCheckbox] label:not(:has(:disabled, :text('camera')))"): 2,
    click("details:not([open]) > summary"): 4,
    click(".picker button"): 3,
    slide: 4,
    pick: 3,
    type_number: 2,
    upload: 5,
    draw: 3,
    click_chart: 1,
    travel: 3,
}


def is_timing(page):
    """Such a screen measures for many seconds, and never twice alike."""
    return "race" in actions.query(page)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_action_raises_and_the_address_gives_the_same_result(visit, server, seed):
    rng, done, compared = random.Random(seed), [], 0
    logged = len(server.log.read_text())
    page = visit(rng.choice(["/fit", "/basis", "/read", "/factor"]))
    twin = page.context.new_page()
    while len(done) < ACTIONS:
        page.bring_to_front()
        page.set_default_timeout(5000)
        (act,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        what = "an action on something that went away"
        with suppress(NotThere):
            what = act(page, rng)
        if what is None:
            continue
        done.append(f"{what!r} led to {page.url}")
        if rng.random() < 0.15:
            continue  # the next action comes before the page has answered
        page.wait_for_timeout(100)
        if is_timing(page):
            page.get_by_role("tab").first.click(timeout=driving.PATIENCE_MS)
        driving.settle(page)
        story = "\n".join(done[-8:])
        assert "Traceback" not in server.log.read_text()[logged:], story + server.log.read_text()
        assert not page.get_by_test_id("stException").count(), story
        values = {text.lower() for texts in actions.query(page).values() for text in texts}
        if rng.random() < 0.3 and not values & OWN_WORK:
            shown = results(page)
            driving.open_screen(twin, page.url)
            assert (twin.url, results(twin)) == (page.url, shown), story
            compared += 1
    assert compared >= 5
