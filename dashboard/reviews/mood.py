"""One day's gate and sentiment on the map, beside the dips or the reviews behind a spot's day."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import area, colours, state, widgets
from dashboard.reviews import reading
from dashboard.text import md
from engine.core.region import Region
from engine.forecasters.inspection import Inspection
from engine.planning.wording import day, percent
from engine.reviews.complaints import dips

DAY_KEY = "reviewed"
MEASURES = {"gate": "Social gate", "sentiment": "Sentiment", "review_effect": "Effect on the forecast"}
MOST_LISTED = 25


def show_map(spots: Region, chosen: str | None) -> pd.Timestamp:
    inspection, atlas = area.inspection(spots), area.atlas(spots)
    reviewed = min(
        max(state.source().region.reviews.date.iloc[-1], inspection.dates[0]), inspection.dates[-1]
    )
    date = widgets.day_slider(DAY_KEY, inspection.dates, reviewed)
    if not atlas.missing:
        with st.container(key="overlay"):
            measure = widgets.switch("Colour by", MEASURES, "colour")
        low, high, scale, ends = _scale(inspection, measure)
        shades = colours.blend(getattr(inspection, measure).loc[date].to_numpy(), low, high, scale)
        shades = pd.Series(shades, spots.spot_ids).where(spots.spot_ids.isin(_reviewed(spots)))
        details = pd.Series({spot: _summary(inspection, spot, date) for spot in spots.spot_ids})
        atlas.show(atlas.dots(shades, details, chosen=chosen), "reviews_map", widgets.choose)
        none = {"No reviews": colours.MUTED} if shades.isna().any() else {}
        atlas.legend(dict(zip(ends, scale, strict=True)) | none)
    return date


def show_panel(spots: Region, chosen: str | None, date: pd.Timestamp) -> None:
    if chosen is None:
        _list_dips(spots)
        return
    inspection = area.inspection(spots)
    reviews = _alone(inspection, chosen).weightiest_reviews(chosen, date)
    if reviews.empty:
        st.markdown(f"This spot had no reviews by {day(date, True)}.")
    else:
        st.markdown(f"**{day(date, True)}**  \n:small[{_summary(inspection, chosen, date)}]")
        st.markdown("**The reviews that weighed most**")
        reading.quotes(reviews)
    widgets.back()


def most_telling(spots: Region) -> str:
    """The spot with the latest dip, or else with the most reviews."""
    return next(iter([*_dips(spots).spot_id, *_reviewed(spots), *spots.spot_ids]))


def _list_dips(spots: Region) -> None:
    names, found = widgets.spot_names(), _dips(spots).head(MOST_LISTED)
    st.markdown("**Dips** &nbsp; :gray[:small[Weeks of clearly worse reviews, the latest first]]")
    if found.empty:
        st.caption("No spot had one in the last year. Choose a spot to read its reviews.")
    widgets.ranked(
        (
            (
                f"**{md(names[dip.spot_id])}** &nbsp;{day(dip.date, True)}",
                f"Sentiment {dip.sentiment:+.2f} in {dip.reviews:,} reviews, and usually {dip.usual:+.2f}",
                dip.spot_id,
                dip.date,
            )
            for dip in found.itertuples()
        ),
        DAY_KEY,
    )


def _scale(inspection: Inspection, measure: str) -> tuple[float, float, tuple[str, ...], list[str]]:
    """One scale serves the whole year, so that days can be compared."""
    if measure == "sentiment":
        return -1, 1, colours.MOOD, ["Displeased", "Mixed", "Pleased"]
    values = np.nan_to_num(getattr(inspection, measure).to_numpy())
    if measure == "gate":
        low, high = np.quantile(values, [0.02, 0.98])
        return low, high + 1e-6, colours.MOOD, [f"Narrow ({low:.2f})", "Between", f"Wide ({high:.2f})"]
    reach = max(np.quantile(np.abs(values), 0.95), 1)
    words = [f"Lowered ({percent(-reach)})", "Unchanged", f"Raised ({percent(reach)})"]
    return -reach, reach, colours.DIVERGING, words


def _summary(inspection: Inspection, spot: str, date: pd.Timestamp) -> str:
    sentiment, gate, effect = (
        getattr(inspection, name).at[date, spot] for name in ("sentiment", "gate", "review_effect")
    )
    return f"Sentiment {sentiment:+.2f} · gate {gate:.2f} · forecast {percent(effect)}"


@state.cached()
def _dips(spots: Region) -> pd.DataFrame:
    return dips(spots, reading.scores(spots), area.inspection(spots).dates)


@state.cached()
def _reviewed(spots: Region) -> pd.Index:
    return spots.reviews.spot_id.value_counts().index


@state.cached()
def _alone(inspection: Inspection, spot: str) -> Inspection:
    """Finding a day's reviews scores all of the history's, so it is given this spot's alone."""
    return replace(inspection, history=inspection.history.select([spot]))
