import json
import zipfile

import geopandas
import pytest
import shapely

from engine.core.errors import InputError
from engine.inputs.files import Upload
from engine.inputs.options import Options
from engine.inputs.reading import convert

# A horseshoe, whose centroid lies outside it.
PARK = shapely.box(116.39, 39.90, 116.42, 39.93) - shapely.box(116.395, 39.905, 116.415, 39.94)
PLACES = geopandas.GeoDataFrame(
    {"name": ["故宫", "Park"]}, geometry=[shapely.Point(116.39, 39.91), PARK], crs=4326
)


def read(text, **options):
    return convert(Upload("places.csv", text.encode()), Options(**options))[0]


@pytest.mark.parametrize("suffix", [".geojson", ".gpkg", ".shp", ".kml", ".zip"])
def test_map_files_in_any_system_give_a_point_inside_each_outline(tmp_path, suffix):
    path = tmp_path / f"places{suffix}"
    PLACES.to_crs(4326 if suffix == ".kml" else 32650).tail(1 if suffix in (".shp", ".zip") else 2).to_file(
        path.with_suffix(".shp") if suffix == ".zip" else path, driver="KML" if suffix == ".kml" else None
    )
    if suffix == ".zip":
        parts = list(tmp_path.iterdir())
        with zipfile.ZipFile(path, "w") as archive:
            for part in parts:
                archive.write(part, f"folder/{part.name}")
    spots = convert(path)[0].set_index("name")
    assert PARK.contains(shapely.Point(spots.lon["Park"], spots.lat["Park"]))
    assert shapely.from_wkt(spots.geometry["Park"]).hausdorff_distance(PARK) < 1e-6
    if len(spots) == 2:
        assert [spots.lat["故宫"], spots.lon["故宫"]] == pytest.approx([39.91, 116.39], abs=1e-6)


def test_a_projected_shapefile_without_its_system_is_refused(tmp_path):
    PLACES.iloc[:1].to_crs(32650).to_file(tmp_path / "places.shp")
    (tmp_path / "places.prj").unlink()
    with pytest.raises(InputError, match=r"\.prj"):
        convert(tmp_path / "places.shp")


@pytest.mark.parametrize("name", ["places.geojson", "places.gpkg", "places.kml", "places.zip"])
@pytest.mark.parametrize("content", [b"<other/>", json.dumps({"type": "other"}).encode()])
def test_another_format_under_a_maps_name_is_refused(name, content):
    with pytest.raises(InputError, match="cannot be read as a map"):
        convert(Upload(name, content))


def test_chinese_map_coordinates_are_moved_back():
    # The shift at this point in Beijing is widely quoted: 39.915, 116.404 becomes the pair below.
    spot = read("name,lat,lon\nA,39.91640428150164,116.41024449916938", gcj02=True).iloc[0]
    assert [spot.lat, spot.lon] == pytest.approx([39.915, 116.404], abs=1e-6)


@pytest.mark.parametrize(
    ("rows", "country"),
    [("A,116.4,39.9", None), ("A,2.35,48.85", "FR"), ("B,48.8,2.3\nC,48.9,2.4\nA,2.35,48.85", None)],
)
def test_swapped_latitude_and_longitude_are_caught(rows, country):
    with pytest.raises(InputError, match=r'"A" .* swapped'):
        read(f"name,lat,lon\n{rows}", country=country)


def test_degrees_minutes_and_decimal_commas_are_read():
    spots = read("名称;纬度;经度\nA;36°51′S;174°45′E\nB;-36,851;174,752", country="NZ")
    assert list(spots.lat) == pytest.approx([-36.85, -36.851])
    assert list(spots.lon) == pytest.approx([174.75, 174.752])


def test_a_detailed_outline_fits_in_a_csv_cell():
    outline = shapely.Point(116.4, 39.9).buffer(0.01, quad_segs=2000).wkt
    assert read(f'spot_id,name,geometry\na,A,"{outline}"').geometry[0] == outline
