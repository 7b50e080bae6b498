"""What reviews measurably add to this region's forecasts."""

import numpy as np
import streamlit as st

from dashboard import area, state, widgets
from dashboard.text import md
from engine.core.region import Region
from engine.evaluation.review_gain import ReviewGain

VERDICTS = {
    "better": "Reviews make this region's forecasts better, by more than chance.",
    "worse": "Reviews make this region's forecasts worse, by more than chance.",
    "unclear": "Reviews make no clear difference to this region's forecasts. They still show what to fix.",
}


def key_figure(spots: Region) -> None:
    gain = _gain(spots)
    if gain.verdict == "unclear":
        value, note = "No clear gain", "In next-day forecasts"
    else:
        value = f"{abs(gain.error / gain.error_without - 1):.1%}"
        note = f"{'Less' if gain.verdict == 'better' else 'More'} error for the next day"
    widgets.figure("What reviews add", value, note)


def show(spots: Region) -> None:
    gain = _gain(spots)
    caption = f"Next-day forecasts of {gain.days:,} past days by the pretrained model, which never saw them."
    with st.card("What reviews add", icon=":material/balance:", caption=caption):
        if np.isnan(gain.p_value + gain.error):
            st.markdown("There are too few counted days to measure it. It takes five weeks of counts.")
            return
        st.markdown(VERDICTS[gain.verdict])
        rows = [
            ("With the reviews", f"{gain.error:.2f}%"),
            ("With each spot's sentiment held at its usual", f"{gain.error_without:.2f}%"),
            (
                "Chance of so large a gap by luck (Diebold-Mariano)",
                f"{gain.p_value:.0%}" if gain.p_value >= 0.01 else "under 1%",
            ),
        ]
        widgets.facts("Error, as a share of visitors", rows)
        for note in state.model().notes:
            if "review" in note.lower():
                st.caption(f"When your model was trained: {md(note)}")


@state.cached()
def _gain(spots: Region) -> ReviewGain:
    return ReviewGain.measure(area.inspection(spots, pretrained=True))
