"""Thin commands over the API. Each imports the engine when it runs, which keeps `--help` quick."""

import sys

import typer

from engine.cli import dashboard, forecasting, importing, regions, report, reviews, spatial, study, workspace
from engine.core.errors import InputError

app = typer.Typer(
    help="Forecast daily visitors at scenic spots.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (dashboard, forecasting, regions, report, reviews, spatial, study, importing, workspace):
    app.add_typer(group.commands)


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
