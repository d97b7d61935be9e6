"""Every pair, over n × m map tasks."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.joins import CartesianProduct
from tests.patterns.joins.reference import bag, run
from tests.patterns.joins.test_movement import peak_and_batches
from tests.support import engines

CONDITIONS = [None, mr.field("n") < mr.field("n_right"), lambda pair: pair["n"] < pair["n_right"]]


def numbers(count):
    return mr.from_arrow(pa.table({"n": np.arange(count)}))


@given(st.integers(0, 20), st.integers(0, 20), st.sampled_from(CONDITIONS), engines())
def test_equals_nested_loops(n, m, where, engine):
    pairs = [{"n": a, "n_right": b} for a in range(n) for b in range(m) if where is None or a < b]
    with engine:
        product = CartesianProduct(where=where)(numbers(n), numbers(m))
        assert bag(product) == bag(pairs)
        assert product.count() == len(pairs)


def test_each_pair_of_splits_is_a_task_that_writes_only_what_passes():
    left, right = (mr.from_records([{"n": n} for n in range(6)], splits=s) for s in (2, 3))
    stage = run(CartesianProduct(where=CONDITIONS[1])(left, right)).stages[-1]
    assert (stage.tasks, stage.records_shuffled, stage.records_out) == (6, 0, 15)


def test_pairs_come_in_batches_far_smaller_than_the_product():
    peak, sizes = peak_and_batches(CartesianProduct()(numbers(600), numbers(600)), memory=1 << 20)
    assert sum(sizes) >= 600 * 600 * 16
    assert peak < 1 << 20


def test_a_huge_product_is_announced_before_its_first_pair(caplog):
    def stop(pair):
        raise mr.Error("the first pair")

    run(CartesianProduct()(numbers(100), numbers(100)))
    assert not caplog.text
    with pytest.raises(mr.Error, match="the first pair"):
        run(CartesianProduct(where=stop)(numbers(40_000), numbers(30_000)), memory="1MB")
    assert "1,200,000,000 pairs" in caplog.text
