"""How much of a history the papers' two models learn from."""

from engine.core.region import Region

MOST_CELLS = 1_000_000


def days_to_fit(history: Region, window: int) -> int:
    """A large region trains on its latest days: up to `MOST_CELLS` counts, but at least eight windows."""
    return min(len(history.dates), max(MOST_CELLS // len(history.spots), 8 * window))
