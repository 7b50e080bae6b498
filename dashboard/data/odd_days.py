"""The quality report, as a list of days for the user to explain."""

import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state
from dashboard.data import changes
from dashboard.text import day, distinct, md, plain_errors
from engine.core.region import Region
from engine.inputs.quality import quality_report
from engine.workspace.store import Workspace

STATUSES = {
    "closed": ("It was closed", "Nobody could come, so the day says nothing about demand."),
    "faulty": ("The counter was broken", "The count is wrong, and is left out."),
    "sold_out": ("It sold out", "More wanted to come than were let in."),
    "observed": ("The count is right", "It is used as it stands."),
    "missing": ("There is no count", "The day is left out."),
}
SHORT = {"closed": "Closed", "faulty": "Broken counter", "sold_out": "Sold out", "observed": "A real count"}
SHORT |= {"missing": "No count"}
AUTO = "auto"
AROUND = pd.Timedelta(days=28)


@state.cached("Looking for odd days…")
def _report() -> pd.DataFrame:
    source = state.source()
    return source.workspace.quality_report() if source.workspace else quality_report(source.region)


def show(workspace: Workspace | None, region: Region) -> None:
    report, names = _report(), distinct(region.spots["name"].to_dict())
    left, right = st.columns([1.25, 1])
    caption = "Each already has a best guess. Tick one or more to see them and to say what happened."
    card = left.card("Days that look odd", icon=":material/troubleshoot:", caption=caption)
    with card:
        with st.container(horizontal=True, vertical_alignment="center"):
            problems = report.problem.value_counts()
            problem = st.pills(
                "Kind", problems.index, format_func=str.capitalize, label_visibility="collapsed"
            )
            answered = report.confirmed.any() and st.toggle("With those answered")
        rows = report[(answered | ~report.confirmed) & (problem is None or report.problem == problem)]
        chosen = rows
        if rows.empty:
            st.success("Nothing here needs an answer.", icon=":material/check_circle:")
        else:
            chosen = rows.iloc[_table(rows, names, changes.key(f"odd-{problem}-{answered}")) or [0]]
            downloads.csv("odd-days", lambda: report)
    with right:
        if len(chosen):
            _explain(workspace, region, chosen, names)
    if workspace:
        with st.card("Another day", icon=":material/edit_calendar:", caption="For days that are not listed."):
            _another(workspace, region, names)


def _table(rows: pd.DataFrame, names: dict[str, str], key: str) -> list[int]:
    shown = {
        "Spot": rows.spot_id.map(names),
        "From": rows.start,
        "Days": rows.days,
        "What we saw": rows.detail,
        "Treated as": rows.status.map(SHORT),
    }
    return st.dataframe(
        pd.DataFrame(shown),
        height=460 if len(rows) > 12 else "auto",
        hide_index=True,
        column_config={"From": st.column_config.DateColumn(format="ddd D MMM YYYY")},
        key=key,
        on_select="rerun",
        selection_default={"selection": {"rows": [0]}},
    ).selection.rows


def _explain(
    workspace: Workspace | None, region: Region, chosen: pd.DataFrame, names: dict[str, str]
) -> None:
    first = chosen.iloc[-1]
    span = day(first.start, True) + (f" to {day(first.end, True)}" if first.days > 1 else "")
    with st.card(
        md(names[first.spot_id]), icon=":material/location_on:", caption=f"{span}: {md(first.detail)}"
    ):
        chart = charts.figure(230, yaxis_rangemode="tozero")
        counts = region.visits[first.spot_id].loc[first.start - AROUND : first.end + AROUND]
        charts.line(chart, counts, "Counted", colours.ACTUAL)
        charts.shade(chart, chosen.tail(1)[["start", "end"]], "These days", colours.BUSY)
        if len(counts):
            charts.shade_holidays(chart, region.calendar, pd.DatetimeIndex(counts.index))
        charts.show(chart)
        if workspace is None:
            return
        status = st.radio(
            "What happened?" if len(chosen) == 1 else f"What happened, in all {len(chosen):,} cases?",
            list(STATUSES),
            list(STATUSES).index(first.status if first.confirmed else first.proposed),
            lambda status: "**{}.** :gray[{}]".format(*STATUSES[status]),
            changes.key(f"status-{first.name}"),
        )
        if st.button("Save the answer", type="primary"):
            _mark(workspace, chosen[["spot_id", "start", "end"]], status, names)


def _another(workspace: Workspace, region: Region, names: dict[str, str]) -> None:
    words = {status: label for status, (label, _) in STATUSES.items()} | {AUTO: "Let Scenicast decide"}
    with st.form("another-day", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        spot = st.selectbox("Spot", list(names), format_func=names.__getitem__)
        start = st.date_input("First day", region.origin, region.dates[0], region.origin)
        end = st.date_input("Last day, if several", None, region.dates[0], region.origin)
        status = st.selectbox("What happened", list(words), format_func=words.__getitem__)
        if st.form_submit_button("Save"):
            _mark(workspace, pd.DataFrame([(spot, start, end or start)]), status, names)


def _mark(workspace: Workspace, spans: pd.DataFrame, status: str, names: dict[str, str]) -> None:
    with plain_errors():
        for spot, start, end in spans.itertuples(index=False):
            workspace.set_status(spot, start, end, None if status == AUTO else status)
        which = f"{names[spot]}, {day(start, True)}" if len(spans) == 1 else f"{len(spans):,} cases"
        changes.done(f"{which}: {SHORT.get(status, 'left to Scenicast').lower()}.")
