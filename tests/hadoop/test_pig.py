"""Our scripts give the same output here as on Apache Pig, which is also what was recorded."""

import pytest

from tests.hadoop.apache_pig import ApachePig
from tests.patterns.pig import recorded


@pytest.fixture(scope="module")
def apache_pig(tmp_path_factory):
    with ApachePig(tmp_path_factory.mktemp("pig"), recorded.DATA) as pig:
        yield pig


@pytest.mark.parametrize("script", recorded.SCRIPTS, ids=lambda path: path.stem)
def test_a_script_gives_what_pig_gives(script, apache_pig, tmp_path):
    theirs = recorded.comparable(apache_pig.outputs(script))
    assert recorded.ours(script, tmp_path) == theirs
    assert recorded.expected(script) == theirs
