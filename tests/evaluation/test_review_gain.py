from types import SimpleNamespace

import pytest

from engine.evaluation.review_gain import ReviewGain
from engine.forecasters.dsgat import Dsgat
from engine.forecasters.inspection import Inspection
from engine.simulation import simulate
from tests.regions import region_of, weekly


@pytest.mark.parametrize(
    ("own", "without", "verdict"), [(1.05, 1.2, "better"), (1.2, 0.9, "worse"), (1.1, 1.1, "unclear")]
)
def test_errors_are_those_of_the_forecasts_with_and_without_reviews(own, without, verdict):
    counts = weekly(days=100)
    forecast = own * counts.tail(60)
    counts.iloc[-5] = 0
    effect = 0 * forecast + 100 * (own / without - 1)
    inspection = SimpleNamespace(
        history=region_of(counts), dates=forecast.index, forecast=forecast, review_effect=effect
    )
    gain = ReviewGain.measure(inspection)
    assert (gain.error, gain.error_without) == pytest.approx((100 * abs(own - 1), 100 * abs(without - 1)))
    assert (gain.days, gain.verdict) == (59, verdict)


def test_reviews_that_lead_visits_are_found_to_help_and_idle_ones_are_not():
    def verdict(effect):
        region = simulate(
            spots=8,
            days=700,
            seed=1,
            reputation_effect=effect,
            reviews_a_day=5,
            noise=0.06,
            disruptions=False,
        )
        return ReviewGain.measure(Inspection.build(Dsgat(), region, 300)).verdict

    assert verdict(0.8) == "better" != verdict(0)
