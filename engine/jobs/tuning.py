"""The main settings of each model, by their path in its settings, with the range that makes sense."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from engine.core.errors import InputError, unknown
from engine.forecasters.base import Forecaster, model_class


@dataclass(frozen=True)
class Knob:
    label: str
    least: float
    most: float


NETWORK = {
    "fine_tuning.epochs": Knob("Epochs, at most", 1, 1000),
    "fine_tuning.patience": Knob("Epochs without gain before it stops", 1, 1000),
    "fine_tuning.learning_rate": Knob("Learning rate of the network", 1e-6, 0.1),
}
TREES = {
    "boosting.rounds": Knob("Trees, at most", 1, 5000),
    "boosting.leaves": Knob("Leaves of a tree", 2, 255),
    "boosting.learning_rate": Knob("Learning rate of the trees", 0.001, 1.0),
}
KNOBS: dict[str, dict[str, Knob]] = {
    "blend": NETWORK | TREES,
    "dsgat": NETWORK,
    "boosted": TREES,
    "dsgat-paper": {
        "schedule.epochs": Knob("Epochs, at most", 1, 1000),
        "schedule.patience": Knob("Epochs without gain before it stops", 1, 1000),
        "schedule.learning_rate": Knob("Learning rate of the network", 1e-6, 0.1),
        "inputs.window": Knob("Days that a forecast reads", 2, 56),
        "batch": Knob("Windows in a batch", 1, 1024),
    },
    "sdm-lstm": {
        "training.temporal.epochs": Knob("Epochs, at most", 1, 1000),
        "training.temporal.patience": Knob("Epochs without gain before it stops", 1, 1000),
        "training.temporal.learning_rate": Knob("Learning rate of the network", 1e-6, 0.1),
        "window": Knob("Days that a forecast reads", 2, 56),
        "units": Knob("LSTM units", 4, 512),
        "dropout": Knob("Dropout", 0.0, 0.9),
    },
}


def defaults(model: str) -> dict[str, float]:
    settings = model_class(model)().settings
    return {path: attrgetter(path)(settings) for path in KNOBS.get(model, {})}


def tuned(model: str, values: Mapping[str, float]) -> Forecaster:
    """A new model, with `values` in place of its defaults."""
    new: Any = model_class(model)
    settings, knobs = new().settings, KNOBS.get(model, {})
    for path, value in values.items():
        if path not in knobs:
            raise InputError(unknown(path, knobs, f"the settings of {model}"))
        if not (knob := knobs[path]).least <= value <= knob.most:
            raise InputError(f"{path} should be from {knob.least:g} to {knob.most:g}, not {value:g}.")
        settings = _with_value(settings, path, value)
    return new(settings)


def _with_value(settings: Any, path: str, value: float) -> Any:
    name, _, rest = path.partition(".")
    old = getattr(settings, name)
    return replace(settings, **{name: _with_value(old, rest, value) if rest else type(old)(value)})
