"""The quality report, as a list of days for the user to explain."""

from collections.abc import Sequence
from datetime import date

import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state, widgets
from dashboard.data import changes, columns
from dashboard.text import md, plain_errors
from engine.core.phrases import counted
from engine.core.region import Region
from engine.inputs.quality import quality_report
from engine.planning.wording import span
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
    """`doubtful` days look like faults but still count as real, so they come first."""
    source = state.source()
    report = source.workspace.quality_report() if source.workspace else quality_report(source.region)
    doubtful = ~report.confirmed & (report.status == "observed") & (report.proposed == "faulty")
    return report.assign(doubtful=doubtful).sort_values("doubtful", ascending=False, kind="stable")


def reminder() -> None:
    if len(doubtful := _report().query("doubtful")):
        with st.card("Is the counter right?", icon=":material/troubleshoot:", height="content"):
            latest = doubtful.iloc[0]
            st.markdown(
                f"**{md(widgets.spot_names()[latest.spot_id])}**, {_case(latest)}. "
                "The forecast takes it as real"
                + f", like {counted(len(doubtful) - 1, 'other odd case')}" * (len(doubtful) > 1)
                + "."
            )
            st.button("Say what happened", on_click=changes.open_tab, args=("Odd days",))


def show(workspace: Workspace | None, region: Region) -> None:
    report, names = _report(), widgets.spot_names()
    left, right = st.columns([1.3, 1])
    caption = "Each has a best guess. Choose a row to see it" + " and to say what happened" * bool(workspace)
    with left, st.card("Days that look odd", icon=":material/troubleshoot:", caption=f"{caption}."):
        with st.container(horizontal=True, vertical_alignment="center"):
            problems = report.problem.value_counts().index
            problem = st.pills("Kind", problems, format_func=str.capitalize, label_visibility="collapsed")
            answered = bool(report.confirmed.any()) and st.toggle("With those answered")
        rows = report[(answered | ~report.confirmed) & (problem is None or report.problem == problem)]
        if rows.empty:
            st.success("Nothing here needs an answer.", icon=":material/check_circle:")
        else:
            place = _table(rows, names, changes.key(f"odd-{problem}-{answered}"))
            downloads.csv("odd-days", lambda: report.drop(columns="doubtful"))
            chosen = rows.iloc[place]
            with (
                right,
                st.card(md(names[chosen.spot_id]), icon=":material/location_on:", caption=_case(chosen)),
            ):
                _chart(region, chosen)
                if workspace:
                    _ask(workspace, chosen, rows if problem else rows.iloc[[place]], names)
    if workspace:
        with st.card("Another day", icon=":material/edit_calendar:", caption="For days that are not listed."):
            _another(workspace, region, names)


def _case(row: pd.Series) -> str:
    return md(f"{span(row.start, row.end, True)}: {row.detail}")


def _table(rows: pd.DataFrame, names: dict[str, str], key: str) -> int:
    shown = {
        "Spot": rows.spot_id.map(names),
        "From": rows.start,
        "What we saw": rows.detail + rows.days.map(lambda days: f" ({days:,} days)" * (days > 1)),
        "Treated as": rows.status.map(SHORT),
    }
    selection = st.dataframe(
        pd.DataFrame(shown),
        height=460 if len(rows) > 12 else "content",
        hide_index=True,
        column_config={"From": columns.date()},
        key=key,
        on_select="rerun",
        selection_mode="single-row-required",
    ).selection
    return next((row for row in selection.rows if row < len(rows)), 0)


def _chart(region: Region, case: pd.Series) -> None:
    chart = charts.figure(230, yaxis_rangemode="tozero")
    counts = region.visits[case.spot_id].loc[case.start - AROUND : case.end + AROUND]
    charts.line(chart, counts, "Counted", colours.ACTUAL)
    charts.shade(chart, pd.DataFrame([case[["start", "end"]]]), "These days", colours.BUSY)
    if len(counts):
        charts.shade_holidays(chart, region.calendar, pd.DatetimeIndex(counts.index))
    charts.show(chart)


def _ask(workspace: Workspace, case: pd.Series, alike: pd.DataFrame, names: dict[str, str]) -> None:
    status = st.radio(
        "What happened?",
        list(STATUSES),
        list(STATUSES).index(case.status if case.confirmed else case.proposed),
        lambda status: "**{}.** :gray[{}]".format(*STATUSES[status]),
        changes.key(f"status-{case.name}"),
    )
    with st.container(horizontal=True):
        if st.button("Save the answer", type="primary"):
            _mark(workspace, [(case.spot_id, case.start, case.end)], status, names)
        if len(alike) > 1 and st.button(f"Save it for all {len(alike):,} listed"):
            _mark(workspace, list(zip(alike.spot_id, alike.start, alike.end, strict=True)), status, names)


def _another(workspace: Workspace, region: Region, names: dict[str, str]) -> None:
    words = {status: label for status, (label, _) in STATUSES.items()} | {AUTO: "Let Scenicast decide"}
    with st.form("another-day", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        spot = st.selectbox("Spot", list(names), format_func=names.__getitem__)
        start = st.date_input("First day", region.origin, region.dates[0], region.origin)
        end = st.date_input("Last day, if several", None, region.dates[0], region.origin)
        status = st.selectbox("What happened", list(words), format_func=words.__getitem__)
        if st.form_submit_button("Save"):
            _mark(workspace, [(spot, start, end or start)], status, names)


def _mark(
    workspace: Workspace, cases: Sequence[tuple[str, date, date]], status: str, names: dict[str, str]
) -> None:
    with plain_errors():
        workspace.set_statuses(cases, None if status == AUTO else status)
        spot, start, end = cases[0]
        which = f"{names[spot]}, {span(start, end, True)}" if len(cases) == 1 else f"{len(cases):,} cases"
        changes.done(f"{which}: {SHORT.get(status, 'left to Scenicast').lower()}.")
