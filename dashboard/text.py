"""Words as they show on a page. A user's text takes `md`, `chart_text` or `map_text` first."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from engine.core.errors import InputError

# It draws as nothing, and breaks up what would be read as a link, an emoji, an icon or a template.
JOINER = "\u2060"


def md(text: object) -> str:
    """Text for anything that reads Markdown: st.markdown, captions, alerts, metrics and widget labels."""
    # Streamlit looks for links, `:icons:` and arrows after Markdown has taken the backslashes off.
    inert = re.sub(
        r"[:@]|(?<=www)\.|[-<>](?=[-=>])", rf"\g<0>{JOINER}", " ".join(str(text).split()), flags=re.I
    )
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", inert.replace("www.", f"www{JOINER}."))


def chart_text(text: object) -> str:
    """Text for Plotly, which reads tags, `%{templates}` and `$TeX$`."""
    return html.escape(str(text), quote=False).replace("%{", f"%{JOINER}{{").replace("$", "&#36;")


def map_text(text: str) -> str:
    """Text for a map: deck.gl runs a string that starts with @@, and a tooltip fills in any {field}."""
    text = text.replace("{", "{" + JOINER)
    return JOINER + text if text.startswith("@@") else text


def distinct(names: Mapping[str, str]) -> dict[str, str]:
    """A widget tells its options apart by their labels, so a name that repeats gets a number."""
    seen: Counter[str] = Counter()
    labels = {}
    for key, name in names.items():
        seen[name] += 1
        labels[key] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return labels


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show an `InputError` as a message, and go on after the block."""
    try:
        yield
    except InputError as error:
        st.error("  \n".join(map(md, str(error).splitlines())), icon=":material/error:")
