import pytest

from engine.api import shelf_of
from engine.core.errors import InputError
from engine.forecasters.last_week import LastWeek
from engine.planning.plan import Plan
from engine.workspace.saved import Saved
from tests.planning.changes import change, scenario
from tests.regions import predict, region_of, weekly


def test_a_folders_scenarios_are_kept_outside_it_and_replaced_by_name(tmp_path):
    saved = Saved.of(None, shelf_of(tmp_path))
    assert saved.scenarios() == {} and not saved.file.exists()
    saved.save_scenario(scenario(change("closure", 1), name="Works"))
    saved.save_scenario(later := scenario(change("closure", 2), name="Works"))
    assert Saved.of(None, shelf_of(tmp_path)).scenarios() == {"Works": later}
    assert Saved.of(None, shelf_of(tmp_path / "other")).scenarios() == {}
    assert not list(tmp_path.iterdir())


def test_a_frozen_plan_is_never_overwritten(tmp_path):
    saved, region = Saved(tmp_path / "saved.sqlite"), region_of(weekly())
    saved.save_plan(Plan.freeze("May", predict(LastWeek(), region, 7), "last-week"))
    with pytest.raises(InputError, match="a plan is never changed"):
        saved.save_plan(Plan.freeze("May", predict(LastWeek(), region, 3), "last-week"))
    assert len(saved.plan("May").dates) == 7
