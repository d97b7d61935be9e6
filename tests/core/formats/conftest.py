import pytest


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder that Hypothesis examples may share."""
    return tmp_path_factory.mktemp("formats")
