"""A frozen forecast, to hold against the counts that follow."""

from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, ValidationError

from engine.core.errors import InputError
from engine.core.forecast import LIKELY, Coupling, Forecast
from engine.core.region import Region
from engine.core.status import Status
from engine.planning.scenario import Scenario
from engine.planning.totals import By, Window


class Plan(BaseModel):
    """It holds the whole forecast, so that later counts, models and calendars leave it as it is.

    It is about the days from `first` to `last`. A `replay` was made from the counts up to `origin` when
    later ones were already in.
    """

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings")

    name: str
    model: str
    scenario: Scenario
    replay: bool
    origin: date
    first: date
    last: date
    spot_ids: list[str]
    demand: list[list[list[float]]]
    limit: list[list[float]]
    coupling: Coupling

    @classmethod
    def freeze(
        cls,
        name: str,
        forecast: Forecast,
        model: str,
        dates: pd.DatetimeIndex | None = None,
        scenario: Scenario | None = None,
        replay: bool = False,
    ) -> Self:
        dates = forecast.dates if dates is None else dates
        if not dates.isin(forecast.dates).all():
            raise InputError("A plan can only cover days of its forecast.")
        return cls(
            name=name,
            model=model,
            scenario=scenario or Scenario(),
            replay=replay,
            origin=forecast.origin.date(),
            first=dates[0].date(),
            last=dates[-1].date(),
            spot_ids=list(forecast.spot_ids),
            demand=forecast.demand.astype(float).round(2).tolist(),
            limit=forecast.limit.tolist(),
            coupling=forecast.coupling,
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            raise InputError("This plan is damaged, or from a newer Scenicast.") from None

    @cached_property
    def forecast(self) -> Forecast:
        origin, ids = pd.Timestamp(self.origin), pd.Index(self.spot_ids, name="spot_id")
        return Forecast(origin, ids, np.array(self.demand), np.array(self.limit), self.coupling)

    @property
    def dates(self) -> pd.DatetimeIndex:
        return pd.date_range(self.first, self.last, unit="us")

    def against(self, region: Region, by: By = "all", spots: list[str] | None = None) -> pd.DataFrame:
        """`likely, low, high, actual, difference_pct, in_range`, over the cells that have a count by now.

        A missing or faulty count drops out on both sides, so that a gap never looks like a shortfall.
        """
        frozen, window = self.forecast, Window(self.dates, spots)
        actual = admissions(region).reindex(index=frozen.dates, columns=frozen.spot_ids).to_numpy()
        actual = np.where(np.isnan(frozen.demand[..., LIKELY]), np.nan, actual)
        counted = replace(frozen, demand=np.where(np.isnan(actual)[..., None], np.nan, frozen.demand))
        table = window.totals(counted, by).assign(actual=window.sums(frozen, actual, by))
        inside = (table.actual >= np.floor(table.low)) & (table.actual <= np.ceil(table.high))
        return table.assign(
            difference_pct=100 * (table.actual / table.likely.where(table.likely > 0) - 1),
            in_range=inside.astype("boolean").where(table.low.notna()),
        )


def admissions(region: Region) -> pd.DataFrame:
    """Who got in, day × spot: 0 on a closed day, and NaN where the count is missing or faulty."""
    return pd.DataFrame(
        np.where(region.status == Status.CLOSED, 0, region.counts), region.dates, region.spot_ids
    )
