"""Sorted streams read in step."""

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from mrcore import plan
from mrcore.engine.attempt import Attempt
from mrcore.engine.shuffle.cogroup import cogrouped


@st.composite
def streams(draw):
    keys = sorted(draw(st.lists(st.integers(0, 5), max_size=15)))
    cuts = sorted(draw(st.lists(st.integers(0, len(keys)), max_size=6)))
    batch = pa.record_batch({"k": pa.array(keys, pa.int64()), "n": pa.array(range(len(keys)))})
    return [batch[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(keys)], strict=True)]


@given(st.lists(streams(), min_size=1, max_size=3), st.sampled_from([1, 500, 256 << 20]))
def test_each_key_is_in_one_range_and_no_range_has_a_stray_empty_batch(inputs, memory):
    with Attempt(memory).running():  # only a small budget keeps the drawn batches apart
        ranges = list(cogrouped(inputs, [["k"]] * len(inputs)))
    seen, passed = [], [[] for _ in inputs]
    for spools in ranges:
        seen += sorted({key for spool in spools for b in spool for key in b["k"].to_pylist()})
        for spool, batches in zip(spools, passed, strict=True):
            assert all(map(len, spool)) or [len(batch) for batch in spool] == [0]
            batches += spool
    assert seen == sorted(set(seen))
    assert list(map(plan.concat, passed)) == list(map(plan.concat, inputs))
