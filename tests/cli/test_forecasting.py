import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.cli import app, main


@pytest.fixture(autouse=True)
def region(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("simulate region --spots 4 --days 200 --seed 2")
    Path("region/reviews.csv").unlink()


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def table(command):
    return pd.read_csv(io.StringIO(run(f"{command} --out -").stdout))


def test_a_first_forecast_is_the_pretrained_models_and_says_so():
    result = run("forecast region --days 3 --out forecast.csv")
    written = pd.read_csv("forecast.csv")
    assert list(written) == ["origin", "date", "spot_id", "q10", "q50", "q90", "data"]
    assert (len(written), written.date.min(), set(written.data)) == (12, "2026-01-01", {"simulated"})
    assert "pretrained dsgat" in result.stderr


def test_forecasts_use_the_stored_model_and_leave_the_folder_alone():
    files = sorted(Path("region").iterdir())
    run("train region --model last-week")
    assert table("forecast region").q10.isna().all()
    assert "blend is" in run("train region").stderr
    assert table("forecast region").q10.notna().all()
    assert sorted(Path("region").iterdir()) == files


def test_a_backtest_forecasts_from_every_third_day_and_follows_its_seed():
    first, again = run("backtest region --out - --seed 1"), run("backtest region --out - --seed 1")
    origins = pd.read_csv(io.StringIO(first.stdout)).origin.unique()
    assert list(origins) == list(pd.date_range("2025-11-21", "2025-12-30", freq="3D").strftime("%F"))
    assert first.stdout == again.stdout
    assert "last week" in first.stderr


def test_the_graph_has_each_spots_neighbours_on_a_day():
    links = table("graph region --date 2025-10-01")
    assert list(links) == ["spot_id", "neighbour_id", "weight"]
    assert (links.spot_id != links.neighbour_id).all()
    assert links.groupby("spot_id").weight.sum().between(0.01, 1).all()


@pytest.mark.parametrize(
    ("file", "text", "command", "cause"),
    [
        ("visits.csv", None, "forecast region", "no visits.csv"),
        ("visits.csv", "date,spot_id\n2025-01-01,spot_1", "forecast region", "visitors"),
        (
            "visits.csv",
            "date,spot_id,visitors\n2025-01-01,zoo,5",
            "forecast region",
            '"zoo" is not one of your spots',
        ),
        ("visits.csv", "date,spot_id,visitors\n2025-01-01,spot_1,5", "train region", "at least 28 days"),
        ("dataset.toml", 'country = "XX"', "backtest region", '"XX" is not a country'),
        ("none", "", "forecast nowhere", "nowhere"),
        ("none", "", "forecast demo:paris", "demo:beijing"),
        ("none", "", "forecast region --model blnd", 'Did you mean "blend"'),
        ("none", "", "forecast region --days 400", "1 to 365 days"),
        ("none", "", "backtest region --no-fit --model boosted", "must be fitted"),
        ("none", "", "graph region --date 2030-01-01", "outside the counts"),
        ("none", "", "train region --device tpu", 'no device "tpu"'),
        ("none", "", "simulate region", "not an empty folder"),
    ],
)
def test_bad_input_gets_one_plain_message(monkeypatch, file, text, command, cause):
    path = Path("region", file)
    path.unlink() if text is None else path.write_text(text)
    out = [] if command.startswith(("train", "simulate")) else ["--out", "-"]
    monkeypatch.setattr(sys, "argv", ["scenicast", *command.split(), *out])
    with pytest.raises(SystemExit) as stop:
        main()
    assert cause in stop.value.code
    assert "\n" not in stop.value.code


def test_the_help_loads_no_heavy_library():
    code = (
        "import sys, engine.cli; sys.exit(bool({'numpy', 'pandas', 'torch', 'streamlit'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
