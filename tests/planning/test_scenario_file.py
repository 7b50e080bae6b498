import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.inputs.files import Upload
from engine.planning.scenario_file import from_toml, read_scenario, to_toml
from tests.planning.changes import change, scenario, scenarios

CAP = '[[change]]\nkind = "cap"\nstart = 2026-01-05\nend = 2026-01-06\nspots = ["spot_1"]\nvisitors = 300\n'


@given(scenarios(), st.text(min_size=1, max_size=30))
def test_an_exported_scenario_reads_back_equal(drawn, name):
    named = drawn.model_copy(update={"name": name})
    assert from_toml(to_toml(named)) == named


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_file_reads_as_windows_editors_save_it(encoding):
    text = 'name = "国庆节下雨，景区限流"\n' + CAP
    found = read_scenario(Upload("wet.toml", text.replace("\n", "\r\n").encode(encoding)), "CN")
    assert found == scenario(change("cap", 5, 6, ["spot_1"], visitors=300), name="国庆节下雨，景区限流")


def test_a_file_may_be_typed_loosely_and_name_its_spots(region):
    text = '[[change]]\nKind = "Closure"\nstart = "2026/1/5"\nspots = "SPOT 2"\n'
    found = read_scenario(Upload("works.toml", text.encode())).fitted(region)
    assert found == scenario(change("closure", 5, spots=["spot_2"]), name="works")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("spot_1", "spot_x", r'change 1: "spot_x" is not one of your spots'),
        ('"cap"', '"caps"', r'"caps" is not one of the kinds of change.*Did you mean "cap"'),
        ("2026-01-05", "2026-01-09", "ends on 2026-01-06, before it starts on 2026-01-09"),
        ("2026-01-05", "2025-12-31", "2025-12-31 is outside the forecast.*already past"),
        ("2026-01-06", "2026-01-15", "outside the forecast, which runs from 2026-01-01 to 2026-01-14"),
        ("2026-01-06", "2027-01-06", "No forecast reaches beyond 365 days"),
        ("2026-01-05", '"5/1/2026"', "a date with the year first"),
        ("visitors", "visitor", 'Did you mean "visitors"'),
        ("visitors = 300", "", "needs visitors"),
        ("visitors", "precip_mm", "takes no precip_mm"),
        ("300", "-1", "visitors is -1, but should be greater"),
        ("300", "nan", "should be a finite number"),
        ("300", "true", "should be a number"),
        ("300", "30,000", "not valid TOML"),
        ('["spot_1"]', "[]", "spots is empty"),
        ('kind = "cap"', "", "kind is missing"),
        ("[[change]]", "", r"must start with a line \[\[change\]\]"),
        ("[[change]]", "diverted_pct = 120\n[[change]]", "diverted_pct is 120"),
    ],
)
def test_a_faulty_scenario_is_refused_with_the_cause(region, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_scenario(Upload("plan.toml", CAP.replace(old, new).encode())).fitted(region, 14)


def test_days_that_are_counted_by_now_can_be_dropped():
    old = scenario(change("closure", 2), change("closure", 3, 8))
    assert old.after(pd.Timestamp("2026-01-05")) == scenario(change("closure", 6, 8))
