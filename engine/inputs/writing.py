"""Tables as CSV files and Excel workbooks in which text stays text."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from engine.core.errors import InputError

# A spreadsheet runs text that starts like this. It gets an apostrophe, which the reader takes off again.
FORMULA = r"'*\s*[=+\-@＝＋－＠]"
SHEET_ROWS = 1_048_575


def write_csv(table: pd.DataFrame, target: Path | IO) -> None:
    """Write UTF-8 with ISO dates and no index. Columns of whole numbers have no decimals."""
    plain = pd.DataFrame({place: _plain(column) for place, (_, column) in enumerate(table.items())})
    header = [_defuse(str(name)) for name in table.columns]
    plain.to_csv(target, index=False, header=header, lineterminator="\n")


def to_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """An xlsx file with a sheet for each table, its header frozen and its columns fitted."""
    import xlsxwriter

    content = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(content, {**options, "in_memory": True, "remove_timezone": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for title, table in zip(_sheet_titles(list(sheets)), sheets.values(), strict=True):
            if len(table) > SHEET_ROWS:
                raise InputError(f'"{title}" has more rows than an Excel sheet holds. Save it as CSV.')
            sheet = book.add_worksheet(title)
            # The plain `write` would take "{=...}" for an array formula, whatever the options say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, [str(name) for name in table.columns], bold)
            for place, (_, column) in enumerate(table.items()):
                known = column.notna() & ~column.isin([np.inf, -np.inf])
                sheet.write_column(1, place, column.astype(object).where(known, None).tolist())
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)
    return content.getvalue()


def _defuse(text: object) -> object:
    if not isinstance(text, str):
        return text
    # A lone carriage return would be written without quotes, and start a new row.
    text = re.sub("\r\n?", "\n", text)
    return f"'{text}" if re.match(FORMULA, text) else text


def _plain(column: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(column):
        known = column.dropna()
        return column.astype("Int64") if ((known == known.round()) & (known.abs() < 1e15)).all() else column
    if pd.api.types.is_numeric_dtype(column):
        return column
    codes, values = pd.factorize(column)
    texts = values.astype(str) if isinstance(values, pd.DatetimeIndex) else map(_defuse, values)
    return pd.Series(np.array([*texts, None], object)[codes], column.index, object)


def _sheet_titles(names: list[str]) -> list[str]:
    """Excel wants each title to be unique, at most 31 characters long, and free of some marks."""
    titles: list[str] = []
    for number, name in enumerate(names, 1):
        title = re.sub(r"[\[\]:*?/\\]", " ", name)[:31].strip(" '") or f"Sheet {number}"
        taken = title.lower() in map(str.lower, titles)
        titles.append(f"{title[:25]} ({number})" if taken else title)
    return titles
