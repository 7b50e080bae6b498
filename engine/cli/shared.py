"""The arguments and the output that commands have in common."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.core.errors import InputError
from engine.core.run import Progress, Reporter

if TYPE_CHECKING:
    import pandas as pd

    from engine.api import Source

SourceArgument = Annotated[
    str,
    typer.Argument(metavar="SOURCE", help="A dataset folder, a workspace, demo:beijing or demo:auckland."),
]
OutOption = Annotated[str, typer.Option(metavar="FILE", help="The CSV file to write, or - to print it.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same result.")]
DeviceOption = Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")]


def say(message: str) -> None:
    """Messages go to standard error, so that standard output holds the table alone."""
    print(message, file=sys.stderr)


def opened(source: str) -> Source:
    from engine.api import open_source

    found = open_source(source, say)
    if found.region.simulated:
        say(f"{found.region.name}: the data is simulated.")
    return found


def check_out(out: str, source: str) -> None:
    """Refuse, before any long work, a file that cannot be written or that lies in the folder being read."""
    if out == "-":
        return
    folder = Path(out).resolve().parent
    if not folder.is_dir():
        raise InputError(f"{out}: the folder {folder} does not exist.")
    if Path(source).resolve() in (folder, Path(out).resolve()):
        raise InputError(f"{out}: Scenicast never writes into what it reads. Choose a file outside {source}.")


def write_table(table: pd.DataFrame, out: str) -> None:
    from engine.inputs.writing import write_csv

    write_csv(table, sys.stdout.buffer if out == "-" else Path(out))


@contextmanager
def progress_bars() -> Iterator[Reporter]:
    """One bar for each stage of a job."""
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    tasks: dict[str, rich.progress.TaskID] = {}
    with rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def report(progress: Progress) -> None:
            if progress.stage not in tasks:
                tasks[progress.stage] = bars.add_task(progress.stage)
            bars.update(tasks[progress.stage], completed=progress.done, total=progress.total)

        yield report
