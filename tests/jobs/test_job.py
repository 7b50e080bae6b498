"""Each job here is a real process."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from engine.api import shelf_of
from engine.core.errors import InputError
from engine.core.run import Progress
from engine.forecasters.last_week import LastWeek
from engine.inputs.folder import write_folder
from engine.jobs import tasks
from engine.jobs.job import PROCESS, PROGRESS, Jobs
from engine.jobs.results import Results
from engine.jobs.tasks import Encoding, Order, Training
from engine.jobs.tuning import KNOBS, defaults, tuned
from engine.simulation import Recipe, simulate
from engine.workspace.store import Workspace

PATIENCE = 300
ENDLESS = Training(model="dsgat", settings={"fine_tuning.epochs": 1000, "fine_tuning.patience": 1000})


@pytest.fixture(scope="module")
def region():
    """With no reviews, so that no job asks for the text encoder."""
    region = simulate(Recipe(spots=2, days=120, seed=1))
    return replace(region, reviews=region.reviews[:0])


@pytest.fixture
def source(region, tmp_path):
    """A dataset folder whose model in use is last-week."""
    write_folder(region, folder := tmp_path / "山 town")
    shelf_of(folder).store(LastWeek())
    yield str(folder)
    for job in Jobs(shelf_of(folder)).listed:
        job.cancel()


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_job_outlives_its_server_and_leaves_the_dataset_folder_alone(source):
    before, shelf = files_in(source), shelf_of(source)
    order = Order(source=source, task=Training(model="boosted", settings={"boosting.leaves": 4}, test=True))
    server = (
        "import sys; from engine.api import shelf_of; from engine.jobs.job import Jobs, Order; "
        "order = Order.model_validate_json(sys.argv[1]); Jobs(shelf_of(order.source)).start(order)"
    )
    subprocess.run([sys.executable, "-c", server, order.model_dump_json()], check=True)

    job = Jobs(shelf).running
    assert job.title == "Training boosted"
    assert job.wait(PATIENCE) == "done", job.log
    assert (shelf.current, shelf.load("boosted").settings.boosting.leaves) == ("boosted", 4)
    assert {"Test: Boosting trees", "Boosting trees"} <= set(job.curves)
    kept = Results(shelf).backtests
    assert kept["boosted"].attrs["settings"] == {"boosting.leaves": 4}
    assert list(kept["boosted"].origin.unique()) == list(kept["pretrained"].origin.unique())
    assert files_in(source) == before


def test_a_job_cancelled_in_training_leaves_the_model_in_use(source):
    jobs = Jobs(shelf := shelf_of(source))
    job, stamp = jobs.start(Order(source=source, task=ENDLESS)), jobs.stamp
    with pytest.raises(InputError, match='"Training dsgat" is still running'):
        jobs.start(Order(source=source, task=Encoding()))
    while len(job.curves.get("Fine-tuning", [])) < 3:
        assert job.wait(0.1) == "running" and job.seconds < PATIENCE, job.log
    job.cancel()
    assert (job.state, jobs.running, list(shelf.stored)) == ("cancelled", None, ["last-week"])
    assert jobs.stamp != stamp
    assert [step.done for step in job.curves["Fine-tuning"][:3]] == [0, 1, 2]


def test_a_killed_job_is_shown_as_such_even_when_its_process_id_is_used_again(source):
    jobs = Jobs(shelf_of(source))
    job = jobs.start(Order(source=source, task=ENDLESS))
    record = json.loads((job.folder / PROCESS).read_text())
    psutil.Process(record["pid"]).kill()
    assert job.wait(10) == "killed"

    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        (job.folder / PROCESS).write_text(json.dumps(record | {"pid": stranger.pid}))
        job.cancel()
        stranger.communicate(b"\n")
    assert (stranger.returncode, job.state, jobs.shelf.current) == (0, "killed", "last-week")

    (job.folder / PROGRESS).write_text('{"stage": "A", "done": 1, "total": 2}\n{"stage": "A", "do')
    assert job.progress == [Progress("A", 1, 2)]


def test_a_failed_job_says_why_and_stays_out_of_a_backup(region, tmp_path):
    workspace = Workspace.from_region(region.until(region.dates[10]), tmp_path / "short")
    jobs = Jobs(shelf_of(workspace.path))
    job = jobs.start(Order(source=str(workspace.path), task=tasks.Testing(model="last-week")))
    assert job.wait(PATIENCE) == "failed"
    assert "at least 56 days" in job.error and Results(jobs.shelf).backtests == {}
    workspace.backup(tmp_path / "backup.zip")
    assert Jobs(shelf_of(Workspace.restore(tmp_path / "backup.zip", tmp_path / "again").path)).listed == []


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (Training(model="blendd"), 'Did you mean "blend"'),
        (Training(model="boosted", settings={"fine_tuning.epochs": 3}), "not one of the settings"),
        (Training(model="boosted", settings={"boosting.leaves": 0}), "from 2 to 255"),
    ],
)
def test_a_wrong_order_is_refused_before_a_process_starts(source, task, message):
    jobs = Jobs(shelf_of(source))
    with pytest.raises(InputError, match=message):
        jobs.start(Order(source=source, task=task))
    assert jobs.listed == []


@pytest.mark.parametrize("model", KNOBS)
def test_every_default_lies_in_its_range_and_changes_nothing(model):
    assert tuned(model, defaults(model)).settings == tuned(model, {}).settings
