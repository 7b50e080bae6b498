"""Are the effects of scenarios right, and do they come quickly? docs/scenarios.md defines the measures.

python benchmarks/scenarios.py [--regions N] [--data FOLDER] [--train]
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.core.ahead import Ahead
from engine.core.forecast import Forecast
from engine.core.region import Region
from engine.core.run import Run
from engine.core.trailing import shift
from engine.forecasters.base import Forecaster, model_class
from engine.inputs.folder import read_folder
from engine.planning.change import Change
from engine.planning.outcome import Outcome
from engine.planning.scenario import Scenario
from engine.simulation import Recipe, World, simulate
from engine.simulation.recipe import Dice
from engine.simulation.reputation import reputation_effect

DAYS = 14
BAD_REVIEWS = -0.4
# Below this a true effect has no sign worth the name, and no size to divide by.
NEGLIGIBLE = 0.02


def change_on(kind: str, days: pd.DatetimeIndex, **values: float) -> Change:
    return Change.from_values({"kind": kind, "start": days[0].date(), "end": days[-1].date(), **values})


def effect(change: Change, days: pd.DatetimeIndex, region: Region, model: Forecaster, baseline: Forecast):
    """Each spot's relative change in likely demand over `days`; NaN where it is closed or not forecast."""
    forecast = Outcome.build(Scenario(changes=(change,)), region, model, baseline).forecast
    rows = baseline.dates.isin(days)
    before, after = (found.demand[rows, :, 1].sum(axis=0) for found in (baseline, forecast))
    return np.where((baseline.limit[rows] > 0).any(axis=0) & (before > 0), after / np.maximum(before, 1e-9) - 1, np.nan)


def working_days(region: Region, dates: pd.DatetimeIndex) -> pd.DatetimeIndex:
    days = region.calendar.days(dates)
    return dates[~days.day_off & ~days.makeup]


def simulated_effects(seed: int, model: Forecaster, train: bool) -> pd.DataFrame:
    """True and forecast effects in a region whose every trait, its end date too, is drawn from the seed."""
    random = np.random.default_rng(seed)
    end = pd.Timestamp("2025-12-31") - pd.Timedelta(days=int(random.integers(365)))
    world = World.draw(Recipe(seed=seed, end=end.date()))
    region = world.to_region().until(world.dates[-DAYS - 1])
    model = model_class("blend")().fit(region, Run()) if train else model
    baseline = model.predict(region, Ahead.from_region(region, DAYS))
    dates, demand = baseline.dates, np.exp(world.log_demand())

    def true(other: World, days: pd.DatetimeIndex, before: np.ndarray = demand) -> np.ndarray:
        rows = world.dates.isin(days)
        return np.exp(other.log_demand())[rows].sum(axis=0) / before[rows].sum(axis=0) - 1

    day = working_days(region, dates)[[random.integers(len(working_days(region, dates)))]]
    holiday = change_on("holiday", day)
    cases = {
        "added holiday": (
            effect(holiday, day, region, model, baseline),
            true(replace(world, calendar=Scenario(changes=(holiday,)).calendar(world.calendar)), day),
        )
    }

    def raining(mm: float) -> World:
        return replace(world, weather=world.weather.assign(precip_mm=world.weather.precip_mm.mask(world.dates.isin(day), mm)))

    dry = Outcome.build(Scenario(changes=(change_on("weather", day, precip_mm=0),)), region, model, baseline)
    cases["heavy rain"] = (
        effect(change_on("weather", day, precip_mm=30), day, region, model, dry.forecast),
        true(raining(30), day, np.exp(raining(0).log_demand())),
    )

    def feeling(values: np.ndarray) -> World:
        return replace(world, posted=np.where(world.dates.isin(dates)[:, None], values - usual, world.posted))

    stars = region.reviews.groupby("spot_id").rating.median().reindex(region.spot_ids)
    usual = ((region.reviews.groupby("spot_id").rating.mean().reindex(region.spot_ids) - 3) / 2).to_numpy()
    good = Outcome.build(Scenario(changes=(change_on("sentiment", dates, value=0.6),)), region, model, baseline)
    cases["sentiment drop"] = (
        effect(change_on("sentiment", dates, value=BAD_REVIEWS), dates, region, model, good.forecast),
        true(feeling(np.array(BAD_REVIEWS)), dates, np.exp(feeling(np.array(0.6)).log_demand())),
    )
    return pd.concat(
        pd.DataFrame({"change": name, "seed": seed, "forecast": forecast, "true": truth})
        for name, (forecast, truth) in cases.items()
    ).dropna()


