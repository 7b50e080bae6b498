"""What each day's count means: observed, missing, closed, faulty or sold out."""

from enum import IntEnum

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.core.trailing import accumulate, shift, trailing_mean

UNSTATED = -1
OUTAGE_DAYS = 7
STRAY_SHARE = 0.05
# Below this usual count, a zero can be an ordinary quiet day.
QUIET_SPOT = 20
CAP_MEMORY = 730
SMALLEST_CAP = 200


class Status(IntEnum):
    OBSERVED = 0
    MISSING = 1
    CLOSED = 2
    FAULTY = 3
    SOLD_OUT = 4


STATUSES = [status.name.lower() for status in Status]


def infer_status(visits: pd.DataFrame, calendar: Calendar, caps: np.ndarray) -> np.ndarray:
    """A status for each [day, spot], from the counts, the calendar's events and each spot's standing cap.

    A week or more of zeros is a fault. A day with next to nobody is closed, if the spot is usually busy or
    is as empty on that weekday in the weeks around.
    """
    counts, dates, spots = visits.to_numpy(), pd.DatetimeIndex(visits.index), visits.columns
    usual = np.fmin(trailing_mean(counts, 7), trailing_mean(counts[::-1], 7)[::-1])
    busy = trailing_mean(np.where(counts > 0, counts, np.nan), 28) >= QUIET_SPOT
    outage = _in_long_run(counts == 0, counts > 0)
    empty = np.where(np.isnan(counts) | outage, np.nan, counts <= STRAY_SHARE * usual)
    stated_caps = calendar.caps(dates, spots)

    status = np.full(counts.shape, Status.OBSERVED, np.int8)
    status[counts >= np.where(np.isnan(stated_caps), _where_reached(counts, caps), stated_caps)] = (
        Status.SOLD_OUT
    )
    status[((counts == 0) & busy) | ((empty == 1) & (_weekday_share(empty) >= 0.6))] = Status.CLOSED
    status[outage] = Status.FAULTY
    status[np.isnan(counts)] = Status.MISSING
    status[calendar.marks("closure", dates, spots) > calendar.marks("open", dates, spots)] = Status.CLOSED
    return status


def find_caps(counts: np.ndarray, capacity: np.ndarray) -> np.ndarray:
    """Each spot's standing limit on tickets, or infinity.

    A cap shows as the highest count of the last two years, reached exactly on three days or more, or on one
    if it is the spot's capacity. A spot that sits there on most days simply has a steady count.
    """
    recent = np.nan_to_num(counts[-CAP_MEMORY:])
    top = recent.max(axis=0, initial=0)
    reached = (recent == top).sum(axis=0)
    capped = (
        ((reached >= 3) | (top == capacity))
        & (top >= SMALLEST_CAP)
        & (2 * reached < (recent > 0).sum(axis=0))
    )
    return np.where(capped, top, np.inf)


def _where_reached(counts: np.ndarray, caps: np.ndarray) -> np.ndarray:
    """A count above today's cap is from a time when the cap did not hold."""
    return np.where(counts > caps, np.inf, caps)


def _in_long_run(zero: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Zeros with a week's worth or more between the counts on either side; gaps do not end a run."""
    seen = accumulate(np.add, zero.astype(np.int32))
    before = accumulate(np.maximum, np.where(positive, seen, 0))
    after = accumulate(np.minimum, np.where(positive, seen, seen[-1:])[::-1])[::-1]
    return zero & (after - before >= OUTAGE_DAYS)


def _weekday_share(flags: np.ndarray) -> np.ndarray:
    """How often the flag is set on the same weekday in the four weeks either side."""
    known, raised = (~np.isnan(flags)).astype(np.int8), (flags == 1).astype(np.int8)
    weeks = [days for days in range(-28, 29, 7) if days]
    hits, seen = (sum(shift(part, days, 0) for days in weeks) for part in (raised, known))
    return hits / np.maximum(seen, 2)
