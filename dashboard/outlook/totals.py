"""Sums over days and spots, each with its own range."""

import pandas as pd
import streamlit as st

from dashboard import state, widgets
from dashboard.outlook import current, words
from dashboard.text import md
from engine.core.days import DAY
from engine.core.phrases import counted, listed
from engine.planning.outlook import Outlook
from engine.planning.wording import about, day

YEAR = 366


def key_figures(outlook: Outlook) -> None:
    dates, region = outlook.dates, outlook.region
    daily = outlook.table.expected.groupby("date").sum()
    week, busiest = dates[:7], pd.Timestamp(daily.idxmax())
    spans = {"Today" if dates[0] == region.today else day(dates[0]): (dates[0], dates[0])}
    if len(dates) > 1:
        spans[f"{len(week)} days to {day(week[-1])}"] = week[0], week[-1]
        spans[f"Busiest day, {day(busiest)}"] = busiest, busiest
    with widgets.figures():
        for label, (start, end) in spans.items():
            total = _total(outlook, start, end, None)
            widgets.figure(
                label,
                about(total.expected),
                words.likely(total) if outlook.forecast.has_ranges else "All spots",
            )
        for holiday in region.calendar.breaks(pd.date_range(dates[0], periods=YEAR)).head(1).itertuples():
            when = f"Until {day(holiday.end)}" if holiday.start <= dates[0] else day(holiday.start)
            widgets.figure(f"Holiday, {counted(holiday.length, 'day')} off", when, md(holiday.name))
    _name_lacking(outlook, outlook.lacking)


@widgets.fragment
def calculator() -> None:
    outlook, names = current.outlook(), widgets.spot_names()
    first, last = outlook.dates[0], outlook.dates[-1]
    with st.card("Add it up", icon=":material/functions:", caption="A total for any days and spots."):
        default = first.date(), min(first + 6 * DAY, last).date()
        days = st.date_input(
            "Days", default, first.date(), last.date(), format="YYYY-MM-DD", key="days", bind="query-params"
        )
        spots = st.multiselect(
            "Spots",
            list(names),
            format_func=names.__getitem__,
            placeholder="All spots",
            key="spots",
            bind="query-params",
        )
        start, end = map(pd.Timestamp, (days[0], days[-1]) if days else (first, last))
        total = _total(outlook, start, end, tuple(spots) or None)
        widgets.figure(f"{day(start)} to {day(end)}", about(total.expected), words.likely(total))
        _name_lacking(outlook, outlook.lacking.intersection(spots) if spots else outlook.lacking)
        st.caption(
            f"It counts {md(outlook.region.unit)}, once at each spot. The range allows for busy days "
            "and spots coming together. For days further ahead, see Scenarios."
        )


@state.cached()
def _total(
    outlook: Outlook, start: pd.Timestamp, end: pd.Timestamp, spots: tuple[str, ...] | None
) -> pd.Series:
    return outlook.total(start, end, spots)


def _name_lacking(outlook: Outlook, spots: pd.Index) -> None:
    if len(spots):
        names = listed(list(outlook.region.spots["name"][spots]))
        st.caption(f":orange[:material/warning:] Totals leave out {md(names)}, for lack of usable counts.")
