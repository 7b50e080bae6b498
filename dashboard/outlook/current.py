"""The outlook of the open region, as of now."""

import pandas as pd

from dashboard import state
from engine.planning.outlook import Outlook, days_needed, first_day


def outlook() -> Outlook:
    return _from(start())


def start() -> pd.Timestamp:
    region = state.source().region
    return first_day(region, region.today)


@state.cached()
def _from(day: pd.Timestamp) -> Outlook:
    region = state.source().region
    forecast = state.forecast(days_needed(region, day))
    state.issue(forecast)
    return Outlook.build(region, forecast, day)
