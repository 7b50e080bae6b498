"""Controls that several pages share."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import state
from dashboard.text import distinct, plain_errors

PANEL_HEIGHT = 660


def fragment(function: Callable[[], None], run_every: float | None = None) -> Callable[[], None]:
    """A part of a page that reruns by itself, where `app.py` cannot catch its `InputError`."""
    return st.fragment(plain_errors()(function), run_every=run_every)


def title(text: str, caption: str) -> None:
    with st.container(gap=None, key="title"):
        st.header(text, anchor=False)
        st.caption(caption)


@state.cached()
def spot_names() -> dict[str, str]:
    return distinct(state.source().region.spots["name"].to_dict())


def spot_picker(placeholder: str) -> str | None:
    """The chosen spot, which lives in the URL and follows the user from page to page."""
    names = spot_names()
    return st.selectbox(
        "Spot",
        list(names),
        None,
        format_func=names.__getitem__,
        key="spot",
        bind="query-params",
        placeholder=placeholder,
        label_visibility="collapsed",
        icon=":material/search:",
    )


def carry_spot() -> None:
    """Each page's picker is a new widget, which starts empty unless its value is set again."""
    if "spot" not in st.query_params and (spot := st.session_state.get("spot")):
        choose(spot)


def stage() -> tuple[DeltaGenerator, DeltaGenerator, str | None]:
    """Room for a map, a panel beside it, and the spot that is chosen at the top of that panel."""
    left, right = st.columns([5, 3])
    with right.container(border=True, height=PANEL_HEIGHT, key="panel"):
        chosen = spot_picker("Find a spot, or click one on the map")
        return left, st.container(), chosen


def choose(spot: str | None, **days: pd.Timestamp) -> None:
    """In a callback: choose a spot, and move the day sliders of these keys."""
    st.session_state.update({"spot": spot} | {key: day.date() for key, day in days.items()})


def back() -> None:
    st.button("All spots", on_click=choose, args=[None], icon=":material/arrow_back:", type="tertiary")


def day_slider(key: str, dates: pd.DatetimeIndex, default: pd.Timestamp, **options: Any) -> pd.Timestamp:
    """The day lives in the URL, unless `options` for `st.slider` say otherwise."""
    if len(dates) == 1:
        return dates[0]
    look = "ddd D MMM" if len(dates) < 100 else "ddd D MMM YYYY"
    first, last = dates[0].date(), dates[-1].date()
    options = {"bind": "query-params", "label_visibility": "collapsed"} | options
    with st.container(key=f"slider-{key}"):
        chosen = st.slider("Day", first, last, default.date(), format=look, key=key, **options)
    return min(max(pd.Timestamp(chosen), dates[0]), dates[-1])


def switch(label: str, options: Mapping[str, str], key: str, default: str | None = None) -> str:
    """One of a few `options`, by default the first."""
    return st.segmented_control(
        label,
        list(options),
        default=default or next(iter(options)),
        required=True,
        format_func=options.__getitem__,
        key=key,
        bind="query-params",
        label_visibility="collapsed",
    )


def tabs(parts: Mapping[str, Callable[[], object]], key: str) -> None:
    """Only the open tab's part is run."""
    for tab, show in zip(st.tabs(list(parts), key=key, bind="query-params"), parts.values(), strict=True):
        if tab.open:
            with tab, plain_errors():
                show()


def ranked(rows: Iterable[tuple[str, str, str, pd.Timestamp]], day_key: str) -> None:
    """Rows of two lines of Markdown, a spot and a day. A click chooses that spot and day."""
    with st.container(key="ranked", gap=None):
        for first, second, spot, day in rows:
            click = partial(choose, spot, **{day_key: day})
            st.button(
                f"{first}  \n:small[{second}]",
                f"ranked-{spot}-{day}",
                on_click=click,
                type="tertiary",
                width="stretch",
            )


def facts(heading: str, rows: Iterable[tuple[str, str]], total: bool = False) -> None:
    """Plain text on the left and a figure on the right. With `total`, the last row sums up."""
    lines = "".join(f"<li><span>{escape(text)}</span><b>{escape(figure)}</b></li>" for text, figure in rows)
    st.html(f'<div class="facts{" total" * total}"><strong>{escape(heading)}</strong><ul>{lines}</ul></div>')


def bars(heading: str, rows: Iterable[tuple[str, str, float, str]]) -> None:
    """Like `facts`, with a bar under each row: its length from 0 to 1, and its colour."""
    lines = "".join(
        f'<li style="--length:{min(length, 1):.0%};--colour:{colour}">'
        f"<span>{escape(text)}</span><b>{escape(figure)}</b></li>"
        for text, figure, length, colour in rows
    )
    st.html(f'<div class="facts bars"><strong>{escape(heading)}</strong><ul>{lines}</ul></div>')


def figures() -> DeltaGenerator:
    """A row for several of `figure`."""
    return st.container(horizontal=True, key="figures")


def figure(label: str, value: str, note: str, help: str | None = None) -> None:
    """A key figure with a line beneath it. All is Markdown."""
    st.metric(label, value, note, delta_color="off", delta_arrow="off", border=True, help=help)


def empty(text: str, icon: str) -> None:
    """Say what a page lacks, and lead to where it is added."""
    with st.container(border=True, horizontal_alignment="center", key="empty"):
        st.markdown(f"# :gray[:material/{icon}:]", text_alignment="center", anchors=False)
        st.markdown(text, text_alignment="center")
        st.page_link("views/data.py", label="Open the Data page", icon=":material/database:")
