import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from engine.nn.review_pooling import ReviewPooling
from engine.reviews.alignment import Alignment, ReviewWindows
from tests.reviews.conftest import build_region

HALVING = Alignment(window=1, decay=math.log(2))
REGION = build_region([(1, "lake", "", 5), (2, "lake", "", 5), (5, "temple", "", 5)], days=6)
EMBEDDINGS = torch.tensor([[1.0, 0.0], [0.0, 1.0], [0.0, -2.0]])


@pytest.fixture
def pooling():
    """tanh(W e) is 0.5 for the first review and 0 for the others, so exp(q · ) is 6 and 1."""
    layer = ReviewPooling(2, 1)
    layer.project.weight.data = torch.tensor([[math.atanh(0.5), 0.0]])
    layer.query.data = torch.tensor([2 * math.log(6)])
    return layer


def pool(layer, region, dates):
    windows = ReviewWindows.build(region, dates, HALVING)
    return layer(EMBEDDINGS[windows.reviews], windows)


def test_pooling_matches_equation_8_by_hand(pooling):
    pooled = pool(pooling, REGION, REGION.dates).detach().numpy()
    # On day 2 the first review has 0.5 × 6 against the second's 1 × 1.
    lake = [[0, 0], [1, 0], [0.75, 0.25], [0, 1], [0, 1], [0, 1]]
    assert pooled[:, 0] == pytest.approx(np.array(lake), abs=1e-6)
    assert pooled[:, 1] == pytest.approx(np.array([[0, 0]] * 5 + [[0, -2]]), abs=1e-6)


def test_the_weights_of_a_day_are_those_of_equation_7(pooling):
    windows = ReviewWindows.build(REGION, REGION.dates, HALVING)
    weights = pooling.weights(EMBEDDINGS, windows).detach().numpy()
    assert weights[windows.window == windows.source[2, 0]] == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize(("start", "end"), [(0, 1), (0, 2), (2, 4), (3, 6), (4, 5), (5, 6)])
def test_a_span_pools_as_the_whole_history_does(pooling, start, end):
    whole = pool(pooling, REGION, REGION.dates)
    assert torch.equal(pool(pooling, REGION, REGION.dates[start:end]), whole[start:end])


def test_a_review_that_waits_to_be_encoded_is_left_out(pooling):
    region = replace(REGION, embeddings=np.array([[0.0], [np.nan], [0.0]]))
    assert pool(pooling, region, region.dates)[-1, 0].tolist() == pytest.approx([1, 0])


def test_training_teaches_it_which_review_to_heed():
    torch.manual_seed(0)
    layer = ReviewPooling(2, 4)
    optimiser = torch.optim.SGD(layer.parameters(), lr=2.0)
    for _ in range(100):
        optimiser.zero_grad()
        first_share = pool(layer, REGION, REGION.dates)[2, 0, 0]
        (1 - first_share).backward()
        optimiser.step()
    assert first_share > 0.95


def test_embeddings_of_other_reviews_are_refused(pooling):
    with pytest.raises(ValueError, match="one embedding for each"):
        pooling(EMBEDDINGS, ReviewWindows.build(REGION, REGION.dates[:2], HALVING))
