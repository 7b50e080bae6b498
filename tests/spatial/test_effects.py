import numpy as np
import pytest

from engine.core.errors import InputError
from engine.spatial.effects import effects, ripple
from engine.spatial.spillover import Specification, Spillover
from tests.spatial.planted import planted


@pytest.fixture(scope="module")
def spillover():
    return Spillover(planted(10, 600, rho=0.4, beta=-0.1, theta=0.2))


def impacts(fit, beta, theta, rho):
    weights = fit.panel.weights.toarray()
    return np.linalg.solve(np.eye(10) - rho * weights, beta * np.eye(10) + theta * weights)


def test_effects_and_their_intervals_match_simulation_with_full_matrices(spillover):
    def summary(estimates):
        matrix = impacts(spillover.fit, *estimates)
        return np.array([np.trace(matrix), matrix.sum() - np.trace(matrix), matrix.sum()]) / 10

    fit, found = spillover.fit, effects(spillover.fit).loc["price"]
    draws = np.random.default_rng(0).multivariate_normal(fit.estimates, fit.covariance, 3000)
    bounds = np.quantile([summary(draw) for draw in draws], [0.025, 0.975], axis=0)
    assert found.estimate.to_numpy() == pytest.approx(summary(fit.estimates), abs=1e-6)
    assert (found.high - found.low).to_numpy() == pytest.approx(bounds[1] - bounds[0], rel=0.1)


def test_dearer_hotels_ripple_out_as_a_column_of_the_impact_matrix(spillover):
    found = ripple(spillover.fit, "s0003", "price", 2)
    expected = 100 * np.expm1(2 * impacts(spillover.fit, *spillover.fit.estimates)[:, 3])
    assert found.estimate.to_numpy() == pytest.approx(expected)
    assert (found.low < found.estimate).all() and (found.estimate < found.high).all()


def test_a_busier_spot_lifts_most_the_one_that_leans_on_it_most(spillover):
    found = ripple(spillover.fit, "s0003").estimate
    assert found["s0003"] == pytest.approx(10)
    assert found.drop("s0003").between(0, 10).all()
    assert found.drop("s0003").idxmax() == found.index[spillover.panel.weights.toarray()[:, 3].argmax()]
    with pytest.raises(InputError, match="not one of the spots"):
        ripple(spillover.fit, "nowhere")


def test_an_error_model_has_no_indirect_effect():
    fit = Spillover(planted(lam=0.5), Specification("sem")).fit
    beta = fit.estimates["price"]
    assert effects(fit).estimate.tolist() == pytest.approx([beta, 0, beta])


def test_sentences_give_the_direction_and_own_up_to_doubt(spillover):
    spread, price = spillover.sentences()
    assert "more visitors" in spread
    assert "price rises by 1 " in price and price.index("fewer visitors") < price.index("more visitors")
    assert "no clear change" in Spillover(planted()).sentences()[0]
