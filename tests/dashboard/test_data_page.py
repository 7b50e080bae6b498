from datetime import date

import pandas as pd
import pytest

from engine.core.calendar import Event
from engine.core.days import today_in
from engine.core.status import Status
from engine.inputs.about import About
from engine.workspace.store import Workspace
from tests.regions import region_of, weekly
from tests.weather_service import serving

MARKED_UP = "*Fort* <b>x</b>"
SPIKE = "2023-09-06"


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SCENICAST_HOME", str(tmp_path / "home"))


@pytest.fixture
def workspace():
    """Counts to 20 September 2023, with one spike."""
    counts = weekly(90, spots=("Zoo", MARKED_UP))
    counts.loc[SPIKE, MARKED_UP] = 50_000
    return Workspace.from_region(region_of(counts))


@pytest.fixture
def page(open_page, workspace):
    return lambda tab="Add data": open_page("data", workspace.path, data=tab)


def named(widgets, label):
    (widget,) = [widget for widget in widgets if widget.label == label]
    return widget


def press(app, label):
    named(app.button, label).click().run()
    assert not app.exception


def upload(app, text, name="counts.csv"):
    app.file_uploader[0].set_value([(name, text.encode(), "text/csv")]).run()
    assert not app.exception


def test_an_upload_shows_its_changes_saves_them_when_asked_and_can_be_undone(page, workspace):
    before, app = workspace.region().visits, page()
    upload(app, f"date,Zoo,{MARKED_UP}\n2023-09-20,7,{before[MARKED_UP].iloc[-1]}\n2023-09-21,8,9")
    assert [metric.value for metric in app.metric] == ["2", "1", "1", "0"]
    assert workspace.region().visits.equals(before)
    press(app, "Import")
    assert list(workspace.region().visits.Zoo[-2:]) == [7, 8]
    assert "2 added" in app.success[0].value and not app.file_uploader[0].value
    press(page("Undo and backup"), "Undo it")
    assert workspace.region().visits.equals(before)


def test_a_file_that_reads_two_ways_waits_for_the_answer_in_a_managers_words(page, workspace):
    upload(app := page(), "date,site,visitors\n01/10/2023,Zoo,5")
    assert "the day or the month" in app.warning[0].value and "order" not in app.warning[0].value
    assert "Import" not in [button.label for button in app.button]
    named(app.selectbox, "How are its dates written?").set_value("dmy").run()
    press(app, "Import")
    assert workspace.region().origin == pd.Timestamp("2023-10-01")


def test_chosen_columns_and_matched_names_are_remembered_the_next_morning(page, workspace):
    upload(app := page(), "date,site,x,z\n2023-09-21,Tierpark,5,6")
    named(app.multiselect, "Columns of visitors, to add up").set_value(["z"]).run()
    named(app.selectbox, "Tierpark is").set_value("Zoo").run()
    press(app, "Import")
    upload(app, "date,site,x,z\n2023-09-22,Tierpark,7,8", "next.csv")
    press(app, "Import")
    assert list(workspace.region().visits.Zoo[-2:]) == [6, 8] and len(workspace.spots()) == 2


def test_a_new_spot_is_made_only_on_purpose(page, workspace):
    upload(app := page(), "date,site,visitors\n2023-09-20,Pier,5")
    assert "Import" not in [button.label for button in app.button]
    named(app.selectbox, "Pier is").set_value("").run()
    press(app, "Import")
    assert "Pier" in workspace.spots().index


def test_reviews_of_an_unknown_place_are_named_and_do_not_hold_up_the_rest(page, workspace):
    upload(app := page(), "date,spot,text\n2023-09-19,Zoo,Lovely\n2023-09-19,Airport,Slow", "reviews.csv")
    assert any("left out 1" in caption.value and "Airport" in caption.value for caption in app.caption)
    press(app, "Import")
    assert list(workspace.region().reviews.text) == ["Lovely"]


