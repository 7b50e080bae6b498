"""A job is a process of its own and a folder that tells its story, so it outlives a page and a server."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psutil
from filelock import FileLock

import engine
from engine.core.errors import InputError
from engine.core.run import Progress
from engine.forecasters.shelf import Shelf
from engine.jobs.tasks import Order

State = Literal["running", "done", "failed", "cancelled", "killed"]
JOBS_KEPT = 20
ORDER, PROCESS, PROGRESS, OUTCOME = "order.json", "process.json", "progress.jsonl", "outcome.json"
CANCELLED, LOG = "cancelled", "log.txt"
LOG_TAIL = 4000
# Closing the server's terminal, or Ctrl-C in it, must not reach the job.
DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}


@dataclass(frozen=True)
class Job:
    """Each property reads the folder anew. The folder's name is the time of the start, in nanoseconds."""

    folder: Path

    @property
    def order(self) -> Order:
        return Order.model_validate_json((self.folder / ORDER).read_bytes())

    @property
    def title(self) -> str:
        return self._read(PROCESS)["title"]

    @property
    def state(self) -> State:
        """ "killed" is a process that ended without a word: out of memory, or the machine was shut down."""
        # A job writes its outcome before it ends, so asking in this order never takes it for killed.
        alive = self._process() is not None
        if outcome := self._read(OUTCOME):
            return "failed" if outcome["error"] else "done"
        return "running" if alive else "cancelled" if (self.folder / CANCELLED).exists() else "killed"

    @property
    def error(self) -> str | None:
        return self._read(OUTCOME).get("error")

    @property
    def notes(self) -> list[str]:
        return self._read(OUTCOME).get("notes", [])

    @property
    def progress(self) -> list[Progress]:
        *whole_lines, _ = (self.folder / PROGRESS).read_bytes().split(b"\n")
        return [Progress(**json.loads(line)) for line in whole_lines]

    @property
    def curves(self) -> dict[str, list[Progress]]:
        """The losses of each stage that has them. A stage that runs again starts its curve again."""
        curves: dict[str, list[Progress]] = {}
        for step in self.progress:
            if step.validation_loss is not None:
                curves[step.stage] = [
                    *(old for old in curves.get(step.stage, []) if old.done < step.done),
                    step,
                ]
        return curves

    @property
    def log(self) -> str:
        """The end of what the process printed."""
        return (self.folder / LOG).read_bytes()[-LOG_TAIL:].decode(errors="replace")

    @property
    def started(self) -> float:
        return int(self.folder.name) / 1e9

    @property
    def seconds(self) -> float:
        """How long it has run, or how long it ran until its last sign of life."""
        if self.state == "running":
            return time.time() - self.started
        return max(max(path.stat().st_mtime for path in self.folder.iterdir()) - self.started, 0)

    def cancel(self) -> None:
        """End the process and those that it started. Results are stored whole or not at all."""
        if process := self._process():
            (self.folder / CANCELLED).touch()
            with suppress(psutil.NoSuchProcess):
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            self.wait(5)

    def wait(self, seconds: float = float("inf")) -> State:
        end = time.monotonic() + seconds
        while (state := self.state) == "running" and time.monotonic() < end:
            time.sleep(0.05)
        return state

    def _process(self) -> psutil.Process | None:
        """Process ids are used again, so the job's is the one with its name on the command line."""
        with suppress(psutil.Error):
            process = psutil.Process(self._read(PROCESS)["pid"])
            if self.folder.name in process.cmdline():
                return process
        return None

    def _read(self, name: str) -> dict[str, Any]:
        try:
            return json.loads((self.folder / name).read_bytes())
        except FileNotFoundError, ValueError:
            # Not written yet, or cut short by a full disk or a power cut.
            return {}


@dataclass(frozen=True)
class Jobs:
    """The jobs of one region. They run one at a time, and their folders lie beside its models."""

    shelf: Shelf

    @property
    def folder(self) -> Path:
        return self.shelf.folder.resolve() / ".jobs"

    @property
    def listed(self) -> list[Job]:
        """The newest first."""
        jobs = [Job(path) for path in sorted(self.folder.glob("[0-9]*"), reverse=True)]
        return [job for job in jobs if job._read(PROCESS)]

    @property
    def running(self) -> Job | None:
        return next((job for job in self.listed[:1] if job.state == "running"), None)

    @property
    def stamp(self) -> str:
        """Changes whenever a job ends."""
        return next((job.folder.name for job in self.listed if job.state != "running"), "")

    def start(self, order: Order) -> Job:
        order.check()
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"):
            if running := self.running:
                raise InputError(f'"{running.title}" is still running. Wait for it, or cancel it.')
            earlier = sorted(self.folder.glob("[0-9]*"))
            for old in earlier[: 1 - JOBS_KEPT]:
                shutil.rmtree(old, ignore_errors=True)
            number = max([time.time_ns(), *(int(old.name) + 1 for old in earlier)])
            return _launch(Job(self.folder / str(number)), order)


def _launch(job: Job, order: Order) -> Job:
    job.folder.mkdir()
    (job.folder / ORDER).write_text(order.model_dump_json(), encoding="utf-8")
    (job.folder / PROGRESS).touch()
    # The job runs this very copy of the engine, whatever the working directory holds.
    path = [str(Path(engine.__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    settings = {"PYTHONPATH": os.pathsep.join(path), "PYTHONIOENCODING": "utf-8"}
    with (job.folder / LOG).open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "engine.jobs", str(job.folder.parent), job.folder.name],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | settings,
            **DETACHED,
        )
    # For an instant a new process shows no command line, and would pass for killed.
    with suppress(psutil.Error):
        while process.poll() is None and not psutil.Process(process.pid).cmdline():
            time.sleep(0.001)
    (job.folder / PROCESS).write_text(json.dumps({"pid": process.pid, "title": order.task.title}))
    threading.Thread(target=process.wait, daemon=True).start()
    return job
