"""Numbers and days in a manager's words, the same on a page and in a report."""

from datetime import date

import pandas as pd


def about(count: float) -> str:
    """A forecast to three figures: 18,400."""
    return "–" if pd.isna(count) else f"{float(f'{count:.3g}'):,.0f}"


def signed(count: float) -> str:
    """A change to three figures: +18,400."""
    size = about(abs(count))
    return size if size in ("–", "0") else f"{'+' if count > 0 else '−'}{size}"


def percent(change: float) -> str:
    """A change in percent, with a decimal while it is small: +12%, −0.4%."""
    return "–" if pd.isna(change) else f"{change:+z,.{int(0.05 <= abs(change) < 9.95)}f}%".replace("-", "−")


def more_or_fewer(change: float) -> str:
    """12% more, 0.4% fewer."""
    return f"{percent(abs(change))[1:]} {'fewer' if change < 0 else 'more'}"


def between(low: float, high: float) -> str:
    return "no range" if pd.isna(low) else " to ".join(dict.fromkeys([about(low), about(high)]))


def day(date: date, year: bool = False) -> str:
    """Sat 2 Jan, with or without its year."""
    return f"{date:%a} {date.day} {date:%b}" + (f" {date.year}" if year else "")


def span(first: date, last: date, year: bool = False) -> str:
    """Sat 2 Jan to Mon 4 Jan."""
    return (
        day(last, year)
        if first == last
        else f"{day(first, year and first.year != last.year)} to {day(last, year)}"
    )


def diverted_and_lost(turned_away: float, diverted: float) -> str:
    """In whole people, who add up to those turned away."""
    return f"{round(diverted):,} go elsewhere, {round(turned_away) - round(diverted):,} are lost"


def turned_away(count: float, diverted: float, diverted_pct: float) -> str:
    """Two sentences, or nothing if nobody is."""
    if not round(count):
        return ""
    moved = diverted_and_lost(count, diverted)
    return f"{round(count):,} are turned away. If {diverted_pct:g}% try another spot: {moved}."
