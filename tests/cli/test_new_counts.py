import io

import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.cli import app
from engine.workspace.store import Workspace


def run(*arguments):
    result = CliRunner().invoke(app, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def write_counts(name, start, days, **levels):
    dates = pd.date_range(start, periods=days, name="date")
    counts = {spot: level * (1 + 0.5 * (dates.day_of_week > 4)) + dates.day for spot, level in levels.items()}
    pd.DataFrame(counts, dates).to_csv(name)


def forecast():
    return pd.read_csv(io.StringIO(run("forecast", "town", "--days", "7", "--out", "-")))


def test_new_counts_and_a_new_spot_are_forecast_with_no_retraining(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_counts("first.csv", "2024-06-01", 100, Castle=1000, Garden=400)
    run("import", "town", "first.csv", "--country", "DE")
    run("train", "town", "--model", "dsgat")
    models = Workspace("town").models_folder
    stored = {path: path.read_bytes() for path in models.rglob("*.*") if path.is_file()}
    before = forecast()

    write_counts("later.csv", "2024-09-09", 14, Castle=2000, Garden=400, Tower=6000)
    run("import", "town", "later.csv", "--new-spots")
    after = forecast()

    assert (set(before.origin), set(after.origin)) == ({"2024-09-08"}, {"2024-09-22"})
    assert stored and stored == {path: path.read_bytes() for path in models.rglob("*.*") if path.is_file()}
    old, new = (table.groupby("spot_id").q50.median() for table in (before, after))
    assert new["Castle"] > 1.3 * old["Castle"]
    assert new["Tower"] == pytest.approx(6000, rel=0.3)
