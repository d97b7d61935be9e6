"""Every strategy gives what nested loops give."""

import datetime
import math
import random

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore import plan
from mrpatterns.joins import Bucket, CartesianProduct, Join, ReduceSideJoin, ReplicatedJoin
from tests.patterns.joins.reference import CASES, HOWS, STRATEGIES, bag, nested_loops, records
from tests.support import comparable, engines

INTEGERS = pa.int64(), [1, 0, 2, -1, None]
FLOATS = pa.float64(), [1.0, math.nan, 0.0, -0.0, 2.5, None]
TEXTS = pa.string(), ["a", "", "é", "A", None]
TIMES = pa.timestamp("us"), [datetime.datetime(2020, 1, day) for day in (1, 2)] + [None]
KEYS = [(INTEGERS, INTEGERS), (FLOATS, FLOATS), (INTEGERS, FLOATS), (TEXTS, TEXTS), (TIMES, TIMES)]
FEW = settings(max_examples=max(settings().max_examples // 8, 1))


@st.composite
def tables(draw):
    """Two tables and their keys, with a field that clashes and payloads that nest."""
    kinds = draw(st.lists(st.sampled_from(KEYS), min_size=1, max_size=2))
    left_on = ["a", "b"][: len(kinds)]
    right_on = [draw(st.sampled_from([name, name.upper()])) for name in left_on]
    sides = []
    for side, on in enumerate([left_on, right_on]):
        size = draw(st.sampled_from([9, 14, 4, 1, 0]))
        columns = {"n": pa.array(range(size), pa.int64())}
        for name, pair in zip(on, kinds, strict=True):
            values = st.lists(st.sampled_from(pair[side][1]), min_size=size, max_size=size)
            columns[name] = pa.array(draw(values), pair[side][0])
        tags = [["t"] * (n % 3) if n % 4 else None for n in range(size)]
        columns[f"tags{side}"] = pa.array(tags, pa.list_(pa.string()))
        if side:
            columns["at"] = pa.array([{"x": n} for n in range(size)], pa.struct({"x": pa.int8()}))
        sides.append(pa.table(columns))
    return *sides, left_on, right_on


def alike(some, others):
    """Records with their order. 1 and 1.0 are equal here, as they are in a key."""
    return comparable(some) == comparable(others)


@pytest.mark.parametrize(("strategy", "how"), CASES)
@FEW
@given(tables(), engines())
def test_equals_nested_loops_in_an_order_that_only_partitions_change(strategy, how, drawn, engine):
    left, right, *on = drawn
    joined = strategy(*on, how=how)(mr.from_arrow(left), mr.from_arrow(right))
    expected = nested_loops(left, right, *on, how)
    if strategy is ReplicatedJoin:
        engine = mr.Engine(backend="inline", split_size=engine._settings.split_size)
    with engine:
        found = joined.collect()
    assert bag(found) == bag(expected)
    assert all(list(a) == list(b) for a, b in zip(found, expected, strict=True))
    assert alike(found, records(joined, partitions=engine._settings.partitions))


def crowded(keys, seed):
    """Sixty records with these keys: the first is hot, and most of the others repeat."""
    drawn = keys + keys[:1] * 15 + random.Random(seed).choices(keys, k=45 - len(keys))
    random.Random(seed).shuffle(drawn)
    return pa.Table.from_pylist([{**key, "n": n} for n, key in enumerate(drawn)])


def with_partition(task, batches):
    for batch in batches:
        yield plan.with_columns(batch, {"partition": pa.repeat(task.partition, len(batch))})


NUMBER_KEYS = [{"a": a} for a in [3, None, *range(-5, 3), *range(2**40, 2**40 + 20)]]
MIXED_KEYS = [
    {"a": a, "b": b}
    for a in ["a", None, "", "é" * 20, "é" * 20 + "!"]
    for b in [math.nan, 0.0, None, 1.0, 2.5, -math.inf]
]


@pytest.mark.parametrize(("strategy", "how"), CASES)
@pytest.mark.parametrize(("keys", "memory"), [(NUMBER_KEYS, None), (MIXED_KEYS, 3000)])
def test_matches_are_found_in_every_one_of_several_reducers(strategy, how, keys, memory):
    on = list(keys[0])
    left, right = crowded(keys[:-5], seed=1), crowded(keys[:12] + keys[18:], seed=2)
    matched = pa.RecordBatch.from_pylist(nested_loops(left, right, on, on, "semi"))
    assert set(plan.HashPartitioner(on)(matched, 3)) == {0, 1, 2}

    joined = strategy(on, how=how)(mr.from_arrow(left), mr.from_arrow(right))
    found = records(
        plan.map_partitions(with_partition, joined),
        partitions=3,
        split_size=400,
        memory=None if strategy is ReplicatedJoin else memory,
    )
    assert len({record.pop("partition") for record in found}) > 1
    assert bag(found) == bag(nested_loops(left, right, on, on, how))


LEFT = pa.table({"k": [1, 1, 2, None, 4, 5], "v": [1, 2, 3, 4, 5, 6], "l": list("abcdef")})
RIGHT = pa.table({"k": [1, 1, 3, None, 4], "v": [6, 5, 4, 3, 2], "r": list("vwxyz")})


@pytest.mark.parametrize(("strategy", "how"), CASES)
def test_filters_and_projections_after_a_join_keep_their_meaning(strategy, how):
    joined = strategy("k", how=how)(mr.from_arrow(LEFT), mr.from_arrow(RIGHT))
    whole = records(joined, partitions=2)
    name, kept = ("v", "l") if how in ("semi", "anti") else ("r", "v_right")
    for tested, value in [
        ("k", 3),
        ("l", "a"),
        (name, RIGHT["r"][0].as_py() if name == "r" else 1),
    ]:
        condition = (mr.field(tested) == value) | mr.field(tested).is_null()
        expected = [{kept: r[kept]} for r in whole if r[tested] in (value, None)]
        assert records(joined.filter(condition).select(kept), partitions=2) == expected


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_fields_that_only_the_run_shows_are_named_alike_in_every_batch(strategy):
    def sparse(table):
        dataset = mr.from_records(table.to_pylist(), splits=3)
        return dataset.map(lambda r: {n: v for n, v in r.items() if v is not None and v != 2})

    def table(dataset):
        return pa.Table.from_pylist(records(dataset))

    how = "left" if strategy is ReplicatedJoin else "full"
    for left, right in [(sparse(LEFT), sparse(RIGHT)), (sparse(RIGHT), sparse(LEFT))]:
        expected = nested_loops(table(left), table(right), ["k"], ["k"], how)
        assert bag(records(strategy("k", how=how)(left, right), partitions=2)) == bag(expected)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_side_with_no_records_and_no_fields_matches_nothing(strategy):
    some, none = mr.from_arrow(LEFT), mr.from_records([])
    assert bag(records(strategy("k", how="left")(some, none))) == bag(LEFT.to_pylist())
    assert records(strategy("k")(none, some)) == []


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_table_joins_itself_and_counts_each_record_once(strategy):
    def counted(record):
        mr.increment("seen", "records")
        return record

    table = mr.from_arrow(LEFT).map(counted)
    with mr.Engine(backend="inline", split_size=64, partitions=2) as engine:
        done = engine.run(strategy("k", "v", how="left")(table, table))
    assert bag(done.outputs[0]) == bag(nested_loops(LEFT, LEFT, ["k"], ["v"], "left"))
    assert done.counters["seen"] == {"records": len(LEFT)}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_keys_that_only_hash_or_round_alike_stay_apart(strategy):
    left = mr.from_arrow(pa.table({"a": [-1, 2**53 + 1, 7]}))
    unsigned = mr.from_arrow(pa.table({"b": pa.array([2**64 - 1, 7], pa.uint64())}))
    floats = mr.from_arrow(pa.table({"b": [2.0**53, 7.0]}))
    for right in (unsigned, floats):
        assert records(strategy("a", "b")(left, right)) == [{"a": 7, "b": 7}]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_text_does_not_join_numbers(strategy):
    left, right = mr.from_arrow(LEFT), mr.from_arrow(RIGHT)
    with pytest.raises(mr.Error, match="'k' is int64 and key 'r' is string"):
        strategy("k", "r")(left, right)
    unknown = strategy("k", "r")(left, right.map(dict))
    with pytest.raises(mr.Error, match="'k' is int64 and key 'r' is string"):
        records(unknown)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_misspelt_key_is_an_error_that_suggests_the_right_one(strategy):
    with pytest.raises(mr.Error, match="Did you mean 'k'"):
        strategy("k", "K")(mr.from_arrow(LEFT), mr.from_arrow(RIGHT))
    with pytest.raises(mr.Error, match="Did you mean 'k'"):
        records(strategy("k", "K")(mr.from_arrow(LEFT), mr.from_arrow(RIGHT).map(dict)))


def test_a_suffixed_name_that_is_taken_is_an_error():
    left, right = mr.from_arrow(LEFT).rename({"l": "v_right"}), mr.from_arrow(RIGHT)
    with pytest.raises(mr.Error, match="'v_right' is taken"):
        Join("k")(left, right)
    assert Join("k", suffix="2")(left, right).schema.names == ["k", "v", "v_right", "v2", "r"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Join("a", how="outer"), ", ".join(HOWS)),
        (lambda: Join(["a", "b"], "c"), "same number of fields"),
        (lambda: Join([]), "at least one"),
        (lambda: Join(mr.field("a")), "name of a field"),
        (lambda: ReduceSideJoin("a", suffix=""), "suffix"),
        (lambda: ReplicatedJoin("a", how="right"), "Use ReduceSideJoin"),
        (lambda: ReplicatedJoin("a", how="full"), "Use ReduceSideJoin"),
        (lambda: ReplicatedJoin("a", how="exclusive"), "Use ReduceSideJoin"),
        (lambda: Bucket("a", 0), "at least 1"),
        (lambda: Bucket("a", 10**9), "at most"),
        (lambda: CartesianProduct(where="a < b"), "expression"),
    ],
)
def test_bad_arguments_are_refused_when_the_pattern_is_made(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()
