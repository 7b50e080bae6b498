"""The table of each study. A figure is a mean over seeds, and `_sd` is its standard deviation over them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from engine.evaluation.metrics import metrics
from engine.evaluation.scores import wape
from engine.evaluation.studies.evidence import ROW, RUN, Evidence
from engine.evaluation.studies.significance import diebold_mariano

ALL_FOLDS = "All folds"


def errors(evidence: Evidence) -> pd.DataFrame:
    """WAPE, and the paper's three in scaled units. `daily_swing` is the spread of the days' scaled MAEs."""

    def measure(rows: pd.DataFrame) -> pd.Series:
        miss, mse, variance = (
            rows.scaled_error.abs(),
            (rows.scaled_error**2).mean(),
            rows.scaled_actual.var(ddof=0),
        )
        found = {
            "wape": wape(rows),
            "scaled_mae": miss.mean(),
            "scaled_rmse": np.sqrt(mse),
            "scaled_r2": 1 - mse / variance if variance > 0 else np.nan,
            "peak_wape": wape(rows[rows.peak]),
            "shock_wape": wape(rows[rows.shock]),
            "daily_swing": miss.groupby(rows.date).mean().std(),
        }
        return pd.Series(found)

    return _over_seeds(evidence.rows, measure)


def errors_with_validation(evidence: Evidence) -> pd.DataFrame:
    """Choose a setting by `validation_mae`, never by the test days."""
    best = _over_seeds(evidence.curves, lambda run: pd.Series({"validation_mae": run.validation_loss.min()}))
    return errors(evidence).merge(best)


def twelve_metrics(evidence: Evidence) -> pd.DataFrame:
    return _over_seeds(evidence.rows, lambda rows: metrics(rows, evidence.region))


def folds(evidence: Evidence) -> pd.DataFrame:
    """Each fold and all together. The p-values test a row's daily losses against its fold's first row."""
    rows = pd.concat([evidence.rows, evidence.rows.assign(group=ALL_FOLDS)], ignore_index=True)

    def measure(rows: pd.DataFrame) -> pd.Series:
        return pd.Series({"wape": wape(rows), **metrics(rows, evidence.region)[["mae", "rmse", "r2"]]})

    error = rows.q50 - rows.actual
    losses = rows.assign(p_absolute=error.abs(), p_squared=error**2)
    daily = losses.groupby([*ROW, "date"])[["p_absolute", "p_squared"]].mean()
    table = _over_seeds(rows, measure)
    first = table.variant.iloc[0]
    tests = [
        (daily.loc[group, variant] - daily.loc[group, first]).apply(
            lambda days: diebold_mariano(days.to_numpy())
        )
        for group, variant in zip(table.group, table.variant, strict=True)
    ]
    spans = (
        rows.groupby("group").date.agg(test_start="min", test_end="max").apply(lambda days: days.astype(str))
    )
    return table.join(pd.DataFrame(tests).where(table.variant != first, axis=0)).join(spans, on="group")


def _over_seeds(rows: pd.DataFrame, measure: Callable[[pd.DataFrame], pd.Series]) -> pd.DataFrame:
    by_row = rows.groupby(RUN, sort=False).apply(measure).groupby(ROW, sort=False)
    means, spreads = by_row.mean(), by_row.std().add_suffix("_sd")
    return means.join(spreads)[[name + kind for name in means for kind in ("", "_sd")]].reset_index()
