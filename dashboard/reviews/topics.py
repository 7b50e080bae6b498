"""What visitors praise and complain about, and whether it is growing."""

from dataclasses import replace

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import area, charts, colours, downloads, state, widgets
from dashboard.reviews import reading
from dashboard.text import md
from engine.core.phrases import counted
from engine.reviews.complaints import complaint_trends
from engine.reviews.topics import (
    GENERAL,
    RECENT,
    ages,
    assign_topics,
    topic_examples,
    topic_summary,
    topic_trends,
)

# Examples come from these, since a review that is barely below neutral may be misread.
HARSHEST = 8
MARKS = {"growing": " ▲ growing", "easing": " ▼ easing", "steady": ""}
TRENDS = {
    "growing": ":red-badge[Growing]",
    "easing": ":green-badge[Easing]",
    "steady": ":gray-badge[No clear change]",
}


def headline() -> str:
    for topic, row in _named(None).head(1).iterrows():
        words = (
            "Complaints about {} are growing" if row.trend == "growing" else "Visitors complain most about {}"
        )
        return words.format(str(topic).lower())
    return "What visitors say"


def key_figures() -> None:
    recent, before = _latest()
    widgets.figure(
        f"Reviews, last {RECENT.days} days",
        f"{len(recent):,}",
        f"{len(before):,} in the {RECENT.days} days before",
    )
    shares = ["–" if part.isna().all() else f"{(part.dropna() < 0).mean():.0%}" for part in (recent, before)]
    widgets.figure("Share that complain", shares[0], f"{shares[1]} in the {RECENT.days} days before")
    for topic, row in _named(None).head(1).iterrows():
        widgets.figure(
            f"Complaints: {str(topic).lower()}",
            f"{row.recent:,}",
            f"{row.before:,} in the {RECENT.days} days before",
        )


def show(chosen: str | None) -> None:
    reviews, where = _year(chosen), f" at {md(widgets.spot_names()[chosen])}" if chosen else ""
    left, right = st.columns(2)
    card = left.card(
        f"What they talk about{where}",
        icon=":material/forum:",
        caption="The last year of reviews, by the main topic of each.",
    )
    if reviews.empty:
        card.caption("There are no review texts here.")
        return
    with card.header_extras:
        downloads.csv("topics", lambda: topic_summary(reviews).round(3))
    with card:
        charts.show(_overview(chosen))
    with right:
        _one_topic(chosen)


def _one_topic(chosen: str | None) -> None:
    trends = _trends(chosen)
    card = st.card(
        "Is it growing?",
        icon=":material/trending_up:",
        caption="Complaints, in each 100 reviews of the month.",
    )
    topics = list(dict.fromkeys([*_named(chosen).index, *trends.index]))
    topic = card.header_extras.selectbox(
        "Topic", topics, key="topic", bind="query-params", label_visibility="collapsed", width=210
    )
    with card:
        row = trends.loc[topic]
        st.markdown(
            f"{TRENDS[row.trend]} &nbsp;{counted(row.recent, 'complaint')} in the last {RECENT.days} days, "
            f"and {row.before:,} in the {RECENT.days} before."
        )
        chart, examples = _history(chosen, topic)
        charts.show(chart)
        reading.quotes(examples)


@state.cached("Sorting the reviews by topic…")
def _year(spot: str | None) -> pd.DataFrame:
    """The last year of reviews with their topics, at one spot or at all."""
    if spot:
        return _year(None)[_year(None).spot_id == spot]
    region = state.source().region
    kept = (region.reviews.date.max() - region.reviews.date < pd.Timedelta(days=area.YEAR)).to_numpy()
    embeddings = None if region.embeddings is None else region.embeddings[kept]
    recent = replace(region, reviews=region.reviews[kept], embeddings=embeddings)
    return assign_topics(recent, reading.scores(region)[kept])


@state.cached()
def _trends(spot: str | None) -> pd.DataFrame:
    return complaint_trends(_year(spot))


def _named(spot: str | None) -> pd.DataFrame:
    """The recent complaints that a manager can act on, those that grow first."""
    trends = _trends(spot)
    named = trends[(trends.index != GENERAL) & (trends.recent > 0)]
    return named.sort_values("trend", key=lambda trend: trend != "growing", kind="stable")


@state.cached()
def _latest() -> tuple[pd.Series, pd.Series]:
    region = state.source().region
    scores, age = pd.Series(reading.scores(region), region.reviews.index), ages(region.reviews)
    return scores[age == 0], scores[age == 1]


@state.cached()
def _overview(spot: str | None) -> go.Figure:
    summary = topic_summary(_year(spot)).sort_values(["complaints", "reviews"], ascending=False)
    names = summary.topic + summary.topic.map(_trends(spot).trend.map(MARKS))
    chart = charts.figure(
        410,
        barmode="relative",
        bargap=max(0.3, 1 - len(summary) / 12),
        hovermode="y unified",
        xaxis={"visible": False},
        yaxis={"autorange": "reversed", "showgrid": False, "dtick": 1, "ticks": "", "ticklabelstandoff": 8},
    )
    others = summary.reviews - summary.complaints
    for name, side, counts, colour in (
        ("Complaints", -1, summary.complaints, colours.CROWDED),
        ("Content or pleased", 1, others, colours.CALM),
    ):
        chart.add_bar(
            y=names,
            x=side * counts,
            name=name,
            orientation="h",
            marker={"color": colour, "cornerradius": 3},
            text=counts.map("{:,}".format),
            textposition="outside",
            hovertemplate="%{text}",
        )
    room = 0.12 * (summary.complaints.max() + others.max())
    return chart.update_xaxes(range=[-summary.complaints.max() - room, others.max() + room])


@state.cached()
def _history(spot: str | None, topic: str) -> tuple[go.Figure, pd.DataFrame]:
    reviews = _year(spot)
    months = topic_trends(reviews).set_index("date")
    own = months[months.topic == topic]
    chart = charts.figure(
        170,
        margin_t=8,
        xaxis={"hoverformat": "%B %Y", "tickformat": "%b", "dtick": "M1"},
        yaxis={"nticks": 4, "rangemode": "nonnegative"},
    )
    chart.add_bar(
        x=own.index,
        y=100 * own.complaints / months.reviews.groupby("date").sum(),
        customdata=own.complaints,
        marker={"color": colours.CROWDED, "cornerradius": 3},
        hovertemplate="%{y:.1f} in 100 (%{customdata:,} in all)<extra></extra>",
    )
    harshest = reviews[reviews.topic == topic].drop_duplicates("text").nsmallest(HARSHEST, "sentiment")
    return chart, topic_examples(harshest, topic, 3, complaints=True)
