"""The daily graph against Eq. 10-18 of DSGAT-LSTM, written out one pair of spots at a time."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.geo import haversine_km
from engine.graph import daily
from engine.graph.daily import DailyGraph, GraphSettings


def draw(seed, spots, days=24, gaps=0.0):
    random = np.random.default_rng(seed)
    places = pd.DataFrame(
        {"lat": random.normal(40, 0.2, spots), "lon": random.normal(116, 0.2, spots)},
        [f"s{number:02}" for number in range(spots)],
    )
    counts = np.rint(
        1000 + 100 * random.standard_normal((days, spots)) + 60 * random.standard_normal((days, 1))
    )
    return np.where(random.random(counts.shape) < gaps, np.nan, counts), places


def distance(one, other):
    """Eq. 12."""
    phi_i, lam_i, phi_j, lam_j = map(math.radians, (*one, *other))
    inner = (
        math.sin((phi_i - phi_j) / 2) ** 2
        + math.cos(phi_i) * math.cos(phi_j) * math.sin((lam_i - lam_j) / 2) ** 2
    )
    return 2 * 6371 * math.asin(math.sqrt(inner))


def prior(places, nearest):
    """Eq. 13-14, with σ the median distance to the K_g nearest."""
    points, spots = places.to_numpy(), range(len(places))
    d = [[distance(points[i], points[j]) for j in spots] for i in spots]
    kept = [(i, j) for i in spots for j in sorted(set(spots) - {i}, key=d[i].__getitem__)[:nearest]]
    sigma, g = np.median([d[i][j] for i, j in kept]), np.zeros((len(places),) * 2)
    for i, j in kept:
        g[i, j] = math.exp(-d[i][j] / sigma)
    return g


def correlation(one, other):
    """Eq. 15-17, over the days that both have."""
    both = ~np.isnan(one + other)
    if both.sum() < 3 or not (one[both].std() and other[both].std()):
        return 0.0
    standard = [(series[both] - series[both].mean()) / series[both].std() for series in (one, other)]
    return sum(a * b for a, b in zip(*standard, strict=True)) / both.sum()


def adjacency(counts, places, day, settings):
    """Eq. 10-11 and 18 as a dense matrix, with the signed graph's most negative links below 0."""
    window = counts[max(day - settings.window + 1, 0) : day + 1].T
    p = np.array([[correlation(one, other) for other in window] for one in window])
    mixed = settings.geography * prior(places, settings.geographic_neighbours) + (1 - settings.geography) * p
    a = mixed / (np.maximum(mixed, 0).sum(axis=1, keepdims=True) + 1e-8)
    kept = np.zeros_like(a)
    for i, row in enumerate(a):
        for sign in (1, -1) if settings.signed else (1,):
            others = [j for j in np.argsort(-sign * row) if j != i and sign * row[j] > 0]
            kept[i, others[: settings.neighbours]] = row[others[: settings.neighbours]]
    return kept


def dense(graph, day):
    spots = graph.weights.shape[1]
    matrix = np.zeros((spots, spots))
    np.add.at(matrix, (np.arange(spots)[:, None], graph.neighbours[day]), graph.weights[day])
    return matrix


@given(
    seed=st.integers(0, 10_000),
    spots=st.integers(2, 9),
    gaps=st.sampled_from([0, 0.3]),
    settings=st.builds(
        GraphSettings,
        geography=st.sampled_from([0, 0.3, 0.5, 1]),
        window=st.sampled_from([7, 14, 21]),
        neighbours=st.integers(1, 7),
        geographic_neighbours=st.integers(1, 6),
        signed=st.booleans(),
    ),
)
def test_the_sparse_graph_is_the_papers_adjacency(seed, spots, gaps, settings):
    counts, places = draw(seed, spots, gaps=gaps)
    graph = DailyGraph.build(counts, places, settings)
    for day in (5, 23):
        np.testing.assert_allclose(dense(graph, day), adjacency(counts, places, day, settings), atol=1e-5)


def test_a_constant_series_is_linked_by_geography_alone():
    counts, places = draw(0, 4)
    counts[:, 0] = 12_345
    row, near = dense(DailyGraph.build(counts, places, GraphSettings()), 23)[0], prior(places, 5)[0]
    np.testing.assert_allclose(row, near / near.sum(), atol=1e-6)


def test_building_in_parts_or_for_the_last_days_gives_the_same_graph(monkeypatch):
    counts, places = draw(1, 6, days=90, gaps=0.1)
    whole = DailyGraph.build(counts, places, GraphSettings())
    monkeypatch.setattr(daily, "CELLS_AT_ONCE", 1)
    last = DailyGraph.build(counts, places, GraphSettings(), days=70)
    np.testing.assert_array_equal(last.neighbours, whole.neighbours[-70:])
    np.testing.assert_allclose(last.weights, whole.weights[-70:], atol=1e-6)


def test_ties_do_not_depend_on_the_order_of_spots():
    counts, places = draw(2, 8)
    counts, places = counts[:, [0] * 8], places.assign(lat=40.0, lon=116.0)
    order, settings = np.random.default_rng(0).permutation(8), GraphSettings(neighbours=2)
    shuffled = dense(DailyGraph.build(counts, places.iloc[order], settings), 23)
    np.testing.assert_array_equal(
        shuffled, dense(DailyGraph.build(counts, places, settings), 23)[np.ix_(order, order)]
    )


def test_a_quarter_of_the_equator_is_a_quarter_of_the_circle():
    assert haversine_km(0.0, 135.0, 0.0, -135.0) == pytest.approx(math.pi * 6371 / 2)
