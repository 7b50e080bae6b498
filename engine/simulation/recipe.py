"""What to simulate, and the dice that settle everything else."""

import zlib
from dataclasses import dataclass
from datetime import date

import numpy as np

from engine.core.errors import InputError
from engine.core.trailing import fading_sum

MOST_CELLS = 50_000_000


@dataclass(frozen=True)
class Recipe:
    """A trait left as None is drawn from the seed, so that seeds give regions of very different kinds.

    - `leisure`: the log effect of a day off; positive at sights, negative in office streets.
    - `season`: the size of the yearly swing, in logs.
    - `same_day_spillover`, `next_day_spillover`: the share of the neighbours' surprise that reaches a spot.
    - `rain_effect`: the log effect of 30 mm of rain.
    - `reputation_effect`: the log effect of one unit of posted sentiment.
    - `reviews_a_day`: for an average spot.
    - `noise`: the standard deviation of a day's log surprise.
    - `shared_shock`: the share of that variance which is common to all spots.
    - `break_noise`: the size of a further surprise on the days of a break, beside what sets festivals apart.
    - `disruptions`: lockdowns, level shifts, closures, caps, faults, gaps and late openings.
    """

    spots: int = 12
    days: int = 1096
    seed: int = 0
    end: date = date(2025, 12, 31)
    country: str | None = None
    leisure: float | None = None
    season: float | None = None
    same_day_spillover: float | None = None
    next_day_spillover: float | None = None
    rain_effect: float | None = None
    reputation_effect: float | None = None
    reviews_a_day: float | None = None
    noise: float | None = None
    shared_shock: float | None = None
    break_noise: float | None = None
    disruptions: bool = True

    def __post_init__(self) -> None:
        if not (1 <= self.spots <= 20_000 and 14 <= self.days <= 50 * 365):
            raise InputError("A simulated region has 1 to 20,000 spots and 14 to 18,250 days.")
        if self.spots * self.days > MOST_CELLS:
            raise InputError(f"A simulated region has at most {MOST_CELLS:,} counts, spots × days.")


class Dice(np.random.Generator):
    """The random numbers for one subject. Each has its own stream, so changing one leaves the rest."""

    def __init__(self, recipe: Recipe, subject: str) -> None:
        super().__init__(np.random.PCG64([recipe.seed, zlib.crc32(subject.encode())]))
        self.days, self.spots = recipe.days, recipe.spots

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return float(np.exp(self.uniform(np.log(low), np.log(high))))

    def around(self, value: float, spread: float) -> np.ndarray:
        """For each spot, `value` times a positive factor."""
        return value * self.lognormal(-(spread**2) / 2, spread, self.spots)

    def mixed(self, rows: int, shared: float) -> np.ndarray:
        """Standard normal [row, spot], with the share `shared` of its variance common to all spots."""
        common, own = self.standard_normal((rows, 1)), self.standard_normal((rows, self.spots))
        return shared**0.5 * common + (1 - shared) ** 0.5 * own

    def drift(self, memory: float, shared: float) -> np.ndarray:
        """A standard normal [day, spot] that forgets in about `memory` days."""
        keep = np.exp(-1 / memory)
        steps = self.mixed(self.days, shared)
        steps[1:] *= np.sqrt(1 - keep**2)
        return fading_sum(steps, keep)

    def span(self, shortest: int, longest: int) -> slice:
        start = int(self.integers(self.days))
        return slice(start, min(start + round(self.scale(shortest, longest)), self.days))


def stated(value: float | None, drawn: float) -> float:
    return drawn if value is None else value
