"""The C loops, held to their twins."""

import math

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrcore.arrays.batches import text_buffers
from mrcore.arrays.loops import _loops, loops, native, twin
from tests.core.kernels import inputs


def public(module):
    own = (f for f in vars(module).values() if getattr(f, "__module__", "") == module.__name__)
    return {function.__name__ for function in own if not function.__name__.startswith("_")}


def test_the_c_loops_are_the_ones_in_use_and_each_has_a_twin_and_a_test():
    assert loops is native
    tested = {*inputs.ARGUMENTS, "index_words", "set_bits"}
    assert public(native) == {*public(twin), "json_columns"} == tested


@pytest.mark.parametrize("name", inputs.ARGUMENTS)
@given(st.integers(0, 2**32))
def test_a_loop_agrees_with_its_twin(name, seed):
    inputs.check_against_twin(native, twin, name, seed)


@pytest.mark.parametrize(
    "words",
    [
        np.random.default_rng(0).integers(0, 400_000, 600_000) << 40,
        np.arange(600_000) // 2 * 4,
        np.arange(600_000) * np.repeat([1, -1] * 300, 1000),
        np.append(np.arange(300_000), 2**62 - np.arange(300_000)),
    ],
    ids=["far apart", "rising", "spreading both ways", "close and then far"],
)
def test_a_table_that_grows_many_times_keeps_every_number(words):
    table, parts = native.Numbering(), np.split(words, 200)
    ids = np.concatenate([table.words(part, pa.array(part))[0] for part in parts])
    assert np.array_equal(ids, twin.index_words(words)[1])
    assert table.nbytes < 100 * (ids.max() + 1)


def test_long_texts_that_share_a_hash_stay_apart():
    texts = pa.array([letter * 20 for letter in "babc"])
    ids, firsts = np.zeros((2, 4), np.int64)
    _loops.number_texts(_loops.new_table(), *text_buffers(texts), b"", ids, firsts, -1)
    assert ids.tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize("shift", [0, 40])
def test_an_index_beyond_the_cache_finds_every_word(shift):
    known, wanted = np.random.default_rng(0).integers(0, 90_000, (2, 60_000)) << shift
    answers = (inputs.looked_up(each, known, wanted) for each in (native, twin))
    assert all(map(np.array_equal, *answers))


@pytest.mark.parametrize("each", [native, twin])
def test_a_long_sum_of_floats_loses_next_to_nothing(each):
    values = np.full(1_000_000, 0.1)
    (total,) = each.add_floats([(pa.array(values), np.zeros(len(values), np.int64))], 1)
    assert total == pytest.approx(math.fsum(values), rel=1e-15)


@pytest.mark.parametrize("row", [-2, 3, 2**40])
@pytest.mark.parametrize(
    "call",
    [
        lambda rows: native.take_words(np.arange(3), rows),
        lambda rows: native.take_texts(pa.array(list("abc")), rows),
        lambda rows: native.same_texts(pa.array(["a"]), pa.array(list("abc")), rows),
        lambda rows: native.count_values([(pa.array([1]), rows)], 3),
        lambda rows: native.add_integers([(pa.array([1]), rows)], 3),
        lambda rows: native.add_floats([(pa.array([1.0]), rows)], 3),
        lambda rows: native.extremes([(pa.array([1]), rows)], 3, True),
        lambda rows: native.extremes([(pa.array([1.0]), rows)], 3, True),
        lambda rows: native.moments([[(pa.array([1]), rows)]], 3),
        lambda rows: native.kth_least(rows, np.ones(1, np.uint64), 3, 2),
        lambda rows: native.order_by_group(rows, 3),
        lambda rows: native.Numbering().entries(pa.array(rows % 7 + 3), np.arange(3)),
    ],
)
def test_a_place_out_of_range_is_refused(call, row):
    with pytest.raises(IndexError):
        call(np.array([row]))
