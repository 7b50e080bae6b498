"""Time the dashboard in Chromium, with no tiles and an empty cache.

    python benchmarks/pages.py                        launch, interactions at 21 and 1,000 spots, animation
    python benchmarks/pages.py --spots 12 200 5000    the first view of every page, at 5 simulated years

A wait runs from the user's action until the page's script has ended and the browser has painted.
"""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

SCENICAST = [sys.executable, "-c", "from engine.cli import main; main()"]
PAGES = ("Outlook", "Network", "Reviews", "Spillover", "Scenarios", "Models", "Data")
DAYS, REPEATS, PLAY_SECONDS, PATIENCE = 1826, 5, 10, 300
WATCH = """() => { window.ended = new Promise(resolve => {
    const app = document.querySelector('[data-testid=stApp]');
    new MutationObserver((_, observer) => {
        if (app.dataset.testScriptState != 'notRunning') return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(resolve));
    }).observe(app, {attributeFilter: ['data-test-script-state']});
}) }"""
PAINTED_DAYS = """seconds => new Promise(resolve => {
    const days = new Set(), start = performance.now();
    const look = now => {
        days.add(document.querySelector('.st-key-panel strong')?.textContent);
        const passed = (now - start) / 1000;
        passed < seconds ? requestAnimationFrame(look) : resolve((days.size - 1) / passed);
    };
    requestAnimationFrame(look);
})"""


@contextmanager
def launched(browser, source):
    """A new server and a tab on its first page, with the seconds from the command to that page's map."""
    with tempfile.TemporaryDirectory() as home:
        with socket.create_server(("localhost", 0)) as probe:
            port = probe.getsockname()[1]
        settings = {"SCENICAST_HOME": home, "SCENICAST_CACHE": home, "SCENICAST_MAP": "none"}
        tab = browser.new_page(viewport={"width": 1440, "height": 900})
        tab.set_default_timeout(PATIENCE * 1000)
        began = time.perf_counter()
        server = psutil.Popen(
            [*SCENICAST, "dashboard", str(source), "--port", str(port), "--no-browser"],
            env=os.environ | settings | {"HF_HUB_OFFLINE": "1", "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            text=True,
        )
        try:
            if not any(f":{port}" in line for line in server.stdout):
                sys.exit("The server did not start.")
            tab.goto(f"http://localhost:{port}")
            tab.locator("#deckgl-overlay").wait_for()
            seconds = time.perf_counter() - began
            tab.locator("[data-test-script-state=notRunning]").wait_for()
            yield tab, server, seconds
        finally:
            tab.close()
            with suppress(psutil.NoSuchProcess):
                server.kill()


def wait(tab, action, *arguments):
    time.sleep(1)
    tab.evaluate(WATCH)
    began = time.perf_counter()
    action(*arguments)
    tab.evaluate("window.ended")
    seconds = time.perf_counter() - began
    if errors := tab.get_by_test_id("stException").all_inner_texts():
        sys.exit(errors[0])
    return seconds


def visit(tab, page):
    return wait(tab, tab.get_by_test_id("stTopNavLink").filter(has_text=page).dispatch_event, "click")


def simulated(folder, spots, seed):
    folder = Path(folder, f"{spots}-spots")
    sizes = ["--spots", str(spots), "--days", str(DAYS), "--seed", str(seed)]
    subprocess.run([*SCENICAST, "simulate", str(folder), *sizes], check=True)
    return folder


def interactions(tab, label):
    def report(name, waits):
        print(f"{label:12} {name:28} median {median(waits):5.2f} s, slowest {max(waits):5.2f} s", flush=True)

    listed = tab.locator(".st-key-ranked button")

    def open_spot(place):
        seconds = wait(tab, listed.nth(place).dispatch_event, "click")
        wait(tab, tab.get_by_role("button", name="All spots").dispatch_event, "click")
        return seconds

    report("Outlook: open a spot", [open_spot(place) for place in range(min(REPEATS, listed.count()))])
    for page in PAGES[:4]:
        if page != "Outlook":
            visit(tab, page)
        if not tab.get_by_role("slider").count():
            continue
        tab.get_by_role("slider").press("Home" if page == "Outlook" else "End")
        key = "ArrowRight" if page == "Outlook" else "ArrowLeft"
        time.sleep(3)
        report(f"{page}: move the day", [wait(tab, tab.keyboard.press, key) for _ in range(REPEATS)])
        if page == "Network":
            play = tab.locator(".st-key-play button")
            wait(tab, play.click)
            rate = tab.evaluate(PAINTED_DAYS, PLAY_SECONDS)
            print(f"{label:12} {'Network: play':28} {rate:.1f} days a second")
            play.click()
            play.get_by_text("Play", exact=True).wait_for()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--spots", type=int, nargs="+")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh unless given")
    options = parser.parse_args()
    print(f"Seed {options.seed}, {os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        )
        if options.spots:
            print("Seconds to each page's first view, in this order. Outlook's include the launch.")
            print(f"{'spots':>6}", *(f"{page:>10}" for page in PAGES), f"{'server MB':>10}")
            for spots in options.spots:
                with launched(browser, simulated(scratch, spots, options.seed)) as (tab, server, seconds):
                    waits = [seconds, *(visit(tab, page) for page in PAGES[1:])]
                    megabytes = server.memory_info().rss / 2**20
                    print(
                        f"{spots:6,}", *(f"{each:10.1f}" for each in waits), f"{megabytes:10,.0f}", flush=True
                    )
            return
        with launched(browser, "demo:beijing") as (_, _, seconds):
            print(f"Launch to a map with forecasts: {seconds:.1f} s", flush=True)
        for label, source in {
            "21 spots": "demo:auckland",
            "1,000 spots": simulated(scratch, 1000, options.seed),
        }.items():
            with launched(browser, source) as (tab, _, _):
                interactions(tab, label)


if __name__ == "__main__":
    main()
