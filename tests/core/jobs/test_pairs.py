"""The C that packs a job's pairs does what its twin does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.jobs.pair_checks import CHECKS

native = pytest.importorskip("mrcore.arrays.pairs._pairs", reason="The C was not compiled")


@pytest.mark.parametrize("check", CHECKS)
@given(rng=st.randoms(use_true_random=True))
def test_the_c_agrees_with_its_twin(check, rng):
    for _ in range(4):
        check(native, rng)
