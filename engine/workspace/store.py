"""A workspace: a folder with one SQLite database, and the models beside it."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection
from typing import Self

import pandas as pd

from engine.core.errors import InputError
from engine.core.folders import data_folder
from engine.core.region import Region
from engine.core.run import Reporter, silent
from engine.inputs.about import About
from engine.inputs.files import File
from engine.inputs.folder import build_region, region_tables, write_folder
from engine.inputs.open_meteo import CREDIT, OpenMeteo
from engine.inputs.options import KINDS, Options
from engine.inputs.quality import quality_report
from engine.inputs.reading import Reading
from engine.workspace import backup, database, rows, weather
from engine.workspace.counts import read_counts
from engine.workspace.creating import build, free_path
from engine.workspace.editing import Editing
from engine.workspace.importing import Batch, merge, read_batch
from engine.workspace.naming import spot_index
from engine.workspace.records import Records
from engine.workspace.series import read_series
from engine.workspace.summary import Summary


class Workspace(Editing, Records):
    """It holds no connection open, so threads and processes can share one."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.file = self.path / database.FILE_NAME
        if not self.is_at(path):
            raise InputError(f"There is no workspace at {path}. Start one with: scenicast import")
        with database.reading(self.file):
            pass

    @staticmethod
    def is_at(path: Path | str) -> bool:
        return database.is_in(path)

    @classmethod
    def listed(cls) -> list[Self]:
        """The workspaces in the user's data folder that this version can open."""
        found = []
        for file in sorted(data_folder().glob(f"workspaces/[!.]*/{database.FILE_NAME}")):
            with suppress(InputError):
                found.append(cls(file.parent))
        return found

    @classmethod
    def create(cls, about: About, path: Path | None = None, first: Batch | None = None) -> Self:
        """Start a workspace, with a `first` import if given. By default it goes in the data folder."""

        def fill(folder: Path) -> None:
            database.create(folder / database.FILE_NAME)
            with database.writing(folder / database.FILE_NAME) as db:
                rows.put_settings(db, "about", asdict(about))
                if first is not None:
                    merge(db, first)

        return cls(build(path or free_path(about.name), fill))

    @classmethod
    def from_region(cls, region: Region, path: Path | None = None) -> Self:
        """An editable copy of a demo or a folder."""
        tables = region_tables(region)
        readings = [Reading(region.name, kind, tables[kind]) for kind in KINDS if len(tables[kind])]
        about = About.from_region(region)
        return cls.create(about, path, Batch(readings, about=about))

    @classmethod
    def restore(cls, file: Path, path: Path | None = None) -> Self:
        """Make a new workspace from a backup. An existing one is never overwritten."""
        return cls(build(path or free_path(file.stem), lambda folder: backup.unpack_backup(file, folder)))

    @property
    def models_folder(self) -> Path:
        return self.path / backup.MODELS

    @property
    def revision(self) -> str:
        """Changes with every change, and never returns to an earlier value."""
        with database.reading(self.file) as db:
            return db.execute("SELECT revision FROM state").fetchone()[0]

    @property
    def has_counts(self) -> bool:
        with database.reading(self.file) as db:
            return len(read_counts(db)[0].dropna(subset="visitors")) > 0

    def region(self) -> Region:
        with database.reading(self.file) as db:
            return _read_region(db)[0]

    def quality_report(self) -> pd.DataFrame:
        with database.reading(self.file) as db:
            return quality_report(*_read_region(db))

    def read(self, sources: Sequence[File], options: Options | None = None) -> Batch:
        """Read files and dataset folders, with the choices that worked for earlier files like them."""
        about = self.about
        options = replace(options or Options(), country=about.country, timezone=about.timezone)
        with database.reading(self.file) as db:
            remembered = rows.read_settings(db, "layouts")
        return read_batch(sources, options, remembered)

    def unknown_names(self, batch: Batch) -> list[str]:
        """The names in `batch` that mean none of the spots, for the user to match or to add."""
        with database.reading(self.file) as db:
            index = spot_index(db)
        listed = {
            name
            for own in batch.readings
            if own.kind == "spots"
            for name in own.table[["spot_id", "name"]].stack()
        }
        found = (index.match(reading) for reading in batch.readings if reading.kind != "spots")
        return sorted({name for spots in found for name in spots if name and not spots[name]} - listed)

    def rehearse(self, batch: Batch) -> Summary:
        """What `apply` would do now."""
        with database.writing(self.file) as db:
            summary = merge(db, batch)
            db.execute("ROLLBACK")
        return replace(summary, number=None, at=None)

    def apply(self, batch: Batch) -> Summary:
        with database.writing(self.file) as db:
            taught = "SELECT count(*) FROM settings WHERE section IN ('about', 'aliases') AND added_by = ?"
            summary = merge(db, batch)
            if summary.changes_anything or db.execute(taught, [summary.number]).fetchone()[0]:
                return summary
            db.execute("ROLLBACK")
        return replace(summary, number=None, at=None)

    def import_files(self, sources: Sequence[File], options: Options | None = None) -> Summary:
        return self.apply(self.read(sources, options))

    def imports(self) -> list[Summary]:
        """The log, newest first."""
        with database.reading(self.file) as db:
            found = db.execute("SELECT summary, id, at FROM imports ORDER BY id DESC")
            return [Summary.from_json(*row) for row in found]

    def undo(self, number: int | None = None) -> Summary:
        """Take back the latest import. Give its `number` to be sure that no other has come since."""
        with database.writing(self.file) as db:
            latest = db.execute("SELECT summary, id, at, undoable FROM imports ORDER BY id DESC").fetchone()
            if latest is None or not latest[3]:
                raise InputError("There is no import left that can be undone.")
            if number not in (None, latest[1]):
                raise InputError(f"Only the latest import can be undone, and that is number {latest[1]}.")
            db.execute("DELETE FROM imports WHERE id = ?", [latest[1]])
        return Summary.from_json(*latest[:3])

    def export(self, folder: Path, replace_files: bool = False) -> None:
        if folder.resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{folder} is inside the workspace. Export to another folder.")
        taken = [
            name for name in ("dataset.toml", *(f"{kind}.csv" for kind in KINDS)) if (folder / name).exists()
        ]
        if taken and not replace_files:
            raise InputError(
                f"{folder} already has {', '.join(taken)}. Choose another folder, or add --replace."
            )
        write_folder(self.region(), folder)

    def backup(self, file: Path) -> None:
        backup.write_backup(self.path, file)

    def backup_content(self) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            self.backup(file := Path(scratch, "backup.zip"))
            return file.read_bytes()

    def fetch_weather(self, service: OpenMeteo | None = None, report: Reporter = silent) -> weather.Fetched:
        return weather.fetch_weather(self.file, self.region(), service or OpenMeteo(), report)


def _read_region(db: Connection) -> tuple[Region, pd.DataFrame]:
    about = About(**rows.read_settings(db, "about"))
    tables = {kind: rows.read_rows(db, kind) for kind in rows.COLUMNS}
    tables["spots"], tables["drivers"] = rows.read_spots(db), read_series(db, "drivers")
    tables["visits"], held = read_counts(db)
    tables["weather"], fetched = weather.read_weather(db)
    if fetched and CREDIT not in about.credit:
        about = replace(about, credit=f"{about.credit} {CREDIT}".strip())
    return build_region(about, tables), held
