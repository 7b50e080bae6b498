import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import spreg
from scipy import stats

from engine.spatial import likelihood
from engine.spatial.models import fit_panel, lm_tests
from engine.spatial.panel import NoSpatialModel, Panel
from engine.spatial.spillover import Specification, Spillover
from engine.spatial.weights import Weighting, to_graph
from tests.spatial.planted import long_table, planted


def fit(region, kind="sdm", effects="all"):
    return fit_panel(Panel.from_region(region, Weighting(), effects), kind)


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize("kind", ["sar", "sem", "sdm"])
@pytest.mark.parametrize("rho", [-0.4, 0.4, 0.85])
def test_with_spot_effects_alone_the_fit_is_spregs(kind, rho):
    region = planted(9, 30, rho=rho, theta=0.2)
    panel = Panel.from_region(region, Weighting(), "spot")
    panel = replace(panel, regressors={"price": panel.regressors["price"]})
    estimator = spreg.ML_ErrorFE if kind == "sem" else spreg.ML_LagFE
    reference = estimator(
        panel.outcome.reshape(-1, 1),
        panel.regressors["price"].reshape(-1, 1),
        to_graph(panel.weights, panel.spot_ids).to_W(),
        slx_lags=int(kind == "sdm"),
    )
    found = fit_panel(panel, kind)
    assert found.to_frame().estimate.to_numpy() == pytest.approx(reference.betas.ravel(), abs=2e-4)
    assert found.to_frame().std_error.to_numpy() == pytest.approx(np.diag(reference.vm) ** 0.5, abs=1e-4)
    assert found.log_likelihood == pytest.approx(float(np.squeeze(reference.logll)), abs=1e-2)


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize(
    ("kind", "truth", "expected"),
    [
        ("sar", {"rho": 0.5}, {"price": 0.3, "rho": 0.5}),
        ("sem", {"lam": 0.5}, {"price": 0.3, "lambda": 0.5}),
        ("sdm", {"rho": 0.4, "theta": -0.2}, {"price": 0.3, "W_price": -0.2, "rho": 0.4}),
    ],
)
def test_planted_coefficients_are_recovered(kind, truth, expected, gaps):
    region = planted(25, 1500, shock=0.3, uneven=0.4, gaps=gaps, **truth)
    assert fit(region, kind).estimates.to_dict() == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("spots", [6, 50])
def test_a_shared_shock_is_not_spillover(spots):
    region = planted(spots, 1500, shock=0.3, uneven=0.4)
    assert abs(fit(region).strength) < 0.06
    assert fit(region, effects="spot").strength > 0.4


def test_neighbours_with_the_same_weekly_rhythm_and_seasons_are_not_spillover():
    region = planted(20, 700)
    north = (region.spots.lat > region.spots.lat.median()).to_numpy()
    rhythm = (region.dates.day_of_week >= 5) + np.sin(np.arange(700) / 58)
    region = replace(region, visits=region.visits * np.exp(np.outer(rhythm, north)))
    assert abs(fit(region).strength) < 0.06


def test_errors_cover_the_truth_with_gaps_and_uneven_noise():
    fits = [fit(planted(8, 250, rho=0.3, theta=0.1, gaps=0.2, uneven=0.4, seed=seed)) for seed in range(30)]
    misses = np.array(
        [(found.estimates - [0.3, 0.1, 0.3]) / found.to_frame().std_error.values for found in fits]
    )
    assert np.abs(misses.mean(axis=0)).max() < 0.5
    assert misses.std(axis=0) == pytest.approx(1, abs=0.3)


def test_with_gaps_the_likelihood_is_that_of_the_counts_that_were_seen():
    panel = Panel.from_region(planted(6, 60, rho=0.4, gaps=0.2), Weighting(), "spot")
    model = likelihood.Likelihood(replace(panel, regressors={}), "sar")
    point = model.at(0.4)
    spread = np.linalg.inv(np.eye(6) - 0.4 * panel.weights.toarray())
    covariance, usual = point.variance * spread @ spread.T, model.filled.mean(axis=0)
    expected = [
        stats.multivariate_normal(usual[seen], covariance[np.ix_(seen, seen)]).logpdf(day[seen])
        for day, seen in zip(panel.outcome, ~np.isnan(panel.outcome), strict=True)
    ]
    assert point.daily == pytest.approx(expected, abs=1e-2)


