"""What rain, temperature, sentiment and listed events do to each spot, measured on its own history.

The effects are taken out of the counts before the references are made and added back for the days ahead, so
that a wet week does not lower the level, and an assumption about a day moves that day's forecast.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.ahead import SENTIMENT
from engine.core.trailing import carry_forward, fading_sum, shift, trailing_mean
from engine.features.statistics import mean, pooled_slope
from engine.features.timeline import Timeline

HEAVY_RAIN_MM = 30
MILD_C = 20
# People plan from the reviews of the last few days, and a mood that is not renewed fades.
PLANNING_MEMORY, MOOD_MEMORY = 0.6, 0.9


@dataclass(frozen=True, eq=False)
class Effect:
    """A cause and its effect in logs: [day, spot] in the history, and [origin, lead, spot] ahead.

    A cause is a departure from the usual, and NaN where it is unknown. `slope` is [spot].
    """

    slope: np.ndarray
    cause: np.ndarray
    cause_ahead: np.ndarray

    @property
    def past(self) -> np.ndarray:
        return self.slope * np.nan_to_num(self.cause)

    @property
    def ahead(self) -> np.ndarray:
        return self.slope * np.nan_to_num(self.cause_ahead)


def measure_effects(timeline: Timeline, logs: np.ndarray) -> dict[str, Effect]:
    """The effects of `rain`, `temperature`, `sentiment` and `events` on the log counts `logs` [day, spot]."""
    learned, past = timeline.learned, timeline.past
    ordinary = np.where(timeline.days.in_break.to_numpy()[:past, None] | timeline.sold_out, np.nan, logs)
    change = _weekly_change(ordinary[learned])
    limit = 4 * mean(np.abs(change))
    change = np.clip(change, -limit, limit)

    def effect(cause: np.ndarray, untold: np.ndarray | float, *prior: float) -> Effect:
        slope = pooled_slope(change, _weekly_change(cause[learned]), *prior)
        ahead = np.where(timeline.told[..., None], cause[timeline.targets], untold)
        return Effect(slope, cause[:past], ahead)

    wet = np.log1p(np.maximum(timeline.daily("precip_mm"), 0) / 4) / np.log1p(HEAVY_RAIN_MM / 4)
    return {
        "rain": effect(wet - mean(wet[learned], prior=0.15, weight=10), np.nan, -0.2, 0.25, 0.1),
        "temperature": effect(_harshness(timeline), np.nan, -0.05, 0.15, 0.05),
        "sentiment": effect(*_word_of_mouth(timeline), 0.0, 0.2, 0.08),
        "events": _events(timeline, logs),
    }


def _weekly_change(values: np.ndarray) -> np.ndarray:
    return values - shift(values, 7)


def _harshness(timeline: Timeline) -> np.ndarray:
    """Tens of degrees further from mild than is usual for the season: a year before, or else of late."""
    harsh = np.hypot(timeline.daily("temp_c") - MILD_C, 3) / 10
    recorded = np.where(np.arange(len(harsh))[:, None] < timeline.past, harsh, np.nan)
    month = trailing_mean(recorded, 29)
    last_year, of_late = shift(month, 365 - 14), carry_forward(shift(trailing_mean(recorded, 14), 1))
    return harsh - np.where(np.isnan(last_year), of_late, last_year)


def _word_of_mouth(timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """The unusual sentiment that each day's visitors have read, and what each origin expects it to become."""
    usual = timeline.mood[timeline.learned].usual
    posted = timeline.mood.departure(usual)
    given = timeline.ahead.daily(SENTIMENT) - usual
    fading = posted[-1] * MOOD_MEMORY ** np.arange(1, len(given) + 1)[:, None]
    path = np.concatenate([posted, np.where(np.isnan(given), fading, given)])
    read = (1 - PLANNING_MEMORY) * fading_sum(shift(path, 1, 0), PLANNING_MEMORY)

    leads, origins = timeline.leads[..., None], timeline.origins[:, None]
    renewed = (
        (MOOD_MEMORY**leads - PLANNING_MEMORY**leads)
        * (1 - PLANNING_MEMORY)
        / (MOOD_MEMORY - PLANNING_MEMORY)
    )
    return read, PLANNING_MEMORY**leads * read[origins] + renewed * posted[origins]


def _events(timeline: Timeline, logs: np.ndarray) -> Effect:
    """Each listed event does what events of that name did at that spot, and nothing if it is new."""
    calendar = timeline.ahead.calendar
    marks = calendar.marks("event", timeline.dates, timeline.history.spot_ids)
    names = np.array([event.name for event in calendar.events], object)
    uplift = np.zeros(marks.shape)
    change = _weekly_change(logs[timeline.learned])
    marked = np.unique(marks[marks >= 0])
    for name in set(names[marked]):
        on = np.r_[names == name, False][marks]
        spots = on.any(axis=0)
        starts = _weekly_change(on[timeline.learned, spots].astype(float))
        uplift[:, spots] += on[:, spots] * pooled_slope(change[:, spots], starts, 0.0, 0.3, 0.3)
    return Effect(np.ones(marks.shape[1]), uplift[: timeline.past], uplift[timeline.targets])
