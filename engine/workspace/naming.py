"""Which spot each name in an import means. A spot is only ever created on purpose."""

import re
from dataclasses import replace
from sqlite3 import Connection

import numpy as np
import pandas as pd

from engine.core.errors import InputError
from engine.inputs.limits import check_region
from engine.inputs.matching import SpotIndex, with_spots
from engine.inputs.options import Options
from engine.inputs.reading import Reading
from engine.inputs.words import fold
from engine.workspace import counts, rows
from engine.workspace.series import Cells

REMEDY = ' Match a name with --same "NAME=SPOT", or add it as a spot with --new-spots.'
_MONTHS = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?"
    "|dec(ember)?"
)
_VERSIONS = re.compile(
    rf"(\d\d?[-. ]){{0,2}}\d{{4,}}年?([-.t ]?\d\d?[月日]?)*|\d\d?[月日월일]|\(\d+\)"
    rf"|\b({_MONTHS}|copy|final|v\d+)\b|副本"
)


def spot_index(db: Connection) -> SpotIndex:
    spots = rows.read_spots(db)
    names = dict(zip(spots.spot_id, spots["name"], strict=True))
    return SpotIndex(names, rows.read_settings(db, "aliases"))


class Namer:
    """Names the spots of one import's files, and remembers what it learns for the next import."""

    def __init__(self, db: Connection, options: Options, by: int) -> None:
        self._db, self._options, self._by = db, options, by
        self.created: list[str] = []
        self._index = spot_index(self._db)
        self._first_import = not self._index.names
        self._listed = False

    def spots_of(self, reading: Reading) -> pd.DataFrame:
        """A list of spots creates those that are new, and describes those that exist."""
        spots, self._listed = reading.table, True
        self._learn(list(spots.spot_id))
        own, ids = set(spots.spot_id), []
        for label, name in zip(spots.spot_id, spots["name"], strict=True):
            found = self._index.find(label)
            # Counts that came first, under the spots' names, made spots whose id is the name.
            if found is None and pd.notna(name) and (named := self._index.find(name)):
                found = named if fold(named) == fold(name) else None
            ids.append(label if found is None or (found != label and found in own) else found)
        if (twice := pd.Index(ids).duplicated()).any():
            raise InputError(f'{reading.name}: two rows describe the spot "{ids[twice.argmax()]}".')
        aliases = {fold(label): spot for label, spot in zip(spots.spot_id, ids, strict=True) if label != spot}
        rows.put_settings(self._db, "aliases", aliases, self._by)
        self._create([spot for spot in ids if spot not in self._index.names])
        return spots.assign(spot_id=ids)

    def name(self, reading: Reading) -> Reading:
        self._index = spot_index(self._db)
        self._learn(list(self._index.match(reading)))
        found = self._index.match(reading)
        if "" in found and (found[""] is None or self._options.spot):
            found[""] = self._spot_of_file(reading)
            note = f'{reading.name} names no spot, and is read as "{found[""]}".'
            reading = replace(reading, notes=[*reading.notes, note])
        if self._may_create(reading):
            new = {label: label for label, spot in found.items() if spot is None}
            self._create(list(new))
            found |= new
        return with_spots(reading, found, self._index, REMEDY)

    def _may_create(self, reading: Reading) -> bool:
        return reading.kind == "visits" and (
            self._options.new_spots or (self._first_import and not self._listed)
        )

    def _learn(self, labels: list[str]) -> None:
        present = set(map(fold, labels))
        given = {
            fold(label): spot for label, spot in self._options.spot_names.items() if fold(label) in present
        }
        if rows.put_settings(
            self._db, "aliases", {k: self._index.need(v) for k, v in given.items()}, self._by
        ):
            self._index = spot_index(self._db)

    def _create(self, spot_ids: list[str]) -> None:
        if spot_ids:
            check_region("The workspace, with this import,", len(self._index.names) + len(spot_ids))
            rows.add_spots(self._db, spot_ids, self._by)
            self.created += spot_ids
            self._index = spot_index(self._db)

    def _spot_of_file(self, reading: Reading) -> str:
        """A file that names no spot goes by its own name without dates, then by its layout."""
        family = " ".join(re.findall(r"\w+", _VERSIONS.sub(" ", fold(reading.stem))))
        keys = [f"name {family}", f"layout {reading.layout}"]
        seen = rows.read_settings(self._db, "files")
        by_name, by_layout = (
            [spot for spot in seen.get(key, []) if spot in self._index.names] for key in keys
        )
        label = self._options.spot or reading.stem
        spot = self._index.find(label) or (None if self._options.spot else self._index.find(family))
        if spot is None and not self._options.spot:
            guesses = [] if self._options.new_spots else [by_name]
            if not self._may_create(reading):
                guesses += [list(self._index.names), by_layout]
            spot = next((guess[0] for guess in guesses if len(guess) == 1), None)
            # Under an unfamiliar name, even one different count may be another spot's and not a correction.
            least = 3 if spot in by_name else 1
            if spot is not None and reading.kind == "visits" and self._contradicts(reading, spot, least):
                raise InputError(
                    f'{reading.name} names no spot, and its counts differ from those of "{spot}" on the '
                    f'same days. Replace them with --spot "{spot}", or add a spot with --new-spots.'
                )
        if spot is None:
            if not self._may_create(reading):
                cause = (
                    self._index.doubt(label) if self._options.spot else "It does not say which spot it is of."
                )
                raise InputError(
                    f"{reading.name}: {cause} Name one with --spot; for a new one, add --new-spots."
                )
            self._create([spot := label])
        learnt = zip(keys, (by_name, by_layout), strict=True)
        rows.put_settings(self._db, "files", {key: sorted({*old, spot}) for key, old in learnt}, self._by)
        return spot

    def _contradicts(self, reading: Reading, spot: str, least: int) -> bool:
        table = reading.table[reading.table.spot_id == ""]
        cells = Cells(self._db, table.date, pd.Series(spot, table.index))
        old = cells.get(counts.KIND, "visitors")
        shared = (old > 0) & np.isnan(cells.get(counts.KIND, "unfinished"))
        differing = (old != table.visitors.to_numpy())[shared]
        return bool(len(differing) >= least and differing.mean() > 0.5)
