"""What the user can say about a file, where the file does not say it itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.core.errors import InputError, unknown
from engine.inputs.words import ROLES

# Spots come first, since every other kind refers to them.
KINDS = ("spots", "visits", "weather", "drivers", "reviews", "flows", "events")
CHOICES = {
    "kind": KINDS,
    "date_order": ("dmy", "mdy", "ymd"),
    "decimal": (".", ","),
    "repeats": ("add", "first", "last"),
}
COLUMN_ROLES = (*ROLES, "spot_counts")


@dataclass(frozen=True)
class Options:
    """Each is an option of `convert` and `import`, and none is needed for a file that reads one way only.

    - `columns`: header → one of `COLUMN_ROLES`. Several `visitors` columns are added up.
    - `repeats`: what to do with different counts for one day. `count_rows`: each row is one visitor.
    - `spot`: the spot of a file that names none. `spot_names`: name in the file → one of your spots.
    - `new_spots`: names that match no spot become new spots.
    - `country`, `timezone`: the region's, which help with encodings, coordinates and times given in UTC.
    """

    kind: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    decimal: str | None = None
    repeats: str | None = None
    count_rows: bool = False
    sheet: str | None = None
    encoding: str | None = None
    gcj02: bool = False
    spot: str | None = None
    spot_names: Mapping[str, str] = field(default_factory=dict)
    new_spots: bool = False
    country: str | None = None
    timezone: str | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                listed = ", ".join(f'"{choice}"' for choice in choices)
                raise InputError(f'"{value}" is not a {name.replace("_", " ")}. Choose from {listed}.')
        for role in self.columns.values():
            if role not in COLUMN_ROLES:
                raise InputError(unknown(role, COLUMN_ROLES, "the roles of a column"))
