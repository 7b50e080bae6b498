"""Boosted trees that correct the baseline, from the features that the network's head reads."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from engine.core.run import Progress, Run
from engine.features.panel import Panel
from engine.training.lessons import Lesson, Lessons

MOST_ROWS = 200_000
# Errors under this size, in units of the range, count by their square, and larger ones by their size.
HUBER = 0.5


@dataclass(frozen=True)
class Boosting:
    rounds: int = 300
    patience: int = 30
    learning_rate: float = 0.1
    leaves: int = 15


class Trees:
    """A LightGBM model of the median. Its text form is plain data, and runs no code."""

    def __init__(self, text: str) -> None:
        import lightgbm

        self.text, self._booster = text, lightgbm.Booster(model_str=text)

    @classmethod
    def fit(cls, lessons: Lessons, boosting: Boosting, run: Run) -> Self:
        """Add trees for as long as the validation days gain."""
        return cls(_grow(lessons.training, lessons.validation, boosting, run))

    def catch_up(self, lessons: Lessons, boosting: Boosting, run: Run) -> Self:
        """As many trees again, from the validation days too."""
        boosting = replace(boosting, rounds=self._booster.num_trees())
        return type(self)(_grow(lessons.training + lessons.validation, [], boosting, run))

    def median(self, panel: Panel) -> np.ndarray:
        """[origin, spot, lead], in the panel's units."""
        correction = self._booster.predict(_rows(panel), num_threads=torch.get_num_threads())
        return panel.effects.numpy() + panel.width.numpy() * np.reshape(correction, panel.width.shape)


def _grow(training: list[Lesson], validation: list[Lesson], boosting: Boosting, run: Run) -> str:
    import lightgbm

    def dataset(part: list[Lesson]) -> lightgbm.Dataset:
        rows, target, weight = (np.concatenate(column) for column in zip(*map(_examples, part), strict=True))
        kept = np.sort(np.random.default_rng(run.seed).permutation(len(rows))[:MOST_ROWS])
        return lightgbm.Dataset(rows[kept], target[kept], weight=weight[kept])

    def report(state: lightgbm.callback.CallbackEnv) -> None:
        if state.evaluation_result_list and state.iteration % 10 == 0:
            loss = float(state.evaluation_result_list[0][2])
            run.report(Progress("Boosting trees", state.iteration, boosting.rounds, None, loss))

    options = {
        "objective": "huber",
        "alpha": HUBER,
        "metric": "l1",
        "early_stopping_round": boosting.patience if validation else 0,
        "learning_rate": boosting.learning_rate,
        "num_leaves": boosting.leaves,
        # One day is the outcome of many rows: of every spot, from several origins.
        "min_data_in_leaf": 40 + 12 * training[0].segment.actual.shape[1],
        "feature_fraction": 0.3,
        "extra_trees": True,
        "max_bin": 31,
        "boost_from_average": False,
        "seed": run.seed % 2**31,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": torch.get_num_threads(),
        "verbose": -1,
    }
    checks = [dataset(validation)] if validation else []
    booster = lightgbm.train(options, dataset(training), boosting.rounds, checks, callbacks=[report])
    return booster.model_to_string()


def _rows(panel: Panel) -> np.ndarray:
    origins, _, leads = panel.width.shape
    at_origin = torch.cat([panel.state, panel.past[-origins:], panel.past[-origins - 1 : -1, :, :2]], -1)
    scaled = panel.references / panel.width[..., None]
    return (
        torch.cat([at_origin[:, :, None].expand(-1, -1, leads, -1), panel.ahead, scaled], -1)
        .flatten(0, 2)
        .numpy()
    )


def _examples(lesson: Lesson) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    segment, width = lesson.segment, lesson.segment.panel.width.numpy()
    target = (segment.actual.numpy() - segment.panel.effects.numpy()) / width
    # A sold-out day only bounds demand from below, so it teaches nothing where the baseline is above it.
    weight = (segment.weight.numpy() * width * ~(segment.sold_out.numpy() & (target < 0))).ravel()
    return _rows(segment.panel)[weight > 0], target.ravel()[weight > 0], weight[weight > 0]
