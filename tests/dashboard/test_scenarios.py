import shutil
import sys
import tomllib
from datetime import date
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from engine.api import shelf_of
from engine.planning.scenario_file import read_scenario
from engine.workspace.saved import Saved
from tests.planning.changes import change, scenario

EXAMPLE = Path(__file__).parents[2] / "data"
FIRST_DAY = date(2026, 7, 1)


@pytest.fixture(scope="module")
def valley(tmp_path_factory):
    return shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("scenarios") / "valley")


@pytest.fixture
def saved(valley):
    found = Saved.of(None, shelf_of(valley))
    yield found
    found.file.unlink(missing_ok=True)


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def figures(app):
    return {metric.label.split(",")[0]: metric.value for metric in app.metric}


def test_one_click_plans_the_next_long_holiday_and_undo_goes_back(open_page, valley):
    app = open_page("scenarios", valley)
    press(app, "Plan the next long holiday")
    plain = figures(app)
    press(app, "Cap the busiest spot")
    assert "Turned away (assumed)" in figures(app)
    press(app, "Undo")
    assert figures(app) == plain and "Against last year" in plain


@pytest.mark.parametrize(
    ("kind", "made"),
    [
        ("holiday", [{"kind": "holiday"}]),
        ("move", [{"kind": "workday", "start": FIRST_DAY}, {"kind": "holiday", "start": date(2026, 7, 2)}]),
        ("weather", [{"precip_mm": 30, "temp_c": None}]),
        ("sentiment", [{"value": -0.4}]),
        ("driver", [{"name": "hotel_price"}]),
        ("event", [{"name": "Lantern nights", "uplift_pct": None}]),
        ("cap", [{"kind": "cap", "end": FIRST_DAY}]),
    ],
)
def test_the_form_adds_each_kind_of_change(monkeypatch, valley, kind, made):
    monkeypatch.setattr(sys, "argv", ["app.py", str(valley)])
    app = AppTest.from_string("from dashboard.scenarios import form; form.dialog()", default_timeout=60).run()
    app.pills[0].set_value(kind).run()
    app.multiselect[0].select("castle").run()
    press(app, "Add")
    changes = app.session_state[f"scenario_draft {valley}"].scenario.changes
    for found, wanted in zip(changes, made, strict=True):
        assert found.spots == ("castle",) and wanted.items() <= dict(found).items()


def test_a_change_that_the_model_ignores_is_flagged_above_the_results(open_page, valley, saved):
    windy = change("weather", 1, wind_kmh=90).model_copy(update={"start": FIRST_DAY, "end": FIRST_DAY})
    saved.save_scenario(scenario(windy, name="Gale"))
    app = open_page("scenarios", valley)
    press(app, "Gale")
    assert "does not use wind" in app.warning[0].value


def test_a_saved_scenario_whose_days_are_past_says_so(open_page, valley, saved):
    saved.save_scenario(scenario(change("closure", 5), name="Old"))
    app = open_page("scenarios", valley)
    press(app, "Old")
    assert "are past" in app.warning[0].value and not app.metric
    press(app, "Keep only the days to come")
    assert app.metric


def test_a_frozen_plan_waits_for_counts_and_a_replay_has_them(open_page, valley, saved):
    saved.save_scenario(wet := read_scenario(valley / "scenario.toml"))
    app = open_page("scenarios", valley, scenarios_tab="Plan against actual")
    press(app, "Show me with the last two weeks")
    assert "Against plan" in figures(app) and len(app.dataframe[0].value) == 4
    next(box for box in app.selectbox if box.label == "What to freeze").select(f"Scenario: {wet.name}").run()
    press(app, "Freeze")
    assert figures(app)["Actual"] == "No counts yet"
    assert saved.plan(f"{wet.name}, as of Tue 30 Jun 2026").scenario == wet


def test_a_scenario_is_built_saved_compared_and_exported_in_a_browser(tab):
    from playwright.sync_api import expect

    def button(name):
        return tab.get_by_role("button", name=name)

    def download(name):
        with tab.expect_download() as started:
            button(name).click()
        return started.value.path().read_text("utf-8")

    tab.goto("/scenarios?region=beijing")
    expect(tab.get_by_text("Can I trust it?")).to_be_visible()
    button("Save").click()
    expect(button("Saved")).to_be_visible()

    button("Plan the next long holiday").click()
    expect(tab.get_by_text("Against last year")).to_be_visible()
    button("Add a change").click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_role("radio", name="Closure").click()
    expect(dialog.get_by_placeholder("Choose spots")).to_be_visible()
    dialog.get_by_role("combobox", name="Spots").click()
    tab.get_by_role("option", name="Summer Palace", exact=True).click()
    dialog.get_by_text("Nobody gets in").click()
    dialog.get_by_role("button", name="Add", exact=True).click()
    expect(tab.get_by_text("Where the turned-away go")).to_be_visible()
    tab.get_by_label("Scenario name").fill("Palace *shut*")
    button("Save").click()
    expect(button("Saved")).to_be_visible()

    exported = tomllib.loads(download("Export"))
    assert exported["name"] == "Palace *shut*"
    assert [(table["kind"], table["spots"]) for table in exported["change"]] == [
        ("closure", ["summer_palace"])
    ]

    tab.get_by_role("tab", name="Compare").click()
    expect(tab.get_by_text("All over the same days")).to_be_visible()
    expect(tab.get_by_test_id("stMetric")).to_have_count(3)
    expect(tab.get_by_text("Closed (Summer Palace;")).to_be_visible()

    tab.get_by_role("tab", name="Report").click()
    expect(tab.frame_locator("iframe").get_by_role("heading", name="Visitor outlook")).to_be_visible()
    assert "Summer Palace" in download("Web page")
    expect(tab.get_by_test_id("stException")).to_have_count(0)
