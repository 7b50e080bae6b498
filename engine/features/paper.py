"""What `dsgat-paper` reads on each day (DSGAT-LSTM, Eq. 9)."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.core.errors import InputError
from engine.core.region import WEATHER, Region
from engine.core.spans import SHORTEST_HISTORY
from engine.features.mood import Control, Mood
from engine.features.paper_scaling import LONGEST_GAP, PaperScaling, fill_gaps, to_scores
from engine.graph.daily import DailyGraph, GraphSettings
from engine.reviews.alignment import PAPER, Alignment, ReviewWindows
from engine.reviews.reader import ReviewReader

HOLIDAY_INDICATORS = ("day_off", "holiday", "in_break")
CONTEXT = len(HOLIDAY_INDICATORS) + len(WEATHER)


@dataclass(frozen=True)
class PaperInputs:
    """`window` is L. With no `graph`, each spot reads itself alone, which is the base model of Table 4.

    `sentiment` is the s that both the gate and the node features get, and `embeddings` switches u on.
    """

    window: int = 14
    graph: GraphSettings | None = field(default_factory=GraphSettings)
    alignment: Alignment = PAPER
    sentiment: Control = "true"
    embeddings: bool = True

    def __post_init__(self) -> None:
        if not 1 <= self.window <= SHORTEST_HISTORY:
            raise InputError(f"The window of dsgat-paper is 1 to {SHORTEST_HISTORY} days, not {self.window}.")


@dataclass(frozen=True, eq=False)
class PaperFeatures:
    """The last days of a history. Arrays are [day, spot], and `context` is [day, spot, CONTEXT].

    - `scores`: each count as a z-score under `scales`, NaN where unusable. `demand`: y, with gaps filled.
    - `context`: c, the day's own holiday indicators and weather. The paper does not look at tomorrow's.
    - `reviews`: the reduced embeddings and their windows, from which the network pools u.
    """

    scales: np.ndarray
    scores: np.ndarray
    demand: np.ndarray
    sentiment: np.ndarray
    context: np.ndarray
    graph: DailyGraph
    reviews: tuple[np.ndarray, ReviewWindows] | None

    @classmethod
    def build(
        cls,
        history: Region,
        inputs: PaperInputs,
        scaling: PaperScaling,
        reader: ReviewReader,
        days: int,
        training_days: int = 0,
    ) -> Self:
        """The last `days`, of which the first `training_days` may be interpolated."""
        dates, scales = history.dates[-days:], scaling.of_spots(history)
        scores = to_scores(history.counts[-days - LONGEST_GAP :], scales)
        filled = fill_gaps(scores, training_days and training_days + len(scores) - days)
        indicators = history.calendar.days(dates)[list(HOLIDAY_INDICATORS)].to_numpy(float)
        context = [
            indicators[:, None].repeat(len(history.spots), 1),
            scaling.weather_scores(history, dates),
        ]
        windows = ReviewWindows.build(history, dates, inputs.alignment)
        reduced = reader.reduce(history, windows.reviews) if inputs.embeddings else None
        return cls(
            scales,
            scores[-days:].astype(np.float32),
            filled[-days:].astype(np.float32),
            _sentiment(history, dates, inputs, reader).astype(np.float32),
            np.concatenate(context, -1, dtype=np.float32),
            _graph(history, days, inputs.graph),
            None if reduced is None else (reduced, windows),
        )


def _sentiment(
    region: Region, dates: pd.DatetimeIndex, inputs: PaperInputs, reader: ReviewReader
) -> np.ndarray:
    if inputs.sentiment != "shuffled":
        region = _with_reviews_for(region, dates, inputs.alignment)
    mood = Mood.from_scores(region, reader.scores(region), inputs.alignment)
    return mood.controlled(inputs.sentiment).sentiment[-len(dates) :]


def _with_reviews_for(region: Region, dates: pd.DatetimeIndex, alignment: Alignment) -> Region:
    """Scoring a text is slow, and a forecast needs few of them: the encoded or rated ones that it reaches."""
    rated = region.reviews.rating.notna().to_numpy()
    rows = np.union1d(
        *(ReviewWindows.build(region, dates, alignment, kind).reviews for kind in (None, rated))
    )
    embeddings = None if region.embeddings is None else region.embeddings[rows]
    return replace(region, reviews=region.reviews.iloc[rows], embeddings=embeddings)


def _graph(history: Region, days: int, settings: GraphSettings | None) -> DailyGraph:
    if settings:
        return DailyGraph.build(history.counts, history.spots, settings, days)
    itself = np.tile(np.arange(len(history.spots), dtype=np.int32)[:, None], (days, 1, 1))
    return DailyGraph(itself, np.ones(itself.shape, np.float32))