def test_a_spike_is_pointed_out_until_the_user_says_what_it_was(page, workspace):
    app = page()
    assert any(r"\*Fort\* \<b\>x" in text.value for text in app.markdown)
    press(app, "Say what happened")
    assert named(app.radio, "What happened?").value == "faulty"
    press(app, "Save the answer")
    region = workspace.region()
    assert region.status[region.dates.get_loc(SPIKE), region.spot_ids.get_loc(MARKED_UP)] == Status.FAULTY
    assert "Say what happened" not in [button.label for button in page().button]


def test_a_spot_is_added_and_placed_and_a_swapped_place_is_refused(page, workspace):
    app = page("Spots")
    named(app.text_input, "Name of the new spot").set_value("Pier")
    named(app.text_input, "Its coordinates, if known").set_value("126.98, 37.57")
    press(app, "Add the spot")
    assert "longitude first" in app.error[0].value and "Pier" not in workspace.spots().index
    named(app.text_input, "Its coordinates, if known").set_value("37.57, 126.98")
    app.number_input[0].set_value(900)
    press(app, "Add the spot")
    assert list(workspace.spots().loc["Pier", ["lat", "lon", "capacity"]]) == [37.57, 126.98, 900]


def test_a_school_break_a_cap_and_a_closing_day_reach_the_calendar(page, workspace):
    app, first, last = page("Calendar"), date(2023, 10, 2), date(2023, 10, 6)
    for kind in ("school_break", "cap"):
        named(app.pills, "What is it?").set_value(kind).run()
        named(app.date_input, "First day").set_value(first)
        named(app.date_input, "Last day, if several").set_value(last)
        for tickets in app.number_input:
            tickets.set_value(500)
            named(app.multiselect, "Where").set_value(["Zoo"])
        press(app, "Add to the calendar")
    assert workspace.region().calendar.events == (
        Event(first, last, "School break", "school_break"),
        Event(first, last, "Ticket cap", "cap", "Zoo", 500),
    )
    named(app.pills, "Closed on").set_value([1])
    press(app, "Set the closing days")
    assert {
        event.start.weekday() for event in workspace.region().calendar.events if event.kind == "closure"
    } == {1}
    assert named(app.pills, "Closed on").value == [1]


def test_weather_is_fetched_only_when_asked_and_a_refusal_is_one_message(open_page, monkeypatch):
    counts = weekly(60, today_in("Asia/Tokyo") - pd.Timedelta(days=2))
    spots = pd.DataFrame({"spot_id": ["a"], "lat": [35.0], "lon": [139.0]})
    workspace = Workspace.from_region(region_of(counts, "JP", spots=spots))
    workspace.set_about(timezone="Asia/Tokyo")
    with serving() as service:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SCENICAST_WEATHER_URL", service.url)
        app = open_page("data", workspace.path, data="Weather")
        assert service.asked == []
        service.faults = [(400, "Not today")]
        press(app, "Fetch weather")
        assert "Not today" in app.error[0].value
        press(app, "Fetch weather")
    assert set(workspace.region().weather.temp_c) == {10, 20} and app.get("plotly_chart")


def test_a_folder_is_read_only_in_every_tab_until_it_is_copied(open_page, workspace, tmp_path):
    workspace.export(folder := tmp_path / "folder")
    for tab in ("Odd days", "Spots", "Calendar", "Weather", "Export"):
        app = open_page("data", folder, data=tab)
        assert [button.label for button in app.button] == ["Make an editable copy"]
    press(app, "Make an editable copy")
    (copy,) = [found for found in Workspace.listed() if found.path != workspace.path]
    assert copy.region().visits.equals(workspace.region().visits)
    assert "Add data" in [tab.label for tab in app.tabs]


def test_a_workspace_with_no_counts_says_so_and_takes_them(open_page):
    workspace = Workspace.create(About("KR"))
    app = open_page("data", workspace.path)
    assert "no counts" in app.error[0].value
    upload(app, "date,visitors\n2023-09-20,5", "Zoo.csv")
    press(app, "Import")
    assert not app.error and workspace.region().visits.Zoo.sum() == 5
