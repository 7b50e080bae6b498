"""Where a grid's header is, and which way its table runs."""

from collections import Counter

import numpy as np

from engine.inputs.grid import Grid, Look
from engine.inputs.words import role_of

HEADER_REACH = 60
SAMPLE_ROWS = 1000


def usual_looks(grid: Grid, cells: np.ndarray) -> np.ndarray:
    looks = grid.looks[cells[:: max(len(cells) // SAMPLE_ROWS, 1)]]
    counts = np.stack([(looks == look).sum(axis=0) * (look != Look.BLANK) for look in Look])
    usual = counts.argmax(axis=0)
    for column in np.flatnonzero(usual == Look.BLANK):
        usual[column] = grid.looks[cells[:, column]].max(initial=Look.BLANK)
    return usual


def dates_run_across(grid: Grid) -> bool:
    dated = grid.looks[grid.cells[:HEADER_REACH]] == Look.DATE
    if not dated.any():
        return False
    row = dated.sum(axis=1).argmax()
    below = grid.looks[grid.cells[row + 1 : HEADER_REACH]][:, dated[row]]
    labelled = any(role_of(text) in ("spot", "spot_id", "name") for text in grid.row(row)[:5])
    headed = dated[row].sum() > 2 or labelled
    return bool(headed and (below == Look.NUMBER).any() and not (below == Look.DATE).any())


def find_header(grid: Grid, filled: np.ndarray) -> tuple[int, list[str]]:
    """Of the rows above the data, the one with the most distinct and known names; -1 if there is none."""
    first = filled[:HEADER_REACH]
    cells = grid.cells[filled]
    top, sample = cells[:HEADER_REACH], cells[:SAMPLE_ROWS]
    usual, looks = usual_looks(grid, cells), grid.looks[top]
    dated = (grid.looks[sample] == Look.DATE).sum(axis=0)
    numeric = looks[:, usual == Look.NUMBER]
    if dated.any() and (usual[dated.argmax()] == Look.DATE or not numeric.size or len(filled) < 10):
        data = looks[:, dated.argmax()] == Look.DATE
    else:
        data = (numeric == Look.NUMBER).any(axis=1) & (numeric != Look.TEXT).all(axis=1)

    def known(row: int) -> int:
        return len({role_of(text) for text in grid.row(row)[:50]} - {None, "total", "ignore"})

    start = int(np.argmax(data)) if data.any() else len(first)
    rows = list(first[:start])
    # A line such as "Exported, 2024-05-01" can pass for data, until a header follows it.
    figures = np.logical_or.accumulate((looks == Look.NUMBER).any(axis=1) & data)
    if not any(known(row) >= 2 for row in rows):
        rows += [row for row in first[start:10][~(data | figures)[start:10]] if known(row) >= 2][:1]
    if not rows:
        return -1, [""] * grid.cells.shape[1]

    def merit(row: int) -> tuple[int, int]:
        return len(set(grid.cells[row]) - {0}) + 2 * known(row), row if data.any() else -row

    top = max(rows, key=merit)
    header = grid.row(top)
    # Names can stand on two rows: spots above a repeated "Visitors", or "Date" above an empty cell.
    above = grid.row(top - 1) if top and np.count_nonzero(grid.cells[top - 1]) > 1 else [""] * len(header)
    times = Counter(header)
    return top, [
        up if up and (not own or times[own] > 1) else own for own, up in zip(header, above, strict=True)
    ]
