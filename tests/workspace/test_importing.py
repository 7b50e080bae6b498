from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.calendar import Event
from engine.core.days import today_in
from engine.core.errors import InputError
from engine.core.status import UNSTATED, Status
from engine.inputs.about import About
from engine.inputs.files import Upload
from engine.inputs.folder import read_folder
from engine.workspace import importing
from engine.workspace.store import Workspace

EXAMPLE = Path(__file__).parents[2] / "data"
LONG = "date,spot,visitors\n"
FIRST = LONG + "2024-03-14,Zoo,10\n2024-03-15,Zoo,11\n2024-03-14,Mill,20"


def counts(workspace):
    return {f"{day:%d} {spot}": n for (day, spot), n in workspace.region().visits.stack().dropna().items()}


def test_a_preview_shows_the_changes_and_makes_none(workspace, add):
    add(FIRST)
    revision = workspace.revision
    morning = LONG + "2024-03-14,zoo,10\n2024-03-15,zoo,12\n2024-03-16,zoo,13"
    batch = workspace.read([Upload("morning.csv", morning.encode())])
    preview = workspace.rehearse(batch)
    change = preview.changes[0]
    assert (change.added, change.changed, change.unchanged) == (1, 1, 1)
    assert preview.corrections == [{"date": "2024-03-15", "spot_id": "Zoo", "old": 11, "new": 12}]
    assert workspace.revision == revision

    workspace.apply(batch)
    assert counts(workspace) == {"14 Zoo": 10, "15 Zoo": 12, "16 Zoo": 13, "14 Mill": 20}
    assert workspace.revision != revision


def test_a_repeated_import_changes_nothing(workspace):
    workspace.import_files([EXAMPLE])
    revision = workspace.revision
    assert not workspace.import_files([EXAMPLE]).changes_anything
    assert (workspace.revision, len(workspace.imports())) == (revision, 1)


def test_undo_takes_back_every_kind_of_change(workspace, assert_same):
    workspace.import_files([EXAMPLE])
    before = workspace.region()
    files = {
        "a.csv": "spot_id,name,capacity\ncastle,Keep,9\nlake,Lake,",
        "b.csv": LONG + "2026-06-30,castle,1\n2026-07-01,lake,2",
        "c.csv": "date,temp_c\n2026-06-30,-3",
        "drivers.csv": "date,aqi\n2026-06-30,40",
        "e.csv": "date,spot_id,text\n2025-04-02,castle,New",
        "f.csv": "from_spot_id,to_spot_id,trips\ncastle,garden,1",
        "g.csv": "start,end,name,kind\n2025-07-19,2025-09-03,Summer holidays,school_break",
    }
    summary = workspace.import_files([Upload(name, text.encode()) for name, text in files.items()])
    assert [(change.kind, change.added, change.changed) for change in summary.changes] == [
        ("spots", 1, 1),
        ("visits", 1, 1),
        ("weather", 0, 1),
        ("drivers", 1, 0),
        ("reviews", 1, 0),
        ("flows", 0, 1),
        ("events", 0, 1),
    ]
    with pytest.raises(InputError, match="Only the latest"):
        workspace.undo(summary.number - 1)
    assert workspace.undo() == summary
    assert_same(workspace.region(), before)


def test_only_recent_imports_can_be_undone(workspace, add, monkeypatch):
    monkeypatch.setattr(importing, "UNDOABLE_IMPORTS", 2)
    for count in range(1, 5):
        add(f"{LONG}2024-03-14,Zoo,{count}")
    workspace.undo()
    workspace.undo()
    with pytest.raises(InputError, match="no import left"):
        workspace.undo()
    assert counts(workspace) == {"14 Zoo": 2}


def test_the_users_edits_outlast_imports_and_undos(workspace, add):
    add(FIRST)
    add("date,spot,visitors,status\n2024-03-14,Zoo,99,closed")
    workspace.set_status("Zoo", "2024-03-14", "2024-03-14", "faulty")
    workspace.edit_spot("Zoo", capacity=500, lat=35, lon=139)
    workspace.add_events(closure := Event(date(2024, 4, 1), date(2024, 4, 2), "Repairs", "closure", "Zoo"))
    workspace.undo()
    add("date,spot,visitors,status\n2024-03-14,Zoo,98,observed")
    region = workspace.region().select(["Zoo"])
    assert (region.status[0, 0], region.spots.capacity["Zoo"]) == (Status.FAULTY, 500)
    assert region.calendar.events == (closure,)
    workspace.set_status("Zoo", "2024-03-14", "2024-03-14", None)
    assert (workspace.region().stated == UNSTATED).all()


def test_one_bad_file_keeps_the_others_out(workspace, add):
    add(FIRST)
    good, bad = LONG + "2024-03-16,Zoo,1", LONG + "2024-03-16,Mil,1"
    with pytest.raises(InputError, match='Did you mean "Mill"'):
        workspace.import_files([Upload("good.csv", good.encode()), Upload("bad.csv", bad.encode())])
    with pytest.raises(InputError, match=r"1 in good\.csv and 10 in other\.csv"):
        workspace.import_files([Upload("good.csv", good.encode()), Upload("other.csv", good.encode() + b"0")])
    with pytest.raises(InputError, match="limit is 50"):
        add(LONG + "1924-03-16,Zoo,1")
    assert len(counts(workspace)) == 3


