"""One change of a scenario: what is different, where and on which days."""

from datetime import date
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from engine.core.errors import InputError, unknown
from engine.core.phrases import listed
from engine.core.region import WEATHER
from engine.planning.checked import Checked, Number
from engine.planning.wording import span

Kind = Literal["holiday", "workday", "weather", "sentiment", "driver", "event", "closure", "cap"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# What each kind takes, beside its days, its spots and a `name`.
TAKES: dict[Kind, tuple[str, ...]] = {
    "weather": WEATHER,
    "sentiment": ("value",),
    "driver": ("value",),
    "event": ("uplift_pct",),
    "cap": ("visitors",),
}
WEATHER_WORDS = {
    "precip_mm": "{:g} mm of rain",
    "temp_c": "{:g} °C",
    "humidity_pct": "{:g}% humidity",
    "wind_kmh": "wind of {:g} km/h",
}
LONGEST_NAME = 200


class Change(Checked):
    """`end` is included, and no `spots` means every spot."""

    kind: Kind
    start: date
    end: date
    spots: tuple[str, ...] | None = None
    name: Annotated[str, Field(max_length=LONGEST_NAME)] = ""
    precip_mm: Annotated[Number, Field(ge=0, le=2000)] | None = None
    temp_c: Annotated[Number, Field(ge=-70, le=60)] | None = None
    humidity_pct: Annotated[Number, Field(ge=0, le=100)] | None = None
    wind_kmh: Annotated[Number, Field(ge=0, le=400)] | None = None
    value: Annotated[Number, Field(ge=-1e15, le=1e15)] | None = None
    uplift_pct: Annotated[Number, Field(ge=-100, le=10_000)] | None = None
    visitors: Annotated[Number, Field(ge=0, le=1e9)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _known_kind(cls, values: dict[str, Any]) -> dict[str, Any]:
        if values.get("kind", KINDS[0]) not in KINDS:
            raise InputError(unknown(str(values["kind"]), KINDS, f"the kinds of change ({', '.join(KINDS)})"))
        return values

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.end < self.start:
            raise InputError(f"It ends on {self.end}, before it starts on {self.start}. Swap the dates.")
        if self.spots == ():
            raise InputError("spots is empty. Name some, or leave the line out to mean every spot.")
        takes = TAKES.get(self.kind, ())
        for key in (key for keys in TAKES.values() for key in keys):
            if key not in takes and getattr(self, key) is not None:
                raise InputError(f"A change of kind {self.kind} takes no {key}.")
        given = any(getattr(self, key) is not None for key in takes)
        if self.kind == "event" and not (given or self.name):
            raise InputError("An event needs the name of a past event, or an uplift_pct.")
        if takes and not given and self.kind != "event":
            raise InputError(f"A change of kind {self.kind} needs {' or '.join(takes)}.")
        if self.kind == "driver" and self.name in ("", "sentiment", *WEATHER):
            raise InputError("A driver needs a name: a column of your drivers, such as hotel_price.")
        if self.kind == "sentiment" and abs(self.value or 0) > 1:
            raise InputError(
                f"Sentiment runs from -1 (all bad) to 1 (all good), and value is {self.value:g}."
            )
        return self

    @property
    def dates(self) -> pd.DatetimeIndex:
        return pd.date_range(self.start, self.end, unit="us")

    @property
    def is_assumption(self) -> bool:
        """Whether the user states the effect, so that no model is asked."""
        return self.kind in ("closure", "cap") or self.uplift_pct is not None

    @property
    def inputs(self) -> dict[str, float]:
        """The values that it gives the model, under their names in `Ahead`."""
        if self.value is not None:
            return {self.name if self.kind == "driver" else self.kind: self.value}
        return {key: getattr(self, key) for key in WEATHER_WORDS if getattr(self, key) is not None}

    @property
    def title(self) -> str:
        if self.kind == "weather":
            return "Weather: " + ", ".join(
                WEATHER_WORDS[key].format(value) for key, value in self.inputs.items()
            )
        if self.kind == "sentiment":
            return f"Review sentiment at {self.value:+.2g}"
        if self.kind == "driver":
            return f"{self.name.replace('_', ' ').capitalize()} at {self.value:,.10g}"
        if self.kind == "event":
            uplift = "" if self.uplift_pct is None else f", {self.uplift_pct:+g}%"
            return (self.name or "Event") + uplift
        plain = {"holiday": "Day off", "workday": "Working day", "closure": "Closed"}
        what = plain.get(self.kind) or f"Capped at {self.visitors:,.0f} a day"
        return f"{what}: {self.name}" if self.name else what

    def describe(self, names: pd.Series) -> str:
        return f"{self.title} ({self.place(names)}; {span(self.start, self.end)})"

    def place(self, names: pd.Series) -> str:
        """Its spots in words, from their `names` by id."""
        if self.spots is None:
            return "every spot"
        return listed([names.get(spot, spot) for spot in self.spots], most=3)

    def columns(self, spot_ids: pd.Index) -> np.ndarray:
        """Whether it holds at each spot."""
        return spot_ids.isin(spot_ids if self.spots is None else self.spots)

    def cells(self, dates: pd.DatetimeIndex, spot_ids: pd.Index) -> np.ndarray:
        """Whether it holds on each [day, spot]."""
        return dates.isin(self.dates)[:, None] & self.columns(spot_ids)
