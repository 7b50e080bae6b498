"""Bad news in the reviews that is more than chance: a spot's dips, and topics whose complaints grow."""

import numpy as np
import pandas as pd

from engine.core.days import day_numbers
from engine.core.region import Region
from engine.core.trailing import trailing_sum
from engine.reviews.topics import ages

WEEK = 7
FEWEST_REVIEWS = 3
# In standard errors. Every week of every spot is tried, so a dip must be the clearer of the two.
CLEAR_DIP, CLEAR_CHANGE = 3.0, 2.0
DIPS_APART = 21
# In sentiment, which makes it half a star.
SMALLEST_DIP = 0.25


def dips(region: Region, scores: np.ndarray, dates: pd.DatetimeIndex) -> pd.DataFrame:
    """The weeks of `dates` in which a spot's reviews were clearly below its mean, the latest first.

    Each has `spot_id`, its worst day as `date`, the number of `reviews`, their `sentiment`, and the `usual`.
    """
    day, spot = day_numbers(region.reviews.date, dates), region.spot_ids.get_indexer(region.reviews.spot_id)
    kept = (day >= 0) & (day < len(dates)) & (spot >= 0) & ~np.isnan(scores)
    count, total, squares = sums = np.zeros((3, len(dates), len(region.spots)))
    for power, grid in enumerate(sums):
        np.add.at(grid, (day[kept], spot[kept]), scores[kept] ** power)
    seen = np.maximum(count.sum(axis=0), 1)
    usual = total.sum(axis=0) / seen
    spread = np.sqrt(np.maximum(squares.sum(axis=0) / seen - usual**2, 1e-6))

    lack, reviews = usual * count - total, trailing_sum(count, WEEK)
    fall = trailing_sum(lack, WEEK) / np.maximum(reviews, 1)
    depth = np.where((reviews >= FEWEST_REVIEWS) & (fall > SMALLEST_DIP), fall * np.sqrt(reviews) / spread, 0)
    # Of two weeks that are equally bad, the earlier is the dip.
    depth -= 1e-9 * np.arange(len(dates))[:, None]
    deepest = pd.DataFrame(depth).rolling(2 * DIPS_APART + 1, 1, center=True).max().to_numpy()
    rows = []
    for end, at in np.argwhere((depth >= CLEAR_DIP) & (depth >= deepest)).tolist():
        week = np.arange(max(end - WEEK + 1, 0), end + 1)
        worst, mean = week[lack[week, at].argmax()], usual[at] - fall[end, at]
        rows.append((region.spot_ids[at], dates[worst], round(reviews[end, at]), mean, usual[at]))
    found = pd.DataFrame(rows, columns=["spot_id", "date", "reviews", "sentiment", "usual"])
    return found.sort_values("date", ascending=False, kind="stable")


def complaint_trends(reviews: pd.DataFrame) -> pd.DataFrame:
    """By `topic` of `assign_topics`, the most complaints first.

    `recent` counts those of the last 90 days of reviews, and `before` those of the 90 days before. `trend` is
    "growing" or "easing" where their share of all reviews moved by more than chance, and else "steady".
    """
    age = ages(reviews)
    recent, before = (
        ((reviews.sentiment < 0) & (age == span)).groupby(reviews.topic).sum() for span in (0, 1)
    )
    # If nothing changed, each complaint would be a recent one as often as any review is.
    both, share = recent + before, (age == 0).sum() / max((age <= 1).sum(), 1)
    change = (recent - both * share) / np.sqrt(both * share * (1 - share))
    trend = np.select([change > CLEAR_CHANGE, change < -CLEAR_CHANGE], ["growing", "easing"], "steady")
    table = pd.DataFrame({"recent": recent, "before": before, "trend": trend})
    return table.sort_values(["recent", "before"], ascending=False, kind="stable")
