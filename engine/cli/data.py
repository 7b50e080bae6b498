"""The commands that bring data in and out, and look after a workspace."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.cli.shared import OutOption, SourceArgument, check_out, opened, progress_bars, say, write_table
from engine.core.errors import InputError

if TYPE_CHECKING:
    from engine.inputs.options import Options
    from engine.workspace.store import Workspace

commands = typer.Typer()


def _option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


WorkspaceArgument = Annotated[Path, typer.Argument(metavar="WORKSPACE", help="The workspace's folder.")]
Kind = Annotated[str | None, _option("visits, spots, weather, drivers, reviews, flows or events.")]
Columns = Annotated[
    list[str] | None, _option("What a column holds: date, spot, visitors, ignore, ...", metavar="HEADER=ROLE")
]
DateOrder = Annotated[str | None, _option("dmy, mdy or ymd, for dates that could be either.")]
Decimal = Annotated[str | None, _option('"." or ",", for numbers that could be either.')]
Repeats = Annotated[str | None, _option("add, first or last, for different counts on one day.")]
CountRows = Annotated[bool, _option("Each row is one visitor.", "--count-rows")]
Sheet = Annotated[str | None, _option("Read only this sheet or map layer.")]
Encoding = Annotated[str | None, _option("The text's encoding, such as gbk, if names come out garbled.")]
Gcj02 = Annotated[bool, _option("Coordinates come from a Chinese web map.", "--gcj02")]
Spot = Annotated[str | None, _option("The spot of a file that names none.")]
Country = Annotated[str | None, _option("The region's ISO country code, such as JP.", metavar="CODE")]
Subdivision = Annotated[str | None, _option("The state or province, for its holidays.", metavar="CODE")]
Timezone = Annotated[str | None, _option("The region's time zone, such as Asia/Tokyo.")]
Day = Annotated[datetime, typer.Argument(formats=["%Y-%m-%d"])]


@commands.command()
def convert(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    out: OutOption = "-",
    kind: Kind = None,
    column: Columns = None,
    date_order: DateOrder = None,
    decimal: Decimal = None,
    repeats: Repeats = None,
    count_rows: CountRows = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    gcj02: Gcj02 = False,
    spot: Spot = None,
    country: Country = None,
    timezone: Timezone = None,
) -> None:
    """Read one file as the importer does, and write it as a clean table."""
    options = _options(locals())
    from engine.inputs import reading

    check_out(out, str(file))
    table, notes = reading.convert(file, options)
    for note in notes:
        say(note)
    write_table(table, out)


@commands.command("import")
def import_(
    workspace: WorkspaceArgument,
    sources: Annotated[list[Path], typer.Argument(metavar="FILE_OR_FOLDER...")],
    country: Country = None,
    subdivision: Subdivision = None,
    timezone: Timezone = None,
    dry_run: Annotated[bool, _option("Show what would change, and change nothing.", "--dry-run")] = False,
    new_spots: Annotated[bool, _option("Add unknown names as new spots.", "--new-spots")] = False,
    same: Annotated[
        list[str] | None, _option("A name that means one of your spots.", metavar="NAME=SPOT")
    ] = None,
    spot: Spot = None,
    kind: Kind = None,
    column: Columns = None,
    date_order: DateOrder = None,
    decimal: Decimal = None,
    repeats: Repeats = None,
    count_rows: CountRows = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    gcj02: Gcj02 = False,
) -> None:
    """Add files or dataset folders to a workspace, which is created if need be."""
    options = _options(locals())
    from engine.workspace.starting import import_into

    summary = import_into(workspace, sources, options, subdivision, dry_run)
    for line in summary.lines():
        say(line)
    say("Nothing was changed." if summary.number is None else f"Saved as import {summary.number}.")


@commands.command()
def export(
    workspace: WorkspaceArgument,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER")],
    replace: Annotated[bool, _option("Overwrite an earlier export.", "--replace")] = False,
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
    write_table(report.assign(data="simulated") if found.region.simulated else report, out)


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
    name: Annotated[str | None, _option("The region's name.")] = None,
    country: Country = None,
    subdivision: Subdivision = None,
    timezone: Timezone = None,
    unit: Annotated[str | None, _option("What is counted, such as visitors.")] = None,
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
    from engine.inputs.open_meteo import CREDIT, OpenMeteo
    from engine.inputs.table import listed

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


def _open(path: Path) -> "Workspace":
    from engine.workspace.store import Workspace

    return Workspace(path)


def _options(arguments: dict[str, Any]) -> "Options":
    """A command's arguments that bear the name of a field of `Options`."""
    from engine.inputs.about import check_timezone
    from engine.inputs.options import Options

    check_timezone(arguments["timezone"])
    given = {name: value for name, value in arguments.items() if name in Options.__dataclass_fields__}
    given["country"] = arguments["country"] and arguments["country"].upper()
    return Options(**given, columns=_pairs(arguments["column"]), spot_names=_pairs(arguments.get("same")))


def _pairs(texts: list[str] | None) -> dict[str, str]:
    for text in texts or []:
        if "=" not in text:
            raise InputError(f'"{text}" needs an equals sign, as in "Guests=visitors".')
    return {left.strip(): right.strip() for left, _, right in (text.rpartition("=") for text in texts or [])}
