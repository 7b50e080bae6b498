"""Numbers as people write them: 2,300, 2.300,5, (12), 1.2万 or "入园15069人次"."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.inputs.grid import Look, matches
from engine.inputs.table import Table
from engine.inputs.words import CLOSED, fold

# What the column holds settles 1,234: no count has decimals, and no temperature has thousands.
Size = Literal["whole", "small", "any"]
SCALES = {"万": 1e4, "萬": 1e4, "만": 1e4, "千": 1e3, "천": 1e3, "k": 1e3, "thousand": 1e3, "million": 1e6}

_SCALE = "|".join(SCALES)
_FIGURE = re.compile(
    rf"(?P<sign>[-−(])?(?P<digits>[.,]?\d(?:[\d.,]|[ '’](?=\d{{3}}))*(?<![.,]))(?P<power>e[-+]?\d{{1,3}})?"
    rf"(?:\s*(?P<scale>{_SCALE})(?![a-z]))?(?P<after>[-)]$)?"
)
_PEOPLE = r"\s*(?:人|名|명|visit|people|persons|guests|pax)"
_UNIT = re.compile(rf"[$€£¥₩]?\s*#(?:{_PEOPLE}\w*|\s*(?:°[cf]?|%|mm|km/h|m/s|[元円원分星점€]|stars?|\.))?")
_TWO_WAYS = r"[1-9]\d{0,2}[.,]\d{3}"


def read_numbers(table: Table, columns: Sequence[int], size: Size = "any") -> np.ndarray:
    """[row, column], NaN where a cell is blank or says "n/a" or "closed". Other text is refused."""
    cells = table.cells[:, columns]
    codes, used = pd.factorize(cells.ravel())
    codes = codes.reshape(cells.shape)
    plain, blank = table.grid.plain(used), table.grid.looks[used] == Look.BLANK
    simple = matches(plain, r"^-?\d+(\.\d+)?(e[-+]?\d+)?$") & ~matches(plain, f"^-?{_TWO_WAYS}$")
    values = np.full(len(used), np.nan)
    values[simple] = plain.filter(simple).cast(pa.float64()).to_numpy()

    def refuse(code: int, problem: str) -> None:
        column = int((codes == code).any(axis=0).argmax())
        table.refuse(codes[:, column] == code, columns[column], problem)

    others = np.flatnonzero(~simple & ~blank)
    texts = dict(zip(others.tolist(), plain.take(others).to_pylist(), strict=True))
    texts = {code: text for code, text in texts.items() if not CLOSED.fullmatch(fold(text))}
    figures = _find_figures(texts, np.bincount(codes.ravel(), minlength=len(used)) * ~blank)
    marks = {_decimal_mark(figure["digits"]) for figure in figures.values() if figure} - {None}
    if matches(plain.filter(simple), r"\.").any():
        marks.add(".")
    open_ = {code: f for code, f in figures.items() if f and re.fullmatch(_TWO_WAYS, f["digits"])}
    scale = np.array([_header_scale(table.header[column]) for column in columns])
    rounded = all(figure["digits"].endswith(".000") for figure in open_.values()) and not simple.any()

    for code, figure in figures.items():
        if figure is None:
            refuse(code, "is not a number. Correct it, or leave the cell empty.")
            continue
        mark = _decimal_mark(figure["digits"])
        if code in open_:
            scaled = figure["scale"] or (scale != 1).any() or (rounded and size == "whole")
            mark = _settle(table, figure["digits"][-4], marks, "any" if scaled else size, rounded)
            if mark is None:
                refuse(
                    code,
                    'can be read with a decimal or a thousands mark. Say which with --decimal "." or ",".',
                )
        values[code] = _value(figure, mark)
        if np.isnan(values[code]):
            refuse(code, "is not a number. Correct it, or leave the cell empty.")
    if (huge := np.abs(values) > 1e15).any():
        refuse(int(huge.argmax()), "is too large to be right.")
    if len(marks) == 1 and figures and not table.options.decimal:
        table.options = replace(table.options, decimal=marks.pop())
    table.note((blank & (used > 0))[codes].any(axis=1), "a cell holds no number, and counts as empty")
    return values[codes] if (scale == 1).all() else np.round(values[codes] * scale, 6)


def read_number(table: Table, column: int | None, size: Size = "any") -> np.ndarray:
    return np.full(len(table.cells), np.nan) if column is None else read_numbers(table, [column], size)[:, 0]


def says_closed(table: Table, columns: Sequence[int]) -> np.ndarray:
    return table.grid.says(rf"^(?:{CLOSED.pattern})\.?$", table.cells[:, columns])


def _find_figures(texts: dict[int, str], uses: np.ndarray) -> dict[int, re.Match[str] | None]:
    """The number in each text. Words round it must be a unit, or the way that the whole column is written."""
    figures, shapes = {}, {}
    for code, text in texts.items():
        found = list(_FIGURE.finditer(text))
        people = [figure for figure in found if re.match(_PEOPLE, text[figure.end() :])]
        found = people or found
        figures[code] = found[0] if len(found) == 1 else None
        shapes[code] = "#" if len(people) == 1 and text[:1] not in "<>≤≥" else _FIGURE.sub("#", text)
    shared: Counter[str] = Counter()
    for code, shape in shapes.items():
        shared[shape] += uses[code]
    usual = {shape for shape, count in shared.items() if _UNIT.fullmatch(shape) or 2 * count > uses.sum()}
    return {code: figure if shapes[code] in usual else None for code, figure in figures.items()}


def _decimal_mark(digits: str) -> str | None:
    """The decimal mark that these digits prove, if they prove one."""
    marks = re.findall("[.,]", digits)
    if not marks or re.fullmatch(_TWO_WAYS, digits):
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else _other(marks[-1])


def _settle(table: Table, mark: str, proven: set[str | None], size: Size, rounded: bool) -> str | None:
    """The decimal mark of a number like 1,234, or None if nothing tells."""
    if len(proven) == 1:
        return next(iter(proven))
    if table.options.decimal or proven:
        return table.options.decimal
    if size == "small":
        return mark
    commas = table.grid.separator == ","
    if size == "whole":
        return None if commas and mark == "." else _other(mark)
    return "." if (commas and not rounded) or (mark == "." and table.grid.separator is None) else None


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _value(figure: re.Match[str], mark: str | None) -> float:
    whole, _, decimals = figure["digits"].partition(mark or "#")
    if not re.fullmatch(r"\d*|\d{1,3}(\D\d{2,3})*\D\d{3}", whole) or not re.fullmatch(r"\d*", decimals):
        return np.nan
    value = float(f"{re.sub(r'[^0-9]', '', whole) or 0}.{decimals or 0}{figure['power'] or ''}")
    negative = figure["sign"] in ("-", "−") or figure["after"] == "-" or (figure["sign"] and figure["after"])
    scale = SCALES.get(figure["scale"], 1)
    return (value if scale == 1 else round(value * scale, 6)) * (-1 if negative else 1)


def _header_scale(header: str) -> float:
    unit = re.search(
        rf"[(\[/](?:in |单位:?|単位:?|단위:? ?)?({_SCALE}|'?000)s?\s*(?:人次?|名|명)?(?:[)\]]|$)",
        fold(header),
    )
    return SCALES.get(unit[1], 1e3) if unit else 1
