"""Changes on days of January 2026, written by hand or drawn by Hypothesis."""

from datetime import date

from hypothesis import strategies as st

from engine.planning.change import Change
from engine.planning.scenario import Scenario

SPOTS = ["spot_1", "spot_2", "spot_3", "spot_4"]
ASSUMED = {
    "closure": [{}],
    "cap": [{"visitors": visitors} for visitors in (0, 50, 300, 500, 10**6)],
    "event": [{"uplift_pct": percent} for percent in (-100, -30, 12.5, 400)],
}
MODELLED = {
    "holiday": [{}],
    "workday": [{}],
    "weather": [{"precip_mm": 30}, {"temp_c": -12.5, "wind_kmh": 0}],
    "sentiment": [{"value": -1}, {"value": 0}],
    "driver": [{"name": "hotel_price", "value": 900}],
}


def change(kind, first, last=None, spots=None, **values):
    start, end = date(2026, 1, first), date(2026, 1, last or first)
    return Change(kind=kind, start=start, end=end, spots=spots, **values)


def scenario(*changes, **values):
    return Scenario(changes=changes, **values)


@st.composite
def changes(draw, kinds):
    kind = draw(st.sampled_from(list(kinds)))
    first, last = sorted(draw(st.tuples(st.integers(1, 14), st.integers(1, 14))))
    spots = draw(st.lists(st.sampled_from(SPOTS), min_size=1, unique=True) | st.none())
    return change(kind, first, last, spots, **draw(st.sampled_from(kinds[kind])))


@st.composite
def scenarios(draw):
    """Assumptions, which are quick, with at most one change that needs the model."""
    drawn = draw(st.lists(changes(ASSUMED), min_size=1, max_size=4))
    drawn += draw(st.lists(changes(MODELLED), max_size=1))
    return scenario(*drawn, diverted_pct=draw(st.sampled_from([50, 100, 0, 33.3])))