def test_the_sparse_and_sampled_path_of_large_regions_gives_the_same_fit(monkeypatch):
    region = planted(40, 300, rho=0.4, gaps=0.15)
    exact = fit(region).estimates
    monkeypatch.setattr(likelihood, "DENSE_SPOTS", 0)
    monkeypatch.setattr(likelihood, "GAP_PAIRS", 3000)
    assert fit(region).estimates.to_numpy() == pytest.approx(exact.to_numpy(), abs=0.02)


def test_closing_days_late_openings_and_dead_counters_leave_rho_alone():
    region = planted(12, 900, rho=0.4)
    visits = region.visits.copy()
    visits.iloc[::7, :4], visits.iloc[:500, 5], visits.iloc[:, 6], visits.iloc[300:320] = (
        0,
        np.nan,
        np.nan,
        np.nan,
    )
    found = fit(replace(region, visits=visits))
    assert found.strength == pytest.approx(0.4, abs=0.08)
    assert any("Left out" in note and "s0006" in note for note in found.notes)
    assert any("missing, closed or faulty" in note for note in found.notes)


def test_a_regional_regressor_is_absorbed_or_has_no_w_term_and_the_notes_say_so():
    region = planted(8, 200, rho=0.4)
    aqi = np.random.default_rng(1).random((200, 1)).repeat(8, axis=1)
    aqi[50:60] = np.nan
    region = replace(region, drivers=long_table(aqi=aqi))
    default, plain = fit(region), fit(region, effects="spot")
    assert list(default.estimates.index) == ["rho"]
    assert "aqi" in default.notes[-2] and "alone" in default.notes[-1]
    assert list(plain.estimates.index) == ["day_off", "holiday", "aqi", "rho"]
    assert "no W term" in plain.notes[-1]


def test_a_driver_that_repeats_another_is_left_out():
    region = planted(8, 200)
    found = fit(replace(region, drivers=region.drivers.assign(cents=100 * region.drivers.price)))
    assert found.estimates.to_dict() == pytest.approx(fit(region).estimates.to_dict())


def test_reordering_spots_does_not_change_the_fit():
    region = planted(8, 200, rho=0.3, gaps=0.1)
    reordered = fit(region.select(region.spot_ids[::-1]))
    assert reordered.estimates.to_dict() == pytest.approx(fit(region).estimates.to_dict(), abs=1e-4)


@pytest.mark.parametrize(
    ("truth", "kind"), [({"rho": 0.5}, "sar"), ({"lam": 0.5}, "sem"), ({"rho": 0.4, "theta": 0.3}, "sdm")]
)
def test_the_tests_and_aic_choose_the_planted_kind(truth, kind):
    regions = [planted(20, 400, shock=0.2, seed=seed, **truth) for seed in range(7)]
    # AIC takes one needless term about one time in six.
    assert [Spillover(region, Specification("auto")).fit.kind for region in regions].count(kind) >= 5


def test_lm_tests_seldom_reject_without_spillover_and_tell_the_two_kinds_apart():
    def p_values(**truth):
        regions = (planted(10, 300, shock=0.3, gaps=0.1, seed=seed, **truth) for seed in range(12))
        return np.array([lm_tests(Panel.from_region(region, Weighting())).p_value for region in regions])

    assert (p_values() < 0.05).mean() < 0.15
    assert ((p_values(rho=0.4) < 0.01).mean(axis=0) > 0.5).tolist() == [True, True, True, False]
    assert ((p_values(lam=0.5) < 0.01).mean(axis=0) > 0.5)[1:].tolist() == [True, False, True]


def test_regions_that_cannot_carry_a_model_say_why():
    region = planted(5, 60)
    with pytest.raises(NoSpatialModel, match=r"Too few spots.* has 3 of 3"):
        Spillover(region.select(region.spot_ids[:3]))
    with pytest.raises(NoSpatialModel, match="has 0 of 5"):
        Spillover(replace(region, spots=region.spots.assign(lat=np.nan)))
    with pytest.raises(NoSpatialModel, match="equally a neighbour"):
        Spillover(region, Specification(weighting=Weighting("nearest", neighbours=4)))
    with pytest.raises(NoSpatialModel, match="Rename"):
        Spillover(replace(region, drivers=region.drivers.rename(columns={"price": "rho"})))


def test_memory_grows_in_line_with_the_days():
    def peak(days):
        panel = Panel.from_region(planted(20, days, gaps=0.05), Weighting())
        tracemalloc.start()
        fit_panel(panel)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(4000) < 12 * peak(400)
