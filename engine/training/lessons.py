"""A region's own history, replayed as forecasts to train and to validate on."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from engine.core.ahead import LONGEST_HORIZON
from engine.core.geo import nearest_spots
from engine.core.region import Region
from engine.core.run import Progress, Run
from engine.core.spans import HORIZON, SHORTEST_HISTORY, validation_days
from engine.features.view import Signals, View
from engine.reviews.reader import ReviewReader
from engine.training.segments import Segment, draw_leads, replay

ORIGINS, LEADS = 56, 8
TRAINING_DAYS = 4 * 365
MOST_SPOTS, CLUSTER = 60, 6


@dataclass(frozen=True, eq=False)
class Lesson:
    """A run of origins and what followed. `leads` and `holiday` are [origin, lead]."""

    view: View
    segment: Segment
    leads: np.ndarray
    holiday: np.ndarray

    def to(self, device: str) -> Self:
        return replace(self, view=self.view.to(device), segment=self.segment.to(device))


@dataclass(frozen=True, eq=False)
class Lessons:
    """No day of `training`, as an input or as an outcome, lies in the `days` of `validation`."""

    training: list[Lesson]
    validation: list[Lesson]
    days: int

    @classmethod
    def replay(cls, history: Region, signals: Signals, reader: ReviewReader, run: Run) -> Self:
        """The spots share their weights, so a large region is learned from a sample of neighbourhoods."""
        random = np.random.default_rng(run.seed)
        history = history.select(_sample(history, random))
        mood, last = signals.mood(history, reader), len(history.dates) - 1
        split = last - validation_days(last + 1)
        training = _runs(max(SHORTEST_HISTORY, split - TRAINING_DAYS), split)
        runs, lessons = training + _runs(split, last), []
        for origins in runs:
            if origins in training:
                region, leads = (
                    history.until(history.dates[split]),
                    draw_leads(random, len(origins), LEADS, LONGEST_HORIZON),
                )
                told = leads <= random.choice([0, 0, 7, 16], (len(origins), 1))
            else:
                region, leads = history, np.tile(np.arange(1, HORIZON + 1), (len(origins), 1))
                told = np.zeros(leads.shape, bool)
            baseline = replay(region, mood[: len(region.dates)], origins[-1], leads, told)
            view = View.build(baseline, signals, reader, None)
            holiday = baseline.timeline.days.holiday.to_numpy()[baseline.timeline.targets]
            lessons.append(Lesson(view, Segment.build(view.panel, baseline, region), leads, holiday))
            run.report(Progress("Replaying the history", len(lessons), len(runs)))

        def counted(lessons: list[Lesson]) -> list[Lesson]:
            return [lesson for lesson in lessons if lesson.segment.weight.any()]

        return cls(counted(lessons[: len(training)]), counted(lessons[len(training) :]), last - split)


def _runs(first: int, stop: int) -> list[range]:
    """Split the origins from `first` to before `stop` into runs of about equal length."""
    edges = np.linspace(first, stop, -(-max(stop - first, 0) // ORIGINS) + 1).astype(int).tolist()
    return [range(start, end) for start, end in pairwise(edges)]


def _sample(history: Region, random: np.random.Generator) -> pd.Index:
    spots = history.spots.sort_index()
    if len(spots) <= MOST_SPOTS:
        return spots.index
    centres = random.choice(len(spots), MOST_SPOTS // CLUSTER, replace=False)
    return spots.index[np.union1d(centres, nearest_spots(spots, CLUSTER - 1)[0][centres])]
