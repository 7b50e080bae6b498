"""The command that runs the papers' studies."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli.shared import DeviceOption, SourceArgument, opened, progress_bars, say
from engine.core.errors import InputError
from engine.core.run import Run

commands = typer.Typer()

NAMES = "ablation, backbones, robustness, sensitivity, spatial-factors or folds."


@commands.command()
def study(
    name: Annotated[str, typer.Argument(metavar="NAME", help=NAMES)],
    source: SourceArgument,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="For the table, the figure and finished runs.")],
    seeds: Annotated[int, typer.Option(help="How many times each row is trained.")] = 5,
    epochs: Annotated[int | None, typer.Option(help="Shorten the study: the most epochs of a stage.")] = None,
    days: Annotated[
        int | None, typer.Option(help="Shorten the study: train on the latest days alone.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="How many runs at once on this machine.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Spread the runs over this Dask cluster.")
    ] = None,
    device: DeviceOption = "auto",
) -> None:
    """Run one of the papers' studies, and write NAME.csv and NAME.html. Run it again to resume."""
    from engine.evaluation.studies.runner import Workers
    from engine.evaluation.studies.study import find_study
    from engine.evaluation.studies.trials import Budget

    chosen, budget = find_study(name), Budget(seeds, epochs, days)
    if out.resolve().is_relative_to(Path(source).resolve()):
        raise InputError(
            f"{out}: Scenicast never writes into what it reads. Choose a folder outside {source}."
        )
    found = opened(source)
    out.mkdir(parents=True, exist_ok=True)
    with progress_bars() as report:
        run = Run(device=device, report=report)
        result = chosen.run(found.encoded(run).region, out, budget, run, Workers(jobs, scheduler))
    means = result.table.loc[:, ~result.table.columns.str.endswith("_sd")]
    for message in (result.conditions, means.round(3).to_string(index=False, na_rep=""), *result.notes):
        say(message)
    say(f"Wrote {out / name}.csv, which adds the spread over seeds, and {out / name}.html.")
