"""`dsgat-paper`: DSGAT-LSTM as its paper has it, for the studies. It forecasts one day, without ranges."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch

from engine.core.ahead import Ahead
from engine.core.errors import InputError
from engine.core.forecast import LIKELY, QUANTILES, Forecast
from engine.core.opening import admission_limit
from engine.core.region import Region
from engine.core.run import Run, choose_device
from engine.core.spans import require_history, validation_days
from engine.features.paper import PaperFeatures, PaperInputs
from engine.features.paper_scaling import PaperScaling, to_counts
from engine.forecasters.store import part, prefixed, read_arrays, read_description, write_model
from engine.nn.dsgat_lstm import Architecture
from engine.nn.dsgat_paper import ARCHITECTURE, PaperNetwork
from engine.nn.state import load_arrays, to_arrays
from engine.reviews.reader import ReviewReader
from engine.training.loop import Schedule, train
from engine.training.paper import SCHEDULE, PaperTask
from engine.training.span import days_to_fit


@dataclass(frozen=True)
class DsgatPaperSettings:
    """The defaults are the paper's (5.1). It tunes η on validation; here η stays at the 0.5 that it found."""

    inputs: PaperInputs = field(default_factory=PaperInputs)
    architecture: Architecture = ARCHITECTURE
    schedule: Schedule = SCHEDULE
    batch: int = 32


@dataclass
class DsgatPaper:
    """A spot is not its own neighbour (Eq. 18), so it is forecast from the others' history alone."""

    name: ClassVar[str] = "dsgat-paper"
    settings: DsgatPaperSettings = field(default_factory=DsgatPaperSettings)
    notes: tuple[str, ...] = field(default=(), init=False)

    def fit(self, history: Region, run: Run) -> Self:
        require_history(history)
        task = self.prepare(history.select(history.spot_ids.sort_values()), run)
        train(self.network, task, self.settings.schedule, run, f"Training {self.name}")
        self.network.cpu()
        return self

    def prepare(self, history: Region, run: Run) -> PaperTask:
        """Fit the scaling and the review reader on the training span, and start a new network."""
        inputs = self.settings.inputs
        days = days_to_fit(history, inputs.window)
        held_out = validation_days(days)
        training = history.until(history.dates[-held_out - 1])
        self.scaling, self.reader = PaperScaling.fit(training), ReviewReader.fit(training)
        features = PaperFeatures.build(history, inputs, self.scaling, self.reader, days, days - held_out)

        torch.manual_seed(run.seed)
        self.network = PaperNetwork(self.settings.architecture, inputs.window).to(choose_device(run.device))
        task = PaperTask(self.network, features, days - held_out, inputs.window, self.settings.batch)
        if not (len(task.training) and len(task.validation)):
            raise InputError(
                f"{self.name} needs usable counts both after the first {inputs.window} days, to train on, "
                f"and in the last {held_out}, to validate on. Add counts, or choose another model."
            )
        self.notes = self._notes(history, features)
        return task

    def predict(self, history: Region, ahead: Ahead) -> Forecast:
        require_history(history)
        inputs = self.settings.inputs
        features = PaperFeatures.build(history, inputs, self.scaling, self.reader, inputs.window)
        with torch.no_grad():
            scores = self.network(features, np.array([inputs.window - 1])).numpy()
        demand = np.full((*scores.shape, len(QUANTILES)), np.nan)
        demand[..., LIKELY] = to_counts(scores, features.scales)
        return Forecast(history.origin, history.spot_ids, demand, admission_limit(history, ahead)[:1])

    def uses(self, name: str) -> bool:
        return False

    def save(self, folder: Path) -> None:
        description = {
            "settings": asdict(self.settings),
            "notes": self.notes,
            "spot_ids": list(self.scaling.spot_ids),
        }
        arrays = {
            **prefixed("network", to_arrays(self.network)),
            **prefixed("scaling", self.scaling.to_arrays()),
            **prefixed("reader", self.reader.to_arrays()),
        }
        write_model(folder, self.name, description, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        from pydantic import TypeAdapter

        description, arrays = read_description(folder), read_arrays(folder)
        model = cls(TypeAdapter(DsgatPaperSettings).validate_python(description["settings"]))
        model.notes = tuple(description["notes"])
        model.scaling = PaperScaling.from_arrays(description["spot_ids"], part("scaling", arrays))
        model.reader = ReviewReader.from_arrays(part("reader", arrays))
        model.network = PaperNetwork(model.settings.architecture, model.settings.inputs.window)
        load_arrays(model.network, part("network", arrays))
        return model

    def _notes(self, history: Region, features: PaperFeatures) -> tuple[str, ...]:
        notes = [self.reader.describe(history)]
        alone = int((~features.graph.weights.any(axis=(0, 2))).sum())
        if alone and not self.settings.architecture.own_path:
            notes.append(
                f"Spots with no neighbour: {alone:,}. {self.name} reads only a spot's neighbours, so their "
                "forecast is the same every day. Choose dsgat or blend for them."
            )
        return tuple(notes)
