"""What `dsgat`, `boosted` and `blend` have in common: each corrects the baseline and gives it a range."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import TypeAdapter

from engine.core.ahead import SENTIMENT, Ahead
from engine.core.forecast import Forecast
from engine.core.opening import admission_limit
from engine.core.region import WEATHER, Region
from engine.core.run import Run
from engine.core.spans import require_history
from engine.features.baseline import Baseline
from engine.features.drivers import driver_effects
from engine.features.timeline import Timeline
from engine.features.view import Signals, View
from engine.forecasters.store import part, prefixed, read_arrays, read_description, write_model
from engine.forecasters.threads import forecasting_threads, one_blas_thread
from engine.reviews.reader import ReviewReader
from engine.training.calibration import Calibration
from engine.training.fine_tuning import FineTuning
from engine.training.lessons import Lessons
from engine.training.trees import Boosting

TOO_SHORT = "There are too few usable counts to train on, so the model is as it came."
# Beyond any real crowd, and far from overflow.
LARGEST_LOG = 25


@dataclass(frozen=True)
class Settings:
    signals: Signals = field(default_factory=Signals)
    fine_tuning: FineTuning = field(default_factory=FineTuning)
    boosting: Boosting = field(default_factory=Boosting)


class Corrector(ABC):
    name: ClassVar[str]

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.reader, self.calibration = ReviewReader(), Calibration()
        self.notes: tuple[str, ...] = ()

    def fit(self, history: Region, run: Run) -> Self:
        require_history(history)
        model = type(self)(self.settings)
        with one_blas_thread():
            model.reader = ReviewReader.fit(history)
            lessons = Lessons.replay(history, self.settings.signals, model.reader, run)
            if lessons.training and lessons.validation:
                model.notes = model.learn(lessons, run)
                quantiles = [model.quantiles(lesson.view) for lesson in lessons.validation]
                model.calibration = Calibration.measure(lessons.validation, quantiles)
                model.catch_up(lessons, run)
            else:
                model.notes = (TOO_SHORT,)
        vars(self).update(vars(model))
        return self

    def predict(self, history: Region, ahead: Ahead) -> Forecast:
        require_history(history)
        with forecasting_threads(len(history.spots)):
            mood = self.settings.signals.mood(history, self.reader)
            baseline = Baseline.build(Timeline.for_forecast(history, mood, ahead))
            demand = self.demand(baseline, self.view(baseline), driver_effects(baseline))[0]
        limit = admission_limit(history, ahead)
        return Forecast(history.origin, history.spot_ids, demand, limit, self.calibration.coupling)

    def demand(self, baseline: Baseline, view: View, uplift: np.ndarray | float = 0.0) -> np.ndarray:
        """Visitors, [origin, lead, spot, quantile]; NaN for a spot with no usable count by the origin."""
        timeline = baseline.timeline
        holiday = timeline.days.holiday.to_numpy()[timeline.targets]
        quantiles = self.calibration.apply(self.quantiles(view), timeline.leads, holiday).swapaxes(1, 2)
        counted = np.logical_or.accumulate(~np.isnan(timeline.counts))
        unit = np.where(counted, baseline.volatility, np.nan)[timeline.origins, None, :, None]
        logs = (baseline.centre + uplift)[..., None] + quantiles * unit
        return np.maximum(np.exp(np.minimum(logs, LARGEST_LOG)) - baseline.offset[:, None], 0)

    def view(self, baseline: Baseline) -> View:
        return View.build(baseline, self.settings.signals, None, ())

    def uses(self, name: str) -> bool:
        """Of the weather, rain and temperature. Any driver counts, if the history has it."""
        if name == SENTIMENT:
            return self.settings.signals.reviews == "true"
        return name not in WEATHER or name in ("precip_mm", "temp_c")

    def save(self, folder: Path) -> None:
        learned, arrays = self.state()
        description = {
            "settings": asdict(self.settings),
            "calibration": asdict(self.calibration),
            "notes": self.notes,
        }
        write_model(
            folder, self.name, description | learned, arrays | prefixed("reader", self.reader.to_arrays())
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        description, arrays = read_description(folder), read_arrays(folder)
        model = cls(TypeAdapter(Settings).validate_python(description["settings"]))
        model.calibration = TypeAdapter(Calibration).validate_python(description["calibration"])
        model.reader, model.notes = (
            ReviewReader.from_arrays(part("reader", arrays)),
            tuple(description["notes"]),
        )
        model.restore(description, arrays)
        return model

    @abstractmethod
    def learn(self, lessons: Lessons, run: Run) -> tuple[str, ...]:
        """Train, and return notes for the user."""

    @abstractmethod
    def catch_up(self, lessons: Lessons, run: Run) -> None:
        """Learn from the validation days too, now that nothing more is measured on them."""

    @abstractmethod
    def quantiles(self, view: View) -> np.ndarray:
        """[origin, spot, lead, quantile], as departures from the baseline in units of volatility."""

    @abstractmethod
    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """What `learn` found, as JSON values and as arrays."""

    @abstractmethod
    def restore(self, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        """Undo `state`."""
