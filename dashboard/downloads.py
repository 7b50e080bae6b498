"""Download buttons. A file is made when it is asked for, and one of simulated data says so."""

import io
import re
from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from dashboard import state
from engine.inputs.writing import to_workbook, write_csv


def button(label: str, name: str, content: Callable[[], bytes | str]) -> None:
    """`name` is the end of the file's name, such as "outlook.csv". `content` runs outside the page's run."""
    region = state.source().region
    words = re.findall(r"\w+", f"{region.name.lower()} {'simulated' * region.simulated}")
    file = "-".join([*dict.fromkeys(words), name])
    st.download_button(
        label, content, file, key=f"download-{name}", on_click="ignore", icon=":material/download:"
    )


def csv(name: str, table: Callable[[], pd.DataFrame], label: str = "CSV") -> None:
    mark = state.source().region.label

    def content() -> bytes:
        write_csv(table().assign(**mark), text := io.StringIO())
        # Without the byte-order mark, Excel garbles names that are not in Latin letters.
        return text.getvalue().encode("utf-8-sig")

    button(label, f"{name}.csv", content)


def excel(name: str, sheets: Callable[[], Mapping[str, pd.DataFrame]], label: str = "Excel") -> None:
    mark = state.source().region.label
    button(
        label,
        f"{name}.xlsx",
        lambda: to_workbook({title: table.assign(**mark) for title, table in sheets().items()}),
    )
