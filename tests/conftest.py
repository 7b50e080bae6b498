import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_folders(tmp_path_factory):
    """Keep the tests out of the user's own cache and workspaces."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCENICAST_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SCENICAST_HOME", str(tmp_path_factory.mktemp("home")))
        yield
