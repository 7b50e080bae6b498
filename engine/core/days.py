"""Days: one of them, today, and where each stands in a run."""

import numpy as np
import pandas as pd

DAY = pd.Timedelta(days=1)

type Day = pd.Timestamp | str


def today_in(timezone: str | None) -> pd.Timestamp:
    """The date in that time zone, or on this machine if there is none."""
    return pd.Timestamp(pd.Timestamp.now(timezone or None).date())


def day_numbers(days: pd.Series, dates: pd.DatetimeIndex) -> np.ndarray:
    """The row of each of `days` in the consecutive `dates`; it may lie before or after them."""
    return (days.to_numpy("datetime64[D]") - dates[0].to_datetime64().astype("datetime64[D]")).astype(int)
