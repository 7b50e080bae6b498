"""Two ways to open the app: `open_page` runs it in this process, and `tab` in a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 120


@pytest.fixture
def open_page(monkeypatch):
    """`open_page("outlook", source, spot="Ming Tombs")` gives an `AppTest` that ran without an exception."""
    monkeypatch.setenv("SCENICAST_MAP", "none")

    def run(page="outlook", source="demo:beijing", **query):
        monkeypatch.setattr(sys, "argv", ["app.py", str(source)])
        app = AppTest.from_file(str(ROOT / "dashboard" / "app.py"), default_timeout=PATIENCE)
        app.query_params.update(query)
        app.switch_page(f"views/{page}.py").run()
        assert not app.exception, [(error.value, *error.stack_trace) for error in app.exception]
        return app

    return run


@dataclass(frozen=True)
class Server:
    url: str
    home: Path
    cache: Path


@pytest.fixture(scope="session")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("The browser tests need Chromium on the PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """`scenicast dashboard` with no tiles, started outside the checkout with folders of its own."""
    folder = tmp_path_factory.mktemp("server")
    with socket.create_server(("localhost", 0)) as probe:
        port = probe.getsockname()[1]
    found = Server(f"http://localhost:{port}", folder / "home", folder / "cache")
    settings = {
        "SCENICAST_HOME": str(found.home),
        "SCENICAST_CACHE": str(found.cache),
        "SCENICAST_MAP": "none",
    }
    command = [sys.executable, "-c", "from engine.cli import main; main()", "dashboard"]
    process = subprocess.Popen(
        [*command, "--port", str(port), "--no-browser"],
        cwd=folder,
        env=os.environ | settings | {"HF_HUB_OFFLINE": "1", "PYTHONPATH": str(ROOT)},
    )
    try:
        deadline = time.monotonic() + PATIENCE
        while not _listens(port):
            assert process.poll() is None and time.monotonic() < deadline, "The server did not start."
            time.sleep(0.1)
        yield found
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def tab(browser, server):
    """A Playwright page: `tab.goto("/models")`. A request that would leave localhost fails the test."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 1000})
    context.set_default_timeout(PATIENCE * 1000)
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in ("localhost", None), refuse)
    yield context.new_page()
    context.close()
    assert not outside, f"Requests left localhost: {outside}"


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex(("localhost", port)) == 0
