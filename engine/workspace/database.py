"""The SQLite file: how it is made, opened and changed. Each use has its own connection and transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from engine.core.errors import InputError

FILE_NAME = "workspace.sqlite"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Scen")
PATIENCE_SECONDS = 120
PROBLEMS = {
    "SQLITE_FULL": "The disk is full. Free some space and try again; nothing was changed.",
    "SQLITE_IOERR": "The disk is full or failing. Nothing was changed.",
    "SQLITE_BUSY": "Another program is still changing it. Try again when that has finished.",
    "SQLITE_READONLY": "It cannot be written to. Check its permissions.",
    "SQLITE_CANTOPEN": "It cannot be opened. Check that it is still there, and its permissions.",
    "SQLITE_NOTADB": "This is not a Scenicast workspace.",
    "SQLITE_CORRUPT": "It is damaged. Restore a backup.",
}


@contextmanager
def connect(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    try:
        uri = f"{path.resolve().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(uri, timeout=PATIENCE_SECONDS, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA trusted_schema = OFF")
            yield db
    except sqlite3.DatabaseError as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code not in PROBLEMS:
            raise
        raise InputError(f"{path}: {PROBLEMS[code]}") from None


def create(path: Path) -> None:
    with connect(path, "rwc") as db:
        schema = (files("engine.workspace") / "schema.sql").read_text(encoding="utf-8")
        db.executescript(
            f"BEGIN; {schema} PRAGMA application_id = {APPLICATION_ID}; "
            f"PRAGMA user_version = {FORMAT}; COMMIT;"
        )
        db.execute("PRAGMA journal_mode = WAL")


def is_in(folder: Path | str) -> bool:
    return (Path(folder) / FILE_NAME).is_file()


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One view of the workspace, whatever another process writes meanwhile."""
    with connect(path) as db:
        db.execute("BEGIN")
        _check_format(db, path)
        yield db


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """All of the changes or none. The body may roll back by itself; closing does so after an error."""
    with connect(path) as db:
        db.execute("BEGIN IMMEDIATE")
        _check_format(db, path)
        yield db
        if db.in_transaction and db.total_changes:
            db.execute("UPDATE state SET revision = lower(hex(randomblob(8)))")
            db.execute("COMMIT")


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path}: {PROBLEMS['SQLITE_NOTADB']}")
    if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
        raise InputError(
            f"{path} was saved by a newer Scenicast. Upgrade to open it; it has not been changed."
        )
