"""Run trials through joblib, here or on a Dask cluster, and keep each outcome as it comes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import joblib
import pandas as pd

from engine.core.errors import InputError
from engine.core.region import Region
from engine.core.run import Progress, Run
from engine.evaluation.studies.trials import Outcome, Trial

CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """`jobs` processes on this machine, or the Dask cluster whose scheduler is at `scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    @contextmanager
    def ready(self) -> Iterator[None]:
        if not self.scheduler:
            with joblib.parallel_config(n_jobs=self.jobs):
                yield
            return
        try:
            from distributed import Client
        except ImportError:
            raise InputError('A scheduler needs Dask. Install it: pip install "scenicast[cluster]"') from None
        try:
            client = Client(self.scheduler, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self.scheduler} ({error}). "
                "Give the address that `dask scheduler` prints."
            ) from None
        with client, joblib.parallel_config("dask", n_jobs=-1):
            yield


def run_trials(
    trials: Sequence[tuple[Trial, Region]], folder: Path, run: Run, workers: Workers
) -> list[Outcome]:
    """The outcome of each trial on its region. One that `folder` holds, from any study, is not run again."""
    folder.mkdir(parents=True, exist_ok=True)
    prints = {region: _fingerprint(region) for region in {region for _, region in trials}}
    paths = [folder / f"{_name(trial, prints[region])}.parquet" for trial, region in trials]
    waiting = {path: trial for path, trial in zip(paths, trials, strict=True) if not path.exists()}
    total = len(set(paths))
    run.report(Progress("Study runs", total - len(waiting), total))
    # A reporter belongs to this process.
    theirs = run if workers == Workers() else Run(device=run.device)
    with workers.ready():
        finished = joblib.Parallel(return_as="generator_unordered", batch_size=1)(
            joblib.delayed(_run)(path.name, *trial, theirs) for path, trial in waiting.items()
        )
        for done, (name, outcome) in enumerate(finished, total - len(waiting) + 1):
            outcome.save(folder / name)
            run.report(Progress("Study runs", done, total))
    return [Outcome.load(path) for path in paths]


def _run(name: str, trial: Trial, region: Region, run: Run) -> tuple[str, Outcome]:
    return name, trial.run(region, run)


def _name(trial: Trial, region: str) -> str:
    from engine.forecasters.dsgat import PRETRAINED

    starts_pretrained = trial.model in ("dsgat", "blend")
    weights = (PRETRAINED / "weights.safetensors").read_bytes() if starts_pretrained else b""
    return f"{trial.model}-{joblib.hash((repr(trial), region, weights, version('scenicast')))}"


def _fingerprint(region: Region) -> str:
    tables = region.spots, region.visits, region.weather, region.drivers, region.reviews, region.flows
    contents = [(repr(list(table)), pd.util.hash_pandas_object(table).to_numpy()) for table in tables]
    return joblib.hash((contents, region.stated.tobytes(), repr(region.calendar), region.embeddings))
