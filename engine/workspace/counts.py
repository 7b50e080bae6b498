"""Counts in the workspace, and which of them are held back."""

from sqlite3 import Connection

import numpy as np
import pandas as pd

from engine.core.status import UNSTATED
from engine.inputs import held
from engine.workspace.series import Cells, differs, read_series

KIND = "visits"
# `status` came with a file and `stated` from the user, whose word is last. `unfinished` is 1 or absent.
LAYERS = ("visitors", "status", "stated", "hours", "unfinished")


def read_counts(db: Connection) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of whole days, and those that are held back, with a `reason`."""
    visits = read_series(db, KIND, LAYERS)
    visits["status"] = visits.stated.fillna(visits.status).fillna(UNSTATED).astype(np.int8)
    unfinished = visits.unfinished == 1
    back = (unfinished | held.short_days(visits)) & ~held.released(visits)
    reasons = np.where(unfinished[back], held.UNFINISHED, held.SHORT)
    columns = ["date", "spot_id", "visitors", "status"]
    return visits.loc[~back, columns], visits.loc[back, columns].assign(reason=reasons)


def merge_counts(
    db: Connection, where: str, visits: pd.DataFrame, today: pd.Timestamp | None, by: int, notes: list[str]
) -> pd.DataFrame:
    """Store counts over the old ones. Returns `date, spot_id, old, new, added, changed` for each row.

    With no `today`, no day is too early.
    """
    visits = visits.reindex(columns=["date", "spot_id", "visitors", "status", "hours", "row"])
    visits["unfinished"] = np.float32("nan")
    if today is not None:
        reasons = held.too_early(where, visits, today)
        notes += held.describe(where, visits, reasons)
        visits.loc[reasons == held.UNFINISHED, "unfinished"] = 1.0
        visits = visits[reasons.isna() | (reasons == held.UNFINISHED)]
    cells = Cells(db, visits.date, visits.spot_id)
    old = {name: cells.get(KIND, name) for name in ("visitors", "status", "hours", "unfinished")}

    counted = visits.visitors.notna().to_numpy()
    short = _short(db, visits)
    notes += held.describe(
        where, visits, pd.Series(held.SHORT, visits.index).where(short & visits.unfinished.isna())
    )
    # An export that starts at noon must not spoil the whole day that an earlier one gave.
    whole = (
        ~np.isnan(old["visitors"]) & np.isnan(old["unfinished"]) & ~(old["hours"] <= visits.hours.to_numpy())
    )
    taken = counted & ~(short & whole)
    new = {name: visits[name].to_numpy() for name in ("visitors", "hours", "unfinished")}
    if not taken.all():
        new = {name: np.where(taken, values, old[name]) for name, values in new.items()}
    # A "closed" that stood in place of a count gives way to the count.
    kept = np.where(np.isnan(old["visitors"]) & (new["visitors"] > 0), np.nan, old["status"])
    new["status"] = np.where(visits.status == UNSTATED, kept, visits.status)

    changed = np.zeros(len(visits), bool)
    for name, values in new.items():
        if (different := differs(old[name], values)).any():
            cells.set(KIND, name, values, by)
            changed |= different
    added = np.isnan(old["visitors"]) & np.isnan(old["status"]) & changed
    return visits[["date", "spot_id"]].assign(
        old=old["visitors"], new=new["visitors"], added=added, changed=changed & ~added
    )


def _short(db: Connection, visits: pd.DataFrame) -> np.ndarray:
    """A morning's file is one day long, so what is usual comes from the days already stored."""
    if not (visits.hours > 0).any():
        return np.zeros(len(visits), bool)
    columns = ["date", "spot_id", "hours"]
    stored = read_series(db, KIND, LAYERS)[columns].dropna()
    both = pd.concat([visits[columns], stored], ignore_index=True).drop_duplicates(["date", "spot_id"])
    return held.short_days(both)[: len(visits)]
