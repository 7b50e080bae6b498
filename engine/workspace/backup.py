"""A whole workspace, models included, as one zip file."""

import shutil
import zipfile
import zlib
from pathlib import Path

from engine.core.errors import InputError
from engine.core.folders import written_whole
from engine.workspace import database

MODELS = "models"
UNPACKED_BYTES = 20 * 2**30


def write_backup(folder: Path, target: Path) -> None:
    """The file appears whole or not at all, and holds one moment even while others write."""
    if not target.resolve().parent.is_dir():
        raise InputError(f"{target}: the folder {target.parent} does not exist.")
    if target.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{target} is inside the workspace. Keep a backup somewhere else.")
    if target.exists() and not _is_backup(target):
        raise InputError(f"{target} exists and is not a backup. Choose another name.")
    with written_whole(target) as packed:
        copy = packed.with_name(f"{packed.name}.sqlite")
        with database.reading(folder / database.FILE_NAME) as source, database.connect(copy, "rwc") as db:
            source.backup(db)
        with zipfile.ZipFile(
            packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            archive.write(copy, database.FILE_NAME)
            for path in sorted((folder / MODELS).rglob("*")):
                # The hidden folders hold jobs and what they have half written.
                if not any(part.startswith(".") for part in path.relative_to(folder).parts):
                    archive.write(path, path.relative_to(folder))


def unpack_backup(backup: Path, folder: Path) -> None:
    """Fill the empty `folder`, and check what came out."""
    if not _is_backup(backup):
        raise InputError(
            f"{backup} is not a Scenicast backup." if backup.exists() else f"{backup} does not exist."
        )
    try:
        with zipfile.ZipFile(backup) as archive:
            names = [
                name
                for name in archive.namelist()
                if name == database.FILE_NAME or name.startswith("models/")
            ]
            size = sum(archive.getinfo(name).file_size for name in names)
            if size > min(UNPACKED_BYTES, shutil.disk_usage(folder).free):
                raise InputError(
                    f"{backup} unpacks to {size / 2**30:,.1f} GB: more than 20 GB, or than is free."
                )
            archive.extractall(folder, names)
        with database.reading(folder / database.FILE_NAME) as db:
            if db.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise zipfile.BadZipFile
    except zipfile.BadZipFile, zlib.error, EOFError:
        raise InputError(f"{backup} is damaged. Use another backup.") from None
    except InputError as error:
        raise InputError(str(error).replace(str(folder / database.FILE_NAME), str(backup))) from None


def _is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return database.FILE_NAME in archive.namelist()
    except zipfile.BadZipFile, OSError:
        return False
