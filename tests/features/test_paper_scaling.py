import numpy as np
import pytest

from engine.features.paper_scaling import PaperScaling, fill_gaps, to_counts, to_scores
from tests.spatial.planted import region_of

NAN = np.nan


def test_gaps_are_interpolated_in_the_training_span_and_filled_from_the_past_after_it():
    scores = np.array([[1, NAN, NAN, 4, NAN, 8, NAN, NAN, NAN, NAN, 5]]).T
    assert fill_gaps(scores, training_days=5)[:, 0].tolist() == [1, 2, 3, 4, 4, 8, 8, 8, 8, 0, 5]
    assert fill_gaps(scores, training_days=0)[:5, 0].tolist() == [1, 1, 1, 4, 4]


def test_counts_are_winsorised_and_standardised_by_the_training_span():
    counts = 1000.0 + np.random.default_rng(0).permutation(201)[:, None]
    place = np.zeros(1)
    scales = PaperScaling.fit(region_of(counts, place, place)).of_spots(region_of(2 * counts, place, place))
    scores = to_scores(counts, scales)
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1))
    # Of 1000 to 1200, the 0.5th and 99.5th percentiles are 1001 and 1199.
    extremes = to_scores(np.array([[0.0], [1100.0], [9000.0]]), scales)
    assert to_counts(extremes, scales)[:, 0] == pytest.approx([1001, 1100, 1199])
