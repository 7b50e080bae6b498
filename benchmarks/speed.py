"""Time every command, the Python API and every page, on simulated regions with a fresh seed.

Each step is a process of its own. A command's time includes its start-up, and a call's does not. Needs Unix.
"""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

COMMANDS = {
    "--help": "--help",
    "simulate": "simulate region --spots {spots} --days {days} --seed {seed}",
    "convert": "convert region/visits.csv --kind visits --out out.csv",
    "quality": "quality region --out out.csv",
    "graph": "graph region --out out.csv",
    "sentiment": "sentiment region --out out.csv",
    "spatial": "spatial region --out out.csv",
    "import": "import workspace region",
    "export": "export workspace exported",
    "backup": "backup workspace backup.zip",
    "restore": "restore backup.zip restored",
    "forecast": "forecast workspace --out out.csv",
    "train": "train workspace",
    "forecast --scenario": "forecast workspace --scenario scenario.toml --out out.csv",
    "report": "report workspace --out report.html --out report.xlsx --allow-stale",
    "backtest": "backtest workspace --out out.csv",
    "study": "study robustness workspace --out study --seeds 1 --epochs 1",
}
CALLS = ("open_source", "all daily graphs", "forecast", "forecast a year", "a total")
SCENARIO = '[[change]]\nkind = "holiday"\nstart = 2026-01-07\nend = 2026-01-08\n'


def call(name: str) -> None:
    """Print the seconds that one call takes, on the workspace and model that the commands left, and exit."""
    from engine.api import open_source
    from engine.graph.daily import DailyGraph, GraphSettings

    def timed(step: str, work: Callable[[], Any]) -> Any:
        start, result = time.perf_counter(), work()
        if step == name:
            print(time.perf_counter() - start)
            sys.exit()
        return result

    source = timed("open_source", lambda: open_source("workspace"))
    if name == "all daily graphs":
        timed(name, lambda: DailyGraph.build(source.region.counts, source.region.spots, GraphSettings()))
    model = source.model()
    if name == "forecast a year":
        timed(name, lambda: source.forecast(365, model))
    timed("a total", timed("forecast", lambda: source.forecast(14, model)).total)


def measure(label: str, *command: object) -> None:
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen([str(part) for part in command], stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0), errors.seek(0)
        if status:
            print(f"{label:32} failed: {errors.read()[-300:].strip()}", flush=True)
            return
        seconds = float(out.read()) if "--call" in command else seconds
    gigabytes = usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    print(f"{label:32} {seconds:8.2f} s {gigabytes:6.2f} GB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spots", type=int, nargs="+", default=[12, 200, 5000])
    parser.add_argument("--days", type=int, default=1826)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--skip", nargs="+", default=[], metavar="STEP", help="commands, calls or pages")
    parser.add_argument("--call", choices=CALLS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.call:
        call(options.call)

    here, scenicast = Path(__file__).resolve(), Path(sys.executable).with_name("scenicast")
    for spots in options.spots:
        print(f"\n{spots:,} spots × {options.days:,} days, seed {options.seed}", flush=True)
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            Path("scenario.toml").write_text(SCENARIO)
            for name, line in COMMANDS.items():
                if name not in options.skip:
                    arguments = line.format(spots=spots, days=options.days, seed=options.seed).split()
                    measure(f"scenicast {name}", scenicast, *arguments)
            for name in CALLS:
                if name not in options.skip:
                    measure(f"Python: {name}", sys.executable, here, "--call", name)
        if "pages" not in options.skip:
            subprocess.run([sys.executable, here.with_name("pages.py"), "--spots", str(spots)], check=True)


if __name__ == "__main__":
    main()
