from dataclasses import replace

import numpy as np
import pytest

from engine.simulation import simulate
from engine.spatial.attribution import attribution
from engine.spatial.spillover import Spillover


def test_a_planted_driver_gets_its_size_in_any_unit_and_noise_gets_none():
    region = simulate(spots=20, days=300, disruptions=False, noise=0.05, same_day_spillover=0)
    planted, noise = np.random.default_rng(0).standard_normal((2, *region.visits.shape))
    drivers = region.drivers[["date", "spot_id"]].assign(planted=1000 * planted.ravel(), noise=noise.ravel())
    region = replace(region, visits=region.visits * np.exp(-0.2 * planted), drivers=drivers)
    moves = attribution(Spillover(region).fit)
    assert moves.index[0] == "planted" and moves.planted == pytest.approx(100 * np.expm1(-0.2), abs=2)
    assert abs(moves.noise) < 0.5 and "rho" in moves
