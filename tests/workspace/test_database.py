import multiprocessing
import random
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager

import numpy as np
import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.inputs.files import Upload
from engine.workspace import database
from engine.workspace.store import Workspace

forks = pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
SPOTS = 400


def counts(start, days, value):
    table = pd.DataFrame(
        value, pd.date_range(start, periods=days, name="date"), [f"s{n}" for n in range(SPOTS)]
    )
    return Upload("counts.csv", table.to_csv().encode())


def start(target, *arguments):
    process = multiprocessing.get_context("fork").Process(target=target, args=arguments)
    process.start()
    return process


def state(workspace):
    with closing(sqlite3.connect(workspace.file)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    return workspace.region().visits.sum().sum(), len(workspace.imports())


@pytest.fixture
def batch(workspace):
    """An import that corrects the last days of one year and adds days to the next."""
    workspace.import_files([counts("2023-12-22", 10, 100)])
    return workspace.read([counts("2023-12-27", 10, 200)])


NONE, ALL = (SPOTS * 1000, 1), (SPOTS * 2500, 2)


@forks
def test_an_import_killed_at_any_moment_is_all_there_or_not_at_all(workspace, batch, tmp_path):
    def attempt(name, seconds):
        copy = Workspace(shutil.copytree(workspace.path, tmp_path / name))
        began, process = time.perf_counter(), start(copy.apply, batch)
        process.join(seconds)
        process.kill()
        process.join()
        return time.perf_counter() - began, state(copy)

    duration, whole = attempt("whole", None)
    assert whole == ALL
    moments = random.Random(0)
    outcomes = [attempt(f"kill{n}", moments.uniform(0, 1.1 * duration))[1] for n in range(20)]
    assert NONE in outcomes
    assert set(outcomes) <= {NONE, ALL}


def test_a_full_disk_leaves_the_workspace_as_it_was(workspace, batch, monkeypatch):
    connect = database.connect

    @contextmanager
    def nearly_full(path):
        with connect(path) as db:
            db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 300}")
            yield db

    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", nearly_full)
        with pytest.raises(InputError, match="disk is full"):
            workspace.apply(batch)
    assert state(workspace) == NONE
    workspace.apply(batch)
    assert state(workspace) == ALL


@forks
def test_a_write_that_the_system_refuses_leaves_the_workspace_as_it_was(workspace, batch):
    import resource

    def apply():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
        with pytest.raises(InputError, match="disk is full"):
            workspace.apply(batch)

    process = start(apply)
    process.join()
    assert (process.exitcode, state(workspace)) == (0, NONE)


@forks
def test_two_processes_import_at_once_while_a_third_reads(workspace, add):
    add("date,a,b\n2024-03-01,100,100")

    def days(first):
        for day in range(first, 14, 2):
            add(f"date,a,b\n2024-03-{day:02},100,100")

    writers = [start(days, first) for first in (2, 3)]
    while any(writer.is_alive() for writer in writers):
        visits = workspace.region().visits
        np.testing.assert_array_equal(visits.a, visits.b)
    assert [writer.exitcode for writer in writers] == [0, 0]
    assert state(workspace) == (13 * 200, 13)
