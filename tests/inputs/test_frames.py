from datetime import date
from pathlib import Path

import geopandas
import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.inputs.folder import read_folder
from engine.inputs.frames import read_frames
from engine.inputs.options import KINDS, Options

EXAMPLE = Path(__file__).parents[2] / "data"
DAYS = pd.date_range("2024-03-01", periods=3)
WIDE = pd.DataFrame({"007": [10, 20, 30], "Old Mill": [1.234, None, 5]}, DAYS)
LONG = WIDE.rename_axis(index="date", columns="spot_id").stack().rename("visitors")


def test_the_tables_of_a_folder_give_the_region_of_the_folder():
    frames = {kind: pd.read_csv(EXAMPLE / f"{kind}.csv") for kind in KINDS}
    expected = read_folder(EXAMPLE)
    region = read_frames(country=expected.calendar.country, simulated=True, **frames)
    for name in ("spots", "visits", "weather", "drivers", "reviews", "flows"):
        pd.testing.assert_frame_equal(getattr(region, name), getattr(expected, name))
    assert region.calendar.events == expected.calendar.events


@pytest.mark.parametrize("visits", [WIDE, WIDE.to_period(), LONG, LONG.reset_index().iloc[::-1]])
def test_wide_and_long_tables_read_alike(visits):
    region = read_frames(visits, "nz", name="Town")
    assert (region.name, list(region.dates), list(region.spot_ids)) == ("Town", list(DAYS), list(WIDE))
    assert region.visits.fillna(-1).to_numpy().tolist() == [[10, 1.234], [20, -1], [30, 5]]


def test_a_column_of_mixed_types_reads_as_in_a_sheet():
    visits = pd.DataFrame({"日期": [date(2024, 3, 1), "2024年3月2日", "合计"], "人数": [15, "1.2万", 12015]})
    notes = []
    assert read_frames(visits, "CN", tell=notes.append).visits.iloc[:, 0].tolist() == [15, 12000]
    assert "row 4" in notes[0]


def test_spots_come_from_a_geodataframe_in_any_coordinate_system():
    places = geopandas.points_from_xy([174.76, 174.8], [-36.85, -36.9], crs=4326)
    spots = geopandas.GeoDataFrame({"spot_id": list(WIDE), "capacity": [50, 60]}, geometry=places)
    found = read_frames(WIDE, "NZ", spots.to_crs(2193).set_index("spot_id")).spots
    assert found.loc["007", ["lat", "lon", "capacity"]].tolist() == pytest.approx([-36.85, 174.76, 50])


def test_a_table_that_reads_two_ways_is_refused_until_an_option_settles_it():
    visits = pd.DataFrame({"date": DAYS[[0, 1, 1]], "visitors": [5, 6, 7]})
    with pytest.raises(InputError, match="2024-03-02"):
        read_frames(visits, "NZ")
    assert read_frames(visits, "NZ", options=Options(repeats="add")).visits.iloc[:, 0].tolist() == [5, 13]
    with pytest.raises(InputError, match="no rows"):
        read_frames(visits[:0], "NZ")
