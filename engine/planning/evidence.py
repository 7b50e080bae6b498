"""What the effect of a change rests on: the region's own past, an assumption, or nothing."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from engine.core.days import DAY
from engine.core.errors import unknown
from engine.core.forecast import LIKELY
from engine.core.phrases import counted
from engine.core.region import Region
from engine.forecasters.base import Forecaster
from engine.planning.change import Change
from engine.planning.outcome import Outcome
from engine.planning.precedents import Precedents
from engine.planning.scenario import Scenario
from engine.planning.wording import more_or_fewer, percent, signed

Basis = Literal["From the model", "Assumption", "No history", "Not used"]
FEW_DAYS = 3
CLOSEST_DAYS = 12
LEFT_ALONE = "The forecast is left as it was, which does not show that it has no effect."
IDLE = "It changes nothing on a likely day, though it may on a busy one."
INPUT_WORDS = {
    "precip_mm": "rain",
    "temp_c": "temperature",
    "humidity_pct": "humidity",
    "wind_kmh": "wind",
    "sentiment": "review sentiment",
}


@dataclass(frozen=True, eq=False)
class Evidence:
    """One change, taken alone.

    - `effect_pct`: what it does to its own days and spots; NaN where that would be no finding.
    - `effect`: what it does to the visitors of its spots over the whole forecast.
    - `past`: the similar past days, from `Precedents.like`.
    - `cautions`: why the effect is missing, or not to be leaned on.
    """

    change: Change
    basis: Basis
    past: pd.DataFrame
    cautions: tuple[str, ...]
    effect_pct: float = np.nan
    effect: float = np.nan

    @classmethod
    def build(cls, outcome: Outcome, precedents: Precedents, model: Forecaster) -> Self:
        """From the outcome of the change `alone`."""
        (change,) = outcome.scenario.changes
        past, effects = precedents.like(change), _effects(change, outcome)
        if change.is_assumption:
            return cls(change, "Assumption", past, () if any(effects) else (IDLE,), *effects)

        unused = [name for name in change.inputs if not model.uses(name)]
        cautions = [f"The model {model.name} does not use {_word(name)}." for name in unused]
        if unused and len(unused) == len(change.inputs):
            return cls(change, "Not used", past, (*cautions, LEFT_ALONE))
        if lacking := _lacking(change, precedents, unused):
            if not any(effects):
                return cls(change, "No history", past, (*cautions, *lacking, LEFT_ALONE))
            general = "The effect is a general rule, and was not measured here."
            return cls(change, "No history", past, (*cautions, *lacking, general), *effects)
        if not any(effects):
            return cls(change, "Not used", past, (*cautions, _why_idle(change, precedents, model)))
        if len(past) < FEW_DAYS:
            cautions.append("With so little like it in the past, the effect is a rough guess.")
        if abs(effects[0]) < 1 and change.inputs:
            cautions.append("The model finds next to no effect, which does not prove that there is none.")
        return cls(change, "From the model", past, tuple(cautions), *effects)

    @property
    def words(self) -> str:
        """All that there is to say, in a paragraph."""
        return " ".join(filter(None, [self.finding, *self.cautions, self.precedent]))

    @property
    def finding(self) -> str:
        """The effect in a sentence, or nothing."""
        if np.isnan(self.effect_pct) or not (self.effect_pct or self.effect):
            return ""
        kind, share = self.change.kind, more_or_fewer(self.effect_pct)
        when = "that day" if self.change.start == self.change.end else "those days"
        if kind in ("holiday", "workday"):
            return f"On its own: {signed(self.effect)} visitors, counting the days around; {share} on {when}."
        when = "the days after" if kind == "sentiment" else when
        return f"On its own: {signed(self.effect)} visitors, or {share} on {when}."

    @property
    def precedent(self) -> str:
        """What happened on the most similar past days, in a sentence."""
        kind, closest = self.change.kind, self.past.head(CLOSEST_DAYS)
        if kind == "cap":
            days = counted(len(self.past), "past day") if len(self.past) else "no past day"
            return f"The counts passed this cap on {days}."
        if closest.empty:
            return "" if self.basis == "No history" else "This region has no similar day on record."
        low, middle, high = closest.change_pct.quantile([0, 0.5, 1])
        who = "the other spots" if kind == "closure" else "these spots"
        what = "past event day" if self.change.uplift_pct is not None else "similar past day"
        spread = f" ({percent(low)} to {percent(high)})" if len(closest) > 1 else ""
        days = counted(len(closest), what)
        return f"On {days}, {who} had {more_or_fewer(middle)} visitors than usual{spread}."


def weigh(outcome: Outcome, region: Region, model: Forecaster) -> list[Evidence]:
    """The evidence for each change of a scenario."""
    precedents, changes = Precedents(region), outcome.scenario.changes
    if len(changes) == 1 and not outcome.diverted.any():
        return [Evidence.build(outcome, precedents, model)]
    outcomes = (Outcome.build(alone(change), region, model, outcome.baseline) for change in changes)
    return [Evidence.build(each, precedents, model) for each in outcomes]


def alone(change: Change) -> Scenario:
    return Scenario(changes=(change,), diverted_pct=0)


def _word(name: str) -> str:
    return INPUT_WORDS.get(name, name)


def _effects(change: Change, outcome: Outcome) -> tuple[float, float]:
    """`effect_pct` and `effect`. The model's percentage is of demand, so that no standing cap hides it."""
    before, after = outcome.baseline, outcome.forecast
    cells = change.cells(before.dates - DAY * int(change.kind == "sentiment"), before.spot_ids)
    old, new = before.quantiles[..., LIKELY], after.quantiles[..., LIKELY]
    whole = np.nansum((new - old)[:, change.columns(before.spot_ids)], dtype=float)
    if not change.is_assumption:
        old, new = before.demand[..., LIKELY], after.demand[..., LIKELY]
        cells &= (before.limit > 0) | (after.limit > 0)
    total, changed = (np.nansum(values[cells], dtype=float) for values in (old, new))
    # Arithmetic in single precision moves the last digits even where nothing has changed.
    return round(100 * (changed / total - 1), 2) if total else 0.0, round(whole)


def _lacking(change: Change, precedents: Precedents, unused: list[str]) -> list[str]:
    """A sentence for each thing that the change needs and the region's past does not hold."""
    region = precedents.region
    if change.kind == "event":
        held = {event.name for event in precedents.events}
        hint = " State an uplift instead."
        return [] if change.name in held else [unknown(change.name, held, "your past events") + hint]
    if change.kind == "driver" and change.name not in region.driver_names:
        return [unknown(change.name, region.driver_names, "your drivers")]
    if not change.inputs:
        met = (precedents.days.in_break & ~precedents.days.weekend).any()
        return [] if met or change.kind == "workday" else ["The counts include no holiday on a weekday yet."]
    return [
        f"This region has no record of {_word(name)}."
        for name in change.inputs
        if name not in unused and np.isnan(precedents.record(name)).all()
    ]


def _why_idle(change: Change, precedents: Precedents, model: Forecaster) -> str:
    off = precedents.region.calendar.days(change.dates).day_off
    if change.kind == "holiday" and off.all():
        return "Those days are off already."
    if change.kind == "workday" and not off.any():
        return "Those are working days already."
    return f"The model {model.name} does not respond to it. {LEFT_ALONE}"
