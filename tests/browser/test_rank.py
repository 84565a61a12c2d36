from playwright.sync_api import expect

from tests.browser.driving import metric, slider

SWING = "/rank?study=How+far+a+small+test+swings"


def test_the_recommendation_links_to_its_basis_images(visit):
    page = visit("/rank?seeds=3&data=generated-western&norm=Stretch&k=59")
    k = metric(page, "Recommended").inner_text().removeprefix("k = ")
    for name in ("NMF", "SVD basis", "Nearest mean", "Nearest neighbour"):
        expect(page.locator(".legend").get_by_text(name).first).to_be_visible()
    page.get_by_role("link", name="See the basis images").click()
    expect(page.get_by_alt_text(f"NMF basis images, {k} for each digit")).to_be_visible()
    expect(metric(page, "Accuracy on Generated Western digits")).to_be_visible()
    assert "norm=stretch" in page.url


def test_the_reported_figure_is_marked_on_hoda_only(visit):
    expect(visit(SWING, real=True).get_by_text("a study's 93%")).to_be_visible()
    page = visit(SWING)
    expect(page.locator(".barlayer .trace")).to_have_count(2)
    expect(page.get_by_text("a study's 93%")).to_have_count(0)


def test_the_small_test_obeys_the_training_size(visit):
    page = visit(SWING)
    before = metric(page, "Stretch: 95% of draws").inner_text()
    slider(page, "train").press("End")
    expect(page.get_by_text("on all training digits")).to_be_visible()
    expect(metric(page, "Stretch: 95% of draws")).not_to_have_text(before)
