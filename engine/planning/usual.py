"""What is usual for a spot on a weekday, and which days broke with it."""

import numpy as np
import pandas as pd

from engine.core.days import DAY
from engine.core.region import Region
from engine.core.trailing import shift

WEEKS = 8
WEEKS_AROUND = (-4, -3, -2, -1, 1, 2, 3, 4)
SHOCK_SHARE = 0.1
KINDS = ("normal", "holiday", "shock")


def usual_counts(region: Region, dates: pd.DatetimeIndex) -> pd.DataFrame:
    """Day × spot: the median of that weekday in the eight weeks before, holiday breaks left out.

    For a day after the last count, those are the last eight weeks that were counted.
    """
    after = DAY + region.origin
    span = pd.date_range(min(dates[0], after) - pd.Timedelta(weeks=WEEKS), after + pd.Timedelta(days=6))
    counts = pd.DataFrame(region.counts, region.dates, region.spot_ids).reindex(span)
    counts.loc[region.calendar.days(span).in_break] = np.nan
    weeks = pd.concat(counts[day::7].rolling(WEEKS, min_periods=1).median().shift() for day in range(7))
    beyond = pd.to_timedelta(np.maximum((dates - after).days, 0) // 7 * 7, "D")
    return weeks.reindex(dates - beyond).set_axis(dates)


def usual_in_hindsight(counts: np.ndarray) -> np.ndarray:
    """[day, spot]: the median of that weekday in the four weeks either side.

    An outlook has only the weeks before. To measure an effect, both sides keep the season out of it.
    """
    around = np.sort([shift(counts, 7 * weeks) for weeks in WEEKS_AROUND], axis=0)
    known = (~np.isnan(around)).sum(axis=0)
    middle = np.take_along_axis(around, np.stack([(known - 1) // 2, known // 2]), 0).mean(axis=0)
    return np.where((known >= 3) & (middle > 0), middle, np.nan)


def departures(region: Region, dates: pd.DatetimeIndex) -> pd.DataFrame:
    """Day × spot: each count over the usual one, in logs."""
    counts = pd.DataFrame(region.counts, region.dates, region.spot_ids).reindex(dates)
    return ((1 + counts) / (1 + usual_counts(region, dates))).pipe(np.log)


def day_kinds(region: Region, dates: pd.DatetimeIndex) -> pd.Series:
    """One of `KINDS` for each date. Shocks are the tenth of the days outside breaks furthest from the usual.

    DSGAT-LSTM (Sec. 5.3) goes by the change from the day before, which here would mostly pick weekends.
    """
    holiday = region.calendar.days(dates).in_break
    size = departures(region, dates).abs().mean(axis=1).mask(holiday)
    shock = size > size.quantile(1 - SHOCK_SHARE)
    return pd.Series(np.select([holiday, shock], KINDS[1:], KINDS[0]), dates)


def runs(flags: pd.Series) -> pd.DataFrame:
    """The `start` and `end` of each run of consecutive days on which the flag is set."""
    edges = np.diff(np.r_[0, flags.to_numpy(int), 0])
    return pd.DataFrame({"start": flags.index[edges[:-1] == 1], "end": flags.index[edges[1:] == -1]})
