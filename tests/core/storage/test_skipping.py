"""Filters skip the splits whose ranges of values rule them out, and never any other."""

import operator

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.filtering import Filter
from tests.support import comparable

N = mr.field("n")


class Lists(mr.Source):
    """Each split is a list of values of the field `n`."""

    python = False

    def __init__(self, lists, kind):
        self.lists, self.schema, self.opened = lists, pa.schema({"n": kind}), []

    def splits(self, size):
        return range(len(self.lists))

    def read(self, split, fields):
        self.opened.append(split)
        yield pa.record_batch({"n": self.lists[split]}, self.schema)

    def value_ranges(self, split, fields):
        values = [n for n in self.lists[split] if n is not None and n == n]
        return {"n": (min(values), max(values))} if values else {}


def passing(dataset, condition, **options):
    with mr.Engine(backend="inline", **options):
        return (dataset | Filter(condition)).collect()


@pytest.mark.parametrize(
    ("condition", "opened"),
    [
        (N > 5, [2]),
        (N >= 5, [1, 2]),
        (mr.Expression.parse("5 > n"), [0]),
        (N == 2, [0]),
        (N == 4, []),
        (N != 5, [0, 2]),
        (N.isin([1, 8]), [0, 2]),
        ((N < 2) | (N > 8), [0, 2]),
        ((N > 3) & (N < 7), [1]),
        (N.is_null(), [0, 1, 2]),
        (N + 1 > 100, [0, 1, 2]),
    ],
    ids=repr,
)
def test_a_source_of_ones_own_lets_filters_skip_splits(condition, opened):
    source = Lists([[1, 3], [5, None], [7, 9]], pa.int64())
    passing(mr.read(source), condition)
    assert source.opened == opened


NUMBERS = st.sampled_from([-1.0, -0.0, 0.0, 1.0, 2.5, float("inf"), float("nan")])
OPERATORS = st.sampled_from(
    [getattr(operator, name) for name in ["lt", "le", "eq", "ne", "ge", "gt"]]
)
CONDITIONS = st.recursive(
    st.builds(lambda compare, value: compare(N, value), OPERATORS, NUMBERS)
    | st.lists(NUMBERS | st.none(), max_size=3).map(N.isin),
    lambda inner: (
        st.builds(operator.and_, inner, inner)
        | st.builds(operator.or_, inner, inner)
        | st.builds(operator.invert, inner)
    ),
    max_leaves=3,
)


@given(st.lists(st.lists(NUMBERS | st.none(), max_size=3), min_size=1, max_size=4), CONDITIONS)
def test_skipping_changes_no_answer(lists, condition):
    batch = pa.record_batch({"n": pa.array([n for each in lists for n in each], pa.float64())})
    expected = batch.filter(condition.mask(batch)).to_pylist()
    found = passing(mr.read(Lists(lists, pa.float64())), condition)
    assert comparable(found) == comparable(expected)
