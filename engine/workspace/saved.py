"""A source's saved scenarios and plans."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

from engine.core.errors import InputError
from engine.core.folders import data_folder
from engine.forecasters.shelf import Shelf
from engine.planning.plan import Plan
from engine.planning.scenario import Scenario
from engine.planning.scenario_file import from_toml, to_toml
from engine.workspace import database
from engine.workspace.records import Records
from engine.workspace.store import Workspace

SCENARIO, PLAN = "scenario", "plan"


class Saved(Records):
    """Kept in a workspace's own database. For a folder or a demo, `file` is made by the first save."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @classmethod
    def of(cls, workspace: Workspace | None, shelf: Shelf) -> Self:
        """A folder or a demo has a file in the user's data folder, named as its shelf of models is."""
        return cls(workspace.file if workspace else data_folder() / "saved" / f"{shelf.folder.name}.sqlite")

    def documents(self, kind: str) -> dict[str, str]:
        return super().documents(kind) if self.file.exists() else {}

    def save_document(self, kind: str, name: str, text: str) -> None:
        if not self.file.exists():
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.file.parent) as scratch, suppress(FileExistsError):
                database.create(made := Path(scratch, self.file.name))
                # A link, unlike a rename, leaves the file of another process that got there first.
                self.file.hardlink_to(made)
        super().save_document(kind, name, text)

    def scenarios(self) -> dict[str, Scenario]:
        return {name: from_toml(text) for name, text in self.documents(SCENARIO).items()}

    def save_scenario(self, scenario: Scenario) -> None:
        """It replaces one of the same name."""
        self.save_document(SCENARIO, scenario.name, to_toml(scenario))

    def plan(self, name: str) -> Plan:
        return Plan.from_json(self.document(PLAN, name))

    def save_plan(self, plan: Plan) -> None:
        if plan.name in self.documents(PLAN):
            raise InputError(
                f'There is a plan "{plan.name}" already, and a plan is never changed. Give a new name.'
            )
        self.save_document(PLAN, plan.name, plan.model_dump_json())
