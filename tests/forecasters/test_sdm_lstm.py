from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.core.ahead import Ahead
from engine.core.calendar import Event
from engine.core.errors import InputError
from engine.core.run import Run
from engine.core.status import Status
from engine.evaluation.backtest import Backtest
from engine.evaluation.scores import score, with_actuals
from engine.forecasters.base import load_model
from engine.forecasters.last_week import LastWeek
from engine.forecasters.sdm_lstm import SdmLstm, SdmLstmSettings
from engine.spatial.weights import Weighting
from engine.training.loop import Schedule
from engine.training.sdm import LARGEST_NUDGE, SdmTraining
from tests.spatial.planted import long_table, planted, region_of

DAYS, SPOTS, RUN = 500, 10, Run(device="cpu")
QUICK = SdmLstmSettings(units=12, training=SdmTraining(temporal=Schedule(5, 5, 3e-3), joint=Schedule(2, 2)))


@pytest.fixture(scope="module")
def region():
    """Yesterday's neighbours and today's price move visitors, and `noise` moves nothing.

    The truth leans on each spot's second nearest more than distance alone would say.
    """
    random, places = np.random.default_rng(0), planted(SPOTS, 2)
    weights = Weighting().matrix(places).toarray()
    weights = 0.7 * weights + 0.3 * np.eye(SPOTS)[np.argsort(weights)[:, -2]]
    price, noise, logs = random.standard_normal((3, DAYS, SPOTS))
    logs = 0.15 * logs - 0.06 * price
    for day in range(1, DAYS):
        logs[day] += 0.8 * weights @ logs[day - 1]
    counts = 3000 * np.exp(logs + 0.4 * (np.arange(DAYS)[:, None] % 7 >= 5))
    drivers = long_table(price=price, noise=noise)
    return region_of(counts, places.spots.lat.to_numpy(), places.spots.lon.to_numpy(), drivers=drivers)


@pytest.fixture(scope="module")
def history(region):
    return region.until(Backtest().origins(region)[0])


@pytest.fixture(scope="module")
def epochs():
    return []


@pytest.fixture(scope="module")
def model(history, epochs):
    return SdmLstm(QUICK).fit(history, replace(RUN, report=epochs.append))


def demand(model, history, ahead=None):
    return model.predict(history, ahead or Ahead.from_region(history, 3)).demand


def scores(model, region):
    return score(with_actuals(Backtest(fit=False).run(model, region, RUN), region))


def test_it_beats_last_week_and_its_ranges_hold(model, region):
    found = scores(model, region)
    assert found.next_day < 0.8 * scores(LastWeek(), region).next_day
    assert 70 < found.cover_80 < 90


def test_removing_the_spatial_lag_raises_the_error(model, history, region):
    blind = SdmLstm(replace(QUICK, without=("W_Y",))).fit(history, RUN)
    assert scores(blind, region).next_day > 1.02 * scores(model, region).next_day
    assert blind.attribution(history).importance["W_Y"] == 0


def test_attribution_ranks_planted_causes_above_noise(model, history):
    found = model.attribution(history)
    assert found.importance[["price", "W_Y"]].min() > 2 * found.importance["noise"]
    assert found.effect["price"] < 0 < found.effect["W_Y"]
    factors = {"W_Y", "M_I", "M_I_local", "W_E", "Inter_Cnt", "SP_Avg:price", "SP_Avg:noise"}
    assert set(found.index[found.spatial]) == factors


def test_feedback_moves_w_towards_the_truth_within_bounds(model, history):
    before, after = Weighting().matrix(history).toarray(), model.weights(history).toarray()
    second = np.arange(SPOTS), np.argsort(before)[:, -2]
    assert (after[second] > before[second]).mean() >= 0.8
    assert np.abs(np.log(after[before > 0] / before[before > 0])).max() <= 2 * LARGEST_NUDGE + 1e-6
    assert after.sum(axis=1) == pytest.approx(1)


