"""What a reader must know before leaning on the figures."""

import numpy as np
import pandas as pd

from engine.core.phrases import counted, listed
from engine.core.region import Region
from engine.core.status import Status
from engine.planning.outlook import FRESH_DAYS, Outlook
from engine.planning.plan import admissions
from engine.planning.wording import day

PROVISIONAL = "That year's days off are not announced yet, so the calendar is provisional."


def caveats(outlook: Outlook, now: pd.Timestamp) -> list[str]:
    """For days that are all counted, only gaps in those counts matter."""
    region, names = outlook.region, outlook.region.spots["name"]

    def about(what: str, spots: np.ndarray) -> str | None:
        return f"{what}: {listed(names[spots])}." if spots.any() else None

    if outlook.dates[-1] <= region.origin:
        gaps = admissions(region).reindex(outlook.dates).isna().any().to_numpy()
        found = [about("Counts are missing, so the totals fall short, for", gaps)]
    else:
        silent = np.isin(region.status[-FRESH_DAYS - 1 :], [Status.MISSING, Status.FAULTY]).all(axis=0)
        lacking = names.index.isin(outlook.lacking)
        found = [
            staleness(region, now, FRESH_DAYS),
            about(f"No usable count in the last {FRESH_DAYS + 1} days from", silent & ~lacking),
            about("Left out, for lack of usable counts", lacking),
            PROVISIONAL if region.calendar.days(outlook.dates).provisional.any() else None,
        ]
    return [caveat for caveat in found if caveat]


def staleness(region: Region, now: pd.Timestamp, most_days: int) -> str | None:
    """A sentence, if the last count is more than `most_days` old."""
    if (age := (now - region.origin).days) <= most_days:
        return None
    last = day(region.origin, year=True)
    return f"The counts are stale: the last is from {last}, {counted(age, 'day')} ago."