def score(effects: pd.DataFrame) -> pd.Series:
    felt = effects[effects.true.abs() >= NEGLIGIBLE]
    return pd.Series(
        {
            "spots": len(felt),
            "right sign %": 100 * (np.sign(felt.forecast) == np.sign(felt.true)).mean(),
            "median error of size %": 100 * (felt.forecast / felt.true - 1).abs().median(),
            "median forecast / true": (felt.forecast / felt.true).median(),
            "spots with no effect": len(effects) - len(felt),
            "their median |forecast| %": 100 * effects.forecast[effects.true.abs() < NEGLIGIBLE].abs().median(),
        }
    )


def real_effects(region: Region, model: Forecaster) -> dict[str, float]:
    """The change in the region's total in percent, as the median over four weeks of working days."""
    baseline = model.predict(region, Ahead.from_region(region, 42))
    found: dict[str, list[float]] = {}
    for day in working_days(region, baseline.dates[14:]):
        days, row = pd.DatetimeIndex([day]), baseline.dates.get_loc(day)
        changes = {"holiday": change_on("holiday", days)}
        if "precip_mm" in region.weather:
            changes["heavy rain"] = change_on("weather", days, precip_mm=30)
        for name, change in changes.items():
            weight = np.nan_to_num(baseline.quantiles[row, :, 1])
            if weight.any():
                share = np.average(np.nan_to_num(effect(change, days, region, model, baseline)), weights=weight)
                found.setdefault(name, []).append(100 * share)
    return {name: float(np.median(shares)) for name, shares in found.items()}


def seconds_to_recompute(model: Forecaster) -> pd.Series:
    """A new calendar each time, so that nothing is left over from the run before but the baseline."""
    region = simulate(spots=21, days=2557, seed=1)
    baseline = model.predict(region, Ahead.from_region(region, DAYS))
    times = []
    for day in working_days(region, baseline.dates):
        days, first = pd.DatetimeIndex([day]), tuple(region.spot_ids[:1])
        changes = (
            change_on("holiday", days),
            change_on("weather", days, precip_mm=30),
            change_on("sentiment", baseline.dates, value=BAD_REVIEWS),
            change_on("cap", baseline.dates, visitors=100).model_copy(update={"spots": first}),
        )
        start = time.perf_counter(), time.process_time()
        Outcome.build(Scenario(changes=changes), region, model, baseline).forecast.total()
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return pd.DataFrame(times, columns=["wall", "CPU"]).median()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--regions", type=int, default=60, help="how many to simulate")
    parser.add_argument("--data", type=Path, help="a folder of dataset folders")
    parser.add_argument("--train", action="store_true", help="also with a trained blend, on the real data")
    options = parser.parse_args()
    pretrained = model_class("dsgat")()

    if options.regions:
        effects = pd.concat(simulated_effects(seed, pretrained, False) for seed in range(options.regions))
        effects.to_csv("effects.csv")
        print(f"{options.regions} simulated regions of 12 spots and three years")
        print(effects.groupby("change").apply(score).round(2).to_string(), end="\n\n")
    for folder in sorted(options.data.glob("*/dataset.toml")) if options.data else []:
        region = read_folder(folder.parent)
        models = {"pretrained": pretrained}
        if options.train:
            models["trained"] = model_class("blend")().fit(region, Run())
        for name, model in models.items():
            found = ", ".join(f"{change} {share:+.0f}%" for change, share in real_effects(region, model).items())
            print(f"{folder.parent.name}, {name}: {found}", flush=True)
    print("\nSeconds to recompute a 14-day scenario at 21 spots:")
    print(seconds_to_recompute(pretrained).round(3).to_string())


if __name__ == "__main__":
    main()
