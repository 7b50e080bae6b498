"""The commands that read files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.cli.options import Country, Subdivision, Timezone, WorkspaceArgument, option
from engine.cli.shared import OutOption, check_out, say, write_table
from engine.core.errors import InputError

if TYPE_CHECKING:
    from engine.inputs.options import Options

commands = typer.Typer()

Kind = Annotated[str | None, option("visits, spots, weather, drivers, reviews, flows or events.")]
Columns = Annotated[
    list[str] | None, option("What a column holds: date, spot, visitors, ignore, ...", metavar="HEADER=ROLE")
]
DateOrder = Annotated[str | None, option("dmy, mdy or ymd, for dates that could be either.")]
Decimal = Annotated[str | None, option('"." or ",", for numbers that could be either.')]
Repeats = Annotated[str | None, option("add, first or last, for different counts on one day.")]
CountRows = Annotated[bool, option("Each row is one visitor.", "--count-rows")]
Sheet = Annotated[str | None, option("Read only this sheet or map layer.")]
Encoding = Annotated[str | None, option("The text's encoding, such as gbk, if names come out garbled.")]
Gcj02 = Annotated[bool, option("Coordinates come from a Chinese web map.", "--gcj02")]
Spot = Annotated[str | None, option("The spot of a file that names none.")]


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
    dry_run: Annotated[bool, option("Show what would change, and change nothing.", "--dry-run")] = False,
    new_spots: Annotated[bool, option("Add unknown names as new spots.", "--new-spots")] = False,
    same: Annotated[
        list[str] | None, option("A name that means one of your spots.", metavar="NAME=SPOT")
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


def _options(arguments: dict[str, Any]) -> Options:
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
