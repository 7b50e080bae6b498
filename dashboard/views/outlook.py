import pandas as pd

from dashboard import state
from dashboard.maps import Map

region, forecast = state.source().region, state.forecast()
atlas = Map(region.spots, pd.Series(forecast.quantiles[0, :, 1], region.spot_ids))
if not atlas.missing:
    atlas.show(atlas.dots(), "outlook_map")
    atlas.legend({})
