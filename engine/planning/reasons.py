"""Why a day is forecast high or low: the model is asked again without each cause."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.core.ahead import SENTIMENT, Ahead
from engine.core.forecast import LIKELY
from engine.core.region import WEATHER, Region
from engine.forecasters.base import Forecaster
from engine.planning.usual import departures

SMALLEST_CHANGE = 0.02


@dataclass(frozen=True)
class Reason:
    """`change` is the share by which it moves the count. With the usual count, the changes multiply up."""

    text: str
    change: float


@dataclass(frozen=True, eq=False)
class Causes:
    """`factors` has, for each cause, the forecast over the forecast without it, as day × spot."""

    region: Region
    ahead: Ahead
    factors: dict[str, pd.DataFrame]

    @classmethod
    def measure(cls, model: Forecaster, region: Region, days: int) -> Self:
        ahead = Ahead.from_region(region, days)

        def ask(history: Region, assumed: Ahead) -> pd.DataFrame:
            forecast = model.predict(history, assumed)
            return pd.DataFrame(1 + forecast.demand[..., LIKELY], forecast.dates, forecast.spot_ids)

        others = {cause: ask(past, rest) for cause, past, rest in _counterfactuals(model, region, ahead)}
        whole = ask(region, ahead) if others else None
        return cls(region, ahead, {cause: whole / other for cause, other in others.items()})

    def explain(
        self, spot_id: str, day: pd.Timestamp, usual: float, demand: float, limit: float
    ) -> list[Reason]:
        """The steps from the `usual` count to the forecast, the largest first, and then any limit on tickets.

        What no named cause accounts for is the calendar's and the season's, which no model can be without.
        """
        named = [
            Reason(self._words(cause, spot_id, day), factor.at[day, spot_id] - 1)
            for cause, factor in self.factors.items()
        ]
        reasons = [reason for reason in named if abs(reason.change) >= SMALLEST_CHANGE]
        if usual > 0:
            rest = demand / usual / np.prod([1 + reason.change for reason in reasons]) - 1
            reasons.append(Reason(self._background(spot_id, day), rest))
        reasons.sort(key=lambda reason: -abs(reason.change))
        if limit < demand:
            reasons.append(Reason(f"The limit of {limit:,.0f} tickets", limit / demand - 1))
        return reasons

    def _words(self, cause: str, spot_id: str, day: pd.Timestamp) -> str:
        given = {name: table.at[day, spot_id] for name, table in self.ahead.values.items()}
        if cause == "weather":
            rain, heat = given.get("precip_mm", np.nan), given.get("temp_c", np.nan)
            parts = [f"{rain:.0f} mm of rain" if rain >= 1 else "dry"] * pd.notna(rain)
            parts += [f"{round(heat)} °C"] if pd.notna(heat) else []
            return "The weather" + (f" ({', '.join(parts)})" if parts else "")
        if cause == "events":
            mark = self.ahead.calendar.marks("event", pd.DatetimeIndex([day]), pd.Index([spot_id]))[0, 0]
            return self.ahead.calendar.events[mark].name if mark >= 0 else "Events nearby or on other days"
        if cause == "drivers":
            return "Planned " + ", ".join(name.replace("_", " ") for name in given if name not in WEATHER)
        return "What recent reviews say"

    def _background(self, spot_id: str, day: pd.Timestamp) -> str:
        calendar = self.ahead.calendar.days(pd.DatetimeIndex([day])).iloc[0]
        if calendar.in_break:
            place = (
                f", day {calendar.break_day} of {calendar.break_length}" if calendar.break_length > 1 else ""
            )
            return f"The holiday ({calendar.festival or calendar['name']}{place}) and the season"
        if calendar.makeup:
            return "A working day on a weekend, and the season"
        week = self.region.dates[-7:]
        ordinary = departures(self.region.select([spot_id]), week)[~self.region.calendar.days(week).in_break]
        lately = np.expm1(ordinary[spot_id].median())
        side = "above" if lately > 0 else "below"
        trend = f" (the last week was {abs(lately):.0%} {side} the usual)" if abs(lately) >= 0.05 else ""
        return f"The season{', the school break' * bool(calendar.school_break)} and the recent trend{trend}"


def _counterfactuals(model: Forecaster, region: Region, ahead: Ahead) -> Iterator[tuple[str, Region, Ahead]]:
    for cause, names in {"weather": WEATHER, "drivers": region.driver_names}.items():
        if any(name in ahead.values and model.uses(name) for name in names):
            kept = {name: table for name, table in ahead.values.items() if name not in names}
            yield cause, region, replace(ahead, values=kept)
    if len(region.reviews) and model.uses(SENTIMENT):
        yield "reviews", replace(region, reviews=region.reviews[:0], embeddings=None), ahead
    if (ahead.calendar.marks("event", ahead.dates, ahead.spot_ids) >= 0).any():
        last = region.origin.date()
        events = tuple(
            replace(event, end=min(event.end, last)) if event.kind == "event" else event
            for event in ahead.calendar.events
            if event.kind != "event" or event.start <= last
        )
        yield "events", region, replace(ahead, calendar=replace(ahead.calendar, events=events))
