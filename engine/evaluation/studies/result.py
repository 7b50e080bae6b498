"""A finished study, in memory and in its folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd
import plotly.graph_objects as go
import plotly.io

from engine.core.folders import written_whole
from engine.inputs.writing import write_csv

DECIMALS = 4


@dataclass(frozen=True, eq=False)
class StudyResult:
    """`conditions` says on what data and budget it ran, and `notes` which rows were left out and why."""

    name: str
    table: pd.DataFrame
    figure: go.Figure
    conditions: str
    notes: tuple[str, ...]

    def save(self, folder: Path) -> None:
        """NAME.csv and NAME.html are for people, and each states the conditions. NAME.json is for `load`."""
        write_csv(self.table.round(DECIMALS).assign(conditions=self.conditions), folder / f"{self.name}.csv")
        self.figure.write_html(folder / f"{self.name}.html", config={"displaylogo": False}, div_id=self.name)
        content = {
            "table": self.table.to_dict("list"),
            "figure": self.figure.to_json(),
            "conditions": self.conditions,
            "notes": self.notes,
        }
        with written_whole(folder / f"{self.name}.json") as draft:
            draft.write_text(json.dumps(content), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, name: str) -> Self | None:
        """The study as it last finished in `folder`, or None if it never did."""
        if not (path := folder / f"{name}.json").exists():
            return None
        content = json.loads(path.read_text(encoding="utf-8"))
        figure = plotly.io.from_json(content["figure"])
        return cls(
            name, pd.DataFrame(content["table"]), figure, content["conditions"], tuple(content["notes"])
        )
