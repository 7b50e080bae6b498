"""What kind of day each day ahead is."""

import numpy as np

from engine.features.baseline import Baseline
from engine.features.channels import Channels


def ahead_channels(baseline: Baseline, found: Channels) -> Channels:
    """The setting of each day ahead, beside the references `found`: broadcast to [origin, lead, spot]."""
    timeline = baseline.timeline
    targets, leads = timeline.targets, timeline.leads[..., None]
    rain, temperature = baseline.effects["rain"].cause_ahead, baseline.effects["temperature"].cause_ahead
    record = np.fmax.accumulate(baseline.logs, axis=0)[timeline.origins, None]
    last_year = timeline.last_year[targets]
    return {
        # `Panel.nearness` reads the first channel.
        "nearness": 1 / leads,
        **{name: signal[targets, None] for name, signal in timeline.signals.items()},
        "lead": np.log(leads) / 2 - 1,
        "width": np.log(baseline.width[..., None]),
        "below_record": np.clip(record - baseline.centre, -1, 2),
        "has_last_year": ~np.isnan(found["last_year"]),
        "has_past_breaks": ~np.isnan(found["as_past_breaks"]),
        "has_season": ~np.isnan(found["season_last_year"]),
        "sold_out_last_year": timeline.sold_out[np.clip(last_year, 0, timeline.past - 1)]
        & ~np.isnan(found["last_year"]),
        "rain": 2 * rain,
        "rain_known": ~np.isnan(rain),
        "harshness": np.clip(temperature, -2, 2),
    }
