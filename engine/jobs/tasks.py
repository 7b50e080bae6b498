"""What a job can be asked to do."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from engine.api import Source
from engine.core.run import Run, choose_device
from engine.evaluation.backtest import Backtest
from engine.evaluation.studies.study import find_study
from engine.evaluation.studies.trials import Budget
from engine.forecasters.base import DEFAULT_MODEL
from engine.forecasters.shelf import PRETRAINED
from engine.jobs.results import Results
from engine.jobs.tuning import tuned
from engine.reviews.encoding import with_embeddings


class Testing(BaseModel, frozen=True):
    """Backtest a model, and the pretrained one on the same days. `settings` are by path, as in `KNOBS`."""

    kind: Literal["test"] = "test"
    model: str = PRETRAINED
    settings: dict[str, float] = {}

    @property
    def title(self) -> str:
        return f"Testing {'the pretrained model' if self.model == PRETRAINED else self.model}"

    def run(self, source: Source, run: Run) -> None:
        results, source = Results(source.shelf), source.encoded(run)
        if self.model != PRETRAINED:
            forecasts = source.backtest(tuned(self.model, self.settings), run=_within("Test", run))
            results.keep_backtest(self.model, forecasts, self.settings)
        forecasts = source.backtest(None, Backtest(fit=False), _within("Pretrained model", run))
        results.keep_backtest(PRETRAINED, forecasts, {})


class Training(BaseModel, frozen=True):
    """Fit a model and store it. That comes last, so a job that stops early leaves the model in use."""

    kind: Literal["train"] = "train"
    model: str = DEFAULT_MODEL
    settings: dict[str, float] = {}
    test: bool = False
    use: bool = True

    @property
    def title(self) -> str:
        return f"Training {self.model}"

    def run(self, source: Source, run: Run) -> None:
        if self.test:
            Testing(model=self.model, settings=self.settings).run(source, run)
        source.train(tuned(self.model, self.settings), run, self.use)


class Encoding(BaseModel, frozen=True):
    """Encode the review texts that are new. What is done by a cancel or a failure is kept."""

    kind: Literal["encode"] = "encode"

    @property
    def title(self) -> str:
        return "Encoding reviews"

    def run(self, source: Source, run: Run) -> None:
        with_embeddings(source.region, run)


class Studying(BaseModel, frozen=True):
    """Run one of the papers' studies. After a cancel, it goes on from the runs that had finished."""

    kind: Literal["study"] = "study"
    name: str
    budget: Budget

    @property
    def title(self) -> str:
        return f"Running the {self.name} study"

    def run(self, source: Source, run: Run) -> None:
        study, folder = find_study(self.name), Results(source.shelf).studies_folder
        study.run(source.encoded(run).region, folder, self.budget, run)


Task = Training | Testing | Encoding | Studying


class Order(BaseModel, frozen=True):
    source: str
    task: Task = Field(discriminator="kind")
    seed: int = Field(0, ge=0, lt=2**32)
    device: str = "auto"

    def check(self) -> None:
        """Refuse a wrong name or setting at once, and not when the job gets to it."""
        if self.device != "auto":
            choose_device(self.device)
        if isinstance(self.task, Studying):
            find_study(self.task.name)
        if isinstance(self.task, Training | Testing) and self.task.model != PRETRAINED:
            tuned(self.task.model, self.task.settings)


def _within(part: str, run: Run) -> Run:
    return replace(run, report=lambda step: run.report(replace(step, stage=f"{part}: {step.stage}")))
