import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.features.filtering import Filtered
from engine.features.kernels import factorise

FACTORS = factorise(Calendar("CN"), pd.Timestamp("2024-01-01"), pd.Timestamp("2024-06-30"))


def run(values):
    return Filtered.run(FACTORS, values, np.zeros(values.shape, bool))


def test_without_gaps_or_outliers_it_is_gaussian_process_prediction():
    values = np.random.default_rng(0).uniform(-0.02, 0.02, (150, 2))
    forecasts, _ = run(7 + values).project(np.array([149]), np.arange(150, 164)[None])
    for kernel, (gains, spread) in enumerate(zip(FACTORS.gains, FACTORS.spread, strict=True)):
        covariance = (root := gains.astype(float) * spread) @ root.T
        expected = covariance[150:164, :150] @ np.linalg.solve(covariance[:150, :150], values - values[0])
        np.testing.assert_allclose(forecasts[kernel, 0], 7 + values[0] + expected, atol=0.01)


def test_a_run_of_origins_gives_what_each_would_alone():
    values = np.random.default_rng(0).normal(7, 0.2, (150, 2))
    values[60:70] = np.nan
    targets = np.array([[101, 110], [150, 160]])
    together, _ = run(values).project(np.array([100, 149]), targets)
    alone, _ = run(values[:101]).project(np.array([100]), targets[:1])
    np.testing.assert_allclose(together[:, :1], alone, atol=5e-3)


def test_one_wild_day_barely_moves_the_forecast():
    values = np.random.default_rng(0).normal(7, 0.03, (150, 1))
    wild = values.copy()
    wild[140] = 2
    calm, shaken = (run(series).expected.mean(axis=0)[-1] for series in (values, wild))
    assert abs(shaken - calm) < 0.03
