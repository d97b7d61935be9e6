"""Scripts give the output that Apache Pig was recorded to give."""

import pytest

from tests.patterns.pig import recorded
from tests.support import SHARED, shared

SAMPLE_OF_THE_LANGUAGE = [script.name for script in sorted(SHARED.glob("pig/*.pig"))]


@pytest.mark.parametrize("script", recorded.SCRIPTS, ids=lambda path: path.stem)
def test_a_script_gives_pigs_output(script, tmp_path):
    assert recorded.ours(script, tmp_path) == recorded.expected(script)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLE_OF_THE_LANGUAGE or ["word-count.pig"])
def test_a_script_of_the_conformance_set_gives_pigs_output(name, tmp_path):
    script = shared("pig", name)
    assert recorded.ours(script, tmp_path) == recorded.expected(script)
