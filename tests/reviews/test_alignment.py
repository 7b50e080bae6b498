import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.reviews.alignment import Alignment, ReviewWindows, align, daily_sentiment
from tests.reviews.conftest import build_region

HALVING = Alignment(window=2, decay=math.log(2))
posts = st.lists(
    st.tuples(st.integers(-12, 12), st.sampled_from(["lake", "temple"]), st.just(""), st.floats(-1, 1)),
    max_size=12,
)
alignments = st.builds(Alignment, st.integers(0, 4), st.floats(0, 1))


def sentiment_of(region, alignment=HALVING):
    return daily_sentiment(region, region.reviews.rating.to_numpy(), alignment)


def test_sentiment_matches_equation_6_by_hand():
    region = build_region(
        [(1, "lake", "", 1.0), (2, "lake", "", -0.5), (2, "lake", "", 0.2), (6, "temple", "", -1)]
    )
    # Day 2: (0.5 - 0.5 + 0.2) / 2.5. Day 3 halves every weight. Day 4 has lost the first review.
    assert sentiment_of(region)[:, 0] == pytest.approx([0, 1, 0.08, 0.08, -0.15, -0.15, -0.15, -0.15])
    assert sentiment_of(region)[:, 1] == pytest.approx([0, 0, 0, 0, 0, 0, -1, -1])
    _, weight = align(region, region.reviews.rating.to_numpy(), HALVING)
    assert weight[:, 0] == pytest.approx([0, 1, 2.5, 1.25, 0.5, 0, 0, 0])


def test_a_review_without_a_score_or_a_known_spot_is_skipped():
    region = build_region(
        [(0, "lake", "", 0.5), (5, "lake", "", np.nan), (5, "zoo", "", -1), (5, None, "", -1)]
    )
    assert sentiment_of(region) == pytest.approx(np.tile([0.5, 0], (8, 1)))


@given(posts, alignments)
def test_sentiment_matches_a_loop_over_days(reviews, alignment):
    expected = {"lake": [0.0], "temple": [0.0]}
    for spot, series in expected.items():
        for day in range(-12, 8):
            near = [
                (day - t, s) for t, at, _, s in reviews if at == spot and 0 <= day - t <= alignment.window
            ]
            weights = [math.exp(-alignment.decay * age) for age, _ in near]
            series.append(np.average([s for _, s in near], weights=weights) if near else series[-1])
    assert sentiment_of(build_region(reviews), alignment) == pytest.approx(
        np.transpose([series[-8:] for series in expected.values()]), abs=1e-5
    )


@given(posts, st.integers(0, 7))
def test_a_review_posted_after_a_day_does_not_move_that_day(reviews, day):
    later = build_region([*reviews, (day + 1, "lake", "", -1.0)])
    assert np.array_equal(sentiment_of(later)[: day + 1], sentiment_of(build_region(reviews))[: day + 1])


def test_a_span_takes_only_the_reviews_that_it_needs():
    days = [(0, "lake"), (1, "lake"), (1, "lake"), (5, "temple"), (7, "temple")]
    region = build_region([(day, spot, "", 0) for day, spot in days])
    assert ReviewWindows.build(region, region.dates[5:7], HALVING).reviews.tolist() == [1, 2, 3]


@pytest.mark.parametrize("settings", [{"window": -1}, {"window": 10**6}, {"decay": -1}, {"decay": np.nan}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(InputError):
        Alignment(**settings)
