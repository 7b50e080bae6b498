import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.api import open_source
from engine.cli import app
from engine.core.errors import InputError
from engine.planning.scenario_file import read_scenario
from engine.workspace.saved import Saved

EXAMPLE = Path(__file__).parents[2] / "data"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLE, "data")


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def on(monkeypatch, day):
    monkeypatch.setattr("engine.core.region.today_in", lambda timezone: pd.Timestamp(day))


def test_a_scenario_is_forecast_beside_the_baseline_with_its_evidence():
    result = run("forecast data --days 28 --scenario data/scenario.toml --out -")
    table, plain = (
        pd.read_csv(io.StringIO(r.stdout)) for r in (result, run("forecast data --days 28 --out -"))
    )
    assert list(table)[:6] == list(plain)[:6] and list(table.baseline_q50) == list(plain.q50)
    assert table.query("spot_id == 'castle' and '2026-07-18' <= date <= '2026-07-21'").q90.max() == 3000
    assert all(words in result.stderr for words in ("From the model", "Assumption", "are turned away"))


def test_a_saved_scenario_runs_by_name_and_leaves_the_workspace_as_it_was():
    run("import valley data")
    source, wet = open_source("valley"), read_scenario(Path("data/scenario.toml"))
    Saved.of(source.workspace, source.shelf).save_scenario(wet.model_copy(update={"name": "wet"}))
    revision = source.workspace.revision
    assert '"wet"' in run("forecast valley --days 28 --scenario wet --out wet.csv").stderr
    assert source.workspace.revision == revision and source.workspace.issued_forecasts().empty
    with pytest.raises(InputError, match='Did you mean "wet"'):
        run("forecast valley --scenario wett --out wet.csv")


def test_a_refused_scenario_writes_no_file():
    with pytest.raises(InputError, match="Forecast 21 days or more"):
        run("forecast data --scenario data/scenario.toml --out wet.csv")
    assert not Path("wet.csv").exists()


def test_a_morning_report_starts_today(monkeypatch):
    on(monkeypatch, "2026-07-03")
    run("report data --out outlook.html --out outlook.xlsx --days 7")
    assert "Fri 3 Jul to Thu 9 Jul 2026" in Path("outlook.html").read_text("utf-8")
    assert len(pd.read_excel("outlook.xlsx", "Each spot and day", engine="calamine")) == 7 * 4


def test_stale_counts_fail_the_report_unless_allowed(monkeypatch):
    on(monkeypatch, "2026-07-04")
    with pytest.raises(InputError, match="stale: the last is from Tue 30 Jun 2026, 4 days ago"):
        run("report data --out outlook.html")
    assert not Path("outlook.html").exists()
    run("report data --out outlook.html --allow-stale --holiday obon")
    assert "The counts are stale" in Path("outlook.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--out outlook.pdf", "a .html or a .xlsx"),
        ("--out data/outlook.html", "never writes into what it reads"),
        ("--out a.html --days 7 --holiday next", "not both"),
    ],
)
def test_a_report_refuses_wrong_options(options, cause):
    with pytest.raises(InputError, match=cause):
        run(f"report data {options}")
