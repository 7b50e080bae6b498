import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.core.forecast import Coupling, Forecast


def forecast(limit=np.inf, coupling=(0.4, 0.4)):
    demand = np.broadcast_to([800.0, 1000, 1250], (7, 4, 3))
    spots = pd.Index(["zoo", "park", "fort", "lake"])
    return Forecast(pd.Timestamp("2024-01-01"), spots, demand, np.full((7, 4), limit), Coupling(*coupling))


@pytest.mark.parametrize(("count", "chance"), [(800, 0.9), (1000, 0.5), (1250, 0.1)])
def test_samples_agree_with_the_quantiles(count, chance):
    assert forecast().chance_of_reaching(count).mean() == pytest.approx(chance, abs=0.02)


def test_a_total_is_narrower_than_added_quantiles_and_widens_with_coupling():
    apart, together = (forecast(coupling=(share, share)).total() for share in (0, 0.8))
    assert 28 * 800 < together.q10 < apart.q10 < apart.q90 < together.q90 < 28 * 1250


@given(st.floats(1, 3000))
def test_admissions_never_pass_the_cap(cap):
    capped = forecast(cap)
    assert capped.quantiles.max() <= cap
    assert capped.samples.max() <= np.float32(cap)
    assert capped.chance_of_selling_out() == pytest.approx(forecast().chance_of_reaching(cap))


def test_a_total_names_an_unknown_spot():
    with pytest.raises(InputError, match='Did you mean "park"'):
        forecast().total(spots=["parc"])
