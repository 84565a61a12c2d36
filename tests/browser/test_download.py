"""The download button, against a loopback server that stands in for Hoda's hosts."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.actions import go_to

# Python runs this in the dashboard's process before anything else.
REDIRECT = """
import sys
sys.path.insert(0, {root!r})
from engine.data.digit_sets.sources import HODA
for file in HODA.published:
    object.__setattr__(file, "url", "http://127.0.0.1:{port}/" + file.name)
"""


class Held(SimpleHTTPRequestHandler):
    """Only trickles a file, until it is told to send the rest."""

    asked, may_answer = threading.Event(), threading.Event()

    def copyfile(self, source, outputfile):
        self.asked.set()
        while not self.may_answer.wait(0.05):
            outputfile.write(source.read(1000))
        super().copyfile(source, outputfile)


def test_a_failed_download_says_what_to_do_and_a_good_one_outlasts_other_clicks(
    visit, real_data_folder, tmp_path
):
    published, data = tmp_path / "published", tmp_path / "data"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Held, directory=published)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        redirect = REDIRECT.format(root=str(driving.ROOT), port=host.server_port)
        (tmp_path / "sitecustomize.py").write_text(redirect)
        with driving.serve(LSQLAB_DATA=data, PYTHONPATH=tmp_path, no_proxy="127.0.0.1") as server:
            page = visit("/basis", on=server)
            page.get_by_role("button", name="Download Hoda").click()
            expect(page.locator(".problem")).to_contain_text("status 404; try again. You can")
            assert not list(data.iterdir())

            published.symlink_to(real_data_folder / "hoda")
            page.get_by_role("button", name="Download Hoda").click()
            assert Held.asked.wait(60)
            page.get_by_role("tab", name="Build a digit").click()
            expect(page.get_by_alt_text("the sum so far")).to_be_visible()
            go_to(page, "Fit")
            page.get_by_test_id("stTopNavLink").filter(has_text="Basis").last.click()
            expect(page.get_by_text("Downloading Hoda")).to_be_visible()
            Held.may_answer.set()
            expect(driving.metric(page, "Accuracy on Hoda digits")).to_be_visible()
            assert "data=hoda" in page.url and "view=build-a-digit" in page.url
        host.shutdown()
