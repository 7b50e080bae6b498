"""The entry point: `scenicast dashboard [SOURCE]`, or `streamlit run dashboard/app.py [SOURCE]`."""

from pathlib import Path

import streamlit as st

from dashboard import header, widgets
from dashboard.text import plain_errors

HERE = Path(__file__).parent
PAGES = {
    "Outlook": "explore",
    "Network": "hub",
    "Reviews": "reviews",
    "Spillover": "radar",
    "Scenarios": "alt_route",
    "Models": "model_training",
    "Data": "database",
}

st.set_page_config(page_icon=HERE / "icon.svg", layout="wide")
st.logo(str(HERE / "icon.svg"), size="large")
st.html(HERE / "style.css")
page = st.navigation(
    [
        st.Page(f"views/{title.lower()}.py", title=title, icon=f":material/{icon}:")
        for title, icon in PAGES.items()
    ],
    position="top",
)
st.set_page_config(page_title=f"{page.title} · Scenicast")
widgets.carry_spot()
header.show()
with plain_errors():
    page.run()
header.credit()
