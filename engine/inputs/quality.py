"""The quality report: days that may not mean what they seem to, each with a proposed status."""

import numpy as np
import pandas as pd

from engine.core.opening import closing_weekdays
from engine.core.region import Region
from engine.core.status import QUIET_SPOT, STATUSES, UNSTATED, Status
from engine.core.trailing import shift

COLUMNS = ["spot_id", "start", "end", "days", "problem", "detail", "proposed", "status", "confirmed"]
STUCK_DAYS = 4
SPIKE_RATIO = 4
SPIKE_REACH = 14
CEILING_REACH = 91


def quality_report(region: Region, held: pd.DataFrame | None = None) -> pd.DataFrame:
    """One row for each run of odd days at a spot, the newest first.

    `status` is how the days are treated now, and `confirmed` says that the user stated it. Stuck counters
    and spikes stay observed until the user accepts `proposed`. `held` has `date, spot_id, visitors, reason`.
    """
    counts, calendar, dates = region.visits.to_numpy(), region.calendar, region.dates
    inferred = Region(region.spots, region.visits, np.full_like(region.stated, UNSTATED), calendar)
    status = inferred.status
    gaps = (status == Status.MISSING) & np.logical_or.accumulate(~np.isnan(counts))
    findings = []
    if held is not None and len(held):
        day, spot = dates.get_indexer(held.date), region.spot_ids.get_indexer(held.spot_id)
        gaps[day[day >= 0], spot[day >= 0]] = False
        findings.append(_held(held))
    planned = calendar.marks("closure", dates, region.spot_ids) >= 0
    planned |= closing_weekdays(inferred)[dates.day_of_week]
    observed = np.where(status == Status.OBSERVED, counts, np.nan)
    problems = [
        ("gap", gaps, Status.MISSING, "no count"),
        ("zeros", status == Status.FAULTY, Status.FAULTY, "nobody for a week or more: a fault, or a closure"),
        ("zeros", (status == Status.CLOSED) & ~planned, Status.CLOSED, "next to nobody"),
        (
            "stuck",
            _stuck(counts, region.spots.capacity.to_numpy()),
            Status.FAULTY,
            "exactly {:,.0f} each day",
        ),
        ("spike", _spikes(region, observed), Status.FAULTY, "{:,.0f}, far above the weeks around"),
        ("at capacity", _full(region, status), Status.SOLD_OUT, "{:,.0f}, at the limit"),
    ]
    for problem, flags, proposed, detail in problems:
        spot, edge = np.nonzero(np.diff(flags.T, prepend=False, append=False))
        spot, start, stop = spot[::2], edge[::2], edge[1::2]
        rows = {
            "spot_id": region.spot_ids[spot],
            "start": dates[start],
            "end": dates[stop - 1],
            "days": stop - start,
            "problem": problem,
            "detail": [detail.format(count) for count in counts[start, spot]],
            "proposed": STATUSES[proposed],
            "status": np.array(STATUSES)[region.status[stop - 1, spot]],
            "confirmed": (region.stated[start, spot] != UNSTATED)
            & (region.stated[stop - 1, spot] != UNSTATED),
        }
        findings.append(pd.DataFrame(rows))
    report = pd.concat([part for part in findings if len(part)] or findings[-1:])[COLUMNS]
    return report.sort_values(["end", "spot_id"], ascending=[False, True], ignore_index=True)


def _held(held: pd.DataFrame) -> pd.DataFrame:
    return held.assign(
        spot_id=held.spot_id.astype("str"),
        start=held.date,
        end=held.date,
        days=1,
        problem="held back",
        detail=[f"{count:,.0f}, but {why}" for count, why in zip(held.visitors, held.reason, strict=True)],
        proposed="missing",
        status="missing",
        confirmed=False,
    )


def _stuck(counts: np.ndarray, capacity: np.ndarray) -> np.ndarray:
    """The same count day after day, unless it is the round number of a cap, or the spot's usual way."""
    same = (counts == shift(counts, 1)) & (counts >= QUIET_SPOT)
    ends = np.logical_and.reduce([shift(same, days, False) for days in range(STUCK_DAYS - 1)])
    stuck = np.logical_or.reduce([shift(ends, -days, False) for days in range(STUCK_DAYS)])
    capped = (counts == capacity) | ((counts % 100 == 0) & (counts >= 0.5 * np.fmax.reduce(counts)))
    return stuck & ~capped & (2 * same.sum(axis=0) < (counts > 0).sum(axis=0))


def _spikes(region: Region, counts: np.ndarray) -> np.ndarray:
    """Days far above the weeks around that no holiday, event, other spot or earlier year explains."""
    window = pd.DataFrame(counts).rolling(2 * SPIKE_REACH + 1, center=True, min_periods=7)
    ratio = counts / np.maximum(window.quantile(0.85).to_numpy(), QUIET_SPOT)
    days = region.calendar.days(region.dates)
    festive = (
        days.holiday | days.in_break | ((days.festival != "") & (days.festival_day.abs() <= 1))
    ).to_numpy()
    raised = ratio > 1.5
    others = raised.sum(axis=1, keepdims=True) - raised
    shared = others >= np.maximum(0.3 * ((~np.isnan(ratio)).sum(axis=1, keepdims=True) - 1), 1)
    yearly = np.logical_or.reduce(
        [shift(ratio > 2, way * n, False) for n in range(357, 373) for way in (1, -1)]
    )
    event = region.calendar.marks("event", region.dates, region.spot_ids) >= 0
    return (ratio > SPIKE_RATIO) & ~(festive[:, None] | shared | yearly | event)


def _full(region: Region, status: np.ndarray) -> np.ndarray:
    """Capacity is only a level to warn at. Where the months around pass it, it turns nobody away."""
    share = region.visits / region.spots.capacity
    ceiling = share.rolling(2 * CEILING_REACH + 1, center=True, min_periods=1).max()
    reached = ((share >= 0.995) & (ceiling <= 1.005)).to_numpy()
    return (status == Status.SOLD_OUT) | ((status == Status.OBSERVED) & reached)
