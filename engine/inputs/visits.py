"""Counts: long or wide; daily, hourly or one row a ticket."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.core.errors import InputError, unknown
from engine.core.status import STATUSES, UNSTATED, Status
from engine.inputs.count_columns import hour_columns
from engine.inputs.daily import to_days
from engine.inputs.dates import Moments, dated_rows
from engine.inputs.grid import Look
from engine.inputs.keys import combine
from engine.inputs.limits import check_region
from engine.inputs.numbers import read_numbers, says_closed
from engine.inputs.table import Table
from engine.inputs.visit_columns import Columns, find_columns, seconds_of
from engine.inputs.words import CLOSED, fold, role_of

STATUS_WORDS = {"open": UNSTATED, "ok": UNSTATED, "normal": UNSTATED, "soldout": Status.SOLD_OUT}


def read_visits(table: Table, ids: dict[str, str]) -> pd.DataFrame:
    """One row for each day and spot: `date, spot_id, visitors, status, hours, row`.

    `spot_id` is "" where the table names no spot, `status` a `Status` or `UNSTATED`, and `hours` the number
    of readings in the day's count, or NaN. `ids` gains the id that stands beside each spot's name.
    """
    moments = dated_rows(table)
    columns = find_columns(table, moments)
    moments = _without_totals(table, columns, moments)
    _note_unread(table, columns)
    seconds = moments.seconds if columns.time is None else seconds_of(table, columns.time)
    worded = columns.time is not None and np.isnan(seconds).any()
    slot = combine(table.cells[:, columns.time] if worded else seconds, moments.offset)

    counts = read_numbers(table, columns.counts, "whole") if columns.counts else np.ones((len(slot), 1))
    closed = says_closed(table, columns.counts) if columns.counts else np.zeros(counts.shape, bool)
    hours = np.full(len(slot), np.nan, np.float32)
    if not columns.wide and len(columns.counts) > 1:
        known = (~np.isnan(counts)).sum(axis=1)
        hours = known.astype(float) if columns.counts == hour_columns(table) else hours
        counts = np.where(known, np.nansum(counts, axis=1), np.nan)[:, None]
        closed = np.reshape(closed.all(axis=1), counts.shape)
    status = np.where(closed, np.int8(Status.CLOSED), _statuses(table)[:, None])
    row, place = np.nonzero(~np.isnan(counts) | (status != UNSTATED))
    if not len(row):
        raise InputError(f"{table.where} has no counts under {table.titles(columns.counts)}.")
    if not columns.wide:
        table.note(np.isnan(counts[:, 0]) & (status[:, 0] == UNSTATED), "no count, so nothing is read")

    rows = {
        "date": moments.days.astype("datetime64[us]")[row],
        "spot_id": _spots(table, columns, ids).take(place if columns.wide else row),
        "visitors": counts[row, place],
        "status": status[row, place],
        "hours": hours[row],
        "row": row,
    }
    readings = pd.DataFrame(rows, copy=False)
    check_region(table.where, len(readings.spot_id.cat.categories), int(np.ptp(moments.days).astype(int)) + 1)
    readings["spot_id"] = _one_spelling(readings)
    daily = to_days(table, columns, readings, slot[row], seconds[row])
    if (negative := daily[daily.visitors < 0]).size:
        raise table.error(negative.row.iloc[0], f"{negative.visitors.iloc[0]:g} visitors is below zero.")
    return daily.assign(row=table.rows[daily.row])


def _spots(table: Table, columns: Columns, ids: dict[str, str]) -> pd.Categorical:
    if columns.wide:
        return pd.Categorical([table.title(column) for column in columns.counts])
    if columns.spot is None:
        # A lone column of counts may be headed by its spot's name.
        if len(columns.counts) == 1 and table.roles[columns.counts[0]] is None:
            ids[""] = table.header[columns.counts[0]]
        return pd.Categorical.from_codes(np.zeros(len(table.cells), np.int8), [""])
    names = table.labels(columns.spot)
    counted = table.cells[:, columns.counts].any(axis=1) if columns.counts else True
    table.refuse(names.isna() & counted, columns.spot, "should name the spot.")
    if columns.spot_id is not None:
        pairs = pd.DataFrame({"name": names, "id": table.labels(columns.spot_id)}).dropna().drop_duplicates()
        ids.update(zip(pairs["name"], pairs["id"], strict=True))
    return names


def _one_spelling(readings: pd.DataFrame) -> pd.Categorical:
    """ "Zoo" and "zoo" are one spot under its commonest spelling, unless they are counted side by side."""
    spots = readings.spot_id.array
    folded = spots.categories.map(fold)
    if folded.is_unique:
        return spots
    names = spots.categories.to_numpy().copy()
    uses = np.bincount(spots.codes)
    for spelling in folded[folded.duplicated()].unique():
        group = np.flatnonzero(folded == spelling)
        days = readings[np.isin(spots.codes, group)].drop_duplicates(["date", "spot_id"]).date
        if days.duplicated(keep=False).mean() < 0.9:
            names[group] = names[group[uses[group].argmax()]]
    return pd.Categorical(names).take(spots.codes)


def _statuses(table: Table) -> np.ndarray:
    column = table.find("status")
    if column is None:
        return np.full(len(table.cells), UNSTATED, np.int8)
    labels = table.labels(column)
    known = STATUS_WORDS | {fold(status.name): status for status in Status}
    codes = []
    for label in labels.categories:
        word = fold(label).replace("-", " ")
        if word not in known and not CLOSED.fullmatch(word):
            problem = f"{unknown(label, STATUSES, 'the statuses')} To pass over them all, add "
            raise table.error(
                int(np.argmax(labels == label)), f'{problem}--column "{table.title(column)}=ignore".'
            )
        codes.append(known.get(word, Status.CLOSED))
    return np.array([*codes, UNSTATED], np.int8)[labels.codes]


def _without_totals(table: Table, columns: Columns, moments: Moments) -> Moments:
    """A row for "Total" among those of spots, hours or ticket types would count everyone twice."""
    totals = np.zeros(len(table.cells), bool)
    for column in (columns.spot, columns.time, *table.having("part")):
        if column is not None and table.looks[column] != Look.DATE:
            labels = table.labels(column)
            summing = [label for label in labels.categories[:20_000] if role_of(label) == "total"]
            totals |= labels.isin(summing) & (len(summing) < len(labels.categories))
    if not totals.any():
        return moments
    table.drop(totals, "a total")
    return replace(moments, **{name: values[~totals] for name, values in vars(moments).items()})


def _note_unread(table: Table, columns: Columns) -> None:
    read = {*columns.counts, columns.spot, columns.spot_id, columns.time, *table.having("date", "day")}
    unread = [c for c in range(len(table.header)) if table.looks[c] == Look.NUMBER and c not in read]
    if not columns.counts:
        table.notes.append(f"{table.where}: each row counts as one visitor.")
    if unread:
        table.notes.append(
            f"{table.where}: the numbers under {table.titles(unread)} are not read as visitors."
        )
