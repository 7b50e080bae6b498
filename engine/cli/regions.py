"""The commands that show a region's links and that make up a region."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from engine.cli.shared import OutOption, SeedOption, SourceArgument, check_out, opened, say, write_table
from engine.core.errors import InputError

commands = typer.Typer()


@commands.command()
def graph(
    source: SourceArgument,
    out: OutOption,
    date: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The last count's unless given.")
    ] = None,
) -> None:
    """Write each spot's strongest links on a day: spot_id, neighbour_id, weight."""
    from engine.graph.daily import DailyGraph, GraphSettings

    check_out(out, source)
    region = opened(source).region
    region = region.until(str(date)) if date else region
    links = DailyGraph.build(region.counts, region.spots, GraphSettings(), days=1)
    write_table(links.to_frame(region.dates[-1:], region.spot_ids).drop(columns="date"), out)


@commands.command()
def simulate(
    folder: Path,
    spots: int = 12,
    days: int = 1096,
    seed: SeedOption = 0,
    country: Annotated[
        str | None, typer.Option(metavar="CODE", help="Drawn from the seed unless given.")
    ] = None,
) -> None:
    """Write a simulated dataset folder, with every kind of input."""
    from engine import simulation
    from engine.inputs.folder import write_folder

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Choose a new name.")
    region = simulation.simulate(simulation.Recipe(spots, days, seed, country=country and country.upper()))
    write_folder(region, folder)
    say(f"Simulated {spots:,} spots × {days:,} days in {region.calendar.country}, in {folder}.")
