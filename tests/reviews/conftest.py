from dataclasses import replace

import pandas as pd
import pytest

from engine.core.calendar import Calendar
from engine.core.region import Region

START = pd.Timestamp("2025-03-01")


def build_region(reviews, days=8, spots=("lake", "temple")):
    """A region with flat counts, and reviews given as (day from the first count, spot, text, rating)."""
    cells = pd.MultiIndex.from_product([pd.date_range(START, periods=days), spots], names=["date", "spot_id"])
    region = Region.from_tables(cells.to_frame(index=False).assign(visitors=100.0), Calendar("CN"))
    table = pd.DataFrame(reviews, columns=region.reviews.columns)
    table["date"] = START + pd.to_timedelta(table.date, unit="D")
    table = table.astype(region.reviews.dtypes).sort_values("date", kind="stable", ignore_index=True)
    return replace(region, reviews=table)


@pytest.fixture(scope="session")
def reviewed():
    return build_region
