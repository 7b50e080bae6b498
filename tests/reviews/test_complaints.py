import numpy as np
import pandas as pd
import pytest

from engine.reviews.complaints import complaint_trends, dips
from tests.reviews.conftest import START, build_region


def dips_of(slump):
    """Three reviews a day at each spot, and at the lake a change of `slump` on days 100 to 104."""
    random = np.random.default_rng(0)
    rows = [
        (day, spot, "", random.uniform(0.2, 0.8) + slump * (spot == "lake" and 100 <= day <= 104))
        for day in range(200)
        for spot in ("lake", "temple") * 3
    ]
    region = build_region(rows, days=200)
    return dips(region, region.reviews.rating.to_numpy(), region.dates)


def test_a_planted_slump_is_one_dip_on_one_of_its_days():
    (dip,) = dips_of(-1).itertuples()
    assert dip.spot_id == "lake" and 100 <= (dip.date - START).days <= 104 and dip.reviews == 21
    assert (dip.sentiment, dip.usual) == pytest.approx((0.5 - 5 / 7, 0.5 - 5 / 200), abs=0.08)


def test_chance_and_praise_are_no_dips():
    assert dips_of(0).empty and dips_of(1).empty


def test_one_angry_review_is_no_dip():
    region = build_region(
        [(day, "lake", "", -1 if day == 100 else 0.9) for day in range(0, 200, 10)], days=200
    )
    assert dips(region, region.reviews.rating.to_numpy(), region.dates).empty


def test_complaints_grow_only_if_they_outgrow_the_reviews():
    counts = {
        ("Price", -1): (10, 60),
        ("Food", -1): (20, 40),
        ("Shops", -1): (30, 10),
        ("Scenery", 1): (140, 290),
    }
    reviews = pd.DataFrame(
        [
            (START + pd.Timedelta(days=day), topic, sentiment)
            for (topic, sentiment), sizes in counts.items()
            for day, size in zip((0, 100), sizes, strict=True)
            for _ in range(size)
        ],
        columns=["date", "topic", "sentiment"],
    )
    trends = complaint_trends(reviews)
    assert trends.trend.to_dict() == {
        "Price": "growing",
        "Food": "steady",
        "Shops": "easing",
        "Scenery": "steady",
    }
    assert trends.iloc[0].tolist() == [60, 10, "growing"]
    assert (complaint_trends(reviews[reviews.date > START]).trend == "steady").all()
