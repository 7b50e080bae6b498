import numpy as np
import pytest

from engine.spatial.hot_spots import Clustering, hot_spots
from engine.spatial.panel import NoSpatialModel
from engine.spatial.weights import Weighting
from tests.spatial.planted import region_of


@pytest.fixture(scope="module")
def region():
    """A 7 × 7 grid, with one corner twice as busy in the last week and the opposite one half as busy."""
    random = np.random.default_rng(0)
    row, column = np.indices((7, 7)).reshape(2, -1)
    counts = random.uniform(500, 5000, 49) * random.lognormal(0, 0.05, (70, 49))
    counts[-7:, (row < 3) & (column < 3)] *= 2
    counts[-7:, (row > 3) & (column > 3)] /= 2
    counts[-7:, 6] = np.nan
    return region_of(counts, row / 100, column / 100)


def test_planted_clusters_are_found(region):
    found = hot_spots(region)
    assert found.spots.cluster[["s0000", "s0024", "s0048"]].tolist() == ["hot", "none", "cold"]
    assert found.spots.value["s0000"] == pytest.approx(100, abs=12)
    assert found.p_value < 0.001
    assert np.polyfit(found.spots.z, found.spots.lag, 1)[0] == pytest.approx(found.moran_i)
    assert "s0006" not in found.spots.index


def test_an_ordinary_week_has_few_clusters(region):
    assert (hot_spots(region, region.dates[-8]).spots.cluster != "none").mean() < 0.15


def test_a_spot_whose_neighbours_are_everyone_is_never_a_cluster(region):
    few = region.select(region.spot_ids[[0, 1, 24, 47, 48]])
    found = hot_spots(few, clustering=Clustering("visitors", weighting=Weighting("nearest")))
    assert (found.spots.p_value == 1).all()


def test_too_few_spots_are_refused(region):
    with pytest.raises(NoSpatialModel, match="need 4 spots"):
        hot_spots(region.select(region.spot_ids[:2]))
