import geopandas
import pytest

from engine.api import forecast, open_source
from tests.regions import WEEK, weekly


def test_a_table_in_gives_a_table_out():
    table = forecast(weekly(end="2023-07-16", spots=["zoo", "park"]).reset_index(), "KR", days=7)
    assert table.q50[table.spot_id == "zoo"].tolist() == pytest.approx(WEEK, rel=0.1)


def test_spots_on_a_map_give_a_forecast_on_a_map():
    points = geopandas.points_from_xy([127.0, 127.1], [37.5, 37.6], crs=4326).to_crs(3857)
    spots = geopandas.GeoDataFrame({"spot_id": ["zoo", "park"]}, geometry=points)
    table = forecast(weekly(spots=["zoo", "park"]).reset_index(), "KR", 1, spots).set_index("spot_id")
    assert (table.geometry["park"].x, table.geometry["park"].y) == pytest.approx((127.1, 37.6))


def test_the_auckland_demo_is_real_and_credited():
    region = open_source("demo:auckland").region
    assert (len(region.spots), region.simulated) == (21, False)
    assert "Heart of the City" in region.credit
