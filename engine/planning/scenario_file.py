"""A scenario as a TOML file."""

import re
import tomllib
from datetime import date, datetime
from typing import Any

import tomli_w

from engine.core.errors import InputError
from engine.inputs.encodings import typed_text
from engine.inputs.files import File, content_of
from engine.planning.change import Change
from engine.planning.scenario import MOST_CHANGES, Scenario, located

LARGEST_MB = 4


def read_scenario(file: File, country: str | None = None) -> Scenario:
    """Read a file as an editor saved it. One that states no name is named after the file."""
    if len(content := content_of(file)) > LARGEST_MB * 2**20:
        raise InputError(f"{file.name} is too large for a scenario file: the limit is {LARGEST_MB} MB.")
    text = typed_text(file.name, content, country)
    with located(file.name):
        return from_toml(text, file.stem)


def from_toml(text: str, name: str = "Scenario") -> Scenario:
    try:
        values = _lower_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'This is not valid TOML: {error}. Text goes in straight quotes, as in kind = "cap", dates '
            "are written 2027-05-01, and numbers have no separators or units."
        ) from None
    tables = values.pop("change", None) or values.pop("changes", [])
    tables = tables if isinstance(tables, list) else [tables]
    if len(tables) > MOST_CHANGES:
        raise InputError(f"There are {len(tables):,} changes, and the limit is {MOST_CHANGES}.")
    if "kind" in values or "changes" in values or not all(isinstance(table, dict) for table in tables):
        raise InputError("Each change must start with a line [[change]].")
    changes = []
    for number, table in enumerate(tables, 1):
        with located(f"change {number}"):
            changes.append(_read_change(_lower_keys(table)))
    return Scenario.from_values({"name": name} | values | {"changes": changes})


def to_toml(scenario: Scenario) -> str:
    tables = [{"name": scenario.name, "diverted_pct": scenario.diverted_pct}]
    tables += [change.model_dump(exclude_defaults=True) for change in scenario.changes]
    return "\n[[change]]\n".join(map(tomli_w.dumps, tables))


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError("A key stands twice, in small and in capital letters. Keep one.")
    return lowered


def _read_change(values: dict[str, Any]) -> Change:
    if "start" in values:
        values.setdefault("end", values["start"])
    for key in values.keys() & {"start", "end"}:
        values[key] = _read_day(key, values[key])
    if isinstance(values.get("kind"), str):
        values["kind"] = values["kind"].strip().lower()
    if isinstance(values.get("spots"), str):
        values["spots"] = [values["spots"]]
    return Change.from_values(values)


def _read_day(key: str, value: object) -> date:
    """With the year first, a date reads one way only."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    parts = re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?([T ][\d:.]+)?", str(value).strip())
    try:
        if parts:
            return date(*map(int, parts.groups()[:3]))
    except ValueError:
        pass
    raise InputError(f"{key} is {value!r:.60}, but should be a date with the year first, such as 2027-05-01.")
