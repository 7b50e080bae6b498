"""A scenario's forecast beside the baseline."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.core.ahead import Ahead
from engine.core.errors import InputError
from engine.core.forecast import LIKELY, QUANTILES, Forecast
from engine.core.region import Region
from engine.core.spans import HORIZON
from engine.forecasters.base import Forecaster
from engine.planning.diversion import Links, ceilings
from engine.planning.scenario import Scenario

MOST_CALENDARS = 20


@dataclass(frozen=True, eq=False)
class Outcome:
    """What `scenario` does to the forecast.

    - `turned_away`: those who would have got in but for its closures and caps, or who come for its stated
      uplifts and find no ticket. `diverted` of them get in elsewhere, as others' `received`. All three are
      [day, spot, quantile]: a quiet, a likely and a busy day are each worked through on their own.
    - `flows`: `date, from_spot_id, to_spot_id, visitors` on the likely day.
    """

    scenario: Scenario
    baseline: Forecast
    forecast: Forecast
    turned_away: np.ndarray
    diverted: np.ndarray
    received: np.ndarray
    flows: pd.DataFrame

    @classmethod
    def build(
        cls, scenario: Scenario, region: Region, model: Forecaster, baseline: Forecast | None = None
    ) -> Self:
        """Over the days of `baseline`, which `model` made; without one, far enough to show the scenario."""
        if baseline is None:
            baseline = model.predict(region, Ahead.from_region(region, horizon(region, scenario)))
        scenario = scenario.fitted(region, len(baseline.dates))
        modelled = _ask_model(scenario, region, model, baseline)
        limit, uplift = _assumptions(scenario, modelled)
        demand = modelled.demand * uplift[..., None]
        admitted = np.minimum(demand, limit[..., None])
        # Standing caps and closing days turn people away too, but the other spots' histories hold those.
        wanted = np.minimum(modelled.demand, np.maximum(limit, modelled.limit)[..., None]) * uplift[..., None]
        turned_away = np.nan_to_num(np.maximum(wanted - admitted, 0))

        room = np.nan_to_num(np.maximum(np.minimum(limit, ceilings(region))[..., None] - admitted, 0))
        seeking = turned_away * scenario.diverted_pct / 100
        diverted, received, flows = _divert(region, baseline.dates, seeking, room, np.nan_to_num(admitted))
        if received.any():
            # On a busy day people may choose differently, which must not make the range turn over.
            low, middle, high = np.moveaxis(demand + received, -1, 0)
            demand = np.stack([np.minimum(low, middle), middle, np.maximum(high, middle)], -1)
        forecast = replace(modelled, demand=demand, limit=limit) if scenario.changes else baseline
        return cls(scenario, baseline, forecast, turned_away, diverted, received, flows)

    @property
    def lost(self) -> np.ndarray:
        return np.maximum(self.turned_away - self.diverted, 0)

    def flows_on(self, dates: pd.DatetimeIndex) -> pd.DataFrame:
        """`flows` summed over those days, the largest first, without those of less than half a person."""
        flows = self.flows[self.flows.date.isin(dates)]
        flows = flows.groupby(["from_spot_id", "to_spot_id"], as_index=False).agg({"visitors": "sum"})
        return flows[flows.visitors >= 0.5].sort_values("visitors", ascending=False)

    def to_frame(self) -> pd.DataFrame:
        """The forecast's columns, then `baseline_q50` and who is moved on the likely day, to one decimal."""
        known = ~np.isnan(self.forecast.demand[..., LIKELY])
        moved = {name: getattr(self, name) for name in ("turned_away", "diverted", "lost", "received")}
        columns = {"baseline_q50": self.baseline.quantiles} | moved
        table = self.forecast.to_frame().assign(
            **{name: values[..., LIKELY][known] for name, values in columns.items()}
        )
        return table.round(dict.fromkeys([*QUANTILES, *columns], 1))


