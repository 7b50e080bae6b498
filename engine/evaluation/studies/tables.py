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
    """WAPE, and the paper's three in scaled units. `daily_swing` is the spread of the days' scaled MAEs.

    `p_absolute` tests a row's daily absolute errors against those of its group's first row.
    """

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

    return _over_seeds(evidence.rows, measure).join(p_values(evidence.rows).rename("p_absolute"), on=ROW)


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

    tests = pd.DataFrame({"p_absolute": p_values(rows), "p_squared": p_values(rows, power=2)})
    spans = rows.groupby("group").date.agg(test_start="min", test_end="max").astype(str)
    return _over_seeds(rows, measure).join(tests, on=ROW).join(spans, on="group")


def p_values(rows: pd.DataFrame, against: str | None = None, power: int = 1) -> pd.Series:
    """For each of `ROW`, whether its |error| ^ `power` differs from that of `against`, or its group's first.

    A day's loss is the mean over spots and seeds, so this weighs the luck of the days, not of the seeds.
    """
    losses = (rows.q50 - rows.actual).abs() ** power
    found = {}
    for group, part in rows.assign(loss=losses).groupby("group"):
        daily, first = part.pivot_table("loss", "date", "variant"), against or part.variant.iloc[0]
        for variant, days in daily.items():
            found[group, variant] = (
                np.nan if variant == first else diebold_mariano((days - daily[first]).to_numpy())
            )
    return pd.Series(found)


def _over_seeds(rows: pd.DataFrame, measure: Callable[[pd.DataFrame], pd.Series]) -> pd.DataFrame:
    by_row = rows.groupby(RUN, sort=False).apply(measure).groupby(ROW, sort=False)
    means, spreads = by_row.mean(), by_row.std().add_suffix("_sd")
    return means.join(spreads)[[name + kind for name in means for kind in ("", "_sd")]].reset_index()
