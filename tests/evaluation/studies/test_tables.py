import numpy as np
import pandas as pd
import pytest

from engine.evaluation.studies import tables
from engine.evaluation.studies.evidence import Evidence
from engine.evaluation.studies.significance import diebold_mariano
from engine.evaluation.studies.trials import Outcome
from tests.spatial.planted import region_of

# The last 20 days are scored. The highest are 150 and 140, and the largest changes end at 150 and 60.
COUNTS = np.r_[np.tile([98.0, 102.0], 25), 150, 140, 120, 100, 60, 80, 98, 102, 98, 102][:, None]
REGION = region_of(COUNTS, np.zeros(1), np.zeros(1))


def off_by(visitors, days=20):
    dates = REGION.dates[-days:]
    rows = {"origin": dates - pd.Timedelta(days=1), "date": dates, "spot_id": REGION.spot_ids[0]}
    return Outcome(pd.DataFrame(rows).assign(q50=COUNTS[-days:, 0] + visitors))


def test_errors_are_means_and_spreads_over_seeds():
    row = tables.errors(Evidence.build(REGION, {("", "a", 0): off_by(10), ("", "a", 1): off_by(-20)})).iloc[0]
    assert row.wape == pytest.approx(100 * 15 * 20 / 2050)
    assert row.wape_sd == pytest.approx(100 * np.std([10, 20], ddof=1) * 20 / 2050)
    assert row.scaled_mae == pytest.approx(15 / COUNTS.std(ddof=1))
    assert row.peak_wape == pytest.approx(100 * 30 / (150 + 140))
    assert row.shock_wape == pytest.approx(100 * 30 / (150 + 60))


def test_variants_are_scored_on_the_days_that_all_of_them_forecast():
    table = tables.errors(
        Evidence.build(REGION, {("", "a", 0): off_by(10), ("", "b", 0): off_by(10, days=4)})
    )
    assert table.wape.tolist() == pytest.approx([10, 10])


def test_folds_test_each_row_against_the_first():
    noise = np.random.default_rng(0).standard_normal((3, 20))
    outcomes = {"first": off_by(noise[0]), "alike": off_by(noise[1]), "worse": off_by(10 + noise[2])}
    table = tables.folds(
        Evidence.build(REGION, {("Fold 1", name, 0): found for name, found in outcomes.items()})
    )
    p = table[table.group == "Fold 1"].set_index("variant").p_absolute
    assert np.isnan(p["first"]) and p["alike"] > 0.05 and p["worse"] < 0.001


def test_each_group_is_tested_against_its_own_first_row():
    noise = np.random.default_rng(0).standard_normal((4, 20))
    sizes = {("K", "3"): 0, ("K", "7"): 10, ("L", "7"): 10, ("L", "3"): 10}
    outcomes = {
        (*row, 0): off_by(size + luck) for (row, size), luck in zip(sizes.items(), noise, strict=True)
    }
    p = tables.errors(Evidence.build(REGION, outcomes)).p_absolute
    assert p.isna().tolist() == [True, False, True, False] and p[1] < 0.001 and p[3] > 0.05


def test_the_p_value_matches_one_worked_by_hand():
    # The mean is 2, and with one lag the variance is 2 + 2 × ½ × 0.8 = 2.8. So t = 2.673, on 4 degrees.
    assert diebold_mariano(np.arange(5.0)) == pytest.approx(0.0557, abs=1e-4)


def test_losses_that_last_from_day_to_day_raise_few_false_alarms():
    noise = np.random.default_rng(0).standard_normal((400, 201))
    alarms = np.mean([diebold_mariano(days[1:] + days[:-1]) < 0.05 for days in noise])
    # A plain t-test would raise 17% here.
    assert 0.02 < alarms < 0.1
