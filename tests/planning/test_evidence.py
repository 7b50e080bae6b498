from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from engine.core.calendar import Event
from engine.forecasters.last_week import LastWeek
from engine.planning.evidence import Evidence, alone
from engine.planning.outcome import Outcome
from engine.planning.precedents import Precedents
from tests.planning.changes import change
from tests.regions import predict, region_of, weekly

WET = pd.to_datetime(["2025-08-05", "2025-09-10", "2025-11-20"])
FAIRS = pd.to_datetime(["2025-06-17", "2025-07-22", "2025-09-02", "2025-11-04"])


@pytest.fixture(scope="module")
def plain():
    """Two spots with counts alone. The first doubles on the days of its fair."""
    table = weekly(300, "2025-12-31", ("a", "b"), noise=0)
    table.loc[FAIRS, "a"] *= 2
    table.loc[WET] *= 0.6
    return region_of(table, events=[Event(day, day, "Fair", "event", "a") for day in FAIRS.date])


def weigh(one, region, model):
    return Evidence.build(
        Outcome.build(alone(one), region, model, predict(model, region)), Precedents(region), model
    )


def test_the_most_similar_wet_days_come_first_with_what_happened(plain):
    rain = pd.Series([20, 31, 45], WET).reindex(plain.dates, fill_value=0)
    weather = pd.DataFrame({"date": plain.dates, "spot_id": None, "precip_mm": rain.to_numpy()})
    past = Precedents(replace(plain, weather=weather)).like(change("weather", 7, precip_mm=30))
    assert list(past.date) == list(WET[[1, 0, 2]])
    assert list(past.what) == ["31 mm of rain", "20 mm of rain", "45 mm of rain"]
    assert list(past.change_pct) == pytest.approx([-40] * 3)


def test_a_lone_day_off_is_held_against_lone_holidays(plain):
    past = Precedents(plain).like(change("holiday", 7))
    assert past.date[0] == pd.Timestamp("2025-12-25")
    assert not past.date.between("2025-10-03", "2025-10-09").any()


def test_a_past_event_is_repeated_with_its_measured_effect(plain, model):
    found = weigh(change("event", 7, spots=["a"], name="Fair"), plain, model)
    assert found.basis == "From the model" and 50 < found.effect_pct < 130
    assert "On 4 similar past days, these spots had 100% more visitors than usual" in found.words


@pytest.mark.parametrize(
    ("one", "caution"),
    [
        (change("weather", 7, precip_mm=30), "no record of rain"),
        (change("sentiment", 1, 7, value=-0.8), "no record of review sentiment"),
        (change("driver", 7, name="hotel_price", value=9), '"hotel_price" is not one of your drivers'),
        (change("event", 7, name="Fairs"), 'not one of your past events. Did you mean "Fair"'),
    ],
)
def test_an_input_without_history_is_not_shown_as_a_finding(plain, model, one, caution):
    found = weigh(one, plain, model)
    assert found.basis == "No history" and caution in found.words
    assert "not measured here" in found.words if found.finding else "left as it was" in found.words


def test_an_input_that_the_model_ignores_is_named(region, model):
    for one, forecaster, caution in [
        (change("weather", 7, wind_kmh=80), model, "dsgat does not use wind"),
        (change("holiday", 7), LastWeek(), "last-week does not respond"),
        (change("holiday", 1), model, "off already"),
    ]:
        found = weigh(one, region, forecaster)
        assert (found.basis, found.finding) == ("Not used", "")
        assert np.isnan(found.effect_pct) and caution in found.words


def test_a_cap_is_an_assumption_with_the_days_that_passed_it(plain):
    found = weigh(change("cap", 10, spots=["b"], visitors=1900), plain, LastWeek())
    saturdays = plain.dates[plain.dates.day_of_week == 5]
    assert (found.basis, found.effect, found.effect_pct) == ("Assumption", -100, -5)
    assert set(found.past.date) == set(saturdays)


def test_a_closure_shows_what_the_other_spots_had():
    table, shut = weekly(120, "2025-12-31", ("a", "b"), noise=0), date(2025, 11, 12)
    table.loc[str(shut)] = 0, 1300
    region = region_of(table, events=[Event(shut, shut, "Works", "closure", "a")])
    found = weigh(change("closure", 7, spots=["a"]), region, LastWeek())
    assert "On 1 similar past day, the other spots had 30% more visitors" in found.words
