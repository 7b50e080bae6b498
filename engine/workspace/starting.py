"""`scenicast import`: into a workspace that may not exist yet."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.core.errors import InputError
from engine.inputs.about import About
from engine.inputs.options import Options
from engine.workspace.importing import Batch, read_batch
from engine.workspace.store import Workspace
from engine.workspace.summary import Summary


def import_into(
    path: Path,
    sources: Sequence[Path],
    options: Options,
    subdivision: str | None = None,
    dry_run: bool = False,
) -> Summary:
    """`options.country` is needed for a new workspace, unless a folder's `dataset.toml` gives it."""
    for source in sources:
        if source.is_dir() and path.resolve().is_relative_to(source.resolve()):
            raise InputError(
                f"{path} is inside {source}, and Scenicast never writes into a folder that it reads."
            )
    if Workspace.is_at(path):
        workspace = Workspace(path)
        _check_same(workspace.about, options, subdivision)
        batch = workspace.read(sources, options)
        return workspace.rehearse(batch) if dry_run else workspace.apply(batch)

    stated = (
        About(options.country, subdivision, path.resolve().name, options.timezone)
        if options.country
        else None
    )
    batch = read_batch(sources, replace(options, country=stated.country if stated else None), {})
    if (about := batch.about or stated) is None:
        raise InputError("A new workspace needs a country for its holidays. Add one, such as --country JP.")
    about = replace(
        about, subdivision=about.subdivision or subdivision, timezone=about.timezone or options.timezone
    )
    _check_same(about, options, subdivision)
    if dry_run:
        return rehearse_first(about, batch)
    try:
        return Workspace.create(about, path, batch).imports()[-1]
    except InputError:
        # Another process may have started it meanwhile.
        if not Workspace.is_at(path):
            raise
    return Workspace(path).apply(batch)


def rehearse_first(about: About, batch: Batch) -> Summary:
    """What the first import of a new workspace would do."""
    with tempfile.TemporaryDirectory() as scratch:
        return Workspace.create(about, Path(scratch, "trial")).rehearse(batch)


def _check_same(about: About, options: Options, subdivision: str | None) -> None:
    for name, given in (
        ("country", options.country),
        ("subdivision", subdivision),
        ("timezone", options.timezone),
    ):
        if given and given.casefold() != (getattr(about, name) or "").casefold():
            raise InputError(
                f"The region's {name} is {getattr(about, name) or 'not set'}, not {given}. "
                f"Leave out --{name}, or change it with: scenicast settings"
            )
