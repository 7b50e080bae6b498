"""The festivals behind a calendar's holidays, known by name wherever they fall."""

import re

import numpy as np
import pandas as pd

FESTIVAL_REACH = 10
# A day given in lieu belongs to the festival beside it, and is not one itself.
_IN_LIEU = re.compile(r"observed|substitut|alternative|day off|bridge|temporary|replacement", re.IGNORECASE)
# So a day of this name is part of the festival beside it.
DAY_OFF = "Day off"


def _festivals_in(holiday: str) -> list[str]:
    return [name for name in holiday.replace(" (estimated)", "").split("; ") if name]


def main_festival(holidays: pd.Series) -> str:
    """The one that most days are named after, as "The day preceding Chuseok" is; else the first."""
    names = [name for holiday in holidays for name in _festivals_in(holiday)]
    own = [name for name in names if not _IN_LIEU.search(name)]
    return max(own or names, key=lambda name: sum(name in other for other in own), default="")


def nearest_festivals(names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Festivals move, so each day is placed by its distance from the first day of the nearest one."""
    festival = np.full(len(names), "", object)
    offset = np.full(len(names), FESTIVAL_REACH + 1)
    last_seen: dict[str, int] = {}
    for day in np.flatnonzero(names != "").tolist():
        for name in _festivals_in(names[day]):
            if not _IN_LIEU.search(name) and day - last_seen.get(name, -2) > 1:
                near = np.arange(max(day - FESTIVAL_REACH, 0), min(day + FESTIVAL_REACH + 1, len(names)))
                # The days after a festival are more its own than the days before the next.
                near = near[np.abs(near - day) + (near < day) < np.abs(offset[near])]
                festival[near], offset[near] = name, near - day
            last_seen[name] = day
    return festival, np.where(festival == "", 0, offset)
