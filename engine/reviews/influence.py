"""The reviews behind one spot's sentiment on one day."""

import numpy as np
import pandas as pd

from engine.core.days import Day
from engine.core.errors import InputError, unknown
from engine.core.region import Region
from engine.reviews.alignment import PAPER, Alignment, ReviewWindows


def weightiest_reviews(
    region: Region,
    scores: np.ndarray,
    spot_id: str,
    day: Day,
    count: int = 5,
    alignment: Alignment = PAPER,
    salience: np.ndarray | None = None,
) -> pd.DataFrame:
    """The reviews that weighed most, with their `sentiment` and `weight`, a share of the day's whole.

    The weight is w_k (Eq. 5), or π_k (Eq. 7) given a network's `ReviewPooling.salience` for every review. On
    a day without reviews, they are those that it carries forward. Ties go to the stronger sentiment.
    """
    if spot_id not in region.spot_ids:
        raise InputError(unknown(spot_id, region.spot_ids, "your spots"))
    usable = ~np.isnan(scores)
    if salience is not None and region.embeddings is not None:
        usable &= ~np.isnan(region.embeddings[:, 0])
    windows = ReviewWindows.build(region, pd.DatetimeIndex([day]), alignment, usable)
    pairs = windows.window == windows.source[0, region.spot_ids.get_loc(spot_id)]
    rows = windows.reviews[windows.review[pairs]]
    weight = windows.weight[pairs] * (1 if salience is None else salience[rows])
    table = region.reviews.iloc[rows].assign(sentiment=scores[rows], weight=weight / weight.sum())
    return table.iloc[np.lexsort([-np.abs(scores[rows]), -weight])[:count]]
