from dataclasses import replace

import numpy as np
import pytest

from engine.core.run import Run
from engine.evaluation.backtest import Backtest
from engine.evaluation.scores import score, wape, with_actuals
from engine.features.panel import GRAPH
from engine.features.view import Signals
from engine.forecasters.base import load_model
from engine.forecasters.corrector import Settings
from engine.forecasters.dsgat import Dsgat
from engine.forecasters.inspection import Inspection
from engine.forecasters.last_week import LastWeek
from engine.simulation import Recipe, World, simulate
from engine.simulation.reputation import reputation_effect
from tests.regions import predict, region_of, weekly

CALM = Recipe(
    spots=10, days=400, seed=1, disruptions=False, same_day_spillover=0, shared_shock=0.1, rain_effect=-0.05
)


def next_day_errors(region, **signals):
    """The size of the log error on each of the last 200 days."""
    forecast = Inspection.build(Dsgat(Settings(Signals(**signals))), region, 200).forecast
    return np.abs(np.log((forecast + 1) / (region.visits.iloc[-200:] + 1))).to_numpy()


def test_the_graph_lowers_the_error_where_visitors_spill_over():
    region = simulate(CALM, next_day_spillover=0.7, noise=0.15)
    alone = next_day_errors(region, graph=replace(GRAPH, neighbours=0))
    assert next_day_errors(region).mean() < 0.97 * alone.mean()


def test_true_sentiment_beats_the_shuffled_and_the_constant_gate_on_shock_days():
    world = World.draw(
        replace(CALM, next_day_spillover=0, noise=0.05, reputation_effect=0.5, reviews_a_day=5)
    )
    shock = reputation_effect(world.recipe, world.posted)[-200:] < -0.1
    true, shuffled, constant = (
        next_day_errors(world.to_region(), reviews=control)[shock].mean()
        for control in ("true", "shuffled", "constant")
    )
    assert true < 0.95 * min(shuffled, constant)


def test_it_beats_last_week_with_ranges_that_hold_and_gains_from_known_weather():
    region = simulate(CALM, days=800, rain_effect=-0.5, noise=0.08, next_day_spillover=0)

    def rows(model, **options):
        return with_actuals(Backtest(fit=False, **options).run(model, region, Run()), region)

    scores = score(rows(Dsgat()))
    assert scores.all_days < 0.85 * wape(rows(LastWeek()))
    assert 70 < scores.cover_80 < 90
    assert wape(rows(Dsgat(), known_weather=True)) < 0.9 * scores.all_days


def test_under_a_cap_it_forecasts_admissions_and_the_chance_of_selling_out():
    forecast = predict(Dsgat(), region_of(weekly(end="2023-07-16").clip(upper=1900)), 7)
    assert forecast.quantiles[5, 0, 1] == 1900
    assert forecast.demand[5, 0, 1] > 1900
    assert forecast.chance_of_selling_out()[5, 0] > 0.6 > 0.05 > forecast.chance_of_selling_out()[0, 0]


def test_a_driver_that_leads_the_counts_is_kept_and_noise_is_not(tmp_path):
    region = simulate(CALM, days=700, next_day_spillover=0, noise=0.2)
    surprise = np.log(region.visits).diff(7).shift(-1).to_numpy().ravel()
    told = replace(region, drivers=region.drivers[["date", "spot_id"]].assign(bookings=surprise))
    model = Dsgat().fit(told, Run())
    assert model.network.factors.active
    assert {"bookings", "W_Y", "M_I", "W_E", "SP_Avg:bookings", "Inter_Cnt"} <= set(model.factors)
    model.save(tmp_path)
    np.testing.assert_array_equal(predict(load_model(tmp_path), region).demand, predict(model, region).demand)

    lone = region.select(["spot_01"])
    noise = lone.drivers[["date", "spot_id"]].assign(noise=np.random.default_rng(0).normal(size=700))
    assert not Dsgat().fit(replace(lone, drivers=noise), Run()).network.factors.active


def test_what_the_reviews_are_about_reaches_the_node_features():
    region = simulate(CALM, days=700, next_day_spillover=0, noise=0.2, reviews_a_day=3)
    coming = np.log(region.visits).rolling(7).mean().diff(7).shift(-7).fillna(0).stack()
    embeddings = np.random.default_rng(0).normal(0, 0.05, (len(region.reviews), 8)).astype(np.float32)
    embeddings[:, 0] = coming[list(zip(region.reviews.date, region.reviews.spot_id, strict=True))]
    region = replace(region, embeddings=embeddings, encoder="planted")
    model = Dsgat(Settings(Signals(spatial_factors=False))).fit(region, Run())
    assert model.network.reviews.adapter.active
    assert model.network.reviews.pooling.query.any()
    weighed = Inspection.build(model, region, 5).weightiest_reviews("spot_01", region.origin, count=99)
    assert weighed.weight.sum() == pytest.approx(1)


def test_inspection_covers_each_spot_and_day():
    region = simulate(CALM, reputation_effect=0.5, reviews_a_day=5)
    seen = Inspection.build(Dsgat(), region, 60)
    assert seen.dates.equals(region.dates[-60:])
    assert abs(seen.gate.stack().corr(seen.sentiment.stack(), method="spearman")) == pytest.approx(
        1, abs=1e-3
    )
    assert seen.review_effect.stack().corr(seen.sentiment.shift().stack()) > 0.2
    np.testing.assert_allclose(seen.attention.weights.sum(axis=-1), 1, rtol=1e-5)
    assert ((seen.attention.weights > 0) == (seen.graph.weights > 0)).all()
