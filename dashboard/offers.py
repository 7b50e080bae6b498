"""A job that a page offers, with its progress and its outcome in the same place."""

from dashboard import state
from dashboard.models import jobs
from engine.jobs.job import Jobs
from engine.jobs.tasks import Task


def offer(label: str, task: Task) -> None:
    jobs.button(label, task)
    if any(job.title == task.title for job in Jobs(state.source().shelf).listed[:1]):
        jobs.show()
