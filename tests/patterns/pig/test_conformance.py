"""Scripts give the output that Apache Pig was recorded to give."""

import pytest

from tests.patterns.pig import recorded


@pytest.mark.parametrize("script", sorted(recorded.OWN.glob("*.pig")), ids=lambda path: path.stem)
def test_a_script_gives_pigs_output(script, tmp_path):
    assert recorded.ours(script, tmp_path) == recorded.expected(script)
