"""The commands that train and forecast."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.cli.scenarios import ScenarioOption, find_scenario, try_scenario
from engine.cli.shared import (
    DeviceOption,
    OutOption,
    SeedOption,
    SourceArgument,
    check_out,
    opened,
    progress_bars,
    say,
    write_table,
)
from engine.core.run import Run

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()

ModelOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="blend, dsgat, dsgat-paper, sdm-lstm, boosted or last-week."),
]
COUNTS = {"q10": 1, "q50": 1, "q90": 1}


@commands.command()
def forecast(
    source: SourceArgument,
    out: OutOption,
    days: Annotated[int, typer.Option(help="How many days after the last count, up to 365.")] = 14,
    model: ModelOption = None,
    scenario: ScenarioOption = None,
) -> None:
    """Write q10, q50 and q90 for each spot and day, from the stored model or else the pretrained one."""
    from engine.core.ahead import Ahead
    from engine.reviews.reader import ReviewReader

    check_out(out, source)
    found = opened(source)
    Ahead.from_region(found.region, days)
    changes = None if scenario is None else find_scenario(scenario, found).fitted(found.region, days)
    with progress_bars() as report:
        forecaster = found.model(model, Run(report=report))
    result = found.forecast(days, forecaster)
    if len(found.region.reviews) and found.region.embeddings is None and forecaster.uses("sentiment"):
        say(ReviewReader().describe(found.region))
    if changes is None:
        _write(result.to_frame(), out, found.region.label)
        found.issue(result, forecaster.name)
    else:
        _write(try_scenario(changes, found.region, forecaster, result), out, found.region.label)


@commands.command()
def backtest(
    source: SourceArgument,
    out: OutOption,
    model: ModelOption = None,
    seed: SeedOption = 0,
    device: DeviceOption = "auto",
    known_weather: Annotated[
        bool, typer.Option("--known-weather", help="Give each forecast the weather that came: a best case.")
    ] = False,
    fit: Annotated[bool, typer.Option(help="--no-fit scores the pretrained model as it comes.")] = True,
) -> None:
    """Fit on the earlier days, forecast the last fifth from every third day, and print the scores."""
    from engine.evaluation.backtest import Backtest
    from engine.evaluation.scores import compare_with_last_week

    check_out(out, source)
    found, plan = opened(source), Backtest(known_weather=known_weather, fit=fit)
    with progress_bars() as report:
        forecasts = found.backtest(model, plan, Run(seed, device, report))
    _write(forecasts, out, found.region.label)
    say(
        "Errors in percent of the visitors counted"
        + (", with known weather (a best case):" if known_weather else ":")
    )
    say(compare_with_last_week(forecasts, found.region).round(2).to_string(na_rep=""))


@commands.command()
def train(
    source: SourceArgument, model: ModelOption = None, seed: SeedOption = 0, device: DeviceOption = "auto"
) -> None:
    """Fit a model, blend unless named, and store it for later forecasts."""
    from engine.forecasters.base import DEFAULT_MODEL

    found = opened(source)
    with progress_bars() as report:
        trained = found.train(model or DEFAULT_MODEL, Run(seed, device, report))
    say(f"Stored {trained.name} in {found.shelf.folder}. Forecasts of {source} now use it.")


@commands.command()
def pretrain(
    folder: Path,
    regions: Annotated[int | None, typer.Option(min=2, help="How many to simulate.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1)] = None,
    seed: SeedOption = 0,
    device: DeviceOption = "auto",
) -> None:
    """Train dsgat on simulated regions alone. With no options, this is how the shipped weights are made."""
    from dataclasses import asdict

    from engine.forecasters.store import write_model
    from engine.nn.state import to_arrays
    from engine.training.pretraining import Pretraining

    plan = Pretraining(regions or Pretraining.regions, epochs or Pretraining.epochs)
    folder.mkdir(parents=True, exist_ok=True)
    with progress_bars() as report:
        network = plan.run(Run(seed, device, report))
    write_model(folder, "pretrained", asdict(plan) | {"seed": seed}, to_arrays(network))


def _write(forecasts: pd.DataFrame, out: str, label: dict[str, str]) -> None:
    write_table(forecasts.round(COUNTS).assign(**label), out)
