import numpy as np
import pandas as pd
import pytest

from engine.graph.daily import DailyGraph, GraphSettings
from engine.planning.links import DailyLinks
from engine.simulation import simulate

DATES = pd.date_range("2025-03-01", periods=2)
# On the first day a listens to b, and on the second to c. b always listens to a, and c to nobody.
GRAPH = DailyGraph(
    np.array([[[1], [0], [0]], [[2], [0], [0]]]), np.array([[[0.2], [0.5], [0]], [[0.4], [0.3], [0]]])
)
LINKS = DailyLinks(GRAPH, DATES, pd.Index(list("abc")))


def test_a_mean_counts_a_day_without_the_link_as_zero():
    assert LINKS.mean(np.array([True, True])).to_numpy() == pytest.approx(
        np.array([[0, 0.1, 0.2], [0.4, 0, 0], [0, 0, 0]])
    )
    assert LINKS.mean(np.array([True, False])).loc["a"].tolist() == [0, 0.2, 0]
    assert LINKS.mean(np.array([False, False])).isna().all(axis=None)


def test_a_day_lists_its_links_strongest_first_beside_their_usual():
    assert LINKS.on(DATES[1]).to_numpy().tolist() == [["a", "c", 0.4, 0.2], ["b", "a", 0.3, 0.4]]


def test_a_days_links_are_those_that_were_known_on_that_day():
    region, columns = simulate(spots=5, days=60), ["spot_id", "neighbour_id", "weight"]
    day = region.dates[40]
    later, then = (DailyLinks.build(known, GraphSettings(), 30) for known in (region, region.until(day)))
    pd.testing.assert_frame_equal(later.on(day)[columns], then.on(day)[columns])
