import pandas as pd
import plotly.graph_objects as go
import pytest

from engine.api import open_source, shelf_of
from engine.evaluation.studies.result import StudyResult
from engine.forecasters.last_week import LastWeek
from engine.jobs import tasks
from engine.jobs.job import Jobs
from engine.jobs.results import Results
from engine.jobs.tasks import Order, Training
from engine.workspace.store import Workspace
from tests.regions import region_of, weekly


@pytest.fixture
def workspace(tmp_path):
    """100 visitors a day, and 125 in the last week."""
    counts = weekly(70) * 0 + 100
    counts.iloc[-7:] = 125
    return Workspace.from_region(region_of(counts), tmp_path / "workspace")


def last_week_forecast(q50):
    dates = pd.date_range(end="2023-09-20", periods=7, unit="us")
    origin = dates[0] - pd.Timedelta(days=1)
    return pd.DataFrame({"origin": origin, "date": dates, "spot_id": "a", "q10": 90, "q50": q50, "q90": 130})


def figures(app):
    return {metric.label: (metric.value, metric.delta) for metric in app.metric}


def test_the_pretrained_model_has_figures_before_any_job_has_run(open_page, workspace):
    app = open_page("models", workspace.path)
    assert figures(app)["Error for the next day"][0].endswith("%")
    assert any("quick" in caption.value for caption in app.caption)
    assert Jobs(shelf_of(workspace.path)).listed == []


def test_too_short_a_history_says_what_to_add(open_page, tmp_path):
    workspace = Workspace.from_region(region_of(weekly(30)), tmp_path / "short")
    assert "eight weeks" in open_page("models", workspace.path).info[0].value
    assert open_page("models", workspace.path, models="Compare and retrain").button


def test_issued_forecasts_are_held_against_the_counts_beside_last_week(open_page, workspace):
    assert "None is on record" in open_page("models", workspace.path, models="Our record").info[0].value
    workspace.record_forecast(last_week_forecast(120), "dsgat")
    shown = figures(open_page("models", workspace.path, models="Our record"))
    # Of 125 visitors, 120 misses 5, and last week's 100 misses 25.
    assert shown["Error up to 7 days ahead"] == ("4.0%", "Same as last week: 20.0%")
    assert shown["Counts inside the range"][0] == "100%"


def test_models_are_compared_and_switched(open_page, workspace):
    (shelf := shelf_of(workspace.path)).store(LastWeek())
    Results(shelf).keep_backtest("pretrained", last_week_forecast(120), {})
    assert "has not been tested" in open_page("models", workspace.path).warning[0].value
    Results(shelf).keep_backtest("last-week", last_week_forecast(100), {})
    shelf.store(LastWeek())

    app = open_page("models", workspace.path, models="Compare and retrain")
    assert {":green[**4.0%**]", "20.0%"} <= {text.value for text in app.markdown}
    app.button("use-pretrained").click().run()
    assert open_source(workspace.path).model().name == "dsgat"
    app.button("use-last-week").click().run()
    assert open_source(workspace.path).model().name == "last-week"


def test_the_forms_order_the_chosen_model_device_settings_and_study(open_page, workspace, monkeypatch):
    orders = []
    monkeypatch.setattr(Jobs, "start", lambda jobs, order: orders.append(order))
    app = open_page("models", workspace.path, models="Compare and retrain")
    app.segmented_control("retrain-model").set_value("boosted").run()
    app.number_input("retrain-boosted-boosting.leaves").set_value(7)
    app.selectbox("retrain-device").set_value("cpu")
    next(button for button in app.button if button.label == "Train").click().run()
    app = open_page("models", workspace.path, models="Studies", models_study="Folds")
    next(button for button in app.button if button.label == "Run the study").click().run()
    order, study = orders
    assert study.task.name == "folds"
    assert order.task == Training(model="boosted", settings={"boosting.leaves": 7}, test=True)
    assert (order.source, order.device) == (str(workspace.path), "cpu")


def test_a_job_that_fails_says_why_until_it_is_dismissed(open_page, tmp_path):
    workspace = Workspace.from_region(region_of(weekly(30)), tmp_path / "short")
    order = Order(source=str(workspace.path), task=tasks.Testing(model="last-week"))
    assert Jobs(shelf_of(workspace.path)).start(order).wait(120) == "failed"
    (error,) = (app := open_page("models", workspace.path)).error
    assert "at least 56 days" in error.value and "The model in use is unchanged" in error.value
    assert not next(button for button in app.button if button.label == "Dismiss").click().run().error


def test_a_finished_study_shows_its_figure_table_and_notes(open_page, workspace):
    (folder := Results(shelf_of(workspace.path)).studies_folder).mkdir(parents=True)
    table = pd.DataFrame({"variant": ["Full", "No gate"], "wape": [10.5, 11.25]})
    StudyResult("ablation", table, go.Figure(go.Bar(y=table.wape)), "1 seed", ("No reviews",)).save(folder)
    app = open_page("models", workspace.path, models="Studies")
    assert app.dataframe[0].value.equals(table) and app.get("plotly_chart")
    assert "No reviews" in [caption.value for caption in app.caption]
    assert "Not run" in app.radio("models_study").set_value("folds").run().info[0].value
