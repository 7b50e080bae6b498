"""What an import adds and changes."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

import pandas as pd

from engine.core.phrases import listed


@dataclass(frozen=True)
class Change:
    """The rows of one file that are new, that replace others, and that are there already."""

    file: str
    kind: str
    added: int
    changed: int
    unchanged: int
    first: str | None = None
    last: str | None = None

    def __str__(self) -> str:
        span = f", {self.first} to {self.last}" if self.first else ""
        return (
            f"{self.file} ({self.kind}{span}): {self.added:,} added, {self.changed:,} changed, "
            f"{self.unchanged:,} already there."
        )


@dataclass(frozen=True)
class Summary:
    """`corrections` has the first counts that were replaced, each with `date, spot_id, old, new`.

    `number` and `at` are set once the import is in the log. One that changes nothing is not logged.
    """

    changes: list[Change]
    new_spots: list[str] = field(default_factory=list)
    corrections: list[dict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    number: int | None = None
    at: str | None = None

    @classmethod
    def from_json(cls, text: str, number: int, at: str) -> Self:
        values = json.loads(text)
        changes = [Change(**change) for change in values["changes"]]
        return cls(**values | {"changes": changes, "number": number, "at": at})

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, self.changes))

    @property
    def changes_anything(self) -> bool:
        return any(change.added or change.changed for change in self.changes)

    def lines(self) -> list[str]:
        lines = [str(change) for change in self.changes]
        if self.new_spots:
            lines.append(f"New spots: {listed(self.new_spots)}.")
        corrected = "Corrected: {spot_id} on {date}, from {old:,.10g} to {new:,.10g}."
        return lines + [corrected.format(**correction) for correction in self.corrections[:5]] + self.notes
