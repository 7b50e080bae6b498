"""The process of a job: `python -m engine.jobs JOBS_FOLDER JOB_NAME`."""

import json
import sys
import time
import traceback
from dataclasses import asdict
from pathlib import Path

from engine.api import open_source
from engine.core.errors import InputError
from engine.core.run import Progress, Reporter, Run
from engine.jobs.job import OUTCOME, PROGRESS, Job

REPORT_SECONDS = 0.25


def work(job: Job) -> None:
    notes: list[str] = []
    error = None
    try:
        order, report = job.order, _reporter(job.folder / PROGRESS)
        report(Progress("Reading the data", 0, 1))
        source = open_source(order.source, notes.append)
        # What reading the files had to say is no news of this job.
        notes.clear()
        order.task.run(source, Run(order.seed, order.device, report))
    except InputError as refusal:
        error = str(refusal)
    except Exception as fault:
        traceback.print_exc()
        error = f"{type(fault).__name__}: {fault}"
    (job.folder / OUTCOME).write_text(json.dumps({"error": error, "notes": list(dict.fromkeys(notes))}))


def _reporter(file: Path) -> Reporter:
    """Every loss is written, and of the other reports a few a second."""
    stage, due = "", 0.0

    def report(step: Progress) -> None:
        nonlocal stage, due
        news = step.stage != stage or step.done == step.total or step.validation_loss is not None
        if news or time.monotonic() > due:
            stage, due = step.stage, time.monotonic() + REPORT_SECONDS
            with file.open("a") as lines:
                lines.write(json.dumps(asdict(step), default=float) + "\n")

    return report


if __name__ == "__main__":
    work(Job(Path(*sys.argv[1:])))
