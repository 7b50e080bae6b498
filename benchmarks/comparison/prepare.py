"""Write a source's panel to WORK, in Scenicast's environment. See docs/comparison.md."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import typer

from benchmarks.comparison.panel import WINDOW, Panel
from engine.api import open_source
from engine.core.geo import nearest_spots
from engine.core.run import Run
from engine.core.spans import ORIGIN_STEP
from engine.evaluation.studies.trials import NEXT_DAY, Budget, training_history
from engine.features.paper import PaperFeatures
from engine.forecasters.dsgat_paper import DsgatPaper
from engine.graph.daily import GraphSettings, proximity


def main(source: str, work: Path, seeds: int = 5, epochs: int = 200, days: int | None = None) -> None:
    region, model = open_source(source).encoded().region, DsgatPaper()
    task = model.prepare(training_history(region, days), Run(device="cpu"))
    read = partial(
        PaperFeatures.build, inputs=model.settings.inputs, scaling=model.scaling, reader=model.reader
    )
    origins = NEXT_DAY.origins(region)
    # Each test day is as the first origin to see it saw it, so no later count helps to call it a fault.
    later = [read(region.until(origin), days=ORIGIN_STEP) for origin in origins[1:]]
    whole = {
        name: np.concatenate([getattr(part, name) for part in (task.features, *later)])
        for name in ("demand", "context")
    }
    rows = len(task.features.demand) - 1 + ORIGIN_STEP * np.arange(len(origins))
    nearest, km = nearest_spots(region.spots)
    near = np.zeros((len(region.spots),) * 2, np.float32)
    np.put_along_axis(near, nearest, proximity(km, GraphSettings().geographic_neighbours), 1)

    work.mkdir(parents=True, exist_ok=True)
    panel = Panel(
        task.features,
        replace(task.features, **whole),
        read(region, days=WINDOW),
        task.training_days,
        rows,
        near,
        epochs,
        seeds,
    )
    joblib.dump(panel, work / "panel.joblib")
    joblib.dump((source, Budget(seeds, epochs, days)), work / "plan.joblib")


if __name__ == "__main__":
    typer.run(main)
