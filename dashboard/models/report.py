"""One `Accuracy`, in words, figures and charts."""

import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state, widgets
from dashboard.labels import shortened
from dashboard.models.names import LAST_WEEK, share
from dashboard.text import chart_text, distinct
from engine.evaluation.accuracy import Accuracy

FEW_SPOTS, SPOTS_DRAWN, DAYS_DRAWN = 5, 14, 120
NOTICE = {"1 day": 1, "1 week": 7}
DAY_KINDS = {False: "Ordinary days", True: "Holidays"}
LINES = {"error": ("Our forecast", colours.FORECAST), "last_week": (LAST_WEEK, colours.MUTED)}
# Each share of the counts, and what it should be.
SHARES = {
    "below": ("Fewer came", colours.QUIET, 10),
    "held": ("Inside the range", colours.FORECAST, 80),
    "above": ("More came", colours.CROWDED, 10),
}
ERROR_HELP = "All the misses, too high or too low, in percent of all the visitors counted (WAPE)."
RANGE_HELP = "The likely range should hold on 8 days in 10. Days known to be closed are left out."


def headline(accuracy: Accuracy, basis: str) -> None:
    """`basis` says which forecasts these are."""
    overall = accuracy.overall
    with st.container(gap=None):
        if overall.notna().error:
            st.subheader(
                f"On average our forecasts were off by {share(overall.error)}. "
                f"“{LAST_WEEK}” was off by {share(overall.last_week)}.",
                anchor=False,
            )
        st.caption(basis)


def show(accuracy: Accuracy, key: str) -> None:
    _key_figures(accuracy)
    _said_and_was(accuracy, key)
    left, right = st.columns(2)
    with left, st.card("By days ahead", icon=":material/trending_up:", caption="Error; lower is better"):
        _leads(accuracy.by_lead_band)
    by_spot = accuracy.by_spot
    busiest = f", for the {SPOTS_DRAWN} busiest" * (len(by_spot) > SPOTS_DRAWN)
    with right, st.card("By spot", icon=":material/location_on:", caption=f"Error{busiest}; lower is better"):
        _spots(by_spot.nlargest(SPOTS_DRAWN, "visitors").sort_values("error", ascending=False))
    if pd.notna(accuracy.overall.held):
        room = left if len(by_spot) > FEW_SPOTS else st.container()
        with room, st.card("How often the range held", icon=":material/expand:"):
            _ranges(accuracy.by_holiday)
    with st.expander("All the figures", icon=":material/table:"):
        table = _figures(accuracy)
        st.dataframe(table, hide_index=True)
        downloads.csv(f"accuracy-{key}", lambda: table)


def _key_figures(accuracy: Accuracy) -> None:
    overall, by_lead = accuracy.overall, accuracy.by_lead
    longest = by_lead.index.max()
    errors = {
        "Error for the next day": by_lead.reindex([1]).iloc[0],
        f"Error up to {longest} days ahead" if longest > 1 else "Error on all days": overall,
        "Error on holidays": accuracy.by_holiday.reindex([True]).iloc[0],
    }
    with widgets.figures():
        for label, row in errors.items():
            note = f"{LAST_WEEK}: {share(row.last_week, 1)}" if pd.notna(row.error) else "No such day yet"
            widgets.figure(label, share(row.error, 1), note, ERROR_HELP)
        note = "The aim is 80%" if pd.notna(overall.held) else "This model gives no range"
        widgets.figure("Counts inside the range", share(overall.held), note, RANGE_HELP)


