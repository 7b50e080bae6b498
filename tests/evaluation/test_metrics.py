import esda
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from engine.evaluation.metrics import metrics
from engine.spatial.weights import Weighting
from tests.spatial.planted import long_table, planted, region_of


def rows_of(actual, forecast):
    rows = long_table(actual=np.array(actual, float), q50=np.array(forecast, float))
    return rows.assign(origin=rows.date - pd.Timedelta(days=1))


def test_the_usual_metrics_match_scikit_learn_and_esda():
    region = planted(8, 20)
    actual = region.visits.to_numpy()
    rows = rows_of(actual, actual * np.random.default_rng(0).lognormal(0.1, 0.2, actual.shape))
    graph, errors = Weighting().graph(region), (rows.q50 - rows.actual).to_numpy().reshape(actual.shape)
    expected = {
        "mae": reference.mean_absolute_error(rows.actual, rows.q50),
        "rmse": reference.root_mean_squared_error(rows.actual, rows.q50),
        "mape": 100 * reference.mean_absolute_percentage_error(rows.actual, rows.q50),
        "r2": reference.r2_score(rows.actual, rows.q50),
        "explained_variance": reference.explained_variance_score(rows.actual, rows.q50),
        "residual_moran": np.mean([esda.Moran(day, graph, permutations=0).I for day in errors]),
    }
    found = metrics(rows.sample(frac=1, random_state=0), region)
    assert found[list(expected)].to_dict() == pytest.approx(expected)
    assert found.notna().sum() == 12


def test_the_others_by_hand_with_a_closed_day():
    region = region_of(np.ones((2, 2)), 0, [0, 1])
    found = metrics(rows_of([[100, 300], [0, 200]], [[150, 300], [0, 100]]), region)
    expected = {
        "mape": 100 * (0.5 + 0 + 0.5) / 3,
        "smape": 200 * (50 / 250 + 100 / 300) / 4,
        "nrmse": 100 * 3125**0.5 / 150,
        "bias": 100 * -12.5 / 150,
        "spatial_r2": 1 - 3125 / 100**2,
        "mse_geo": 3125,
        "residual_cv": 12.5 / 37.5,
    }
    assert found[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
def test_one_spot_or_no_rows_give_nan_where_a_metric_has_no_meaning():
    region, rows = region_of(np.ones((2, 1)), 0, 0), rows_of([[100], [200]], [[110], [180]])
    found = metrics(rows, region)
    assert list(found.index[found.isna()]) == ["residual_moran", "spatial_r2", "mse_geo"]
    assert metrics(rows[:0], region).isna().all()
