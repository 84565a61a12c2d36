"""Starting the dashboard and steering Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 180_000  # a first visit may compile kernels and train a model
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


@contextmanager
def serve(script=ROOT / "app.py", port=0, launcher_flags=None, **environment):
    """A dashboard on a loopback port, by default a free one."""
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script)]
    if launcher_flags:
        command = [sys.executable, "-c", "from pages._launch import main; main()", *launcher_flags]
    command += [f"--server.port={port}", "--server.headless=true"]
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        variables = os.environ | {name: str(value) for name, value in environment.items()}
        process = subprocess.Popen(command, cwd=ROOT, env=variables, stdout=log, stderr=log)
        try:
            server = Server(f"http://127.0.0.1:{port}", process, Path(log.name))
            wait_for_port(port, server)
            yield server
        finally:
            process.kill()
            process.wait()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, server):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError(f"the server did not start:\n{server.log.read_text()}")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-quic", "--enable-unsafe-swiftshader"]
        )
        yield browser
        browser.close()


def open_screen(page, address):
    page.goto(address)
    page.locator("h1, [data-testid=stException]").first.wait_for(timeout=PATIENCE_MS)
    settle(page)


def settle(page):
    """Wait until the script has been idle for a moment and its charts are drawn."""
    page.evaluate("window.idleSince = performance.now()")
    page.wait_for_function(
        """() => {
            const app = document.querySelector('[data-testid=stApp]');
            const busy = app?.dataset.testScriptState !== 'notRunning'
                || document.querySelector('[data-testid=stSkeleton]');
            if (busy) window.idleSince = performance.now();
            return performance.now() - window.idleSince > 400;
        }""",
        timeout=PATIENCE_MS,
    )


def metric(page, label):
    """The value of the metric with this label."""
    box = page.get_by_test_id("stMetric").filter(has=page.get_by_text(label, exact=True))
    return box.first.get_by_test_id("stMetricValue")


def results(page):
    """The figures and pictures that a screen shows, and its controls' values; but no timings."""
    return page.evaluate(
        """() => {
            const all = (selector) => [...document.querySelectorAll(selector)];
            const texts = all(`[data-testid=stMetricValue], .listing, .answer, .theta, .confusion,
                .st-key-heading, .lesson h2, .problem, .notice, [role=tab][aria-selected=true],
                [data-testid=stSliderThumbValue], [data-testid=stButtonGroup] [aria-checked=true]`);
            const timed = (node) => node.querySelector('td[data-head^=Time]') ||
                /First to/.test(node.closest('[data-testid=stMetric]')?.textContent);
            // Read offers a choice of input only to a visitor who has some of their own.
            const CHOICE = '.st-key-input, [class*=st-key-input--]';
            const isResult = (node) => !timed(node) && !node.closest(CHOICE);
            return [
                ...texts.filter(isResult).map((node) => node.textContent),
                ...all('[data-testid=stSelectbox] input').map((input) => input.value),
                ...all('[data-testid=stCheckbox] input').map((input) => input.checked),
                ...all('.sheet img').map((image) => image.src.length),
            ];
        }"""
    )


def control(page, key):
    return page.locator(f".st-key-{key}, [class*='st-key-{key}--']")


def slider(page, key):
    return control(page, key).get_by_role("slider")
