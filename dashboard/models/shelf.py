"""The region's models side by side, and the choice of the one in use."""

import pandas as pd
import streamlit as st

from dashboard import state
from dashboard.models import accuracy, jobs
from dashboard.models.names import DESCRIPTIONS, LAST_WEEK, ONE_DAY, share
from engine.evaluation.accuracy import compare
from engine.forecasters.shelf import PRETRAINED
from engine.jobs.tasks import Testing
from engine.planning.wording import day

FIGURES = {
    "next_day": "Next day",
    "error": "All days",
    "holidays": "Holidays",
    "last_week": LAST_WEEK,
    "held": "Inside the range",
}
WIDTHS = [3.6, *[1] * len(FIGURES), 1.7]


@state.cached()
def _comparison() -> pd.DataFrame:
    return compare(accuracy.accuracies())


def show() -> None:
    shelf, table = state.source().shelf, _comparison()
    in_use, usable = shelf.current or PRETRAINED, {PRETRAINED, *shelf.stored}
    caption = "Errors in a test on past days, in percent of the visitors counted. Lower is better."
    with st.card("Your models", icon=":material/compare_arrows:", caption=caption):
        for column, title in zip(
            st.columns(WIDTHS, vertical_alignment="bottom")[1:], FIGURES.values(), strict=False
        ):
            column.caption(title)
        for name in [name for name in DESCRIPTIONS if name in usable or name in table.index]:
            first, *figures, last = st.columns(WIDTHS, vertical_alignment="center")
            first.markdown(f"**{name}**  \n:small[{DESCRIPTIONS[name]}  \n:gray[{_history(name, table)}]]")
            for column, figure in zip(figures, FIGURES, strict=True):
                column.markdown(_figure(table, name, figure))
            with (
                last,
                st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"),
            ):
                if name not in table.index:
                    jobs.button("Test", Testing(model=name))
                if name == in_use:
                    st.badge("In use", icon=":material/check:", color="green")
                elif name in usable:
                    chosen = None if name == PRETRAINED else name
                    st.button("Use", f"use-{name}", on_click=shelf.use, args=(chosen,))
        if not _alike(table):
            st.caption(
                "These tests did not all cover the same days. Test the models again to compare them fairly."
            )


def _alike(table: pd.DataFrame) -> bool:
    return len(table) < 2 or len(table[["first", "origins"]].drop_duplicates()) == 1


def _figure(table: pd.DataFrame, name: str, figure: str) -> str:
    """A one-day model has no figure that could be compared with the others' over all days."""
    if name not in table.index or (name in ONE_DAY and figure in ("error", "holidays")):
        return "–"
    value = table.loc[name, figure]
    if figure in ("last_week", "held"):
        return f":gray[{share(value, int(figure == 'last_week'))}]"
    rivals = table[figure] if figure == "next_day" else table[figure].drop(list(ONE_DAY), errors="ignore")
    best = len(rivals) > 1 and _alike(table) and round(value, 1) == round(rivals.min(), 1)
    return f":green[**{share(value, 1)}**]" if best else share(value, 1)


def _history(name: str, table: pd.DataFrame) -> str:
    words = []
    if folder := state.source().shelf.stored.get(name):
        saved = max(path.stat().st_mtime for path in folder.iterdir())
        words.append(f"Trained {day(pd.Timestamp.fromtimestamp(saved), True)}.")
    elif name != PRETRAINED:
        words.append("Train it below to use it.")
    if name in table.index:
        kept = accuracy.kept().get(name)
        own = ", with your own settings" if kept is not None and kept.attrs.get("settings") else ""
        test = "Quick test" if kept is None else "Tested"
        words.append(f"{test} on the days from {day(table.loc[name, 'first'], True)}{own}.")
    return " ".join(words)
