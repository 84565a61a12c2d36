import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from tests.browser import actions, driving
from tests.browser.driving import metric
from tests.digits.scenes import saved
from tests.nmf.test_factorize import matrix

TABS = ("Samples", "Fit", "Choosing k", "Stability", "Download", "Parts")
AUTOMATIC = "Parts, chosen by held-out error"
MARKUP = "<img src=//example.invalid> *x*"


def test_the_example_finds_its_true_parts_and_a_link_keeps_the_settings(visit):
    page = visit("/factor")
    expect(metric(page, AUTOMATIC)).to_have_text("4")
    assert float(metric(page, "Match to the true parts").inner_text()) > 0.995
    for tab in TABS[:4]:
        actions.open_tab(page, tab)
        expect(page.locator(".js-plotly-plot")).to_be_visible()
    page = visit("/factor?parts=100&sparsity=0.1&show=samples", viewport=driving.PHONE)
    expect(metric(page, "Parts, as set")).to_have_text("60")
    expect(metric(page, "Weights at zero")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_table_with_a_negative_cell_then_pictures(visit):
    truth = matrix(m=40, n=12, rank=3, noise=0)
    names = [f"{MARKUP} {i}" for i in range(40)], [f"{MARKUP} s{j}" for j in range(12)]
    table = pd.DataFrame(truth.copy(), *names)
    table.iloc[4, 2] = -0.5
    page = visit("/factor?matrix=upload")
    actions.upload(page, {"genes.csv": table.to_csv()})
    expect(page.locator(".problem")).to_contain_text("s2' is -0.5")
    actions.choose(page, "Negative values", "Treat them as blank")
    expect(metric(page, AUTOMATIC)).to_have_text("3")
    expect(page.locator(".factor-cards li").first).to_contain_text(MARKUP)
    for tab in TABS[:5]:
        actions.open_tab(page, tab)
    with page.expect_download() as download:
        page.get_by_role("button", name="Filled matrix").click()
    filled = pd.read_csv(download.value.path(), index_col=0)
    np.testing.assert_allclose(filled, truth, atol=0.01)

    actions.go_to(page, "Start")
    actions.go_to(page, "Factor")
    expect(metric(page, "Blank cells")).to_have_text("1")
    bars = np.eye(6, dtype=np.uint8).repeat(2, axis=1)[:, None].repeat(8, axis=1) * 200
    scenes = (Image.fromarray(bars[i % 3] + bars[3 + i % 2] // 2) for i in range(18))
    actions.upload(page, {f"{i}.png": saved(scene) for i, scene in enumerate(scenes)})
    for tab in TABS:
        actions.open_tab(page, tab)
    expect(page.get_by_alt_text("parts as pictures")).to_be_visible()
    actions.reload(page)
    expect(page.locator(".notice")).to_contain_text("do not outlast a reload")
