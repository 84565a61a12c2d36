import re

from playwright.sync_api import expect

from engine.digits.anls_steps import half_steps
from engine.nnls import nnls
from tests.browser import actions
from tests.browser.driving import PHONE, settle, slider


def step(page, times=1):
    for _ in range(times):
        page.get_by_role("button", name="Step forward").click()


def test_steps_reach_the_address_and_survive_other_changes(visit):
    page = visit("/anls?stage=half-steps")
    readout, words = page.locator(".stepper output"), page.locator(".anls .words")
    errors = half_steps("generated-persian", 3, 10).errors
    step(page, 3)
    assert f"from {errors[2]:.2%} to {errors[3]:.2%}" in words.inner_text()  # with no waiting
    expect(page).to_have_url(re.compile("half=3"))
    settle(page)
    slider(page, "k").press("ArrowRight")
    expect(page.locator(".anls")).to_contain_text("the 11 basis images")
    expect(readout).to_have_text("Half-step 3 of 31")
    actions.go_to(page, "Start")
    actions.go_back(page)
    expect(readout).to_have_text("Half-step 3 of 31")
    page.get_by_role("button", name="Play").click()
    expect(words).to_contain_text("solve for W")
    page.get_by_role("button", name="Pause").click()
    expect(page).to_have_url(re.compile(f"half={readout.inner_text().split()[1]}"))


def test_a_column_picked_in_the_matrix_is_solved_move_by_move(visit):
    page = visit("/anls")
    matrix = page.locator("[data-scrub]").first
    matrix.click(position={"x": matrix.bounding_box()["width"] * 0.415, "y": 50})
    expect(page).to_have_url(re.compile("column=42"))
    actions.open_tab(page, "Active set")
    actions.press(page, "Zero")
    words = page.locator(".anls .words")
    expect(words).to_contain_text("Every weight starts in the active set")
    step(page)
    expect(words).to_contain_text("enters the passive set")
    page.get_by_role("slider", name="Move").press("End")
    expect(words).to_contain_text("All three conditions hold")
    expect(page.locator(".anls .holds")).to_have_count(3)
    steps = half_steps("generated-persian", 3, 10)
    weights = [f"{h:.2f}" if h else "0" for h in nnls(steps.W[-1], steps.A[:, 41])]
    expect(page.locator(".anls .weight + .trial + text")).to_have_text(weights)


def test_the_other_links_open_on_a_phone(visit):
    page = visit("/anls?stage=active-set&move=999&enter=all&k=20", viewport=PHONE)
    expect(page.locator(".anls .holds")).to_have_count(3)
    actions.open_tab(page, "Groups")
    expect(page.locator(".anls .words")).to_contain_text("1,000 columns end on")
    expect(page.get_by_text(re.compile(r"saves [\d,]+ of [\d,]+ factorisations"))).to_be_visible()
    for panel in page.locator(".anls svg[role=img]").all():
        assert 300 < panel.bounding_box()["width"] <= PHONE["width"]
