"""Settings for every test and docstring example."""

import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import SITES

pytest_plugins = ["tests.no_skips"]

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("MRPATTERNS_EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_itemcollected(item):
    """A test of a real dump is slow. `make test` runs the same test on the sample."""
    if any(site in item.name for site in SITES if site != "sample"):
        item.add_marker("slow")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MRPATTERNS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
