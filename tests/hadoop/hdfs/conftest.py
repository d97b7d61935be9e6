import pytest

import mrcore as mr


@pytest.fixture(autouse=True)
def inline():
    with mr.Engine(backend="inline"):
        yield
