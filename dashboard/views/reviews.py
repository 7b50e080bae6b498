"""Reviews: what visitors say, and what the forecast makes of it."""

import numpy as np
import streamlit as st

from dashboard import area, state, widgets
from dashboard.reviews import gate, mood, reading, topics, worth

region = state.source().region
if region.reviews.empty:
    widgets.title("What visitors say", "Sentiment, topics, and what they do to the forecast.")
    widgets.empty(
        "This region has no reviews. Add a file with a **date**, a **spot** and a **text** for each, in any "
        "language, and a star **rating** if you have it. Forecasts work without them.",
        "reviews",
    )
elif np.isnan(reading.scores(region)).all():
    widgets.title(
        "What visitors say", "These reviews have no star ratings, so their texts must be read first."
    )
    reading.show()
else:
    top = st.container()
    left, panel, chosen = widgets.stage()
    spots = area.around(chosen)
    with top:
        widgets.title(topics.headline(), f"{reading.extent()} {area.note(spots)}")
        with widgets.figures():
            topics.key_figures()
            worth.key_figure(spots)
    with left:
        date = mood.show_map(spots, chosen)
    with panel:
        mood.show_panel(spots, chosen, date)
    gate.show(spots, chosen or mood.most_telling(spots), date)
    topics.show(chosen)
    left, right = st.columns([5, 3])
    with left:
        worth.show(spots)
    with right:
        reading.show()
