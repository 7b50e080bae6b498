"""Counts and lists, as they stand in a message."""

from collections.abc import Sequence


def listed(items: Sequence[str], count: int | None = None, most: int = 8) -> str:
    shown = list(items[:most])
    more = (len(items) if count is None else count) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def counted(number: int, thing: str) -> str:
    """1 day, 2 days."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
