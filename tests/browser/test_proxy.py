"""The lab behind nginx with HTTPS, all on loopback, set up as the manual says."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.actions import go_back, go_to, upload

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path other;
    uwsgi_temp_path other; scgi_temp_path other;
    server { listen 127.0.0.1:%d ssl; ssl_certificate lab.pem; ssl_certificate_key lab.key; %s }
}"""
pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx on PATH")


@contextmanager
def nginx(folder, port, lab):
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=lab -keyout lab.key -out lab.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    manual = (driving.ROOT / "docs" / "classroom.md").read_text(encoding="utf-8")
    location = re.search(r"```nginx(.*?)```", manual, re.S)[1].replace(
        "http://127.0.0.1:8501", lab.url
    )
    (folder / "nginx.conf").write_text(CONFIGURATION % (port, location))
    with (folder / "log").open("w") as log:
        command = [NGINX, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]
        proxy = driving.Server(
            f"https://127.0.0.1:{port}", subprocess.Popen(command, stderr=log), folder / "log"
        )
        try:
            driving.wait_for_port(port, proxy)
            yield proxy
        finally:
            proxy.process.kill()
            proxy.process.wait()


def test_the_public_address_works_with_uploads_and_links(visit, tmp_path):
    port = driving.free_port()
    public = f"https://127.0.0.1:{port}/maths"
    with (
        driving.serve(launcher_flags=["--public-url", public]) as lab,
        nginx(tmp_path, port, lab) as proxy,
    ):
        page = visit("/maths/fit?source=upload", on=proxy, ignore_https_errors=True)
        upload(page, {"mine.csv": "x,y\n1,3\n2,5\n4,9\n"})
        go_to(page, "Start")
        expect(page.locator(".join")).to_contain_text(public)
        page.locator(".lessons a").first.click()
        expect(page).to_have_url(f"{public}/why?lesson=squares&step=1")
        go_back(page)
        go_back(page)
        expect(driving.metric(page, "Slope")).to_have_text("2")
        assert "Refused" not in lab.log.read_text()


def test_without_the_option_the_page_is_refused_and_the_log_says_what_to_do(
    browser, server, tmp_path
):
    with nginx(tmp_path, driving.free_port(), server) as proxy:
        page = browser.new_context(ignore_https_errors=True).new_page()
        with page.expect_console_message(lambda said: "403" in said.text, timeout=60_000):
            page.goto(proxy.url)
        expect(page.locator("h1")).to_have_count(0)
        page.context.close()
    assert re.search(f"Refused a page from '{proxy.url}'.*--public-url", server.log.read_text())
