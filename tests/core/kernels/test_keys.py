import datetime as dt
import math
from decimal import Decimal

import mmh3
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import plan
from mrcore.arrays.values.keys import encode_key
from tests.support import key_order

NUMBERS = (
    st.integers(-3, 3)
    | st.integers(2**53 - 2, 2**53 + 2)
    | st.integers(-(2**200), 2**200)
    | st.floats()
    | st.sampled_from([-0.0, 1.0, 2.0**53, Decimal("0.1"), Decimal(1), 0.1])
)
TEXT = st.text("a\0\1é\uffff😀", max_size=3)
COLUMNS = {
    pa.int8(): st.integers(-128, 127),
    pa.int64(): st.integers(-(2**63), 2**63 - 1) | st.integers(0, 3),
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float64(): st.floats() | st.sampled_from([0.0, -0.0, -math.nan, 2.0**63]),
    pa.float32(): st.floats(width=32),
    pa.bool_(): st.booleans(),
    pa.string(): TEXT,
    pa.binary(): st.binary(max_size=2),
    pa.timestamp("us"): st.datetimes(),
    pa.date32(): st.dates(),
    pa.duration("s"): st.integers(-9, 9).map(lambda n: dt.timedelta(seconds=n)),
    pa.decimal128(5, 1): st.decimals(-9, 9, places=1),
    pa.list_(pa.float64()): st.lists(st.sampled_from([None, 0.0, -0.0, math.nan, 1.0]), max_size=2),
}


@st.composite
def batches(draw):
    size = draw(st.integers(0, 12))
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=3))
    values = [draw(st.lists(st.none() | COLUMNS[k], min_size=size, max_size=size)) for k in kinds]
    columns = [pa.array([None, *v], kind)[1:] for v, kind in zip(values, kinds, strict=True)]
    return pa.record_batch(columns, list("abc")[: len(kinds)])


def sign(a, b):
    return int(a > b) - int(a < b)


@pytest.mark.parametrize(
    "keys", [NUMBERS, TEXT, st.tuples(TEXT, st.none() | NUMBERS), st.lists(TEXT).map(tuple)]
)
@given(data=st.data())
def test_encoded_keys_compare_as_the_keys_do(keys, data):
    drawn = data.draw(st.lists(st.none() | keys, min_size=2, max_size=8))
    for a in drawn:
        for b in drawn:
            assert sign(encode_key(a), encode_key(b)) == sign(key_order(a), key_order(b))


@given(batches())
def test_codes_compare_as_the_keys_do(batch):
    codes = plan.key_codes(batch, batch.schema.names)
    keys = [key_order(tuple(record.values())) for record in batch.to_pylist()]
    assert [sign(a, b) for a in codes for b in codes] == [sign(a, b) for a in keys for b in keys]
    assert plan.sort_order(codes).tolist() == sorted(range(len(keys)), key=keys.__getitem__)


@given(batches(), st.integers(0, 2**32 - 1))
def test_a_column_hashes_as_its_values_do(batch, seed):
    hashes = plan.hash_keys(batch, ["a"], seed).T.tolist()
    assert hashes == [list(plan.hash_key(value, seed)) for value in batch["a"].to_pylist()]


def test_hashes_are_murmur3_of_the_plain_bytes():
    assert plan.hash_key("é") == mmh3.hash64("é".encode(), signed=False)
    assert plan.hash_key(7) == mmh3.hash64(b"\7\0\0\0\0\0\0\0", signed=False)


@pytest.mark.parametrize(
    "same",
    [
        [1, 1.0, np.int64(1), np.float32(1), np.uint8(1)],
        [0, -0.0],
        [math.nan, -math.nan, np.float32("nan")],
        [dt.datetime(2020, 1, 2), np.datetime64("2020-01-02", "ns")],
        ["ale", np.str_("ale")],
    ],
)
def test_equal_keys_have_one_encoding_and_one_hash(same):
    assert len(set(map(encode_key, same))) == len(set(map(plan.hash_key, same))) == 1


def test_nulls_sort_last_and_nan_above_numbers_in_both_directions():
    batch = pa.record_batch({"x": [None, math.nan, 1.0, math.inf]})
    assert plan.sort_order(plan.key_codes(batch, ["x"])).tolist() == [2, 3, 1, 0]
    assert plan.sort_order(plan.key_codes(batch, ["x"], [True])).tolist() == [1, 3, 2, 0]


def test_a_large_integer_does_not_equal_the_float_beside_it():
    left, right = pa.record_batch({"k": [2**53, 2**53 + 1]}), pa.record_batch({"k": [2.0**53]})
    ints, floats = plan.joint_codes([left, right], [["k"], ["k"]])
    assert (ints == floats[0]).tolist() == [True, False]


def test_text_and_numbers_cannot_be_compared():
    with pytest.raises(mr.Error, match="never be equal"):
        plan.joint_codes([pa.record_batch({"a": [1]}), pa.record_batch({"b": ["1"]})], ["a", "b"])


def test_an_object_is_no_key():
    with pytest.raises(mr.Error, match="cannot be a key"):
        encode_key(object())
