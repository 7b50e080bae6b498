"""A row of `Outlook.table` in a manager's words and colours."""

from typing import Any

import pandas as pd

from dashboard import colours
from engine.planning.outlook import POSSIBLE, Outlook
from engine.planning.wording import about

COLOURS = {
    "crowded": colours.CROWDED,
    "busy": colours.BUSY,
    "calm": colours.CALM,
    "quiet": colours.QUIET,
    "closed": colours.MUTED,
    "unknown": colours.MUTED,
}
BADGES = {"crowded": "red", "busy": "orange", "calm": "green", "quiet": "blue"}
BY_CAPACITY = {"crowded": "Likely full", "busy": "May be crowded", "calm": "Room to spare"}
BY_USUAL = {"crowded": "Far above usual", "busy": "Above usual", "calm": "As usual", "quiet": "Below usual"}
NO_VISITORS = {"closed": "Closed", "unknown": "No forecast"}


def level(row: Any) -> str:
    return (NO_VISITORS | (BY_USUAL if pd.isna(row.capacity) else BY_CAPACITY))[row.level]


def badge(row: Any) -> str:
    return f":{BADGES.get(row.level, 'gray')}-badge[{level(row)}]"


def legend(outlook: Outlook) -> dict[str, str]:
    known = outlook.table.capacity.notna()
    scales = [BY_CAPACITY] * bool(known.any()) + [BY_USUAL] * (not known.all())
    words = {name: [scale[name] for scale in scales if name in scale] for name in BY_USUAL}
    entries = {" / ".join(texts): COLOURS[name] for name, texts in words.items() if texts}
    idle = [text for name, text in NO_VISITORS.items() if (outlook.table.level == name).any()]
    return entries | ({" / ".join(idle): colours.MUTED} if idle else {})


def likely(row: Any) -> str:
    """Likely 18,000–24,000."""
    low, high = about(row.low), about(row.plan_for)
    return f"About {about(row.expected)}" if low == high else f"Likely {low}–{high}"


def chance(value: float) -> str:
    """A forecast is never sure, so the scale stops short of both ends."""
    if value < POSSIBLE:
        return "under 1 in 10"
    return "over 9 in 10" if value > 1 - POSSIBLE else f"{int(10 * value + 0.5)} in 10"


def risk(row: Any) -> str:
    """How the day stands to the capacity, or else to the usual."""
    if pd.isna(row.capacity):
        if pd.isna(row.change):
            return "no recent counts to compare with"
        side = "above" if row.change > 0 else "below"
        return "about as usual" if abs(row.change) < 0.05 else f"{abs(row.change):.0%} {side} the usual"
    if pd.isna(row.chance_100):
        return f"{row.expected / row.capacity:.0%} of capacity"
    if row.chance_100 < POSSIBLE <= row.chance_80:
        return f"{chance(row.chance_80)} chance of passing 80% of capacity"
    return f"{chance(row.chance_100)} chance of {'selling out' if row.capped else 'passing capacity'}"


def summary(row: Any, between: str = "; ") -> str:
    return NO_VISITORS.get(row.level) or f"{likely(row)}{between}{risk(row)}"


def headline(outlook: Outlook) -> str:
    worst, days = outlook.attention, len(outlook.dates)
    rated = worst.capacity.notna()
    crowded, busy = worst.level == "crowded", worst.level == "busy"
    for found, one, many in (
        (rated & crowded, "is likely to fill up", "are likely to fill up"),
        (rated & busy, "may be crowded", "may be crowded"),
        (crowded | busy, "will likely be busier than usual", "will likely be busier than usual"),
    ):
        if count := found.sum():
            return (f"1 spot {one}" if count == 1 else f"{count:,} spots {many}") + _within(days)
    return ("No spot looks crowded" if rated.any() else "No spot looks unusually busy") + _within(days)


def _within(days: int) -> str:
    return "" if days == 1 else f" within {days} days"
