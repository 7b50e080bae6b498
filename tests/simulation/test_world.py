from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.simulation import Recipe, World, simulate
from engine.simulation.beijing import beijing
from engine.simulation.surprises import neighbour_shares


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(14, 400))
def test_any_recipe_gives_whole_counts_and_the_same_ones_again(seed, spots, days):
    region = simulate(seed=seed, spots=spots, days=days)
    counts = region.visits.stack().dropna()
    assert region.simulated
    assert region.visits.shape == (days, spots)
    assert ((counts >= 0) & (counts % 1 == 0)).all()
    pd.testing.assert_frame_equal(region.visits, simulate(seed=seed, spots=spots, days=days).visits)


@pytest.mark.parametrize(("spillover", "lag"), [("same_day_spillover", 0), ("next_day_spillover", 1)])
def test_same_day_and_next_day_spillover_are_set_apart(spillover, lag):
    calm = World.draw(
        Recipe(same_day_spillover=0, next_day_spillover=0, noise=0.05, shared_shock=0, season=0.01)
    )
    surprises = calm.log_demand() - replace(calm, recipe=replace(calm.recipe, noise=0)).log_demand()
    arrived = replace(calm, recipe=replace(calm.recipe, **{spillover: 0.2})).log_demand() - calm.log_demand()
    next_door = surprises @ neighbour_shares(calm.spots).T
    assert np.corrcoef(arrived[1:].ravel(), next_door[1 - lag : len(next_door) - lag].ravel())[0, 1] > 0.95


def test_the_beijing_demo_runs_to_yesterday_with_every_kind_of_input():
    region = beijing(date(2026, 6, 10))
    assert (region.origin, len(region.spots), region.simulated) == (pd.Timestamp("2026-06-09"), 12, True)
    assert all(
        map(len, (region.weather, region.reviews, region.drivers, region.flows, region.calendar.events))
    )
    pd.testing.assert_frame_equal(beijing(date(2026, 6, 11)).visits.iloc[:-1], region.visits)
