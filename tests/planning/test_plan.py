import numpy as np
import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.forecasters.last_week import LastWeek
from engine.planning.outcome import Outcome
from engine.planning.plan import Plan
from tests.planning.changes import change, scenario
from tests.regions import predict, region_of, weekly


def test_a_plan_reads_back_with_its_scenario_limits_and_ranges(region, model, baseline):
    closed = scenario(change("closure", 7, spots=["spot_3"]))
    forecast = Outcome.build(closed, region, model, baseline).forecast
    plan = Plan.from_json(Plan.freeze("Works", forecast, model.name, scenario=closed).model_dump_json())
    assert plan.scenario == closed
    pd.testing.assert_frame_equal(plan.forecast.to_frame(), forecast.to_frame(), atol=0.01, check_dtype=False)
    assert list(plan.forecast.total()) == pytest.approx(list(forecast.total()), rel=1e-4)


def test_a_plan_meets_only_the_counts_that_have_come_in():
    table = weekly(60, "2023-09-20", ("a", "b"), noise=0)
    frozen = Plan.freeze("Week", predict(LastWeek(), region_of(table.loc[:"2023-09-17"])), "last-week")
    plan = Plan.from_json(frozen.model_dump_json())
    table.loc["2023-09-18":] = [[1100, 1000], [1200, np.nan], [1100, 1100]]

    so_far = plan.against(region_of(table)).iloc[0]
    assert (so_far.likely, so_far.actual, so_far.difference_pct) == pytest.approx((5000, 5500, 10))
    assert list(plan.against(region_of(table), "spot_id").likely) == [3000, 2000]
    assert plan.against(region_of(table), "date").actual.count() == 3


def test_an_actual_total_is_inside_or_outside_the_planned_range(region, model):
    plan = Plan.freeze("Replay", predict(model, region.until("2025-12-24"), 7), model.name)
    likely = pd.DataFrame(plan.forecast.quantiles[..., 1], plan.forecast.dates, plan.spot_ids)
    assert plan.against(region_of(likely)).in_range.all()
    assert not plan.against(region_of(3 * likely)).in_range.any()


def test_a_damaged_plan_is_refused():
    with pytest.raises(InputError, match="damaged"):
        Plan.from_json('{"name": "Half a pl')
