"""The `--scenario` option of `forecast` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.cli.shared import say
from engine.core.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

    from engine.api import Source
    from engine.core.forecast import Forecast
    from engine.core.region import Region
    from engine.forecasters.base import Forecaster
    from engine.planning.scenario import Scenario

ScenarioOption = Annotated[
    str | None,
    typer.Option(metavar="FILE.toml", help='A scenario file, the name of a saved scenario, or "example".'),
]


def find_scenario(wanted: str, source: Source) -> Scenario:
    from engine.planning.scenario_file import read_scenario
    from engine.planning.starters import example
    from engine.workspace.saved import Saved

    saved = Saved.of(source.workspace, source.shelf).scenarios()
    if wanted in saved and not wanted.lower().endswith(".toml"):
        return saved[wanted]
    if Path(wanted).is_file() or wanted.lower().endswith(".toml"):
        return read_scenario(Path(wanted), source.region.calendar.country)
    if wanted == "example":
        return example(source.region)
    raise InputError(unknown(wanted, [*saved, "example"], "your files or saved scenarios"))


def try_scenario(scenario: Scenario, region: Region, model: Forecaster, baseline: Forecast) -> pd.DataFrame:
    """Say what the scenario does and on what evidence, and give its table."""
    from engine.planning.evidence import weigh
    from engine.planning.outcome import Outcome, check_reach
    from engine.planning.totals import Window
    from engine.planning.wording import about, between, percent, span, turned_away

    for change in scenario.changes:
        check_reach(baseline, change.dates[-1], model)
    outcome = Outcome.build(scenario, region, model, baseline)
    for found in weigh(outcome, region, model):
        say(f"{found.change.describe(region.spots['name'])}. {found.basis}. {found.words}")
    dates = scenario.span(region).intersection(baseline.dates)
    total = Window(dates).compare(outcome).iloc[0]
    say(
        f'"{scenario.name}", {span(dates[0], dates[-1], year=True)}: likely {about(total.scenario)} '
        f"({between(total.scenario_low, total.scenario_high)}), against {about(total.baseline)} without it "
        f"({percent(total.change_pct)})."
    )
    if moved := turned_away(total.turned_away, total.diverted, scenario.diverted_pct):
        say(moved)
    return outcome.to_frame()
