from dataclasses import replace

import pytest

from engine.core.calendar import Event
from engine.forecasters.dsgat import Dsgat
from engine.simulation import simulate
from tests.regions import predict


@pytest.fixture(scope="session")
def region():
    """Four sights that feel rain and reviews. The first has a standing cap, and the second a capacity."""
    traits = {"leisure": 0.6, "rain_effect": -0.5, "reputation_effect": 0.5, "noise": 0.05}
    made = simulate(spots=4, days=420, seed=3, country="KR", disruptions=False, **traits)
    usual = made.visits.tail(28).median()
    first, last = made.origin.date(), made.origin.date().replace(year=2027)
    cap = Event(first, last, "Tickets", "cap", "spot_1", round(usual.spot_1))
    spots = made.spots.assign(capacity=(1.5 * usual[["spot_2"]]).round())
    return replace(made, spots=spots, calendar=made.calendar.with_events(cap))


@pytest.fixture(scope="session")
def model():
    return Dsgat()


@pytest.fixture(scope="session")
def baseline(region, model):
    """Thursday 1 to Wednesday 14 January 2026, of which the first is a holiday."""
    return predict(model, region)
