"""The table inside a grid: its header, its rows, and the way to point the user at one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.core.errors import InputError, unknown
from engine.core.phrases import listed
from engine.inputs.grid import Grid
from engine.inputs.header import dates_run_across, find_header, usual_looks
from engine.inputs.options import Options
from engine.inputs.words import fold, role_of


@dataclass
class Table:
    """`cells` are the rows below the header, and `rows` their numbers in the file. Readers drop some."""

    where: str
    grid: Grid
    header: list[str]
    cells: np.ndarray
    rows: np.ndarray
    options: Options
    notes: list[str] = field(default_factory=list)
    line: str = "row"

    @classmethod
    def from_grid(cls, where: str, grid: Grid, options: Options) -> Self:
        turned = dates_run_across(grid)
        grid = replace(grid, cells=grid.cells.T) if turned else grid
        filled = np.flatnonzero(grid.cells.any(axis=1))
        if not len(filled):
            raise InputError(f"{where} is empty.")
        top, header = find_header(grid, filled)
        used = [place for place, name in enumerate(header) if name or grid.cells[top + 1 :, place].any()]
        rows = filled[filled > top]
        names = [" ".join(header[place].split()) for place in used]
        table = cls(where, grid, names, grid.cells.T[used].take(rows, axis=1).T, rows + 1, options)
        table.line = "column" if turned else "row"
        if titles := [str(row + 1) for row in filled[filled < top]]:
            table.notes.append(
                f"{where}, {table.line} {listed(titles)}: left out as a title above the header."
            )
        if top >= 0:
            table.drop((table.cells == grid.cells[top, used]).all(axis=1), "the header again")
        return table

    @property
    def layout(self) -> str:
        """The same for each morning's export from one system."""
        return "|".join(sorted(map(fold, self.header)))

    @cached_property
    def roles(self) -> list[str | None]:
        """Each column's role: as the user named it, else as its header says. "column 3" names the third."""
        folded = [fold(name) for name in self.header]
        chosen: dict[int, str] = {}
        for name, role in self.options.columns.items():
            places = [n for n, own in enumerate(folded) if fold(name) in (own, f"column {n + 1}")]
            if not places:
                raise InputError(f"{self.where}: {unknown(name, self.header, 'its columns')}")
            chosen |= dict.fromkeys(places, role)
        taken = set(chosen.values())
        read = ["ignore" if own in taken else own for own in map(role_of, self.header)]
        return [chosen.get(place, role) for place, role in enumerate(read)]

    @cached_property
    def looks(self) -> np.ndarray:
        """What most of each column's cells look like."""
        return usual_looks(self.grid, self.cells)

    def title(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"

    def titles(self, columns: Sequence[int]) -> str:
        return listed([f'"{self.title(column)}"' for column in columns])

    def having(self, *roles: str | None) -> list[int]:
        """The columns with these roles, in the order of the roles."""
        return [place for role in roles for place, own in enumerate(self.roles) if own == role]

    def find(self, *roles: str) -> int | None:
        """The one column with the first of these roles that any has."""
        for role in roles:
            if len(found := self.having(role)) > 1:
                raise self.choose(found, role)
            if found:
                return found[0]
        return None

    def need(self, *roles: str) -> int:
        if (column := self.find(*roles)) is None:
            raise self.lacks(roles[0])
        return column

    def lacks(self, role: str) -> InputError:
        return InputError(
            f'{self.where} has no "{role}" column, only {self.titles(range(len(self.header)))}. '
            f'Add one, or point to it with --column "HEADER={role}".'
        )

    def empty(self) -> InputError:
        return InputError(f"{self.where} has a header but no rows of data.")

    def choose(self, columns: Sequence[int], role: str) -> InputError:
        same = len({self.title(column) for column in columns}) < len(columns)
        example = f"column {columns[0] + 1}" if same else self.title(columns[0])
        return InputError(
            f'{self.where}: {self.titles(columns)} could each be the "{role}" column. '
            f'Choose with --column "{example}={role}".'
        )

    def labels(self, column: int) -> pd.Categorical:
        """A column of names, each on one line; NaN where the cell is empty."""
        codes, used = pd.factorize(self.cells[:, column])
        names = [" ".join(text.split()) or None for text in self.grid.texts.take(used).to_pylist()]
        return pd.Categorical(pd.array(names, "str")).take(codes)

    def texts(self, column: int | None) -> pd.Series:
        codes = np.zeros(len(self.cells), int) if column is None else self.cells[:, column]
        return pd.Series(self.grid.texts.take(codes), dtype="str").where(codes > 0)

    def cell(self, row: int, column: int) -> str:
        text = self.grid.texts[self.cells[row, column]].as_py()
        return text if len(text) <= 60 else f"{text[:60]}…"

    def error(self, row: int, message: str) -> InputError:
        return InputError(f"{self.where}, {self.line} {self.rows[row]}: {message}")

    def refuse(self, bad: np.ndarray, column: int, problem: str) -> None:
        """Stop at the first bad row, if there is one, and quote its cell."""
        if bad.any():
            row = int(np.argmax(bad))
            cell = f'"{self.cell(row, column)}"' if self.cell(row, column) else "the empty cell"
            raise self.error(row, f'{cell} under "{self.title(column)}" {problem}')

    def note(self, rows: np.ndarray, message: str) -> None:
        if rows.any():
            numbers = self.rows[rows]
            shown = listed([str(number) for number in numbers[:5]], len(numbers))
            self.notes.append(f"{self.where}, {self.line}{'s' * (len(numbers) > 1)} {shown}: {message}.")

    def drop(self, rows: np.ndarray, reason: str) -> None:
        if rows.any():
            self.note(rows, f"left out as {reason}")
            self.cells, self.rows = self.cells[~rows], self.rows[~rows]
            self.__dict__.pop("looks", None)
