"""What a workspace keeps beside its data: the forecasts that were issued, and named documents."""

from pathlib import Path

import pandas as pd

from engine.core.errors import InputError, unknown
from engine.workspace import database
from engine.workspace.rows import DATE, records

LONGEST_NAME = 200
FORECAST_COLUMNS = {"origin": DATE, "date": DATE, "spot_id": "str", "q10": float, "q50": float, "q90": float}


class Records:
    """The part of `Workspace` that no import or undo touches."""

    file: Path

    def record_forecast(self, table: pd.DataFrame, model: str) -> None:
        """Keep a `Forecast.to_frame()`. A model's latest word from an origin stands."""
        table = (
            table[list(FORECAST_COLUMNS)].round(dict.fromkeys(["q10", "q50", "q90"], 2)).assign(model=model)
        )
        with database.writing(self.file) as db:
            db.executemany(
                f"INSERT INTO forecasts ({', '.join(table)}) VALUES (?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET q10 = excluded.q10, q50 = excluded.q50, q90 = excluded.q90 "
                "WHERE (q10, q50, q90) IS NOT (excluded.q10, excluded.q50, excluded.q90)",
                records(table),
            )

    def issued_forecasts(self) -> pd.DataFrame:
        """`origin, date, spot_id, q10, q50, q90, model`."""
        columns = FORECAST_COLUMNS | {"model": "str"}
        query = f"SELECT {', '.join(columns)} FROM forecasts ORDER BY origin, model, date"
        with database.reading(self.file) as db:
            found = db.execute(query).fetchall()
        return pd.DataFrame(found, columns=list(columns)).astype(columns)

    def documents(self, kind: str) -> dict[str, str]:
        """Texts by name, oldest first. Scenarios are TOML, and plans JSON."""
        with database.reading(self.file) as db:
            return dict(db.execute("SELECT name, text FROM documents WHERE kind = ? ORDER BY rowid", [kind]))

    def document(self, kind: str, name: str) -> str:
        if name not in (documents := self.documents(kind)):
            raise InputError(unknown(name, documents, f"your {kind}s"))
        return documents[name]

    def save_document(self, kind: str, name: str, text: str) -> None:
        if not name.strip() or len(name) > LONGEST_NAME:
            raise InputError(f"Give the {kind} a name of 1 to {LONGEST_NAME} characters.")
        with database.writing(self.file) as db:
            db.execute(
                "INSERT INTO documents VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET text = excluded.text WHERE text != excluded.text",
                (kind, name, text),
            )

    def delete_document(self, kind: str, name: str) -> None:
        with database.writing(self.file) as db:
            db.execute("DELETE FROM documents WHERE kind = ? AND name = ?", (kind, name))
