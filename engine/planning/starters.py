"""Ready-made values and scenarios to start from."""

import numpy as np
import pandas as pd

from engine.core.ahead import LONGEST_HORIZON
from engine.core.days import DAY
from engine.core.region import Region
from engine.planning.change import Change
from engine.planning.holidays import Break, next_long_break
from engine.planning.scenario import Scenario

# Temperatures are daily means, as in the weather records.
WEATHER_PRESETS: dict[str, dict[str, float]] = {
    "Heavy rain": {"precip_mm": 30},
    "Light rain": {"precip_mm": 4},
    "Dry": {"precip_mm": 0},
    "Heat": {"temp_c": 32, "precip_mm": 0},
    "Hard frost": {"temp_c": -8},
}
SENTIMENT_PRESETS = {"Very bad": -0.8, "Bad": -0.4, "Mixed": 0.0, "Good": 0.6, "Glowing": 0.9}


def example(region: Region) -> Scenario:
    """The next long holiday is a day longer, its second day is wet, and the busiest spot is capped."""
    holiday = next_long_break(region)
    name = f"{holiday.title}: longer, wet and capped"
    return Scenario(name=name, changes=tuple(ideas(region, holiday).values()))


def ideas(region: Region, holiday: Break) -> dict[str, Change]:
    """What a planner often asks of a holiday."""
    return {
        "A day longer": _one_day_longer(region, holiday),
        "Rain on day 2": _wet_second_day(holiday),
        "Cap the busiest spot": _cap_on_busiest(region, holiday),
    }


def _one_day_longer(region: Region, holiday: Break) -> Change:
    """A day off on the day after the break, or before it if the forecast ends there."""
    after = holiday.end + DAY
    day = after if (after - region.origin).days <= LONGEST_HORIZON else holiday.start - DAY
    return Change(kind="holiday", start=day.date(), end=day.date())


def _wet_second_day(holiday: Break) -> Change:
    day = holiday.dates[:2][-1].date()
    return Change.from_values({"kind": "weather", "start": day, "end": day} | WEATHER_PRESETS["Heavy rain"])


def _cap_on_busiest(region: Region, holiday: Break) -> Change:
    """A quarter under its usual count in that break last year, so that it bites, and within capacity."""
    counts = pd.DataFrame(region.counts, region.dates, region.spot_ids)
    before = holiday.last_year(region.calendar)
    usual = counts.reindex(before.dates if before else []).median().dropna()
    usual = usual if len(usual) else counts.tail(365).median().fillna(0)
    step = 10 ** np.floor(np.log10(max(0.75 * usual.max(), 1))) / 2
    cap = np.fmin(np.ceil(0.75 * usual.max() // step * step), region.spots.capacity[usual.idxmax()])
    return Change(
        kind="cap",
        start=holiday.start.date(),
        end=holiday.end.date(),
        spots=(str(usual.idxmax()),),
        visitors=cap,
    )
