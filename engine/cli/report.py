"""The command that writes a report to send on."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli.forecasting import ModelOption
from engine.cli.scenarios import ScenarioOption, find_scenario
from engine.cli.shared import SourceArgument, check_out, opened, progress_bars, say
from engine.core.errors import InputError
from engine.core.run import Run

commands = typer.Typer()


@commands.command()
def report(
    source: SourceArgument,
    out: Annotated[
        list[Path], typer.Option(metavar="FILE", help="A .html or .xlsx file. Repeat it for both.")
    ],
    days: Annotated[
        int | None, typer.Option(min=1, max=365, help="How many from today: 14 unless given.")
    ] = None,
    holiday: Annotated[
        str | None,
        typer.Option(metavar="WHICH", help='"next" for the next long one, a name, or any date in a break.'),
    ] = None,
    scenario: ScenarioOption = None,
    model: ModelOption = None,
    max_age: Annotated[int, typer.Option(min=0, metavar="DAYS", help="Fail if the last count is older.")] = 3,
    allow_stale: Annotated[
        bool, typer.Option("--allow-stale", help="Write it anyway, with a warning.")
    ] = False,
) -> None:
    """Write the outlook or a holiday, against last year, as one HTML page or an Excel workbook."""
    from engine.planning.caveats import staleness
    from engine.planning.holidays import find_break
    from engine.planning.report import Report
    from engine.planning.report_page import to_html
    from engine.planning.report_workbook import to_excel

    for file in out:
        check_out(str(file), source)
        if file.suffix.lower() not in (".html", ".xlsx"):
            raise InputError(f"{file}: a report is a .html or a .xlsx file.")
    if days and holiday:
        raise InputError("Give --days or --holiday, not both.")
    found = opened(source)
    region, now = found.region, found.region.today
    period = find_break(region, holiday) if holiday else None
    over = period is not None and period.end <= region.origin
    if (stale := staleness(region, now, max_age)) and not (allow_stale or over):
        raise InputError(f"{stale} No report was written. Import newer counts, or add --allow-stale.")
    changes = None if scenario is None else find_scenario(scenario, found).fitted(region)
    with progress_bars() as progress:
        made = Report.build(region, found.model(model, Run(report=progress)), period or days, changes, now)
    contents = {
        file: to_excel(made) if file.suffix.lower() == ".xlsx" else to_html(made).encode() for file in out
    }
    for file, content in contents.items():
        file.write_bytes(content)
    for caveat in made.caveats:
        say(caveat)
    say(f"Wrote {' and '.join(map(str, contents))}.")
