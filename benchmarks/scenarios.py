"""Are the effects of scenarios right, and do they come quickly? docs/scenarios.md defines the measures.

python benchmarks/scenarios.py simulated [--regions N] [--first-seed N]
python benchmarks/scenarios.py real SOURCE... [--train]
python benchmarks/scenarios.py speed [--train]
"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd
import typer
from joblib import Parallel, delayed

from engine.api import open_source
from engine.core.ahead import Ahead
from engine.core.forecast import Forecast
from engine.core.region import Region
from engine.core.run import Run
from engine.core.spans import HORIZON
from engine.forecasters.base import DEFAULT_MODEL, PRETRAINED_MODEL, Forecaster, model_class
from engine.planning.change import Change
from engine.planning.outcome import Outcome
from engine.planning.precedents import Precedents
from engine.planning.scenario import Scenario
from engine.planning.starters import SENTIMENT_PRESETS, WEATHER_PRESETS
from engine.planning.totals import Window
from engine.simulation import Recipe, World, simulate

RAIN = WEATHER_PRESETS["Heavy rain"]["precip_mm"]
GOOD, BAD = SENTIMENT_PRESETS["Good"], SENTIMENT_PRESETS["Bad"]
# Below this a true effect has no sign worth the name, and no size to divide by.
NEGLIGIBLE = 0.02
RESAMPLES = 500

commands = typer.Typer(help=__doc__)


def change_on(kind: str, days: pd.DatetimeIndex, **values: object) -> Change:
    return Change.from_values({"kind": kind, "start": days[0].date(), "end": days[-1].date(), **values})


def working_days(region: Region, dates: pd.DatetimeIndex) -> pd.DatetimeIndex:
    days = region.calendar.days(dates)
    return dates[~days.day_off & ~days.makeup]


def likely(forecast: Forecast, days: pd.DatetimeIndex) -> np.ndarray:
    """Each spot's likely demand over `days`; NaN where it is closed throughout or not forecast."""
    rows = forecast.dates.isin(days)
    sums = forecast.demand[rows, :, 1].sum(axis=0)
    return np.where((forecast.limit[rows] > 0).any(axis=0) & (sums > 0), sums, np.nan)


def models(region: Region, train: bool) -> list[Forecaster]:
    trained = [model_class(DEFAULT_MODEL)().fit(region, Run())] if train else []
    return [model_class(PRETRAINED_MODEL)(), *trained]


def true_and_forecast_effects(seed: int, model: Forecaster) -> pd.DataFrame:
    """In a region whose every trait, its end date too, is drawn from the seed."""
    random = np.random.default_rng(seed)
    end = pd.Timestamp("2025-12-31") - pd.Timedelta(days=int(random.integers(365)))
    world = World.draw(Recipe(seed=seed, end=end.date()))
    region = world.to_region().until(world.dates[-HORIZON - 1])
    baseline = model.predict(region, Ahead.from_region(region, HORIZON))
    dates, workdays = baseline.dates, working_days(region, baseline.dates)
    day = workdays[[random.integers(len(workdays))]]
    stars = region.reviews.groupby("spot_id").rating.mean().reindex(region.spot_ids).to_numpy()

    # Each case is a change, and the world in which it is true.
    def holiday() -> tuple[Change, World]:
        change = change_on("holiday", day)
        return change, replace(world, calendar=Scenario(changes=(change,)).calendar(world.calendar))

    def raining(mm: float) -> tuple[Change, World]:
        weather = world.weather.assign(precip_mm=world.weather.precip_mm.mask(world.dates.isin(day), mm))
        return change_on("weather", day, precip_mm=mm), replace(world, weather=weather)

    def feeling(value: float) -> tuple[Change, World]:
        posted = np.where(world.dates.isin(dates)[:, None], value - (stars - 3) / 2, world.posted)
        return change_on("sentiment", dates, value=value), replace(world, posted=posted)

    def demand(days: pd.DatetimeIndex, change: Change | None, truth: World) -> pd.DataFrame:
        outcome = Outcome.build(Scenario(changes=(change,) if change else ()), region, model, baseline)
        true = np.exp(truth.log_demand())[world.dates.isin(days)].sum(axis=0)
        return pd.DataFrame({"forecast": likely(outcome.forecast, days), "true": true})

    def calm(change: Change | None, truth: World) -> tuple[Change | None, World]:
        return change, replace(truth, recipe=replace(truth.recipe, break_noise=0))

    cases = {
        "added holiday": (day, (None, world), holiday()),
        "added holiday, expected": (day, calm(None, world), calm(*holiday())),
        "heavy rain": (day, raining(0), raining(RAIN)),
        "sentiment drop": (dates, feeling(GOOD), feeling(BAD)),
    }
    return pd.concat(
        (demand(days, *after) / demand(days, *before) - 1).assign(change=name, seed=seed)
        for name, (days, before, after) in cases.items()
    ).dropna()


