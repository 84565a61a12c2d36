from playwright.sync_api import expect

from tests.browser.driving import PHONE, metric, slider


def test_every_solver_runs_and_says_why_it_stopped(visit):
    page = visit("/solvers")
    expect(page.locator(".scatterlayer .trace")).to_have_count(12)
    expect(page.locator("tbody tr")).to_have_count(6)
    expect(page.locator("tbody tr").first).to_contain_text("Converged")


def test_equal_steps_tie_and_the_table_fits_a_phone(visit):
    page = visit("/solvers?solvers=anls&solvers=bpp&solvers=als&k=5", viewport=PHONE)
    expect(metric(page, "Fewest iterations to the finish")).to_have_text("ANLS and BPP")
    expect(page.locator("tbody tr").first).to_contain_text("million")
    assert page.locator(".listing").evaluate("table => table.scrollWidth <= table.clientWidth")


def test_basis_images_follow_the_iteration(visit):
    page = visit(
        "/solvers?solvers=HALS&solvers=MU&watch=Basis+images&init=NNDSVD&extrapolate=false&k=40"
    )
    pixels = page.locator(".sheet img").evaluate(
        "image => image.naturalWidth * image.naturalHeight"
    )
    assert pixels >= 2 * 40 * 17**2
    early = page.get_by_alt_text("after 5 iterations").get_attribute("src")
    slider(page, "iteration").press("ArrowRight")
    assert page.get_by_alt_text("after 10 iterations").get_attribute("src") != early
    expect(page.locator(".sheet .rows span")).to_have_text(["HALS", "MU"])
