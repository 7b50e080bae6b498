from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.planning.change import Change
from engine.planning.outcome import Outcome
from engine.planning.risk import risks
from engine.planning.totals import Window
from tests.planning.changes import ASSUMED, change, changes, scenario, scenarios
from tests.regions import predict


@pytest.fixture(scope="module")
def outcome(region, model, baseline):
    return lambda *changes, **values: Outcome.build(scenario(*changes, **values), region, model, baseline)


def ratio(outcome, day):
    """Each spot's likely demand on that day of January, over the baseline's."""
    return outcome.forecast.demand[day - 1, :, 1] / outcome.baseline.demand[day - 1, :, 1]


@pytest.mark.parametrize("share", [0, 100])
def test_an_empty_scenario_equals_the_baseline_exactly(region, model, share):
    found = Outcome.build(scenario(diverted_pct=share), region, model)
    pd.testing.assert_frame_equal(
        found.forecast.to_frame(), predict(model, region).to_frame(), check_exact=True
    )
    assert not found.turned_away.any() and found.flows.empty


@given(scenarios())
def test_closures_and_caps_hold_in_every_quantile_and_sample(region, model, baseline, drawn):
    forecast = Outcome.build(drawn, region, model, baseline).forecast
    for one in drawn.changes:
        if one.kind in ("closure", "cap"):
            cells, most = one.cells(forecast.dates, forecast.spot_ids), one.visitors or 0
            assert forecast.quantiles[cells].max() <= most and forecast.samples[:, cells].max() <= most
    assert (forecast.quantiles >= 0).all() and (np.diff(forecast.quantiles) >= 0).all()


@given(scenarios())
def test_diverted_and_lost_add_up_to_those_turned_away(region, model, baseline, drawn):
    found = Outcome.build(drawn, region, model, baseline)
    np.testing.assert_allclose(found.diverted + found.lost, found.turned_away, atol=0.01)
    np.testing.assert_allclose(found.received.sum(axis=1), found.diverted.sum(axis=1), atol=0.01)
    assert (found.diverted <= found.turned_away * drawn.diverted_pct / 100 + 0.01).all()
    assert found.flows.visitors.sum() == pytest.approx(found.diverted[..., 1].sum())


@given(st.lists(changes({"closure": [{}], "cap": ASSUMED["cap"][:3]}), min_size=1), st.integers(0, 100))
def test_the_region_loses_just_those_who_are_called_lost(region, model, baseline, drawn, share):
    """The drawn caps are lower than the standing one, so they let nobody new in."""
    assert baseline.limit.min() > 300
    found = Outcome.build(scenario(*drawn, diverted_pct=share), region, model, baseline)
    fall = (baseline.quantiles - found.forecast.quantiles)[..., 1].sum(axis=1)
    np.testing.assert_allclose(fall, found.lost[..., 1].sum(axis=1), atol=0.05)


@given(scenarios())
def test_the_region_and_the_baseline_never_change(region, model, baseline, drawn):
    def held():
        tables = region.visits, region.spots, region.weather, region.drivers, region.reviews, region.flows
        arrays = region.stated, region.counts, baseline.demand, baseline.limit, baseline.quantiles
        arrays += tuple(pd.util.hash_pandas_object(table).to_numpy() for table in tables)
        return region.calendar, [array.tobytes() for array in arrays]

    before = held()
    Outcome.build(drawn, region, model, baseline)
    assert held() == before


def test_the_diverted_fill_a_spot_to_its_capacity_and_no_further(region, outcome):
    found = outcome(change("closure", 7, spots=["spot_1", "spot_3", "spot_4"]), diverted_pct=100)
    assert found.forecast.quantiles[6, 1, 1] == pytest.approx(region.spots.capacity.spot_2)
    assert found.lost[6, :, 1].sum() > 0


def test_a_higher_cap_admits_those_whom_the_standing_one_kept_out(baseline, outcome):
    assert baseline.demand[9, 0, 1] > baseline.limit[9, 0]
    found = outcome(change("cap", 10, spots=["spot_1"], visitors=10**6))
    assert found.forecast.quantiles[9, 0, 1] == baseline.demand[9, 0, 1]
    assert not found.turned_away.any()


def test_a_stated_uplift_is_applied_as_stated_and_nowhere_else(outcome):
    found = outcome(change("event", 7, spots=["spot_3"], uplift_pct=25))
    assert list(ratio(found, 7)) == pytest.approx([1, 1, 1.25, 1])
    assert list(ratio(found, 8)) == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("one", "sign"),
    [
        (change("holiday", 7), 1),
        (change("workday", 10), -1),
        (change("weather", 7, precip_mm=30), -1),
        (change("sentiment", 1, 10, value=-0.6), -1),
        (change("driver", 7, name="hotel_price", value=900), -1),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_the_model_finds_the_planted_effects(outcome, one, sign):
    effects = sign * np.log(ratio(outcome(one), one.end.day))
    assert effects.min() > 0 and np.median(effects) > 0.1


def test_a_longer_break_changes_its_other_days_too(outcome):
    bridged = outcome(change("holiday", 2))
    assert all(np.abs(ratio(bridged, day) - 1).max() > 0.01 for day in (1, 3, 4))


def test_a_day_off_at_one_spot_leaves_the_others_alone(outcome):
    assert list(ratio(outcome(change("holiday", 7, spots=["spot_3"])), 7) > 1) == [False, False, True, False]


def test_a_cap_at_capacity_sells_out_but_never_passes_it(region, baseline, outcome):
    rush, capacity = change("event", 7, spots=["spot_2"], uplift_pct=500), region.spots.capacity
    free, capped = outcome(rush), outcome(rush, change("cap", 1, 14, ["spot_2"], visitors=capacity.spot_2))
    assert risks(free.forecast, baseline.dates, capacity).passing.spot_2 > 0.95
    chances = risks(capped.forecast, baseline.dates, capacity)
    assert chances.passing.spot_2 == 0 and chances.selling_out.spot_2 > 0.95
    assert chances.loc["spot_3"].isna().all()


def test_with_no_baseline_it_forecasts_far_enough_to_show_the_whole_break(region, model):
    new_year = Change(kind="closure", start=date(2026, 2, 16), end=date(2026, 2, 16))
    found = Outcome.build(scenario(new_year), region, model)
    # Korea's New Year break runs from Saturday 14 to Wednesday 18 February.
    days = found.scenario.span(region)
    assert list(days.day) == list(range(13, 20)) and found.forecast.dates[-1] == days[-1]
    assert Window(days).compare(found).turned_away.iloc[0] > 0


def test_a_change_beyond_the_baseline_is_refused(outcome):
    with pytest.raises(InputError, match=r"2026-01-20 is outside the forecast.*Forecast 20 days"):
        outcome(change("closure", 20))
