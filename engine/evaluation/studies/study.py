"""The six studies, and how one is run."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go

from engine.core.errors import InputError, unknown
from engine.core.region import Region
from engine.core.run import Run
from engine.evaluation.studies import figures, tables
from engine.evaluation.studies.evidence import Evidence
from engine.evaluation.studies.result import StudyResult
from engine.evaluation.studies.runner import Workers, run_trials
from engine.evaluation.studies.trials import Budget, Trial, Variant
from engine.reviews.encoding import with_embeddings
from engine.reviews.hub import EncoderUnavailable


@dataclass(frozen=True)
class Study:
    """Its rows come from the function of its name in `variants`, which loads the models."""

    name: str
    question: str
    table: Callable[[Evidence], pd.DataFrame]
    figure: Callable[[pd.DataFrame, Evidence], go.Figure]

    def run(
        self,
        region: Region,
        folder: Path,
        budget: Budget | None = None,
        run: Run | None = None,
        workers: Workers | None = None,
    ) -> StudyResult:
        """Run what `folder` does not hold yet, and write the table and figure there.

        Seeds count up from 0, whatever `run.seed` is. Give a region whose reviews are encoded.
        """
        budget, run = budget or Budget(), run or Run()
        rows, notes = self._rows(region, run)
        trials = {
            (variant.group, variant.label, seed): (Trial.of(variant, budget, seed), its_region)
            for variant, its_region in rows
            for seed in range(budget.seeds)
        }
        outcomes = run_trials(list(trials.values()), folder / "runs", run, workers or Workers())
        evidence = Evidence.build(region, dict(zip(trials, outcomes, strict=True)))

        table, days = self.table(evidence), evidence.rows.date
        conditions = (
            f"{region.name}. Tested {'on simulated data, ' * region.simulated}"
            f"{days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}; {budget}."
        )
        title = {"text": self.question, "subtitle": {"text": html.escape(conditions, quote=False)}}
        figure = self.figure(table, evidence).update_layout(
            title=title, template="plotly_white", margin_t=120
        )
        shown = table if table.group.any() else table.drop(columns="group")
        result = StudyResult(self.name, shown, figure, conditions, notes)
        result.save(folder)
        return result

    def _rows(self, region: Region, run: Run) -> tuple[list[tuple[Variant, Region]], tuple[str, ...]]:
        """The variants that this region can tell apart, each with the region that it reads."""
        from engine.evaluation.studies import variants

        has = {
            None: True,
            "coordinates": region.spots.lat.notna().any(),
            "reviews": not region.reviews.empty,
            "encoded review texts": region.embeddings is not None,
            "drivers": bool(region.driver_names),
            "flows": not region.flows.empty,
            "dated flows": region.flows.date.notna().any(),
        }
        rows, notes = [], []
        for variant in getattr(variants, self.name.replace("-", "_"))(region):
            left_out = f'"{variant.group or variant.label}" is left out.'
            if not has[variant.needs]:
                notes.append(f"{left_out} The region has no {variant.needs}.")
                continue
            try:
                rows.append(
                    (variant, with_embeddings(region, run, variant.encoder) if variant.encoder else region)
                )
            except EncoderUnavailable as error:
                notes.append(f"{left_out} {error}")
        return rows, tuple(dict.fromkeys(notes))


STUDIES = {
    study.name: study
    for study in (
        Study(
            "ablation", "What does each part of dsgat-paper add?", tables.errors, figures.ranking_and_radar
        ),
        Study("backbones", "Do other layers, graphs or encoders do better?", tables.errors, figures.ranking),
        Study(
            "robustness",
            "How far off are the models on peak and shock days?",
            tables.errors,
            figures.hard_days,
        ),
        Study(
            "sensitivity",
            "How much do the settings of dsgat-paper matter?",
            tables.errors_with_validation,
            figures.one_factor_at_a_time,
        ),
        Study(
            "spatial-factors",
            "What does each spatial factor add to sdm-lstm?",
            tables.twelve_metrics,
            figures.metric_panels,
        ),
        Study("folds", "Does sdm-lstm hold up over five spans of time?", tables.folds, figures.loss_curves),
    )
}


def find_study(name: str) -> Study:
    if name not in STUDIES:
        raise InputError(unknown(name, STUDIES, f"the studies ({', '.join(STUDIES)})"))
    return STUDIES[name]
