from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import driving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    if driving.CHROMIUM is None:
        pytest.skip("needs Chromium on PATH")
    with driving.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser):
    """The dashboard with no data sets."""
    with driving.serve() as server:
        yield server


@pytest.fixture(scope="package")
def real_server(browser, real_data_folder):
    """The dashboard with Hoda and MNIST."""
    with driving.serve(LSQLAB_DATA=real_data_folder) as server:
        yield server


@pytest.fixture
def visit(browser, request):
    """`visit("/basis?k=12")` is a new visitor's settled page; other keywords go to its context.

    Afterwards no page may show an exception or have asked another machine for anything.
    """
    pages, addresses = [], []

    def open_page(path, real=False, on=None, **options):
        server = on or request.getfixturevalue("real_server" if real else "server")
        page = browser.new_context(**{"viewport": driving.PROJECTOR} | options).new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda sent: addresses.append(urlsplit(sent.url)))
        pages.append(page)
        driving.open_screen(page, server.url + path)
        return page

    yield open_page
    exceptions = sum(page.get_by_test_id("stException").count() for page in pages)
    for page in pages:
        page.context.close()
    assert exceptions == 0
    assert {a.hostname for a in addresses if a.scheme.startswith("http")} <= {"127.0.0.1"}