def test_each_phase_starts_no_worse_than_the_best_of_the_one_before(model, epochs):
    losses = pd.DataFrame(epochs).groupby("stage", sort=False).validation_loss
    assert [stage.split()[-1] for stage in losses.first().index] == ["spatial", "temporal", "joint"]
    assert (losses.first().to_numpy()[1:] <= losses.min().to_numpy()[:-1] + 1e-6).all()


def test_a_price_given_for_tomorrow_moves_the_forecast_and_later_ones_do_not(model, history):
    ahead = Ahead.from_region(history, 3)
    first, second, third = ahead.dates
    dear, cheap = (demand(model, history, ahead.assume("price", value, first, first)) for value in (1, -1))
    assert np.log(dear / cheap).mean() == pytest.approx(-0.12, abs=0.04)
    assert (demand(model, history, ahead.assume("price", 9, second, third)) == demand(model, history)).all()
    assert model.uses("price") and not model.uses("precip_mm")


def test_rows_after_the_origin_are_not_read(model, history, region):
    leaky = replace(history, drivers=region.drivers)
    assert (demand(model, leaky, Ahead.from_region(history, 1)) == demand(model, history)).all()


def test_reordering_spots_reorders_the_forecast(model, history):
    backwards = history.select(history.spot_ids[::-1])
    expected = demand(model, history)[:, ::-1]
    assert demand(model, backwards) == pytest.approx(expected, rel=1e-5)
    assert demand(SdmLstm(QUICK).fit(backwards, RUN), backwards) == pytest.approx(expected, rel=1e-5)


def test_a_reloaded_model_gives_the_same_forecast(model, history, tmp_path):
    model.save(tmp_path)
    loaded = load_model(tmp_path)
    assert loaded.settings == QUICK
    assert (demand(loaded, history) == demand(model, history)).all()


def test_a_faulty_count_is_never_read(model, history):
    stated = history.stated.copy()
    stated[-3:, 0] = Status.FAULTY
    visits = history.visits.copy()
    visits.iloc[-3:, 0] *= 1.5
    faulty = replace(history, stated=stated)
    assert (demand(model, replace(faulty, visits=visits)) == demand(model, faulty)).all()


def test_a_closed_spot_admits_nobody(model, history):
    tomorrow = (history.origin + pd.Timedelta(days=1)).date()
    closed = replace(
        history, calendar=history.calendar.with_events(Event(tomorrow, tomorrow, "Works", "closure", "s0000"))
    )
    quantiles = model.predict(closed, Ahead.from_region(closed, 1)).quantiles
    assert not quantiles[0, 0].any() and quantiles[0, 1:].all()


def test_new_spots_and_lost_drivers_need_no_retraining(model):
    counts = np.tile([100.0, 50_000, 700, np.nan], (60, 1)) * np.random.default_rng(0).lognormal(
        0, 0.05, (60, 4)
    )
    counts[:-5, 2] = np.nan
    found = demand(model, region_of(counts, [0, 0, np.nan, 0], [0, 1, np.nan, 2]))[0, :, 1]
    assert found == pytest.approx([100, 50_000, 700, np.nan], rel=0.3, nan_ok=True)


@pytest.mark.filterwarnings("error")
def test_one_spot_for_four_weeks_is_forecast_without_a_spatial_model(tmp_path):
    lone = region_of(np.random.default_rng(0).poisson(400, (28, 1)), np.nan, np.nan)
    model = SdmLstm(QUICK).fit(lone, RUN)
    model.save(tmp_path)
    assert demand(load_model(tmp_path), lone)[0, 0, 1] == pytest.approx(400, rel=0.15)
    assert "Too few spots" in model.notes[0]


def test_an_unknown_factor_is_refused():
    with pytest.raises(InputError, match='Did you mean "W_Y"'):
        SdmLstmSettings(without=("WY",))
