"""What follows a change to the data: the forms start afresh, and the page says what was done."""

from typing import NoReturn

import streamlit as st

from dashboard import regions
from dashboard.text import md

NEXT_TAB = "data_next_tab"


def key(name: str) -> str:
    """The key of a widget that empties after each change, and in another region."""
    return f"data-{name}-{hash(regions.address()):x}-{st.session_state.get('data_changes', 0)}"


def done(news: str, forecast: bool = False) -> NoReturn:
    """`news` is plain text. With `forecast`, a link leads to the Outlook."""
    st.session_state["data_changes"] = st.session_state.get("data_changes", 0) + 1
    st.session_state["data_news"] = news, forecast
    st.rerun()


def open_tab(title: str) -> None:
    """Takes effect in the next run."""
    st.session_state[NEXT_TAB] = title


def show_news() -> None:
    if "data_news" in st.session_state:
        news, forecast = st.session_state.pop("data_news")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(md(news), icon=":material/check_circle:")
            if forecast:
                st.page_link("views/outlook.py", label="See the forecast", icon=":material/explore:")
