import re

import numpy as np
import pytest
from playwright.sync_api import expect

from engine.digits.experiment import evaluate, small_test_accuracy
from engine.digits.paper import Recipe
from pages.parts.basis.confusion import percent
from tests.browser.driving import metric, settle, slider

ACCURACY = "Accuracy on Generated Persian digits"


def sheet(page, k):
    return page.get_by_alt_text(f"NMF basis images, {k} for each digit")


def test_a_link_gives_the_engines_answer_and_k_changes_it(visit):
    page = visit("/basis?k=12")
    expected = evaluate(Recipe("generated-persian", 12, 1000), test_size=200)
    expect(metric(page, ACCURACY)).to_have_text(f"{expected.accuracy:.1%}")
    expect(sheet(page, 12)).to_be_visible()
    expect(page.get_by_text("a study reports")).to_have_count(0)
    error = metric(page, "Reconstruction error").inner_text()
    slider(page, "k").press("ArrowRight")
    expect(sheet(page, 13)).to_be_visible()
    expect(metric(page, "Reconstruction error")).not_to_have_text(error)
    assert "k=13" in page.url and "data=generated-persian" in page.url


def test_hoda_is_the_default_once_present(visit):
    page = visit("/basis", real=True)
    expect(metric(page, "Accuracy on Hoda digits")).to_have_text(re.compile(r"9\d\.\d%"))
    expect(page.get_by_text("a study reports 93%")).to_be_visible()
    expect(page.get_by_text("The 93% comes from")).to_have_count(1)
    expect(page.get_by_role("button", name="Download Hoda")).to_have_count(0)


def test_stretch_shows_its_spread_over_draws(visit):
    recipe = Recipe("generated-persian", train_size=1000, normalisation="stretch")
    drawn, page = small_test_accuracy(recipe), visit("/basis?norm=stretch")
    expect(page.get_by_text(f"95% of draws {drawn.low:.1%} to {drawn.high:.1%}")).to_be_visible()


def test_the_basis_is_seen_forming_and_grows_with_the_window(visit):
    page = visit("/basis?sample=whole&k=57&solver=anls", viewport={"width": 1920, "height": 1080})
    page.evaluate(
        """() => {
            window.seen = new Set();
            const note = () => seen.add(document.querySelector('img[alt*=forming]')?.src);
            new MutationObserver(note).observe(document.body, {subtree: true, childList: true});
        }"""
    )
    slider(page, "k").press("ArrowRight")
    expect(sheet(page, 58)).to_be_visible()
    assert page.evaluate("[...seen].filter(Boolean).length") > 1
    page = visit("/basis", viewport={"width": 1920, "height": 1080})
    assert sheet(page, 10).bounding_box()["width"] > 600


def test_an_absent_set_is_offered_and_never_replaced(visit):
    page = visit("/basis?data=hoda")
    expect(page.get_by_role("button", name="Download Hoda (6 MB)")).to_be_visible()
    expect(page.get_by_text("non-commercial")).to_be_visible()
    expect(page.get_by_test_id("stMetric")).to_have_count(0)
    page.get_by_role("button", name="Use Generated Persian").click()
    expect(metric(page, ACCURACY)).to_be_visible()


def test_a_clicked_cell_shows_its_digits_again_and_again(visit):
    page = visit("/basis")
    for turn in range(2):
        page.locator(".confusion button").nth(33).click()
        expect(page.get_by_text("۳ (3) read as ۳ (3)")).to_be_visible()
        picture = page.get_by_alt_text("its two reconstructions")
        first = picture.get_attribute("src")
        page.locator(".gallery button").nth(1 + turn).click()
        expect(picture).not_to_have_attribute("src", first)
        twin = visit("/basis?" + page.url.split("?")[1]).get_by_alt_text("its two reconstructions")
        assert twin.get_attribute("src") == picture.get_attribute("src")
        page.get_by_role("button", name="Basis images", exact=False).last.click()
        expect(sheet(page, 10)).to_be_visible()
        settle(page)


@pytest.mark.parametrize(
    ("settings", "picture"),
    [
        ("view=Build+a+digit&k=1", "the sum so far"),
        ("view=NMF+beside+PCA&k=60&norm=Stretch", "PCA basis images, 60"),
        ("view=shared-parts", "NMF basis images, 32 shared"),
        ("view=shared-parts&shared=1&sample=whole", "PCA basis images, 1 shared"),
        ("cell=3-read-as-77", "NMF basis images, 10"),
        ("sample=Custom&train=2000&solver=MU&weights=true&cells=Rates", "NMF basis images, 10"),
        ("sample=Whole&classifier=Best&cell=2+read+as+2", "its two reconstructions"),
        ("k=999&solver=x&draw=-1&data=../x&view=y&cell=z&sample=", "NMF basis images, 10"),
    ],
)
def test_settings_in_links(visit, settings, picture):
    expect(visit(f"/basis?{settings}").get_by_alt_text(picture)).to_be_visible()


def test_a_share_is_never_rounded_to_all_or_none():
    shares = 1999 / 2000, 19_999 / 20_000, 1 / 20_000, 0.5, 1
    assert list(map(percent, shares)) == ["99.95", "99.995", "0.01", "50.0", "100.0"]


def test_downloads(visit):
    page = visit("/basis?view=Download&k=4")
    files = {}
    for label in ("Basis sheet", "Factors", "Confusion matrix"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        files[label] = download.value.path()
    assert files["Basis sheet"].read_bytes().startswith(b"\x89PNG")
    with np.load(files["Factors"]) as factors:
        assert (factors["W9"] @ factors["H9"]).shape == (256, 100)
    assert np.loadtxt(files["Confusion matrix"], delimiter=",", skiprows=1)[:, 1:].sum() == 200
