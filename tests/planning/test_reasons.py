from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from engine.core.calendar import Event
from engine.core.forecast import Forecast
from engine.planning.reasons import Causes
from engine.planning.surroundings import surroundings
from tests.regions import region_of, weekly

WET, FAIR, CHUSEOK = map(pd.Timestamp, ("2023-09-21", "2023-09-22", "2023-09-29"))


class Planted:
    """A million visitors, halved by rain and tripled by an event."""

    def uses(self, name):
        return name == "precip_mm"

    def predict(self, history, ahead):
        event = ahead.calendar.marks("event", ahead.dates, ahead.spot_ids) >= 0
        middle = 1e6 * np.where(ahead.daily("precip_mm") > 0, 0.5, 1) * np.where(event, 3, 1)
        return Forecast(history.origin, history.spot_ids, middle[..., None].repeat(3, -1), middle * np.inf)


@pytest.fixture(scope="module")
def causes():
    fair = Event(date(2023, 9, 22), date(2023, 9, 22), "Food fair", "event", "a")
    weather = pd.DataFrame({"date": [WET], "spot_id": pd.Series([None], dtype="str"), "precip_mm": [30.0]})
    return Causes.measure(Planted(), replace(region_of(weekly(noise=0), events=[fair]), weather=weather), 14)


def test_planted_causes_are_named_with_their_size(causes):
    rain, _ = causes.explain("a", WET, 1e6, 5e5, np.inf)
    fair, _ = causes.explain("a", FAIR, 1e6, 3e6, np.inf)
    assert (rain.text, rain.change) == ("The weather (30 mm of rain)", pytest.approx(-0.5, abs=1e-4))
    assert (fair.text, fair.change) == ("Food fair", pytest.approx(2, abs=1e-4))


def test_the_reasons_multiply_up_from_the_usual_to_what_is_admitted(causes):
    reasons = causes.explain("a", FAIR, 8e5, 3e6, 2e6)
    assert 8e5 * np.prod([1 + reason.change for reason in reasons]) == pytest.approx(2e6)
    assert reasons[-1].text == "The limit of 2,000,000 tickets"


def test_a_holiday_is_named_with_the_place_in_its_break(causes):
    (reason,) = causes.explain("a", CHUSEOK, 5e5, 1e6, np.inf)
    assert "Chuseok, day 2 of 6" in reason.text and reason.change == pytest.approx(1)


def test_surroundings_are_the_spot_and_then_its_nearest():
    spots = pd.DataFrame({"spot_id": list("abcd"), "lat": [0, 5, 1, 4.5], "lon": 0.0})
    region = region_of(weekly(spots=tuple("abcd")), spots=spots)
    assert surroundings(region, "b", 2).spot_ids.tolist() == ["b", "d", "c"]
