"""The countries that have a holiday calendar, with their subdivisions and time zones."""

from functools import cache
from importlib.resources import files

import holidays


@cache
def countries() -> dict[str, str]:
    """Names by ISO code, in the order of the names."""
    known = holidays.list_supported_countries(include_aliases=False)
    names = {code: name for code, name in _table("iso3166.tab") if code in known}
    # The database's own names for these are not the ones that people look for.
    names |= {"GB": "United Kingdom", "KR": "South Korea"}
    return dict(sorted(names.items(), key=lambda pair: pair[1]))


def subdivisions(country: str) -> dict[str, str]:
    """Names by code, for the states or provinces that the holiday calendar knows."""
    calendar = holidays.country_holidays(country)
    names = {code: name for name, code in reversed(calendar.subdivisions_aliases.items())}
    return {code: names.get(code, code) for code in calendar.subdivisions}


def zones(country: str) -> dict[str, str]:
    """The place of each of the country's time zones, as in ISO 6709."""
    return {zone: place for code, place, zone, *_ in _table("zone.tab") if code == country}


@cache
def _table(name: str) -> list[list[str]]:
    lines = (files("tzdata") / "zoneinfo" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
