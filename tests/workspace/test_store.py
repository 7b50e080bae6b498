import sqlite3
from contextlib import closing
from datetime import date

import numpy as np
import pandas as pd
import pytest

from engine.core.calendar import Event
from engine.core.errors import InputError
from engine.core.forecast import Forecast
from engine.inputs.about import About
from engine.workspace.store import Workspace

COUNTS = "date,spot,visitors\n2024-03-14,Zoo,10\n2024-03-14,Mill,20"


def test_workspaces_go_in_the_data_folder_by_default(tmp_path, monkeypatch):
    monkeypatch.setenv("SCENICAST_HOME", str(tmp_path))
    made = [Workspace.create(About("JP", name="../Lake District")).path for _ in range(2)]
    assert made == [tmp_path / "workspaces" / name for name in ("lake-district", "lake-district-2")]
    assert [workspace.path for workspace in Workspace.listed()] == made


def test_a_folder_with_other_files_is_never_taken_over(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        Workspace.create(About("JP"), tmp_path)
    (tmp_path / "notes.txt").unlink()
    assert not Workspace.create(About("JP"), tmp_path).has_counts


def test_a_workspace_from_a_newer_version_is_refused_untouched(workspace, add):
    with closing(sqlite3.connect(workspace.file)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        db.execute("PRAGMA user_version = 2")
    before = {path: path.read_bytes() for path in workspace.path.iterdir()}
    for use in (
        lambda: Workspace(workspace.path),
        lambda: add(COUNTS),
        lambda: workspace.set_about(unit="a"),
    ):
        with pytest.raises(InputError, match="newer Scenicast"):
            use()
    assert {path: path.read_bytes() for path in workspace.path.iterdir()} == before


def test_a_backup_restores_everything_and_overwrites_nothing(workspace, add, tmp_path, assert_same):
    add(COUNTS)
    (workspace.models_folder / "dsgat").mkdir(parents=True)
    (workspace.models_folder / "dsgat" / "model.json").write_text("{}")
    workspace.save_document("scenario", "Wet", 'name = "Wet"')
    workspace.backup(backup := tmp_path / "backup.zip")

    restored = Workspace.restore(backup, tmp_path / "restored")
    assert_same(restored.region(), workspace.region())
    assert (restored.models_folder / "dsgat" / "model.json").read_text() == "{}"
    assert restored.documents("scenario") == {"Wet": 'name = "Wet"'}
    assert restored.undo() == workspace.imports()[0]
    with pytest.raises(InputError, match="a workspace already"):
        Workspace.restore(backup, workspace.path)
    content = backup.read_bytes()
    backup.write_bytes(content[:200] + bytes(50) + content[250:])
    with pytest.raises(InputError, match="damaged"):
        Workspace.restore(backup, tmp_path / "broken")
    assert not (tmp_path / "broken").exists()


def test_each_edit_changes_the_revision_and_its_repeat_does_not(workspace, add):
    add(COUNTS)
    forecast = Forecast(
        pd.Timestamp("2024-03-14"),
        pd.Index(["Zoo"]),
        np.array([[[np.nan, 9, np.nan]]]),
        np.full((1, 1), np.inf),
    )
    cap = Event(date(2024, 5, 1), date(2024, 5, 5), "Timed", "cap", "Zoo", 300)
    edits = [
        lambda: workspace.edit_spot("Zoo", name="City Zoo", capacity=np.int64(500)),
        lambda: workspace.add_events(cap),
        lambda: workspace.set_status("Zoo", "2024-03-14", "2024-03-14", "sold out"),
        lambda: workspace.set_about(name="Town"),
        lambda: workspace.save_document("plan", "May", "{}"),
        lambda: workspace.record_forecast(forecast.to_frame(), "dsgat"),
    ]
    for edit in edits:
        before = workspace.revision
        edit()
        after = workspace.revision
        edit()
        assert before != after == workspace.revision
    region = workspace.region()
    assert (region.name, region.spots.name["Zoo"], region.calendar.events) == ("Town", "City Zoo", (cap,))
    pd.testing.assert_frame_equal(workspace.issued_forecasts(), forecast.to_frame().assign(model="dsgat"))
    workspace.remove_spot("Zoo")
    assert (list(workspace.region().spot_ids), workspace.region().calendar.events) == (["Mill"], ())


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda w: w.edit_spot("Zo", capacity=5), 'Did you mean "Zoo"'),
        (lambda w: w.edit_spot("Zoo", lat=139, lon=35), "from -90 to 90"),
        (lambda w: w.edit_spot("Zoo", lat=35), "both"),
        (lambda w: w.add_spot("zoo"), "already"),
        (lambda w: w.set_status("Zoo", "2024-03-14", "2204-03-14", "closed"), "limit"),
        (lambda w: w.set_status("Zoo", "2024-03-15", "2024-03-15", "observed"), "no count"),
        (lambda w: w.add_events(Event(date(2024, 5, 1), date(2024, 5, 1), "", "closure", "Lake")), "Lake"),
        (lambda w: w.set_about(country="XX"), "not a country"),
    ],
)
def test_a_wrong_edit_is_refused_and_changes_nothing(workspace, add, edit, cause):
    add(COUNTS)
    revision = workspace.revision
    with pytest.raises(InputError, match=cause):
        edit(workspace)
    assert workspace.revision == revision
