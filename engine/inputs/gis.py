"""Map files (GeoJSON, GeoPackage, shapefile, KML) as a grid of spots in WGS 84."""

import json
import re
import tempfile
import warnings
import zipfile
import zlib
from pathlib import Path, PurePath

import pandas as pd
import pyarrow as pa

from engine.core.errors import InputError, unknown
from engine.inputs.encodings import decode
from engine.inputs.files import ZIP, File, as_text, content_of, open_archive
from engine.inputs.grid import Grid
from engine.inputs.limits import SPOTS, check_region
from engine.inputs.options import Options
from engine.inputs.words import role_of

# GDAL goes by content, and some of its formats name other files and addresses. Only these may reach it.
SIGNATURES = {
    ".gpkg": rb"SQLite format 3",
    ".shp": rb"\x00\x00\x27\x0a",
    ".kml": rb"(?s)(\xef\xbb\xbf)?\s*(<\?.*?\?>\s*)?(<!--.*?-->\s*)?<kml",
}
MAP_SUFFIXES = (*SIGNATURES, ".geojson", ".json", ".kmz", ".zip")
SIDECARS = (".shx", ".dbf", ".prj", ".cpg")


def read_map(file: File, options: Options) -> Grid:
    import pyogrio
    import pyproj

    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        try:
            path = _unpack(file, Path(scratch), options)
            layers = [name for name, shape in pyogrio.list_layers(path) if shape is not None]
            if options.sheet not in (None, *layers):
                raise InputError(unknown(str(options.sheet), layers, f"the layers of {file.name}"))
            chosen = [options.sheet] if options.sheet else layers
            frames = [
                pyogrio.read_dataframe(path, name, force_2d=True, max_features=SPOTS + 1) for name in chosen
            ]
            frames = [frame.to_crs(4326) if frame.crs else frame for frame in frames if len(frame)]
        except (
            RuntimeError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
            pyproj.exceptions.ProjError,
        ) as error:
            cause = str(error).replace(scratch, "")
            raise InputError(f"{file.name} cannot be read as a map of spots ({cause}).") from None
    if not frames:
        raise InputError(f"{file.name} holds no places.")
    check_region(file.name, sum(map(len, frames)))
    if any(abs(frame.total_bounds).max() > 180 for frame in frames):
        raise InputError(
            f"{file.name} is not in degrees and does not say what it is in. Save it with its coordinate "
            "system; a shapefile needs its .prj file."
        )
    table = pd.concat([frame.to_wkt(rounding_precision=7) for frame in frames]).dropna(axis=1, how="all")
    # The shape says where a spot is, whatever other columns claim.
    table = table[
        [name for name in table if role_of(name) not in ("lat", "lon") and name.lower() not in "xy"]
    ]
    values = table.astype(object).where(table.notna(), None)
    return Grid.from_columns("", [pa.chunked_array([[name, *map(as_text, values[name])]]) for name in values])


def _unpack(file: File, folder: Path, options: Options) -> Path:
    content = content_of(file)
    parts = {file.suffix.lower(): content}
    if content.startswith(ZIP):
        archive = open_archive(file.name, content)
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
        maps = [PurePath(name) for name in names if PurePath(name).suffix.lower() in SIGNATURES]
        if len(maps) != 1:
            raise InputError(
                f"{file.name} should hold one shapefile or KML file. Unpack it, and choose a file."
            )
        own = [name for name in names if PurePath(name).with_suffix("") == maps[0].with_suffix("")]
        parts = {PurePath(name).suffix.lower(): archive.read(name) for name in own}
    elif isinstance(file, Path) and ".shp" in parts:
        beside = [path for path in file.parent.iterdir() if path.stem == file.stem]
        parts |= {path.suffix.lower(): content_of(path) for path in beside if path.suffix.lower() in SIDECARS}

    suffix = next((suffix for suffix in SIGNATURES if suffix in parts), ".geojson")
    if suffix == ".geojson":
        parts = {suffix: _features(decode(file.name, content, options))}
    elif not re.match(SIGNATURES[suffix], parts[suffix][:2000]):
        raise ValueError(f"it is not a {suffix} file")
    if suffix == ".shp" and not {".shx", ".dbf"} <= set(parts):
        raise InputError(f"{file.name} needs its .shx and .dbf files too. Put them in one zip file with it.")
    for ending in {suffix, *SIDECARS} & set(parts):
        (folder / f"spots{ending}").write_bytes(parts[ending])
    return folder / f"spots{suffix}"


def _features(text: bytes) -> bytes:
    def check(member: dict) -> dict:
        if isinstance(crs := member.get("crs"), dict) and str(crs.get("type")).lower() not in (
            "name",
            "epsg",
        ):
            raise ValueError("its coordinate system is a link; save it in WGS 84")
        return member

    document = json.loads(text, object_hook=check)
    if not isinstance(document, dict) or document.get("type") not in ("Feature", "FeatureCollection"):
        raise ValueError("it is not GeoJSON with features")
    features = document.get("features", [])
    # GDAL would pass over these without a word.
    if not isinstance(features, list) or any(
        not isinstance(f, dict) or f.get("type") != "Feature" for f in features
    ):
        raise ValueError('each of its features should have "type": "Feature"')
    return json.dumps({"type": document["type"], **document}).encode()
