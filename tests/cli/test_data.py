from pathlib import Path

import pytest
from typer.testing import CliRunner

from engine.cli import app
from engine.core.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "data"


@pytest.fixture(autouse=True)
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("zoo.csv").write_text("Tag;Ist;Plan\n14.03.2024;1.200;9\n16.03.2024;85;9")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_convert_prints_the_table_and_says_the_rest_apart():
    result = run("convert", "zoo.csv", "--kind", "visits", "--column", "Ist=visitors", "--out", "-")
    assert result.stdout == "date,spot,visitors\n2024-03-14,zoo,1200\n2024-03-16,zoo,85\n"
    assert '"Plan"' in result.stderr


def test_a_printed_table_is_utf_8_in_any_locale():
    Path("zoo.csv").write_text("date,spot,visitors\n2024-03-14,故宫,5\n", "utf-8")
    result = CliRunner(charset="cp1252").invoke(app, ["convert", "zoo.csv"], catch_exceptions=False)
    assert "2024-03-14,故宫,5".encode() in result.stdout_bytes


def test_one_sheet_and_a_country_start_a_workspace():
    with pytest.raises(InputError, match="--country"):
        run("import", "ws", "zoo.csv")
    assert "4 added" in run("import", "ws", "zoo.csv", "--country", "de", "--dry-run").stderr
    assert sorted(path.name for path in Path().iterdir()) == ["zoo.csv"]
    assert "2 added" in run("import", "ws", "zoo.csv", "--country", "de", "--column", "Ist=visitors").stderr
    assert "Nothing was changed" in run("import", "ws", "zoo.csv").stderr
    with pytest.raises(InputError, match="country is DE, not JP"):
        run("import", "ws", "zoo.csv", "--country", "JP")
    run("mark", "ws", "zoo", "closed", "2024-03-15")
    assert "zoo,2024-03-15,2024-03-15,1,gap,no count,missing,closed,True" in run("quality", "ws").stdout
    assert 'subdivision = "BY"' in run("settings", "ws", "--subdivision", "by").stdout


def test_a_folder_goes_through_a_workspace_and_a_backup_unchanged():
    run("import", "ws", EXAMPLE)
    run("backup", "ws", "ws.zip")
    run("undo", "ws")
    assert run("imports", "ws").stdout == ""
    run("restore", "ws.zip", "again")
    run("export", "again", "out")
    for name in ("visits.csv", "events.csv", "flows.csv", "spots.csv"):
        assert Path("out", name).read_text().splitlines() == (EXAMPLE / name).read_text().splitlines()


def test_no_command_writes_into_what_it_reads():
    with pytest.raises(InputError, match="never writes"):
        run("import", "ws", ".", "--country", "DE")
    with pytest.raises(InputError, match="never writes"):
        run("convert", "zoo.csv", "--out", "zoo.csv")


def test_quality_takes_a_demo_or_a_folder_and_labels_simulated_data():
    for source in ("demo:beijing", EXAMPLE):
        header, first, *_ = run("quality", source).stdout.splitlines()
        assert header.startswith("spot_id,start,end") and first.endswith(",simulated")
