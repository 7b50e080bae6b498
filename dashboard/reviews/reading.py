"""How the reviews are scored, and how they are quoted."""

from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import colours, state, widgets
from dashboard.offers import offer
from dashboard.text import md
from engine.core.phrases import counted
from engine.core.region import Region
from engine.jobs.tasks import Encoding
from engine.planning.wording import day, span
from engine.reviews.encoding import has_text
from engine.reviews.reader import ReviewReader

LONGEST_QUOTE = 280


@state.cached()
def scores(region: Region) -> np.ndarray:
    """Nothing is forecast from these, so their reader may learn from all of the region's ratings."""
    return _reader().scores(region)


def extent() -> str:
    dates = state.source().region.reviews.date
    return f"{counted(len(dates), 'review')}, {span(dates.iloc[0], dates.iloc[-1], True)}."


def show() -> None:
    words, unread = _status()
    with st.card("How reviews are read", icon=":material/translate:"):
        st.markdown(md(words))
        if unread:
            st.caption("A language model reads them on this machine. Its first use downloads about 500 MB.")
            offer("Read the review texts", Encoding())


def quotes(reviews: pd.DataFrame) -> None:
    """Rows of `region.reviews` with a `sentiment`, and perhaps a `weight`."""
    names, shades = widgets.spot_names(), colours.blend(reviews.sentiment.to_numpy(), -1, 1, colours.MOOD)
    blocks = []
    for review, shade in zip(reviews.fillna({"text": ""}).itertuples(), shades, strict=True):
        text = review.text[:LONGEST_QUOTE] + "…" * (len(review.text) > LONGEST_QUOTE)
        facts = [day(review.date, True)]
        facts += [f"{review.rating:g} of 5 stars"] if pd.notna(review.rating) else []
        facts += [
            f"{review.weight:.0%} of the day's weight" if "weight" in reviews else names[review.spot_id]
        ]
        blocks.append(
            f'<blockquote style="border-color:{shade}"><p dir="auto">{escape(text) or "No text"}</p>'
            f"<small>{escape(' · '.join(facts))}</small></blockquote>"
        )
    st.html(f'<div class="quotes">{"".join(blocks)}</div>')


@state.cached()
def _reader() -> ReviewReader:
    return ReviewReader.fit(state.source().region)


@state.cached()
def _status() -> tuple[str, bool]:
    region = state.source().region
    waiting = True if region.embeddings is None else np.isnan(region.embeddings[:, 0])
    reader = getattr(state.model(), "reader", _reader())
    return reader.describe(region), bool((has_text(region) & waiting).any())
