"""How far forecasts were from what happened."""

import numpy as np
import pandas as pd

from engine.core.days import day_numbers
from engine.core.forecast import QUANTILES
from engine.core.region import Region
from engine.core.status import Status
from engine.core.trailing import carry_forward


def with_actuals(forecasts: pd.DataFrame, region: Region) -> pd.DataFrame:
    """Add `actual`, `lead` and `holiday` to the rows that can be scored: closed days, but not faults."""
    day, spot = day_numbers(forecasts.date, region.dates), region.spot_ids.get_indexer(forecasts.spot_id)
    inside = (day >= 0) & (day < len(region.dates)) & (spot >= 0)
    rows, day, spot = forecasts[inside], day[inside], spot[inside]
    counted = np.where(region.status == Status.FAULTY, np.nan, region.visits.to_numpy())
    return rows.assign(
        actual=counted[day, spot],
        lead=(rows.date - rows.origin).dt.days,
        holiday=region.calendar.days(region.dates).holiday.to_numpy()[day],
    ).dropna(subset="actual")


def wape(rows: pd.DataFrame) -> float:
    """The absolute error of q50, in percent of the visitors counted."""
    return _percent((rows.q50 - rows.actual).abs().sum(), rows)


def score(rows: pd.DataFrame) -> pd.Series:
    """The headline figures, in percent, for rows from `with_actuals`. Without ranges the last two are NaN."""
    misses = {level: rows.actual - rows[name] for name, level in QUANTILES.items()}
    pinball = np.mean([np.maximum(q * miss, (q - 1) * miss).sum(skipna=False) for q, miss in misses.items()])
    covered = rows.actual.between(rows.q10, rows.q90)[rows.q10.notna()]
    scores = {
        "next_day": wape(rows[rows.lead == 1]),
        "all_days": wape(rows),
        "holidays": wape(rows[rows.holiday]),
        "quantile_loss": _percent(2 * pinball, rows),
        "cover_80": 100 * covered.mean(),
    }
    return pd.Series(scores)


def compare_with_last_week(forecasts: pd.DataFrame, region: Region) -> pd.DataFrame:
    """`score` of a backtest's forecasts and of "same as last week", on the rows that both have."""
    rows = with_last_week(with_actuals(forecasts, region), region).dropna(subset="last_week")
    naive = rows.assign(q10=np.nan, q50=rows.last_week, q90=np.nan)
    return pd.DataFrame({"model": score(rows), "last week": score(naive)}).T


def with_last_week(rows: pd.DataFrame, region: Region) -> pd.DataFrame:
    """Add to rows from `with_actuals` the latest count of the same weekday that each origin had."""
    latest = day_numbers(rows.date, region.dates) - 7 * ((rows.lead.to_numpy() + 6) // 7)
    counts = carry_forward(region.visits.to_numpy(), step=7)
    found = counts[np.maximum(latest, 0), region.spot_ids.get_indexer(rows.spot_id)]
    return rows.assign(last_week=np.where(latest >= 0, found, np.nan))


def _percent(error: float, rows: pd.DataFrame) -> float:
    return 100 * error / rows.actual.sum() if rows.actual.sum() else np.nan
