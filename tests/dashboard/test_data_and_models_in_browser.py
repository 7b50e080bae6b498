import pandas as pd
import pytest

from engine.api import shelf_of
from engine.forecasters.last_week import LastWeek
from engine.inputs.writing import to_workbook
from engine.jobs.job import Jobs
from engine.workspace.store import Workspace
from tests.regions import region_of, weekly

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def workspace(server, tmp_path):
    found = Workspace.from_region(region_of(weekly(120)), server.home / "workspaces" / tmp_path.name)
    yield found
    for job in Jobs(shelf_of(found.path)).listed:
        job.cancel()


def test_an_uploaded_workbook_gets_a_forecast(tab, server, workspace, tmp_path):
    counts = weekly(84, pd.Timestamp.now().normalize() - pd.Timedelta(days=2), ("Harbour Zoo", "Old Fort"))
    (file := tmp_path / "tickets.xlsx").write_bytes(to_workbook({"Tickets": counts.reset_index()}))

    tab.goto(f"/data?region=my-{workspace.path.name}&data=New+region")
    tab.get_by_label("Name", exact=True).fill("Harbour town")
    tab.get_by_role("combobox", name="Country").fill("Ireland")
    tab.get_by_role("option", name="Ireland").click()
    expect(tab.get_by_role("combobox", name="Time zone")).to_be_visible()
    tab.locator("input[type=file]").first.set_input_files(file)
    tab.get_by_role("button", name="Create the region").click()
    expect(tab.get_by_text("168 added")).to_be_visible()
    tab.get_by_role("link", name="See the forecast").click()
    expect(tab.get_by_test_id("stMetric").first).to_be_visible()

    created = Workspace(server.home / "workspaces" / "harbour-town")
    said = created.issued_forecasts()
    assert set(said.spot_id) == {"Harbour Zoo", "Old Fort"} and set(said.origin) == {counts.index[-1]}
    assert said.q50.median() == pytest.approx(1000, rel=0.25)
    assert shelf_of(created.path).stored == {}


def test_training_survives_a_reload_and_a_cancel_leaves_the_model_in_use(tab, workspace):
    (shelf := shelf_of(workspace.path)).store(LastWeek())
    tab.goto(f"/models?region=my-{workspace.path.name}&models=Compare+and+retrain")
    tab.get_by_text("Test it on past days first").click()
    tab.get_by_role("button", name="Settings").click()
    for label in ("Epochs, at most", "Epochs without gain before it stops"):
        tab.get_by_label(label, exact=True).fill("1000")
        tab.keyboard.press("Enter")
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Train", exact=True).click()
    expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    job = Jobs(shelf).running

    tab.reload()
    expect(tab.locator(".st-key-job .mark-line path").first).to_be_visible()
    expect(tab.get_by_role("button", name="Train", exact=True)).to_be_disabled()
    assert Jobs(shelf).running == job
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.get_by_text("Training blend was cancelled")).to_be_visible()
    expect(tab.get_by_text("Model: last-week")).to_be_visible()
    assert (job.state, list(shelf.stored)) == ("cancelled", ["last-week"])
