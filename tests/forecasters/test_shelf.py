import json

import pytest

from engine.core.errors import InputError
from engine.forecasters.boosted import Boosted
from engine.forecasters.last_week import LastWeek
from engine.forecasters.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path / "models")
    shelf.store(LastWeek())
    return shelf


def test_the_model_last_stored_or_chosen_is_in_use(shelf):
    shelf.store(Boosted())
    assert shelf.current == "boosted"
    shelf.use("last-week")
    shelf.store(Boosted(), use=False)
    assert shelf.current == "last-week"
    shelf.use(None)
    assert (shelf.current, sorted(shelf.stored)) == (None, ["boosted", "last-week"])
    assert len(list(shelf.folder.iterdir())) == 3


def test_a_save_that_fails_leaves_the_model_in_place(shelf):
    class Broken(LastWeek):
        def save(self, folder):
            folder.mkdir()
            raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        shelf.store(Broken())
    assert isinstance(shelf.load(shelf.current), LastWeek)


def test_a_model_from_a_newer_version_is_refused(shelf):
    (shelf.stored["last-week"] / "model.json").write_text(json.dumps({"format": 99, "model": "last-week"}))
    with pytest.raises(InputError, match="newer Scenicast"):
        shelf.load("last-week")
