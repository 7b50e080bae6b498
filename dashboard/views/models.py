"""How good the forecasts are, and the jobs that train and test models."""

from dashboard import widgets
from dashboard.models import accuracy, jobs, shelf, studies, training


def retraining() -> None:
    shelf.show()
    training.show()


TABS = {
    "Accuracy": accuracy.tested,
    "Our record": accuracy.issued,
    "Compare and retrain": retraining,
    "Studies": studies.show,
}

widgets.title("Models", "How far to trust the forecasts, and how to fit them to your region.")
jobs.show()
widgets.tabs(TABS, "models")
