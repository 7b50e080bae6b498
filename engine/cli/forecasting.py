"""The commands that train and forecast."""

import typer

commands = typer.Typer()
