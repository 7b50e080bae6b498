"""How good the forecasts are, and the jobs that train and test models."""

import streamlit as st

from dashboard import widgets
from dashboard.models import accuracy, jobs, shelf, studies, training

TABS = {
    "Accuracy": [accuracy.tested],
    "Our record": [accuracy.issued],
    "Compare and retrain": [shelf.show, training.show],
    "Studies": [studies.show],
}

widgets.title("Models", "How far to trust the forecasts, and how to fit them to your region.")
jobs.show()
for tab, parts in zip(st.tabs(list(TABS), key="models", bind="query-params"), TABS.values(), strict=True):
    if tab.open:
        with tab:
            for part in parts:
                part()
