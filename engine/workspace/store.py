"""A workspace: a folder with one SQLite database, and the models beside it."""

import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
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
from engine.workspace.editing import Editing
from engine.workspace.importing import Batch, merge, read_batch
from engine.workspace.naming import spot_index
from engine.workspace.records import Records
from engine.workspace.series import read_series
from engine.workspace.summary import Summary


@dataclass(frozen=True)
class Preview:
    """What an import would do now. `Workspace.apply` takes it, and reads no file again."""

    batch: Batch
    summary: Summary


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
        return (Path(path) / database.FILE_NAME).is_file()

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

        return cls(_build(path or _free_path(about.name), fill))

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
        return cls(_build(path or _free_path(file.stem), lambda folder: backup.unpack_backup(file, folder)))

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

    def preview(self, sources: Sequence[File], options: Options | None = None) -> Preview:
        return self.rehearse(self.read(sources, options))

    def rehearse(self, batch: Batch) -> Preview:
        with database.writing(self.file) as db:
            summary = merge(db, batch)
            db.execute("ROLLBACK")
        return Preview(batch, replace(summary, number=None, at=None))

    def apply(self, files: Preview | Batch) -> Summary:
        with database.writing(self.file) as db:
            taught = "SELECT count(*) FROM settings WHERE section IN ('about', 'aliases') AND added_by = ?"
            summary = merge(db, files.batch if isinstance(files, Preview) else files)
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


def _free_path(name: str) -> Path:
    stem = "-".join(re.findall(r"\w+", name.lower()))[:50] or "region"
    paths = (data_folder() / "workspaces" / (f"{stem}-{n}" if n > 1 else stem) for n in range(1, 10_000))
    return next(path for path in paths if not path.exists())


def _build(path: Path, fill: Callable[[Path], None]) -> Path:
    """Fill a hidden folder and then rename it, so that no workspace is ever half made."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        what = "a workspace already" if Workspace.is_at(path) else "not a workspace, and not an empty folder"
        raise InputError(f"{path} is {what}. Choose a new name.")
    home = path.resolve().parent
    home.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=home, prefix=".new-"))
    try:
        (built := scratch / "workspace").mkdir()
        fill(built)
        if path.is_dir() and not Workspace.is_at(path):
            # The empty folder may be someone's working directory, so it stays. The database goes in last.
            for part in sorted(built.iterdir(), key=lambda part: part.name == database.FILE_NAME):
                _move_in(part, path / part.name)
        else:
            built.rename(path)
    except OSError:
        if Workspace.is_at(path):
            raise InputError(f"{path} is a workspace already. Choose a new name.") from None
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return path


def _move_in(source: Path, target: Path) -> None:
    """A link, unlike a rename, fails if another process got there first."""
    try:
        target.hardlink_to(source)
    except FileExistsError:
        raise
    except OSError:
        shutil.move(source, target)