def horizon(region: Region, *scenarios: Scenario) -> int:
    """How many days a forecast needs to show all of `scenarios`."""
    ends = (scenario.fitted(region).span(region)[-1] for scenario in scenarios)
    return max([HORIZON, *((end - region.origin).days for end in ends)])


def check_reach(forecast: Forecast, last: pd.Timestamp, model: Forecaster) -> Forecast:
    """A one-step model gives one day, however many it was asked for."""
    if forecast.dates[-1] < last:
        raise InputError(f"{model.name} forecasts the next day only. Choose another model for these days.")
    return forecast


def _ask_model(scenario: Scenario, region: Region, model: Forecaster, baseline: Forecast) -> Forecast:
    """A calendar holds for a whole region, so spots with their own days off are forecast apart."""
    changes = [change for change in scenario.changes if not change.is_assumption]
    if not changes:
        return baseline
    ahead = Ahead.from_region(region, len(baseline.dates))
    for change in changes:
        for name, value in change.inputs.items():
            ahead = ahead.assume(name, value, change.dates[0], change.dates[-1], change.spots)

    everywhere = np.ones(len(region.spots), bool)
    holds = [c.columns(region.spot_ids) if c.kind in ("holiday", "workday") else everywhere for c in changes]
    calendars, calendar_of = np.unique(np.transpose(holds), axis=0, return_inverse=True)
    if len(calendars) > MOST_CALENDARS:
        raise InputError(
            f"The days off and workdays give the spots {len(calendars)} different calendars, and the limit "
            f"is {MOST_CALENDARS}. Leave out their spots to make them hold everywhere."
        )
    demand, limit = baseline.demand.copy(), baseline.limit.copy()
    for number, held in enumerate(calendars):
        own = scenario.with_changes(*(change for change, kept in zip(changes, held, strict=True) if kept))
        if own.changes:
            found = model.predict(region, replace(ahead, calendar=own.calendar(region.calendar)))
            spots = calendar_of == number
            demand[:, spots], limit[:, spots] = found.demand[:, spots], found.limit[:, spots]
    return replace(baseline, demand=demand, limit=limit)


def _assumptions(scenario: Scenario, modelled: Forecast) -> tuple[np.ndarray, np.ndarray]:
    """The limit and the factor on demand, [day, spot]. The lowest stated cap replaces a standing one."""
    stated, uplift = np.full(modelled.limit.shape, np.nan), np.ones(modelled.limit.shape, np.float32)
    for change in scenario.changes:
        cells = change.cells(modelled.dates, modelled.spot_ids)
        if change.uplift_pct is not None:
            uplift[cells] *= 1 + change.uplift_pct / 100
        elif change.is_assumption:
            stated[cells] = np.fmin(stated[cells], change.visitors or 0)
    as_modelled = np.isnan(stated) | (modelled.limit == 0)
    return np.where(as_modelled, modelled.limit, stated), uplift


def _divert(
    region: Region, dates: pd.DatetimeIndex, seeking: np.ndarray, room: np.ndarray, draw: np.ndarray
) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    diverted, received = np.zeros((2, *seeking.shape))
    flows: list[tuple] = []
    if seeking.any():
        links, ids = Links.from_region(region), region.spot_ids.to_numpy()
        for day, level in np.argwhere(seeking.any(axis=1)):
            at = day, slice(None), level
            moved = links.divert(seeking[at], room[at], draw[at])
            diverted[at], received[at] = (
                np.bincount(end, moved, len(ids)) for end in (links.source, links.target)
            )
            if level == LIKELY:
                used = moved > 0
                ends = ids[links.source[used]], ids[links.target[used]]
                flows += zip([dates[day]] * used.sum(), *ends, moved[used], strict=True)
    columns = {"date": "datetime64[us]", "from_spot_id": "str", "to_spot_id": "str", "visitors": "float64"}
    return diverted, received, pd.DataFrame(flows, columns=list(columns)).astype(columns)
