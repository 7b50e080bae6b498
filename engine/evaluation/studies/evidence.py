"""What the runs of a study found, side by side with what happened."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd

from engine.core.errors import InputError
from engine.core.region import Region
from engine.evaluation.scores import with_actuals
from engine.evaluation.studies.trials import Outcome

ROW, RUN, CELL = ["group", "variant"], ["group", "variant", "seed"], ["date", "spot_id"]
TOP_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Evidence:
    """Both tables have the columns `RUN`, and `curves` holds the losses of each epoch.

    `rows` are from `with_actuals`, for the days and spots that every run of a group forecast. They add:

    - `scaled_actual`, `scaled_error`: in standard deviations of the spot's counts, the paper's unit.
    - `peak`, `shock`: the top tenth of a spot's scored days, by count and by change from the day before.
    """

    region: Region
    rows: pd.DataFrame
    curves: pd.DataFrame

    @classmethod
    def build(cls, region: Region, outcomes: Mapping[tuple[str, str, int], Outcome]) -> Self:
        named = [(dict(zip(RUN, key, strict=True)), outcome) for key, outcome in outcomes.items()]
        forecasts = pd.concat([outcome.forecasts.assign(**run) for run, outcome in named], ignore_index=True)
        rows = with_actuals(forecasts, region)
        runs = rows.groupby(["group", *CELL]).q50.transform("size")
        rows = rows[runs == runs.groupby(rows.group).transform("max")]
        if rows.empty:
            raise InputError(
                "A study needs counts to score in the last fifth of the days, and there are none."
            )

        counts = pd.DataFrame(region.counts, region.dates, region.spot_ids)
        spread = rows.spot_id.map(counts.std().fillna(1).clip(lower=1))
        change = (
            counts.diff().abs().stack().reindex(pd.MultiIndex.from_frame(rows[CELL])).set_axis(rows.index)
        )

        def in_top(values: pd.Series) -> pd.Series:
            return values.groupby([rows[name] for name in [*RUN, "spot_id"]]).rank(pct=True) > 1 - TOP_SHARE

        rows = rows.assign(
            scaled_actual=(rows.actual - rows.spot_id.map(counts.mean())) / spread,
            scaled_error=(rows.q50 - rows.actual) / spread,
            peak=in_top(rows.actual),
            shock=in_top(change),
        )
        epochs = [run | epoch for run, outcome in named for epoch in outcome.curve]
        return cls(region, rows, pd.DataFrame(epochs, columns=[*RUN, "training_loss", "validation_loss"]))
