from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.spatial.weights import Weighting
from tests.spatial.planted import region_of

KINDS = ["distance", "nearest", "band", "voronoi"]


def places(lat, lon):
    return region_of(np.ones((3, len(lon))), lat, lon)


def flows(*rows):
    table = pd.DataFrame(rows, columns=["date", "from_spot_id", "to_spot_id", "trips"])
    return table.astype({"date": "datetime64[us]", "trips": float})


def test_weights_fall_with_distance_across_the_date_line():
    graph = Weighting().graph(places(0, [179.9, -179.9, 179.3]))
    assert graph["s0000"].to_dict() == pytest.approx({"s0001": 0.75, "s0002": 0.25})


def test_a_degree_of_longitude_is_half_as_far_at_sixty_north():
    weights = Weighting().matrix(places([60, 60, 60.01], [10, 10.01, 10])).toarray()
    assert weights[0] == pytest.approx([0, 2 / 3, 1 / 3], abs=1e-4)


def test_spots_in_one_place_count_as_ten_metres_apart():
    weights = Weighting().matrix(places(0, [0, 0, np.degrees(0.09 / 6371)])).toarray()
    assert weights[0] == pytest.approx([0, 0.9, 0.1])


def test_trips_raise_a_weight_by_the_root_of_their_share():
    region = replace(
        places(0, [0, 1, -1]), flows=flows((None, "s0000", "s0001", 80), ("2021-01-05", "s0002", "s0000", 20))
    )
    weights = Weighting().matrix(region).toarray()
    assert weights[0, 1] / weights[0, 2] == pytest.approx((0.81 / 0.21) ** 0.5)


def test_trips_after_the_origin_do_not_move_the_weights():
    region = replace(places(0, [0, 1, -1]), flows=flows(("2021-02-01", "s0000", "s0001", 80)))
    assert Weighting().matrix(region).toarray()[0] == pytest.approx([0, 0.5, 0.5])


def test_each_kind_finds_its_own_neighbours():
    # On the equator, at 0, 11, 33 and 111 km.
    region = places(0, [0, 0.1, 0.3, 1])
    neighbours = {
        Weighting("nearest", neighbours=1): [[1], [0], [1], [2]],
        Weighting("band", band_km=25): [[1], [0, 2], [1], []],
        Weighting("band"): [[1, 2], [0, 2], [0, 1, 3], [2]],
        Weighting("voronoi"): [[1], [0, 2], [1, 3], [2]],
    }
    for weighting, expected in neighbours.items():
        assert [list(np.flatnonzero(row)) for row in weighting.matrix(region).toarray()] == expected


def test_voronoi_cells_touch_across_the_date_line_and_are_shared_in_one_place():
    weights = Weighting("voronoi").matrix(places(-17, [179.8, 179.9, -179.9, -179.9])).toarray()
    assert (weights > 0).tolist() == [[0, 1, 0, 0], [1, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_spot_without_coordinates_is_nobodys_neighbour(kind):
    region = places([0, 0, np.nan, 1], [0, 1, np.nan, 0])
    weights = Weighting(kind).matrix(region).toarray()
    assert weights.sum(axis=1) == pytest.approx([1, 1, 0, 1])
    assert not weights[:, 2].any()
    assert list(Weighting(kind).graph(region).isolates) == ["s0002"]


@given(st.sampled_from(KINDS), st.permutations(range(7)), st.integers(0, 99))
def test_reordering_spots_reorders_the_weights(kind, order, seed):
    # On a coarse grid, so that ties and shared places are common.
    region = places(*np.random.default_rng(seed).integers(0, 4, (2, 7)) / 10)
    weights = Weighting(kind).matrix(region).toarray()
    reordered = Weighting(kind).matrix(region.select(region.spot_ids[order])).toarray()
    assert reordered == pytest.approx(weights[np.ix_(order, order)])


def test_a_misspelt_kind_is_refused():
    with pytest.raises(InputError, match='Did you mean "voronoi"'):
        Weighting("voronoy")
