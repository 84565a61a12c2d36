"""The visitor's own labelled pictures, across Basis, Which k? and Solvers."""

from playwright.sync_api import expect

from engine.digits.experiment import evaluate
from engine.digits.own_pictures import own_pictures
from engine.digits.paper import Recipe
from tests.browser.actions import choose, go_to, open_tab, press, query, source, upload
from tests.browser.driving import PHONE, metric, settle
from tests.digits.picture_folders import handwriting, photograph, photographs, zipped

MARKUP = "<img src=x> ![a](b) **c** $d$"
PETS = zipped(photographs({MARKUP: 9, "dogs": 6, "گربه": 2}) | {"__MACOSX/a": b"", "b.txt": b"b"})
ACCURACY = "Accuracy on held-out pictures"


def classify(page, content):
    zone = page.get_by_test_id("stMain").get_by_test_id("stFileUploaderDropzoneInput")
    zone.set_input_files([{"name": "new.png", "mimeType": "", "buffer": content}])


def test_one_upload_serves_three_screens_and_stays_private(visit):
    page = visit("/basis?data=generated-persian")
    press(page, "Your own")
    expect(page.get_by_text("20,000 files")).to_be_visible()
    upload(page, {"pets.zip": PETS})
    expected = evaluate(Recipe(own_pictures(PETS)))
    expect(metric(page, ACCURACY)).to_have_text(f"{expected.accuracy:.1%}")
    expect(page.get_by_text("Stray files skipped: 2.")).to_be_visible()
    expect(page.get_by_alt_text("NMF basis images, 7 for each class")).to_be_visible()
    expect(page.locator(".sheet .rows span")).to_have_text([MARKUP, "dogs", "گربه"])

    page.locator(".confusion button").first.click()
    expect(page.get_by_text(f"{MARKUP} read as {MARKUP}")).to_be_visible()
    page.locator(".gallery button").nth(1).click()
    expect(page.locator(".gallery button").nth(1)).to_have_attribute("aria-pressed", "true")
    open_tab(page, "Build a picture")
    choose(page, "Class", "dogs")
    open_tab(page, "Classify")
    classify(page, b"words")
    expect(page.locator(".problem")).to_contain_text("new.png: The file is not a picture")
    classify(page, photograph(1, 99))
    expect(page.get_by_text("The least residual is that of dogs")).to_be_visible()
    expect(page.locator(".listing tbody tr")).to_have_count(3)
    assert query(page).keys() == {"pictures", "data", "view"}
    assert not page.locator("img[src=x], img[src=b]").count()
    stranger = visit("/basis?" + page.url.split("?")[1])
    expect(stranger.locator(".notice")).to_contain_text("no pictures yet")

    go_to(page, "Solvers")
    expect(page.locator(".scatterlayer .trace")).to_have_count(12)
    page.get_by_text("More settings").click()
    choose(page, "Class", "گربه")
    expect(source(page)).to_have_text("pets.zip: گربه")
    go_to(page, "Which k?")
    k = metric(page, "Recommended").inner_text().removeprefix("k = ")
    page.get_by_role("link", name="See the basis images").click()
    expect(metric(page, ACCURACY)).to_be_visible()
    settle(page)
    press(page, "Basis images")
    expect(page.get_by_alt_text(f"NMF basis images, {k} for each class")).to_be_visible()
    press(page, "Remove")
    expect(page.get_by_test_id("stMetric")).to_have_count(0)


def test_a_bad_zip_then_handwriting_then_the_other_kind(visit):
    page = visit("/basis?pictures=own")
    upload(page, {"flat.zip": zipped({"a.png": photograph(0, 0)})})
    expect(page.locator(".problem")).to_contain_text("one folder for each class")
    upload(page, {"hand.zip": zipped(handwriting("ab", 6))})
    width = "image => image.naturalWidth"
    assert page.locator(".sheet img").evaluate(width) == 5 * 17
    choose(page, "Treat them as", "Photographs")
    assert page.locator(".sheet img").evaluate(width) > 5 * 17
    assert query(page).keys() == {"pictures"}


def test_many_classes_fit_a_phone(visit):
    page = visit("/basis?pictures=own", viewport=PHONE)
    upload(page, {"many.zip": zipped(photographs({f"person {n}": 3 for n in range(45)}))})
    expect(page.locator(".confusion tbody tr")).to_have_count(45)
    choose(page, "Showing 20 of 45 classes at a time", "person 40 to person 44")
    expect(page.locator(".sheet .rows span")).to_have_count(5)
    box = page.locator(".confusion").bounding_box()
    assert box["x"] + box["width"] <= PHONE["width"]