def standard_error_of_median(errors: pd.Series, seeds: pd.Series) -> float:
    """By the bootstrap. A region's spots err together, so whole regions are resampled."""
    regions = [own.to_numpy() for _, own in errors.groupby(seeds)]
    draws = np.random.default_rng(0).integers(len(regions), size=(RESAMPLES, len(regions)))
    return np.std([np.median(np.concatenate([regions[at] for at in draw])) for draw in draws])


def score(effects: pd.DataFrame) -> pd.Series:
    felt = effects.true.abs() >= NEGLIGIBLE
    ratio = (effects.forecast / effects.true)[felt]
    error = 100 * (ratio - 1).abs()
    return pd.Series(
        {
            "spots with an effect": felt.sum(),
            "right sign, %": 100 * (ratio > 0).mean(),
            "median error of size, %": error.median(),
            "its standard error": standard_error_of_median(error, effects.seed[felt]),
            "median forecast / true": ratio.median(),
            "spots with none": (~felt).sum(),
            "their median |forecast|, %": 100 * effects.forecast[~felt].abs().median(),
        }
    )


def summary(after: np.ndarray, before: np.ndarray) -> dict[str, float]:
    """The median change in percent over the days of [day, spot]: of the total, and at the median spot."""
    after, before = (
        pd.DataFrame(np.where(np.isnan(after + before), np.nan, each)) for each in (after, before)
    )
    ratios = {
        "total": (after.sum(axis=1) / before.sum(axis=1)).median(),
        "median spot": (after / before).median().median(),
    }
    return {name: 100 * (ratio - 1) for name, ratio in ratios.items()}


def past_effects(region: Region) -> dict[str, dict[str, float]]:
    """Against usual days: holidays on weekdays, those of them in short breaks, and heavy rain."""
    past = Precedents(region)
    holidays = (past.days.in_break & ~past.days.weekend).to_numpy()
    short = holidays & (past.days.break_length <= 3).to_numpy()
    wet = past.like(change_on("weather", region.dates[-1:], precip_mm=RAIN))
    return {
        "holidays, history": summary(region.counts[holidays], past.usual[holidays]),
        "short breaks, history": summary(region.counts[short], past.usual[short]),
        "heavy rain, history": {"total": wet.change_pct.median()},
    }


def forecast_effects(region: Region, model: Forecaster) -> dict[str, dict[str, float]]:
    """Of a change to each working day of the third to sixth week in turn."""
    baseline = model.predict(region, Ahead.from_region(region, 42))
    days = [pd.DatetimeIndex([day]) for day in working_days(region, baseline.dates[14:])]
    before = np.array([likely(baseline, day) for day in days])

    def after(day: pd.DatetimeIndex, kind: str, **values: float) -> np.ndarray:
        scenario = Scenario(changes=(change_on(kind, day, **values),))
        return likely(Outcome.build(scenario, region, model, baseline).forecast, day)

    return {
        f"holiday, {model.name}": summary(np.array([after(day, "holiday") for day in days]), before),
        f"heavy rain, {model.name}": summary(
            np.array([after(day, "weather", precip_mm=RAIN) for day in days]), before
        ),
    }


@commands.command()
def simulated(regions: int = 2000, first_seed: int = 0) -> None:
    """The pretrained model against the truth, in regions of 12 spots and three years."""
    model = model_class(PRETRAINED_MODEL)()
    runs = (delayed(true_and_forecast_effects)(first_seed + number, model) for number in range(regions))
    effects = pd.concat(Parallel(n_jobs=-1)(runs), ignore_index=True)
    print(effects.groupby("change").apply(score).T.round(2).to_string())


@commands.command()
def real(sources: list[str], train: bool = False) -> None:
    """Forecast effects beside those in each region's own history, in percent."""
    for source in sources:
        region = open_source(source).region
        found = past_effects(region)
        for model in models(region, train):
            found |= forecast_effects(region, model)
        print(source, pd.DataFrame(found).T.round().to_string(), sep="\n")


@commands.command()
def speed(train: bool = False) -> None:
    """Seconds for a 14-day scenario of four changes with its totals, at 21 spots and seven years."""
    region = simulate(spots=21, days=2557, seed=1)
    for model in models(region, train):
        baseline, times = model.predict(region, Ahead.from_region(region, HORIZON)), []
        # A new calendar each time, so that no run gains from the one before.
        for day in working_days(region, baseline.dates):
            changes = (
                change_on("holiday", pd.DatetimeIndex([day])),
                change_on("weather", pd.DatetimeIndex([day]), precip_mm=RAIN),
                change_on("sentiment", baseline.dates, value=BAD),
                change_on("cap", baseline.dates, visitors=100, spots=list(region.spot_ids[:1])),
            )
            wall, cpu = time.perf_counter(), time.process_time()
            Window(baseline.dates).compare(Outcome.build(Scenario(changes=changes), region, model, baseline))
            times.append({"wall": time.perf_counter() - wall, "CPU": time.process_time() - cpu})
        print(model.name, pd.DataFrame(times).agg(["median", "max"]).round(3).to_string(), sep="\n")


if __name__ == "__main__":
    commands()
