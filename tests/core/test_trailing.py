import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from engine.core.trailing import WIDE, carry_forward, fading_sum, trailing_mean

SERIES = st.lists(st.floats(-100, 100) | st.just(np.nan), min_size=1, max_size=40).map(np.array)


@given(SERIES, st.integers(1, 50))
def test_the_trailing_mean_is_that_of_pandas(values, days):
    expected = pd.Series(values).rolling(days, min_periods=1).mean()
    np.testing.assert_allclose(trailing_mean(values, days), expected, atol=1e-9)


@given(SERIES, st.integers(1, 7))
def test_gaps_are_filled_from_the_same_phase_of_the_past(values, step):
    expected = pd.Series(values).groupby(np.arange(len(values)) % step).ffill()
    np.testing.assert_array_equal(carry_forward(values, step), expected)


@given(SERIES.map(np.nan_to_num), st.floats(0, 0.99))
def test_the_fading_sum_is_a_first_order_filter(values, keep):
    np.testing.assert_allclose(fading_sum(values, keep), signal.lfilter([1], [1, -keep], values), atol=1e-8)


def test_a_wide_table_gives_what_its_columns_give_alone():
    random = np.random.default_rng(0)
    table = np.where(random.random((30, WIDE)) < 0.3, np.nan, random.normal(size=(30, WIDE)))
    np.testing.assert_array_equal(trailing_mean(table, 3)[:, :2], trailing_mean(table[:, :2], 3))
    np.testing.assert_array_equal(carry_forward(table)[:, :2], carry_forward(table[:, :2]))
