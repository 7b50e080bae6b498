"""`scenicast dashboard`."""

import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

import engine
from engine.core.errors import InputError
from engine.core.folders import cache_folder, data_folder

commands = typer.Typer()


@commands.command()
def dashboard(
    source: Annotated[
        str | None, typer.Argument(help="A dataset folder, a workspace, demo:beijing or demo:auckland.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="8501, or the next that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Open the app, on this machine alone."""
    if source and not source.startswith("demo:"):
        if not Path(source).is_dir():
            raise InputError(
                f"There is no folder {source}. Give a dataset folder, a workspace or demo:beijing."
            )
        source = str(Path(source).resolve())
    # Streamlit reads .streamlit/config.toml from its working directory. A wheel keeps the checkout's layout.
    os.environ.update(
        SCENICAST_HOME=str(data_folder().resolve()), SCENICAST_CACHE=str(cache_folder().resolve())
    )
    os.chdir(root := Path(engine.__file__).resolve().parents[1])
    flags = [f"--server.port={port}"] * bool(port) + ["--server.headless=true"] * (not browser)
    sys.argv = ["streamlit", "run", str(root / "dashboard" / "app.py"), *flags, *filter(None, [source])]
    runpy.run_module("streamlit", run_name="__main__")
