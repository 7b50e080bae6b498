"""What every model offers, and how to find one by name."""

from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

from engine.core.ahead import Ahead
from engine.core.errors import InputError, unknown
from engine.core.forecast import Forecast
from engine.core.region import Region
from engine.core.run import Run
from engine.forecasters.store import read_description

DEFAULT_MODEL = "blend"
PRETRAINED_MODEL = "dsgat"
READY_WITHOUT_TRAINING = (PRETRAINED_MODEL, "last-week")
# Modules load on first use, so that no command pays for the libraries of a model that it does not run.
MODELS = {
    "blend": ("blend", "Blend"),
    "dsgat": ("dsgat", "Dsgat"),
    "dsgat-paper": ("dsgat_paper", "DsgatPaper"),
    "sdm-lstm": ("sdm_lstm", "SdmLstm"),
    "boosted": ("boosted", "Boosted"),
    "last-week": ("last_week", "LastWeek"),
}


class Forecaster(Protocol):
    """A model. Its constructor takes one optional frozen dataclass of settings.

    After `fit`, `notes` tells the user what the region could not give, or what did not help.
    """

    name: ClassVar[str]
    settings: Any

    @property
    def notes(self) -> tuple[str, ...]: ...

    def fit(self, history: Region, run: Run) -> Self:
        """Learn from `history`, validating on its last days."""

    def predict(self, history: Region, ahead: Ahead) -> Forecast:
        """Forecast from the last day of `history`, which may have more days and other spots than the fit."""

    def uses(self, name: str) -> bool:
        """Whether a value given in `Ahead` under `name` can change the forecast."""

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, folder: Path) -> Self: ...


def model_class(name: str) -> type[Forecaster]:
    if name not in MODELS:
        raise InputError(unknown(name, MODELS, f"the models ({', '.join(MODELS)})"))
    module, member = MODELS[name]
    return getattr(import_module(f"engine.forecasters.{module}"), member)


def load_model(folder: Path) -> Forecaster:
    return model_class(read_description(folder)["model"]).load(folder)
