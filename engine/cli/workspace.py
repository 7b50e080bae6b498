"""The commands that look after a workspace."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.cli.options import Country, Subdivision, Timezone, WorkspaceArgument, option
from engine.cli.shared import OutOption, SourceArgument, check_out, opened, progress_bars, say, write_table

if TYPE_CHECKING:
    from engine.workspace.store import Workspace

commands = typer.Typer()


Day = Annotated[datetime, typer.Argument(formats=["%Y-%m-%d"])]


@commands.command()
def export(
    workspace: WorkspaceArgument,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER")],
    replace: Annotated[bool, option("Overwrite an earlier export.", "--replace")] = False,
) -> None:
    """Write a workspace's data as a dataset folder."""
    _open(workspace).export(folder, replace)
    say(f"Wrote {folder}.")


@commands.command()
def imports(workspace: WorkspaceArgument) -> None:
    """List a workspace's imports, newest first."""
    for summary in _open(workspace).imports():
        for change in summary.changes:
            print(f"{summary.number}\t{summary.at}\t{change}")


@commands.command()
def undo(workspace: WorkspaceArgument) -> None:
    """Take back the latest import."""
    summary = _open(workspace).undo()
    say(f"Undid import {summary.number}: {', '.join(change.file for change in summary.changes)}.")


@commands.command()
def quality(source: SourceArgument, out: OutOption = "-") -> None:
    """List gaps, zeros, stuck counters, spikes and days at capacity, each with a proposed status."""
    from engine.inputs.quality import quality_report

    check_out(out, source)
    found = opened(source)
    report = found.workspace.quality_report() if found.workspace else quality_report(found.region)
    write_table(report.assign(**found.region.label), out)


@commands.command()
def mark(
    workspace: WorkspaceArgument,
    spot: str,
    status: Annotated[str, typer.Argument(help="observed, missing, closed, faulty, sold_out or auto.")],
    start: Day,
    end: Annotated[datetime | None, typer.Argument(formats=["%Y-%m-%d"])] = None,
) -> None:
    """Say what a spot's odd days were."""
    _open(workspace).set_status(spot, start, end or start, None if status == "auto" else status)


@commands.command()
def settings(
    workspace: WorkspaceArgument,
    name: Annotated[str | None, option("The region's name.")] = None,
    country: Country = None,
    subdivision: Subdivision = None,
    timezone: Timezone = None,
    unit: Annotated[str | None, option("What is counted, such as visitors.")] = None,
) -> None:
    """Show or change a workspace's name, country and time zone."""
    given = {"name": name, "country": country, "subdivision": subdivision, "timezone": timezone, "unit": unit}
    found = _open(workspace)
    found.set_about(**{key: value for key, value in given.items() if value is not None})
    print(found.about.to_toml(), end="")


@commands.command()
def weather(
    workspace: WorkspaceArgument,
    address: Annotated[
        str | None, typer.Option(envvar="SCENICAST_WEATHER_URL", help="Another server.")
    ] = None,
    key: Annotated[
        str | None, typer.Option(envvar="SCENICAST_WEATHER_KEY", help="A paid plan's key.")
    ] = None,
) -> None:
    """Fetch past weather and the 16-day forecast for the spots from Open-Meteo."""
    from engine.core.phrases import listed
    from engine.inputs.open_meteo import CREDIT, OpenMeteo

    with progress_bars() as report:
        fetched = _open(workspace).fetch_weather(OpenMeteo(address, key), report)
    say(f"Fetched {fetched.record:,} spot-days of record and {fetched.forecast:,} of forecast. {CREDIT}")
    if fetched.unplaced:
        say(f"No coordinates, and so no weather: {listed(fetched.unplaced)}.")


@commands.command()
def backup(workspace: WorkspaceArgument, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Save a whole workspace, with its models, as one zip file."""
    _open(workspace).backup(file)
    say(f"Wrote {file}.")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(metavar="FILE")], workspace: WorkspaceArgument) -> None:
    """Make a new workspace from a backup."""
    from engine.workspace.store import Workspace

    say(f"Restored to {Workspace.restore(file, workspace).path}.")


def _open(path: Path) -> Workspace:
    from engine.workspace.store import Workspace

    return Workspace(path)
