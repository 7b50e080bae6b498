"""The rolling-origin backtest: fit once, then forecast from every third day of the held-out span."""

from dataclasses import dataclass

import pandas as pd

from engine.core.ahead import Ahead
from engine.core.region import WEATHER, Region
from engine.core.run import Progress, Run
from engine.core.spans import HORIZON, ORIGIN_STEP, SHORTEST_HISTORY, require_history, test_days
from engine.forecasters.base import Forecaster


@dataclass(frozen=True)
class Backtest:
    """`known_weather` gives each forecast the weather that came, which is a best case."""

    horizon: int = HORIZON
    origin_step: int = ORIGIN_STEP
    known_weather: bool = False
    fit: bool = True

    def origins(self, region: Region) -> pd.DatetimeIndex:
        return region.dates[-test_days(len(region.dates)) - 1 : -1 : self.origin_step]

    def run(self, model: Forecaster, region: Region, run: Run) -> pd.DataFrame:
        """Every origin's forecast, as `origin, date, spot_id, q10, q50, q90`."""
        require_history(region, 2 * SHORTEST_HISTORY, "A backtest")
        origins = self.origins(region)
        if self.fit:
            model = model.fit(region.until(origins[0]), run)
        forecasts = []
        for done, origin in enumerate(origins, 1):
            history = region.until(origin)
            ahead = Ahead.from_region(history, self.horizon)
            if self.known_weather:
                ahead = ahead.with_records(region, WEATHER)
            forecasts.append(model.predict(history, ahead).to_frame())
            run.report(Progress("Backtesting", done, len(origins)))
        return pd.concat(forecasts, ignore_index=True)
