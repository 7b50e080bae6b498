"""The commands that bring data in and out."""

import typer

commands = typer.Typer()
