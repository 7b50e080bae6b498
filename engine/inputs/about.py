"""What `dataset.toml` says about a region."""

import tomllib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import tomli_w

from engine.core.calendar import Calendar
from engine.core.errors import InputError, unknown
from engine.core.region import Region
from engine.inputs.encodings import typed_text
from engine.inputs.files import content_of
from engine.inputs.words import fold

# A folder has no command line, so it settles its own doubtful files with these.
READING_KEYS = ("date_order", "decimal", "repeats", "encoding", "gcj02")


@dataclass(frozen=True)
class About:
    country: str
    subdivision: str | None = None
    name: str = "Region"
    timezone: str | None = None
    unit: str = "visitors"
    simulated: bool = False
    credit: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "country", fold(self.country).upper())
        subdivision = (self.subdivision or "").strip()
        object.__setattr__(
            self, "subdivision", (subdivision.upper() if len(subdivision) < 4 else subdivision) or None
        )
        try:
            Calendar(self.country, self.subdivision)
        except InputError:
            # A few codes, such as Austria's "Bgld" or Italy's cities, are not in capitals.
            object.__setattr__(self, "subdivision", subdivision or None)
            Calendar(self.country, self.subdivision)
        check_timezone(self.timezone)

    @classmethod
    def from_region(cls, region: Region) -> Self:
        own = {field.name: getattr(region, field.name) for field in fields(cls)[2:]}
        return cls(region.calendar.country, region.calendar.subdivision, **own)

    @property
    def region_fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)[2:]}

    def to_toml(self) -> str:
        return tomli_w.dumps({key: value for key, value in asdict(self).items() if value})


def check_timezone(name: str | None) -> None:
    try:
        if name:
            ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise InputError(unknown(str(name), sorted(available_timezones()), "the time zones")) from None


def read_about(path: Path) -> tuple[About, dict[str, Any]]:
    """The region's description, and the options that its files are to be read with."""
    try:
        values = {
            key.lower(): value
            for key, value in tomllib.loads(typed_text(path.name, content_of(path))).items()
        }
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f'{path.name} is not valid TOML: {error}. A line looks like country = "JP".'
        ) from None
    if not values.get("country"):
        raise InputError(
            f'{path.name} names no country. Add a line with its ISO code, such as country = "JP".'
        )
    known = [*(field.name for field in fields(About)), *READING_KEYS]
    for key in set(values) & set(known):
        flag = key in ("simulated", "gcj02")
        if not isinstance(values[key], bool if flag else str):
            raise InputError(f"{path.name}: {key} should be {'true or false' if flag else 'text in quotes'}.")
    values = {"name": path.resolve().parent.name} | {key: values[key] for key in known if values.get(key)}
    options = {key: values.pop(key) for key in READING_KEYS if key in values}
    try:
        return About(**values), options
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
