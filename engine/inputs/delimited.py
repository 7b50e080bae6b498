"""CSV, TSV and other text files."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from engine.core.errors import InputError
from engine.inputs.encodings import SAMPLE_BYTES, decode
from engine.inputs.grid import Grid, Look
from engine.inputs.limits import check_file
from engine.inputs.options import Options

SEPARATORS = "\t;|,"
SAMPLE_ROWS = 200
BLOCK_BYTES = 2**24
END = "\x03"

# A quoted text, without the spaces between it and the separator before it.
_QUOTED = re.compile(rb'(^|[\t;|,\r\n]) *("[^"]*(?:""[^"]*)*")')


def read_delimited(name: str, content: bytes, options: Options) -> Grid:
    content = decode(name, content, options)
    sample = content[:SAMPLE_BYTES].decode(errors="ignore")
    if re.match(r"\s*(<[?!a-zA-Z]|\[\s*\{|\{\s*\")", sample):
        raise InputError(f"{name} holds HTML, XML or JSON, not a table. Save it as xlsx or CSV.")
    separator, lengths = _layout(sample)
    check_file(name, rows=content.count(b"\n") or content.count(b"\r"), columns=max(lengths))
    if separator == " ":
        content = re.sub(rb"(?m)^ ", b"", re.sub(rb"[ \t]+", b" ", content))
    elif f'{separator} "' in sample:
        content = _QUOTED.sub(rb"\1\2", content)
    columns = _split(name, content, separator, max(_usual(lengths), 1))
    del content
    grid = Grid.from_columns("", columns, separator)

    first = lengths.index(_usual(lengths))
    width = max(lengths[: first + 1])
    # If the first row of the usual length is data already, the header above it is the shorter one.
    if max(lengths[:first], default=0) > 1 and {Look.DATE, Look.NUMBER} <= set(grid.looks[grid.cells[first]]):
        width = max(lengths[:first])
    beyond = np.flatnonzero(grid.cells[first:, width:].any(axis=1))
    if len(beyond):
        raise _too_long(name, first + int(beyond[0]) + 1)
    return grid


def _split(name: str, content: bytes, separator: str, width: int) -> list[pa.ChunkedArray]:
    """Arrow takes the rows of `width` cells. The others, such as titles, are put back in their places."""
    odd: dict[int, list[str]] = {}

    def keep(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = next(csv.reader([row.text], delimiter=separator), [])
        return "skip"

    names = list(map(str, range(width)))
    unclosed = InputError(f"{name} has a quotation mark that is never closed. Close or remove it.")
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content + f"\n{END}{separator * width}\n".encode()),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=BLOCK_BYTES, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=keep,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        raise unclosed from None
    # Arrow lets an open quotation run to the end of the file, where it swallows the row added above.
    if odd.pop(len(table) + len(odd) - 1, [])[:1] != [END]:
        raise unclosed
    if not odd:
        return table.columns
    rows, widest = len(table) + len(odd), max(map(len, odd.values()))
    check_file(name, rows=rows, columns=widest)
    even = np.ones(rows, bool)
    even[list(odd)] = False
    order = np.where(even, np.cumsum(even), len(table) + np.cumsum(~even)) - 1
    blank = pa.chunked_array([pa.nulls(len(table), pa.string())])
    columns = []
    for place, column in enumerate([*table.columns, *[blank] * (widest - width)]):
        rest = pa.array([cells[place] if place < len(cells) else "" for cells in odd.values()], pa.string())
        columns.append(pa.chunked_array([*column.chunks, rest]).take(order))
    return columns


def _too_long(name: str, row: int) -> InputError:
    return InputError(
        f"{name}, row {row}: there are more cells than the header has. "
        'Put quotes round a value that holds the separator, as in "2,300".'
    )


def _layout(sample: str) -> tuple[str, list[int]]:
    """The separator that cuts out the most dates and numbers in rows of one length, and the rows' lengths."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * BLOCK_BYTES))
    fits: list[tuple[int, str, list[int]]] = []
    for separator in (*SEPARATORS, " "):
        lines = io.StringIO(sample.replace("\t", " ") if separator == " " else sample, newline="")
        rows = list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), SAMPLE_ROWS))
        lengths = [len(row) for row in rows]
        width = _usual(lengths)
        even = [row for row in rows if len(row) == width > 1]
        if separator != " " or 2 * max((fit[0] for fit in fits), default=0) < len(even):
            figures = sum(bool(re.fullmatch(r"[-\d.,:/ ]+", cell)) for row in even for cell in row[:20])
            fits.append((len(even) + figures, separator, lengths))
    _, separator, lengths = max(fits, key=lambda fit: fit[0])
    return separator, lengths or [1]


def _usual(lengths: list[int]) -> int:
    """The length of the table's rows. Titles and empty lines do not count, however many there are."""
    counted = Counter(length for length in lengths if length > 1)
    return max(counted, key=lambda length: counted[length] * length, default=max(lengths, default=1))
