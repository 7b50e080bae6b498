import math

import numpy as np
import pytest

from engine.core.errors import InputError
from engine.reviews.alignment import Alignment
from engine.reviews.influence import weightiest_reviews
from tests.reviews.conftest import build_region

REGION = build_region(
    [(1, "lake", "old", 5), (2, "lake", "new", 1), (2, "temple", "x", 3), (7, "lake", "y", 3)]
)
SCORES = np.array([1.0, -1.0, 0.0, 0.0])


def weights(day, **options):
    table = weightiest_reviews(
        REGION, SCORES, "lake", REGION.dates[day], alignment=Alignment(2, math.log(3)), **options
    )
    return list(zip(table.text, table.weight.round(6), strict=True))


def test_recent_reviews_weigh_most():
    assert weights(2) == [("new", 0.75), ("old", 0.25)]


def test_attention_can_put_an_older_review_first():
    assert weights(2, salience=np.array([12.0, 1, 1, 1]), count=1) == [("old", 0.8)]


def test_a_quiet_day_shows_the_reviews_that_it_carries():
    assert weights(6) == [("new", 1)]
    assert weights(0) == []


def test_a_mistyped_spot_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "lake"'):
        weightiest_reviews(REGION, SCORES, "lakes", "2025-03-03")
