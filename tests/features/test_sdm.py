import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.core.ahead import Ahead
from engine.features.sdm import Layout, SdmFeatures
from engine.spatial.weights import Weighting
from tests.spatial.planted import planted

REGION = planted(5, 600, rho=0.3, gaps=0.1)


def channels(region, ahead, steps):
    features = SdmFeatures.build(region, ahead, Layout(("price",)), steps)
    features.set_factors(Weighting().matrix(region), 0.3)
    return features.channels


@given(st.integers(28, 598))
def test_training_sees_on_each_day_just_what_a_forecast_from_that_day_would(day):
    history = REGION.until(REGION.dates[day])
    ahead = Ahead.from_region(history, 1).with_records(REGION, ["price"])
    trained = channels(REGION, Ahead.from_region(REGION, 1), 600)[day - 13 : day + 1]
    np.testing.assert_allclose(channels(history, ahead, 28)[-14:], trained, atol=1e-5)
