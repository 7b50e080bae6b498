import numpy as np
import pandas as pd
import pytest

from engine.inputs.about import About
from engine.inputs.files import Upload
from engine.inputs.options import Options
from engine.workspace.store import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace.create(About("JP", timezone="Asia/Tokyo"), tmp_path / "workspace")


@pytest.fixture
def add(workspace):
    def add(text, name="counts.csv", **options):
        return workspace.import_files([Upload(name, text.encode())], Options(**options))

    return add


@pytest.fixture(scope="session")
def assert_same():
    def assert_same(one, other):
        for name in ("spots", "visits", "weather", "drivers", "reviews", "flows"):
            pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)
        np.testing.assert_array_equal(one.stated, other.stated)
        assert (one.calendar, About.from_region(one)) == (other.calendar, About.from_region(other))

    return assert_same
