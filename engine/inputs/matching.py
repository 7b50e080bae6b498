"""From the names in a file to the ids of the user's spots. A match is certain, or it is not made."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from engine.core.errors import InputError, unknown
from engine.core.phrases import listed
from engine.inputs.daily import one_count_a_day
from engine.inputs.reading import Reading
from engine.inputs.reviews import repeated
from engine.inputs.words import fold

SPOT_KEYS = ("spot_id", "from_spot_id", "to_spot_id")


class SpotIndex:
    """Finds a spot by its id, then by a name that the user taught, then by its name."""

    def __init__(self, names: Mapping[str, str], aliases: Mapping[str, str] | None = None) -> None:
        self.names = dict(names)
        self._aliases = {fold(label): spot for label, spot in (aliases or {}).items() if spot in names}
        # A spreadsheet turns the id 007 into 7.
        spellings = [
            [(fold(spot), spot) for spot in names],
            [(fold(name), spot) for spot, name in names.items()],
            [(spot.lstrip("0"), spot) for spot in names if spot.isdecimal()],
        ]
        self._lookups: list[dict[str, list[str]]] = [defaultdict(list) for _ in spellings]
        for lookup, pairs in zip(self._lookups, spellings, strict=True):
            for spelling, spot in pairs:
                lookup[spelling].append(spot)

    def find(self, label: str) -> str | None:
        if label in self.names:
            return label
        spelling = fold(label)
        found = next((lookup[spelling] for lookup in self._lookups if spelling in lookup), [])
        return self._aliases.get(spelling) or (found[0] if len(found) == 1 else None)

    def need(self, label: str) -> str:
        if (spot := self.find(label)) is None:
            raise InputError(self.doubt(label))
        return spot

    def doubt(self, label: str) -> str:
        if len(found := self._lookups[1].get(fold(label), [])) > 1:
            return f'"{label}" is the name of several spots: {listed(found)}. Use an id.'
        return unknown(label, [*self.names, *self.names.values()], "your spots")

    def match(self, reading: Reading) -> dict[str, str | None]:
        """Each label in the file, and its spot if it has one."""
        others = reading.other_names
        return {
            label: self.find(label) or self.find(others.get(label, label)) for label in labels_in(reading)
        }


def labels_in(reading: Reading) -> list[str]:
    columns: Iterable[pd.Series] = (reading.table[key] for key in SPOT_KEYS if key in reading.table)
    return sorted({label for column in columns for label in column.dropna().unique()})


def with_spots(
    reading: Reading, spots: Mapping[str, str | None], index: SpotIndex, remedy: str = ""
) -> Reading:
    """Put ids in place of labels. Reviews of an unknown spot are listed, and other such rows refused."""
    table, notes = reading.table.copy(deep=False), list(reading.notes)
    strangers = [label for label, spot in spots.items() if spot is None]
    if strangers and reading.kind != "reviews":
        row = f", row {table.row[table.spot_id == strangers[0]].min()}" if reading.kind == "visits" else ""
        others = [f'"{label}"' for label in strangers[1:]]
        also = f" Also unknown: {listed(others, most=5)}." if others else ""
        raise InputError(f"{reading.name}{row}: {index.doubt(strangers[0])}{also}{remedy}")
    if strangers:
        counts = table.spot_id[table.spot_id.isin(strangers)].astype("str").value_counts()
        notes += [
            f"{reading.name}: left out {n:,} of the reviews: {index.doubt(label)}"
            for label, n in counts[:20].items()
        ]
        if len(counts) > 20:
            notes.append(f"{reading.name}: left out {counts[20:].sum():,} more reviews of unknown spots.")
        table = table[~table.spot_id.isin(strangers)]

    for key in set(SPOT_KEYS) & set(table):
        labels = pd.Categorical(table[key])
        ids = pd.Categorical(pd.array([spots.get(label) for label in labels.categories], "str"))
        table[key] = ids.take(labels.codes, allow_fill=True)
    if reading.kind == "visits" and len(set(spots.values())) < len(spots):
        table = one_count_a_day(reading.name, table, reading.choices.get("repeats"))
    elif reading.kind == "reviews" and (again := repeated(table)).any():
        notes.append(f"{reading.name}: left out {again.sum():,} repeated reviews.")
        table = table[~again]
    elif reading.kind in ("weather", "drivers", "flows"):
        table = table.drop_duplicates()
        if (clash := table.duplicated([key for key in ("date", *SPOT_KEYS) if key in table])).any():
            named = table[clash].select_dtypes(exclude="number").head(1).astype("str").iloc[0].dropna()
            raise InputError(f"{reading.name}: {', '.join(named)} comes twice, with different values.")
    return replace(reading, table=table, notes=notes)
