"""What SDM-LSTM reads on each day to forecast the next (Eq. 4-5).

The paper z-scores raw counts over the training span. Here every series is measured against its own recent
past, so that the same weights serve after a change of level, and for a new spot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.ahead import Ahead
from engine.core.region import WEATHER, Region
from engine.core.trailing import carry_forward, shift, trailing_mean
from engine.spatial import factors as spatial

LEVEL_DAYS = 28
PROFILE_WEEKS = 8
SCALE_DAYS = 91
YEAR = 364
# The days before a step that its channels can depend on.
MEMORY = YEAR + LEVEL_DAYS + 7 * PROFILE_WEEKS
LARGEST = 6.0
FACTORS = (spatial.LAG, spatial.GLOBAL_MORAN, spatial.ERROR, spatial.AVERAGE, spatial.TRIPS)
GAPS = "gaps"


@dataclass(frozen=True)
class Layout:
    """Which weather columns and drivers a model reads, and which of `FACTORS` it does without."""

    drivers: tuple[str, ...]
    without: tuple[str, ...] = ()

    @classmethod
    def from_region(cls, region: Region, without: tuple[str, ...]) -> Self:
        names = dict.fromkeys((*WEATHER, *region.driver_names))
        return cls(tuple(name for name in names if not np.isnan(region.daily(name)).all()), without)

    @property
    def factors(self) -> list[str]:
        averages = [spatial.average_name(name) for name in self.drivers if name not in WEATHER]
        return [
            spatial.LAG,
            spatial.GLOBAL_MORAN,
            spatial.LOCAL_MORAN,
            spatial.ERROR,
            spatial.TRIPS,
            *averages,
        ]

    def keeps(self, factor: str) -> bool:
        """Doing without `M_I` or `SP_Avg` drops every factor whose name starts so."""
        return not factor.startswith(self.without)


@dataclass(frozen=True, eq=False)
class SdmFeatures:
    """A step for each of `dates`. Arrays are [day, spot], and `channels` is [day, spot, channel].

    - `usual`, `scale`: the next day's log count is `usual + scale * target`. `target` is NaN where unknown.
    - `surprise`: the day's own count in those terms, which is the signal of the spatial factors.
    - `channels`: inputs, then values given for the next day, then spatial factors, in the numbers `sizes`.
      `names` says what each is about. The factors are 0 until `set_factors`.
    """

    region: Region
    layout: Layout
    dates: pd.DatetimeIndex
    usual: np.ndarray
    scale: np.ndarray
    surprise: np.ndarray
    target: np.ndarray
    channels: np.ndarray
    names: list[str]
    sizes: tuple[int, int, int]

    @classmethod
    def build(cls, region: Region, ahead: Ahead, layout: Layout, steps: int) -> Self:
        """The last `steps` days. The last of them takes its next day from `ahead`."""
        dates = region.dates[-steps - MEMORY :]
        logs = np.log1p(region.counts[-len(dates) :])
        days = ahead.calendar.days(dates.append(ahead.dates[:1]))
        usual, scale, inputs = _history_inputs(logs, days)
        target = ((shift(logs, -1) - usual) / scale).clip(-LARGEST, LARGEST)
        surprise = shift(target, 1)
        inputs = [("visitors", surprise), (GAPS, np.isnan(surprise)), *inputs, *_calendar_inputs(days)]
        given = []
        for name in layout.drivers:
            values = np.r_[region.daily(name, dates), ahead.daily(name)[:1]]
            today, following = _standardise(np.log1p(values.clip(0)) if name == "precip_mm" else values)
            inputs.append((name, today))
            given += [(name, following), (GAPS, ~np.isnan(following))]

        named = [*inputs, *given, *((name, np.zeros((1, 1))) for name in layout.factors)]
        return cls(
            region,
            layout,
            dates[-steps:],
            usual[-steps:],
            scale[-steps:],
            surprise[-steps:],
            target[-steps:],
            _stack([values[-steps:] for _, values in named], target[-steps:].shape),
            [name for name, _ in named],
            (len(inputs), len(given), len(layout.factors)),
        )

    @property
    def given(self) -> slice:
        return slice(self.sizes[0], self.sizes[0] + self.sizes[1])

    def channel(self, factor: str) -> int:
        return self.given.stop + self.layout.factors.index(factor)

    def set_factors(self, weights: sparse.csr_array, rho: float) -> None:
        """Write the spatial factors under these weights into `channels`."""
        steps, dates = len(self.dates), self.region.dates[-len(self.dates) - SCALE_DAYS - LEVEL_DAYS :]
        signal = np.pad(self.surprise, ((len(dates) - steps, 0), (0, 0)), constant_values=np.nan)
        for name, values in spatial.spatial_factors(self.region, signal, dates, weights, rho).items():
            if name in self.layout.factors and self.layout.keeps(name):
                if name.startswith((spatial.AVERAGE, spatial.TRIPS)):
                    values = _standardise(np.r_[values, values[-1:]])[0]
                self.channels[..., self.channel(name)] = np.nan_to_num(values[-steps:]).clip(
                    -LARGEST, LARGEST
                )


def _stack(channels: Sequence[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    stacked = np.stack([np.broadcast_to(values, shape) for values in channels], -1, dtype=np.float32)
    return np.nan_to_num(stacked, copy=False).clip(-LARGEST, LARGEST, out=stacked)


def _history_inputs(
    logs: np.ndarray, days: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray, list[tuple[str, np.ndarray]]]:
    """The next day's usual log count, the scale of surprises, and what the spot's past says of that day."""
    day_off, holiday, makeup = (days[[name]].to_numpy() for name in ("day_off", "in_break", "makeup"))
    swapped = days[["holiday"]].to_numpy() | makeup
    level = carry_forward(trailing_mean(logs, LEVEL_DAYS))
    ordinary = np.where(swapped[:-1], np.nan, logs - level)
    profile = np.empty_like(logs)
    for weekday in range(7):
        profile[weekday::7] = trailing_mean(ordinary[weekday::7], PROFILE_WEEKS, prior=0, weight=0.25)
    profile = shift(profile, 6, 0)
    usual = level + profile
    miss = logs - shift(usual, 1)
    scale = 1.25 * trailing_mean(np.abs(miss), SCALE_DAYS, prior=0.2, weight=3)

    def mean_where(days: np.ndarray, values: np.ndarray, memory: int) -> np.ndarray:
        return trailing_mean(np.where(days[:-1], values, np.nan), memory, prior=0, weight=1)

    alike = np.where(day_off[1:], *(mean_where(kind, ordinary, SCALE_DAYS) for kind in (day_off, ~day_off)))
    hints = {
        "weekday": profile,
        "last week": shift(miss, 6),
        "last year": shift(miss, YEAR - 1),
        "recent days": trailing_mean(miss, 7),
        "days off": swapped[1:] * (alike - profile),
        "holidays": holiday[1:] * mean_where(holiday, miss, YEAR),
    }
    return usual, scale, [*((name, hint / scale) for name, hint in hints.items()), ("volatility", scale)]


def _calendar_inputs(days: pd.DataFrame) -> list[tuple[str, np.ndarray]]:
    turn = 2 * np.pi * pd.DatetimeIndex(days.index).day_of_week.to_numpy()[1:, None] / 7
    length, place = (days.in_break * days[name] for name in ("break_length", "break_day"))
    series = [
        ("days off", days.day_off),
        ("days off", days.makeup),
        ("holidays", days.holiday),
        ("holidays", days.in_break),
        ("holidays", length / 4),
        ("holidays", (length - place) / 4),
        ("school breaks", days.school_break),
    ]
    both_days = [(name, values.to_numpy(float)[:, None]) for name, values in series]
    return [
        ("weekday", np.sin(turn)),
        ("weekday", np.cos(turn)),
        *((name, part) for name, values in both_days for part in (values[:-1], values[1:])),
    ]


def _standardise(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each day's value and the next day's, against the days up to the first. `values` has one day extra."""
    mean = trailing_mean(values[:-1], LEVEL_DAYS)
    spread = 1.25 * trailing_mean(np.abs(values[:-1] - mean), SCALE_DAYS) + 1e-4 * np.abs(mean) + 1e-6
    return (values[:-1] - mean) / spread, (values[1:] - mean) / spread
