import subprocess
import sys
from dataclasses import replace

import esda
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.spatial.factors import spatial_factors
from engine.spatial.weights import Weighting
from tests.spatial.planted import long_table, planted, region_of


def signal(region):
    return np.log1p(region.counts) - 8


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_lag_and_morans_i_match_pysal_on_the_spots_that_were_counted(gaps):
    region = planted(15, 30, rho=0.5, gaps=gaps)
    factors = spatial_factors(region, signal(region), region.dates)
    counted = ~np.isnan(signal(region)[-1])
    values, graph = signal(region)[-1, counted], Weighting().graph(region.select(region.spot_ids[counted]))
    assert factors["W_Y"][-1, counted] == pytest.approx(graph.lag(values))
    assert factors["M_I"][-1] == pytest.approx(esda.Moran(values, graph, permutations=0).I)
    local = esda.Moran_Local(values, graph, permutations=0)
    assert factors["M_I_local"][-1, counted] == pytest.approx(local.Is)


def test_neighbours_prices_trips_and_errors_by_hand():
    prices = np.array([[100, 200, 400], [100, np.nan, 400.0]])
    flows = pd.DataFrame(
        {
            "date": pd.to_datetime(["2021-01-05", None]),
            "from_spot_id": ["s0000", "s0002"],
            "to_spot_id": ["s0001", "s0000"],
            "trips": [7.0, 7.0],
        }
    )
    region = region_of(np.ones((2, 3)), 0, [0, 1, -1], drivers=long_table(price=prices), flows=flows)
    factors = spatial_factors(region, np.array([[0, 0, 0], [0, 6, 0.0]]), region.dates)
    assert factors["SP_Avg:price"][:, 0] == pytest.approx([300, 400])
    assert factors["Inter_Cnt"].tolist() == [[7, 0, 7], [14, 7, 7]]
    # Less each spot's mean the second day is (0, 3, 0), and less the day's mean (-1, 2, -1).
    assert factors["W_E"][1, 0] == pytest.approx(0.5)


@given(st.integers(0, 38))
def test_a_days_factors_do_not_see_later_days(day):
    region = planted(6, 40, gaps=0.1)
    whole = spatial_factors(region, signal(region), region.dates)
    past = region.until(region.dates[day])
    for name, values in spatial_factors(past, signal(region)[: day + 1], past.dates).items():
        np.testing.assert_allclose(values, whole[name][: day + 1], atol=1e-12)


def test_a_region_with_one_spot_or_no_coordinates_has_no_factors():
    region = planted(4, 10)
    for bare in (region.select(["s0000"]), replace(region, spots=region.spots.assign(lat=np.nan))):
        assert spatial_factors(bare, signal(bare), bare.dates) == {}


def test_factors_load_no_heavy_library():
    code = "import sys, engine.spatial.factors; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"libpysal", "esda", "spreg", "sklearn", "geopandas"} & set(loaded.split())