def _said_and_was(accuracy: Accuracy, key: str) -> None:
    region = state.source().region
    spots = accuracy.by_spot.visitors.sort_values(ascending=False).index
    names = widgets.spot_names()
    card = st.card("We said, and it was", icon=":material/history_edu:")
    with card.header_extras:
        spot = st.selectbox(
            "Spot", list(spots), format_func=names.__getitem__, label_visibility="collapsed", width=240
        )
        notices = [label for label, days in NOTICE.items() if days <= accuracy.by_lead.index.max()]
        notice = st.segmented_control(
            "Notice",
            notices,
            default=notices[0],
            required=True,
            format_func="At least {} before".format,
            label_visibility="collapsed",
        )
    said = accuracy.said_and_was(spot, NOTICE[notice])
    if said.empty:
        card.info("No forecast for this spot was made that early.")
        return
    first = min(said.index[0], said.index[-1] - pd.Timedelta(days=21))
    was = region.visits[spot].loc[first : said.index[-1]].tail(DAYS_DRAWN)
    said = said.reindex(was.index)
    chart = charts.figure(300, yaxis_rangemode="tozero", bargap=0.15)
    chart.add_bar(
        x=said.index,
        base=said.q10,
        y=said.q90 - said.q10,
        customdata=said[["q10", "q90"]],
        name="Likely range",
        marker={"color": colours.tint(colours.FORECAST, 0.22), "line_width": 0},
        hovertemplate="%{customdata[0]:,.0f} to %{customdata[1]:,.0f}",
    )
    charts.line(chart, was, "It was", colours.ACTUAL, width=1.5)
    charts.line(chart, said.q50, "We said", colours.FORECAST)
    chart.update_traces(mode="markers", marker_size=6, selector={"name": "We said"})
    charts.shade_holidays(chart, region.calendar, pd.DatetimeIndex(was.index))
    with card:
        charts.show(chart, f"said-{key}")


def _leads(table: pd.DataFrame) -> None:
    chart = charts.figure(
        240,
        xaxis={"title": "Days ahead", "type": "category"},
        yaxis={"ticksuffix": "%", "rangemode": "tozero"},
    )
    for column, (name, colour) in LINES.items():
        chart.add_scatter(
            x=table.index, y=table[column], name=name, line_color=colour, hovertemplate="%{y:.1f}%"
        )
    charts.show(chart)


def _ranges(table: pd.DataFrame) -> None:
    chart = charts.figure(
        150,
        barmode="stack",
        hovermode=False,
        xaxis_visible=False,
        yaxis={"autorange": "reversed", "ticksuffix": "  "},
    )
    for column, (name, colour, aim) in SHARES.items():
        chart.add_bar(
            y=[*table.index.map(DAY_KINDS), "The aim"],
            x=[*table[column], aim],
            name=name,
            orientation="h",
            marker={"color": colour, "opacity": [1] * len(table) + [0.55]},
            texttemplate="%{x:.0f}%",
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont_color="white",
        )
    charts.show(chart)


def _spots(table: pd.DataFrame) -> None:
    names = distinct(state.source().region.spots["name"][table.index].map(shortened).to_dict())
    labels = list(map(chart_text, names.values()))
    chart = charts.figure(
        min(110 + 44 * len(table), 500),
        hovermode="y unified",
        bargap=0.3,
        xaxis={"ticksuffix": "%", "showgrid": True, "hoverformat": ".1f"},
        yaxis={"type": "category", "autorange": "reversed", "showgrid": False, "ticksuffix": "  "},
    )
    for column, (name, colour) in LINES.items():
        shade = colour if column == "error" else colours.tint(colour, 0.45)
        chart.add_bar(y=labels, x=table[column], name=name, orientation="h", marker_color=shade)
    charts.show(chart)


def _figures(accuracy: Accuracy) -> pd.DataFrame:
    parts = [
        accuracy.by_holiday.rename(DAY_KINDS),
        accuracy.by_lead.rename("Day {} ahead".format),
        accuracy.by_spot.rename(state.source().region.spots["name"]),
    ]
    titles = {"error": "Error, %", "last_week": f"{LAST_WEEK}, %", "forecasts": "Forecasts"}
    titles |= {column: f"{name}, %" for column, (name, *_) in SHARES.items()}
    return pd.concat(parts)[list(titles)].round(1).rename(columns=titles).reset_index(names="For")