def test_the_mornings_file_needs_no_options_the_second_time(workspace, add):
    add(FIRST)
    header = "Tag;Ort;Ist;Plan\n"
    options = {"columns": {"Ist": "visitors", "Ort": "spot"}, "spot_names": {"Tierpark": "Zoo"}}
    add(header + "01/04/2024;Tierpark;5;9", date_order="dmy", **options)
    add(header + "02/04/2024;TIERPARK;6;9", "export (2).csv")
    assert list(workspace.region().visits.Zoo["2024-04-01":]) == [5, 6]


def test_a_spot_is_created_on_purpose_and_not_by_a_files_name(workspace, add):
    add("date,visitors\n2024-03-14,10", "zoo_2024-03-14.csv", spot="Zoo")
    add("date,visitors\n2024-03-15,11", "export.csv")
    with pytest.raises(InputError, match='differ from those of "Zoo"'):
        add("date,visitors\n2024-03-15,21", "mill.csv")
    add("date,visitors\n2024-03-15,21", "mill.csv", new_spots=True)
    add("date,visitors\n2024-03-16,22", "Mill 2024-03-17 (1).csv")
    add("date,visitors\n2024-03-16,12", "export_20240317.csv")
    add("date,Zoo\n2024-03-17,13", "other.csv")
    with pytest.raises(InputError, match="--spot"):
        add("date,visitors\n2024-03-18,5", "report.csv")
    with pytest.raises(InputError, match="--new-spots"):
        add(LONG + "2024-03-18,Lake,5")
    expected = {"14 Zoo": 10, "15 Zoo": 11, "16 Zoo": 12, "17 Zoo": 13, "15 mill": 21, "16 mill": 22}
    assert counts(workspace) == expected


def test_a_list_of_spots_that_comes_later_describes_those_already_counted(workspace, add):
    add(FIRST)
    add("id,name,lat,lon\nz1,Zoo,35.1,139.2", "places.csv")
    add("date,spot_id,visitors\n2024-03-16,z1,12")
    assert workspace.spots().lat.dropna().to_dict() == {"Zoo": 35.1}
    assert counts(workspace)["16 Zoo"] == 12


def test_unfinished_days_never_move_the_origin_until_replaced_or_released(workspace, add, monkeypatch):
    today = today_in("Asia/Tokyo")
    yesterday, tomorrow = (today + pd.Timedelta(days=days) for days in (-1, 1))
    add(f"date,visitors\n{yesterday:%F},900\n{today:%F},40\n{tomorrow:%F},0")
    monkeypatch.setattr(importing, "today_in", lambda timezone: tomorrow)
    assert workspace.region().origin == yesterday
    assert list(workspace.quality_report().problem) == ["held back"]
    add(f"date,visitors\n{today:%F},950")
    assert workspace.region().origin == today
    workspace.undo()
    workspace.set_status("counts", today, today, "observed")
    assert workspace.region().visits.iloc[-1, 0] == 40


def test_half_a_day_of_hours_neither_moves_the_origin_nor_spoils_a_whole_day(workspace, add):
    def hours(day, count):
        return "".join(f"\n2024-03-{day},{hour},10" for hour in range(count))

    add("date,hour,count" + hours(13, 24) + hours(14, 24) + hours(15, 24))
    add("date,hour,count" + hours(15, 5))
    add("date,hour,count" + hours(16, 12))
    assert counts(workspace) == {"13 counts": 240, "14 counts": 240, "15 counts": 240}
    add("date,hour,count" + hours(16, 24))
    assert counts(workspace)["16 counts"] == 240


def test_a_folder_a_copy_of_its_region_and_its_export_are_all_equal(tmp_path, assert_same):
    region = read_folder(EXAMPLE)
    workspace = Workspace.from_region(region, tmp_path / "copy")
    assert_same(workspace.region(), region)
    workspace.export(tmp_path / "out")
    assert_same(read_folder(tmp_path / "out"), region)
    with pytest.raises(InputError, match="--replace"):
        workspace.export(tmp_path / "out")


WORDS = st.text("=+-@'\",;\t\n 07aé故", min_size=1, max_size=6).filter(str.strip)


@given(
    spots=st.lists(WORDS.map(lambda text: " ".join(text.split())), min_size=1, max_size=3, unique=True),
    values=st.lists(
        st.integers(0, 10**9).map(lambda n: n / 1000) | st.integers(0, 99), min_size=1, max_size=9
    ),
    review=WORDS,
)
def test_any_names_and_numbers_survive_an_export(tmp_path_factory, assert_same, spots, values, review):
    folder = tmp_path_factory.mktemp("trip")
    one, other = (Workspace.create(About("NZ"), folder / name) for name in ("one", "other"))
    rows = pd.DataFrame({"date": pd.date_range("2023-12-28", periods=len(values))})
    rows["spot_id"] = [spots[day % len(spots)] for day in range(len(values))]
    tables = {
        "visits": rows.assign(visitors=values),
        "drivers": rows.assign(month=[-value for value in values]),
        "reviews": rows.assign(text=review),
    }
    one.import_files([Upload(f"{kind}.parquet", table.to_parquet()) for kind, table in tables.items()])
    one.export(folder / "out")
    other.import_files([folder / "out"])
    other.set_about(name=one.about.name)
    assert one.region().visits.sum().sum() == pytest.approx(sum(values))
    assert_same(other.region(), one.region())
