from collections import Counter

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.organization import Shuffle
from tests.patterns.filtering.data import forms, numbers, run, tables, values
from tests.patterns.filtering.test_sample import assert_near
from tests.support import comparable, engines


@given(tables(), st.integers(), forms(), engines())
def test_a_seed_gives_one_permutation_however_it_is_run(records, seed, form, engine):
    expected = (mr.from_records(records) | Shuffle(seed=seed)).collect()
    with engine:
        result = (form(records) | Shuffle(seed=seed)).collect()
    assert comparable(result) == comparable(expected)
    assert comparable(sorted(result, key=lambda record: record["at"])) == comparable(records)


def test_every_order_of_neighbours_is_equally_likely():
    finished = run(numbers(48_000) | Shuffle(), partitions=8, split_size=32_000)
    places = np.argsort(values(finished.outputs[0]))
    orders = Counter(map(tuple, np.argsort(places.reshape(-1, 4))))
    assert len(orders) == 24
    assert_near(list(orders.values()), 500)
    assert_near(np.bincount(np.arange(48_000) // 4800 * 10 + places // 4800), 480)
    assert_near(finished.stages[-1].loads, 6000)


def test_every_order_is_equally_likely_over_seeds():
    with mr.Engine(backend="inline"):
        orders = Counter(tuple(values(numbers(3) | Shuffle(seed=seed))) for seed in range(90))
    assert len(orders) == 6
    assert_near(list(orders.values()), 15)


def test_equal_records_are_shuffled_apart():
    mixed = values(numbers(2000, side=np.arange(2000) // 1000) | Shuffle(), "side")
    assert 900 < np.count_nonzero(np.diff(mixed)) < 1100


def test_only_the_splits_that_fail_are_left_out():
    class WithBadSplits(mr.Source):
        schema = pa.schema({"n": pa.int64()})

        def splits(self, size):
            return range(6)

        def read(self, split, fields):
            if split < 2:
                raise OSError("bad disk")
            yield pa.record_batch({"n": [split]})

    with mr.Engine(backend="inline", attempts=1, max_failed_maps=0.5):
        shuffled = (mr.read(WithBadSplits()) | Shuffle()).collect()
    assert sorted(record["n"] for record in shuffled) == [2, 3, 4, 5]
