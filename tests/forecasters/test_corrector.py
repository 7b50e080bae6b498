"""What holds for `dsgat`, `boosted` and `blend` alike."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.core.ahead import Ahead
from engine.core.errors import InputError
from engine.core.run import Run
from engine.evaluation.backtest import Backtest
from engine.features.kernels import factorise
from engine.forecasters.base import load_model, model_class
from engine.forecasters.corrector import Settings
from engine.simulation import simulate
from engine.training.fine_tuning import FineTuning
from tests.regions import WEEK, predict, region_of, weekly

QUICK = Settings(fine_tuning=FineTuning(epochs=2))
REGION = simulate(spots=5, days=300, seed=3)


@pytest.fixture(scope="module", params=["pretrained", "dsgat", "boosted", "blend"])
def model(request):
    if request.param == "pretrained":
        return model_class("dsgat")()
    return model_class(request.param)(QUICK).fit(REGION, Run())


def assert_sane(forecast):
    assert np.isfinite(forecast.quantiles).all()
    assert (forecast.quantiles >= 0).all()
    assert (np.diff(forecast.quantiles) >= 0).all()


def assert_near_the_usual_week(forecast, within=0.25):
    assert_sane(forecast)
    usual = WEEK[forecast.dates.day_of_week, None]
    assert np.abs(forecast.quantiles[..., 1] / usual - 1).max() < within


def test_reordering_spots_reorders_the_forecast(model):
    order = [3, 0, 4, 2, 1]
    shuffled = predict(model, REGION.select(REGION.spot_ids[order]))
    np.testing.assert_allclose(shuffled.quantiles, predict(model, REGION).quantiles[:, order], rtol=2e-3)


def test_a_saved_model_forecasts_the_same(model, tmp_path):
    model.save(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "weights.safetensors"]
    reloaded, original = predict(load_model(tmp_path), REGION), predict(model, REGION)
    np.testing.assert_array_equal(reloaded.samples, original.samples)


@pytest.mark.parametrize("name", ["dsgat", "blend"])
def test_nothing_after_an_origin_changes_its_forecast(name):
    backtest = Backtest(origin_step=20)
    origin = backtest.origins(REGION)[0]
    other = simulate(spots=5, days=300, seed=4)

    def spliced(table):
        own, foreign = getattr(REGION, table), getattr(other, table)
        return pd.concat([own[own.date <= origin], foreign[foreign.date > origin]], ignore_index=True)

    visits = pd.concat([REGION.visits.loc[:origin], other.visits.loc[origin:].iloc[1:]])
    changed = replace(
        REGION, visits=visits, **{table: spliced(table) for table in ("weather", "drivers", "reviews")}
    )
    before, after = (backtest.run(model_class(name)(QUICK), region, Run()) for region in (REGION, changed))
    pd.testing.assert_frame_equal(
        before[before.origin == origin], after[after.origin == origin], check_exact=True
    )
    assert not before.equals(after)


@pytest.mark.parametrize("place", [(np.nan, np.nan), (37.5, 127.0)], ids=["nowhere", "one place"])
@pytest.mark.parametrize("spots", ["a", "abc"])
def test_few_spots_and_odd_coordinates_are_forecast(model, spots, place):
    table = pd.DataFrame({"spot_id": list(spots), "lat": place[0], "lon": place[1]})
    assert_near_the_usual_week(predict(model, region_of(weekly(56, "2023-07-20", spots), spots=table)))


def test_a_constant_series_stays_constant(model):
    forecast = predict(model, region_of(weekly(end="2023-07-20") * 0 + 500))
    assert_sane(forecast)
    assert forecast.quantiles[..., 1] == pytest.approx(500, rel=0.05)


@pytest.mark.parametrize(
    "unseen", [slice(0, -30), slice(-10, None), slice(-395, -30)], ids=["opens late", "lags", "reopens"]
)
def test_a_spot_with_a_hole_in_its_history_is_forecast(model, unseen):
    table = weekly(500, "2023-07-20", "abc")
    table.iloc[unseen, 1] = np.nan
    assert_near_the_usual_week(predict(model, region_of(table)))


def test_a_spot_that_reopens_at_a_new_level_is_forecast_at_that_level(model):
    table = weekly(600, "2023-07-20", "abc")
    table.iloc[:-395, 1] *= 5
    table.iloc[-395:-30, 1] = 0
    assert_near_the_usual_week(predict(model, region_of(table)))


def test_a_festival_missing_from_last_year_is_forecast_like_a_day_off(model):
    table = weekly(500, spots="ab")
    table[region_of(table).calendar.days(table.index).holiday] = 2000
    table.loc["2022-09-01":"2022-09-20"] = np.nan
    forecast = predict(model, region_of(table))
    assert_sane(forecast)
    assert 1300 < forecast.quantiles[forecast.dates.get_loc("2023-09-29"), 0, 1] < 3000


def test_a_spot_with_no_count_has_no_forecast(model):
    table = weekly(spots="ab").assign(b=np.nan)
    assert set(predict(model, region_of(table)).to_frame().spot_id) == {"a"}


def test_a_year_ahead_widens_and_does_not_jump(model):
    region = region_of(weekly(800, "2023-07-31", "ab"), "NZ")
    year = predict(model, region, 365)
    assert_sane(year)
    np.testing.assert_allclose(year.quantiles[:14], predict(model, region).quantiles, rtol=0.01)
    np.testing.assert_allclose(year.quantiles[14:21], year.quantiles[7:14], rtol=0.05)
    spread = np.log(year.quantiles[..., 2] / year.quantiles[..., 0])
    assert spread[:7].mean() < spread[-91:].mean()


def test_a_planned_price_rise_lowers_the_forecast(model):
    region = simulate(spots=5, days=600, seed=5, noise=0.03, disruptions=False)
    ahead, price = Ahead.from_region(region, 3), region.daily("hotel_price")[-1, 0]

    def visitors(factor):
        planned = ahead.assume("hotel_price", factor * price, ahead.dates[0], ahead.dates[-1], ["spot_1"])
        return model.predict(region, planned).quantiles[:, 0, 1].sum()

    assert np.log(visitors(1.2) / visitors(1)) == pytest.approx(-0.5 * np.log(1.2), rel=0.5)


def test_too_little_history_is_named(model):
    with pytest.raises(InputError, match="at least 28 days of history, and there are 20"):
        predict(model, region_of(weekly(20)))


@pytest.mark.parametrize("days", [28, 35, 56])
@pytest.mark.parametrize("name", ["boosted", "blend"])
def test_the_shortest_histories_can_be_fitted(name, days):
    region = region_of(weekly(days, "2023-07-20"))
    assert_near_the_usual_week(predict(model_class(name)().fit(region, Run()), region))


def test_a_fortnight_of_origins_shares_its_kernels_and_forecasts_as_each_would_alone():
    region, model = region_of(weekly(days=1200)), model_class("dsgat")()
    histories = [region.until(day) for day in region.dates[-14:]]
    factorise.cache_clear()
    in_turn = [predict(model, history) for history in histories]
    assert factorise.cache_info().misses <= 2
    factorise.cache_clear()
    np.testing.assert_array_equal(predict(model, histories[-1]).quantiles, in_turn[-1].quantiles)
    assert_near_the_usual_week(in_turn[-1])
