from types import SimpleNamespace

import numpy as np
import pytest
import torch

from engine.core.run import Run
from engine.core.spans import validation_days
from engine.features.view import Signals
from engine.reviews.reader import ReviewReader
from engine.training.calibration import Calibration
from engine.training.lessons import Lessons
from tests.regions import region_of, weekly


def measure(errors, holiday):
    """Calibrate ranges that would be right for standard normal `errors` [origin, spot, lead]."""
    actual = torch.tensor(errors)
    segment = SimpleNamespace(actual=actual, weight=torch.ones_like(actual), sold_out=actual > np.inf)
    lesson = SimpleNamespace(
        segment=segment, leads=np.tile(np.arange(1, 15), (len(errors), 1)), holiday=holiday
    )
    return Calibration.measure([lesson], [np.broadcast_to([-1.2816, 0, 1.2816], (*errors.shape, 3))])


def test_ranges_stretch_by_horizon_and_for_holidays_apart():
    random = np.random.default_rng(0)
    holiday = random.random((4000, 14)) < 0.2
    errors = (
        random.normal(size=(4000, 3, 14)) * np.where(np.arange(14) < 7, 0.7, 1.4) * (1 + holiday[:, None] / 2)
    )
    found = measure(errors, holiday)
    assert [*found.by_lead, found.holidays] == pytest.approx([0.7, 0.7, 1.4, 1.5], rel=0.05)


def test_a_few_days_move_the_ranges_little():
    errors = 2 * np.random.default_rng(0).normal(size=(7, 50, 14))
    assert max(measure(errors, np.zeros((7, 14), bool)).by_lead) < 1.1


def test_errors_that_spots_share_are_found():
    random = np.random.default_rng(0)
    errors = 0.7**0.5 * random.normal(size=(2000, 1, 14)) + 0.3**0.5 * random.normal(size=(2000, 5, 14))
    coupling = measure(errors, np.zeros((2000, 14), bool)).coupling
    assert (coupling.across_spots, coupling.across_days) == pytest.approx((0.7, 0), abs=0.03)


def test_training_lessons_know_nothing_of_the_validation_days():
    table = weekly(240, spots="ab")
    changed = table.copy()
    changed.iloc[-validation_days(240) :] *= 3
    before, after = (
        Lessons.replay(region_of(counts), Signals(), ReviewReader(), Run()) for counts in (table, changed)
    )
    for one, other in zip(before.training, after.training, strict=True):
        torch.testing.assert_close(vars(one.segment.panel), vars(other.segment.panel))
        torch.testing.assert_close(one.segment.actual, other.segment.actual)
    assert not torch.equal(before.validation[0].segment.actual, after.validation[0].segment.actual)
