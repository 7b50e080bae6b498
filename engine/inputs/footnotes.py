"""The rows of a table that are not data: totals, units and notes."""

import re

import numpy as np

from engine.inputs.grid import Look
from engine.inputs.table import Table
from engine.inputs.words import fold, mentions_total, role_of


def set_aside_undated(table: Table, column: int) -> None:
    looks = table.grid.looks[table.cells[:, column]]
    serial = table.looks[column] == Look.NUMBER
    dated = (looks == Look.DATE) | ((looks == Look.NUMBER) & serial)
    if not dated.any():
        return
    summing = r"^(total|sum|[合总総小][计計])|(total|[合总総小][计計]|[합소]계)$"
    dated &= ~table.grid.says(summing, table.cells[:, column])
    if dated.all():
        return
    last = len(dated) - np.argmax(dated[::-1])
    # The names that recur among the data, such as spots: a row with one of them is no footnote.
    recurring = np.zeros(len(table.grid.texts), bool)
    recurring[table.cells[:, table.looks == Look.TEXT][dated]] = True
    recurring[0] = False
    aside = np.zeros(len(dated), bool)
    for row in map(int, np.flatnonzero(~dated)):
        cells = table.cells[row]
        texts, own = table.grid.texts.take(cells).to_pylist(), table.cell(row, column)
        heading = np.array(texts) == table.header
        if own and heading[column]:
            if (~heading & (cells > 0) & ~recurring[cells]).any():
                raise table.error(
                    row, "a second table with other columns starts here. Give it its own sheet."
                )
            aside[row] = True
            continue
        figures = (table.grid.looks[np.delete(cells, column)] == Look.NUMBER).any()
        mistyped = re.search(r"\d\W+\w+\W+\d|^[\d\W]*\d[\d\W]*$", own) and np.count_nonzero(cells) > 1
        label = table.grid.looks[cells[column]] == Look.TEXT and not re.search(r"\d", own)
        of_data = mistyped or (recurring[cells].any() and not (label and row >= last))
        footnote = not of_data and (label or not figures or row >= last)
        total = mentions_total(own) or any(role_of(text) == "total" for text in texts[:50])
        if not (total or footnote):
            break
        aside[row] = True
    table.drop(aside, "a total or a note, with no date")


def drop_footnotes(table: Table, needed: list[int]) -> None:
    """In a table without dates: units under the header, and totals and notes at the foot."""
    aside = np.zeros(len(table.cells), bool)
    for rows in (range(min(len(aside), 1)), range(len(aside) - 1, -1, -1)):
        for row in rows:
            texts = [table.cell(row, column) for column in range(len(table.header))]
            lone = sum(map(bool, texts)) == 1 and len(needed) > 1
            total = mentions_total(texts[0]) and fold(texts[0]).count(" ") == 0 and row == len(aside) - 1
            units = row == 0 and not table.cells[row, needed].any() and not re.search(r"\d", "".join(texts))
            if not (lone or total or units or texts[0].startswith("```")):
                break
            aside[row] = True
    table.drop(aside, "a total or a note")
    if not len(table.cells):
        raise table.empty()
