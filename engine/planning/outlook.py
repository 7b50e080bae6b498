"""The days that a manager plans for, and how crowded each spot may be on them."""

import pandas as pd

from engine.core.region import Region

STALE_DAYS = 61


def today(region: Region) -> pd.Timestamp:
    """The date in the region's time zone, or on this machine if it has none."""
    return pd.Timestamp(pd.Timestamp.now(region.timezone).date())
