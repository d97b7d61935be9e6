import random
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, plan
from mrpatterns.filtering import Distinct, Sample, TopK
from mrpatterns.joins import BloomJoin, Join, ReduceSideJoin, ReplicatedJoin, SkewJoin
from mrpatterns.meta import Iterate
from mrpatterns.organization import Binning, Hierarchy, TotalOrderSort
from mrpatterns.summarization import MinMaxCount

TYPES = {"a": pa.int64(), "b": pa.int64(), "c": pa.int64(), "items": pa.list_(pa.int64())}
CARRIED = {
    "price": pa.decimal128(9, 2),
    "at": pa.timestamp("ns"),
    "marks": pa.map_(pa.string(), pa.int32()),
}
"""Fields that no step changes, of types that Python holds least easily."""
TYPES |= CARRIED


def random_table(seed, size):
    draw = random.Random(seed)
    values = [None, 0, 1, 2, 3]
    columns = {name: draw.choices(values, k=size) for name in "abc"}
    columns["items"] = [draw.choices(values, k=draw.randrange(3)) for _ in range(size)]
    columns["price"] = [Decimal(n) / 4 for n in range(size)]
    columns["at"] = [10**18 + n for n in range(size)]
    columns["marks"] = [{str(n): n} if n % 3 else {} for n in range(size)]
    return pa.table(columns, pa.schema(TYPES))


def carried(records):
    return {repr([record[name] for name in CARRIED]) for record in records}


def counting(name):
    return lambda record: mr.increment("calls", name) is None and (record["a"] or 0) != 2


def joined(join, how, on):
    def step(data, other):
        both = join(on, how=how)(data, other.drop("items").limit(4))
        return both.select("a", "b", "items", "c_right", *CARRIED).rename({"c_right": "c"})

    return step


def summarized(data, other):
    summary = data | MinMaxCount("b", by=["a", *CARRIED])
    return summary.rename({"min": "b", "count": "c"}).drop("max").with_fields(items=[1, 2])


def nested(data, other):
    parents = Hierarchy("kids", "a", "b", order_by="c")(data, other.select("b", "c").limit(6))
    return parents.map(
        lambda r: {name: r[name] for name in TYPES} | {"items": [kid["c"] for kid in r["kids"]]},
        types=TYPES,
    )


def sparse(data, other):
    """Records that lack their null fields, then one that has them all."""
    lacking = data.map(lambda record: {n: v for n, v in record.items() if v is not None})
    return lacking.union(other.limit(1))


def binned(data, other):
    bins = data | Binning({"1": field("a") > 0, "2": field("b") > 1}, default="3")
    return bins.with_fields(c=field("bin").cast(int)).drop("bin")


# Each step keeps all the fields, so that any of them can follow any other.
STEPS = [
    lambda data, other: data.filter(field("a") > 0),
    lambda data, other: data.filter(field("b").is_null() | (field("c") != 1)),
    lambda data, other: data.filter(field("c") == 1),
    lambda data, other: data.filter(6 // (field("b") + 1) > 2),
    lambda data, other: data.filter(counting("filter")),
    lambda data, other: data.with_fields(a=field("b") + 1),
    lambda data, other: data.with_fields(x=counting("value")).drop("x"),
    lambda data, other: data.rename({"a": "b", "b": "a"}),
    lambda data, other: data.select(*reversed(TYPES)),
    lambda data, other: data.with_fields(c=field("items")).explode("c", keep_empty=True),
    lambda data, other: data.map(lambda record: record | {"b": 1}, types=TYPES),
    lambda data, other: data.union(other),
    lambda data, other: data.limit(5),
    lambda data, other: plan.shuffle(data, "b"),
    lambda data, other: plan.shuffle(
        data, "a", combine=lambda g: g.head(1), reads=[], python=False
    ),
    lambda data, other: plan.with_position(data, "c"),
    lambda data, other: data | TotalOrderSort("c"),
    summarized,
    *(joined(ReduceSideJoin, how, "a") for how in ("inner", "left", "right", "full")),
    joined(ReplicatedJoin, "left", "b"),
    joined(Join, "left", "a"),
    *(joined(join, how, "a") for join in (BloomJoin, SkewJoin) for how in ("inner", "full")),
    lambda data, other: data.map(lambda record: record),
    lambda data, other: data | TotalOrderSort(["at", "price"], descending=True),
    joined(ReduceSideJoin, "inner", ["price", "at"]),
    sparse,
    nested,
    binned,
    lambda data, other: data | Sample(0.7, seed=1),
    lambda data, other: data | Sample(n=2, by="a"),
    lambda data, other: data | TopK(2, "c", by="b"),
    lambda data, other: data | Distinct(["a", "b"]),
]


MOVE = st.tuples(st.sampled_from(STEPS), st.integers(0, 1), st.integers(0, 9))
"""A step, how far back its input is, and which earlier dataset is its other input."""


@pytest.mark.parametrize("step", STEPS, ids=range(len(STEPS)))
@settings(max_examples=max(settings().max_examples // 10, 2))
@given(
    seed=st.integers(0, 999),
    size=st.sampled_from([9, 5, 1, 0]),
    moves=st.lists(MOVE, max_size=5),
    kept=st.just(list(TYPES)) | st.lists(st.sampled_from(list(TYPES)), unique=True),
    second=st.booleans(),
)
def test_random_plans_give_the_same_answer_however_they_run(step, seed, size, moves, kept, second):
    """Each step has its own share of the plans, so that none is left out by chance."""
    half = len(moves) // 2
    moves = [*moves[:half], (step, 0, 0), *moves[half:]]
    datasets = [mr.from_arrow(table := random_table(seed, size))]
    for move, back, other in moves:
        data = datasets[max(len(datasets) - 1 - back, 0)]
        datasets.append(move(data, datasets[other % len(datasets)]))
    outputs = [datasets[-1].select(*kept), *[datasets[len(datasets) // 2]] * second]
    on, off = (
        mr.Engine(backend="inline", split_size=200, partitions=2, rewrite=rewrite).run(*outputs)
        for rewrite in (True, False)
    )
    assert [output.collect() for output in on.outputs] == [o.collect() for o in off.outputs]
    assert on.counters.get("calls") == off.counters.get("calls")
    assert len(on.stages) <= len(off.stages)
    spilled = mr.Engine(backend="inline", partitions=2, memory=1000).run(datasets[-1])
    whole = spilled.outputs[0].collect()
    assert [{name: record[name] for name in kept} for record in whole] == on.outputs[0].collect()
    assert carried(whole) <= carried([*table.to_pylist(), dict.fromkeys(CARRIED)])


@settings(max_examples=max(settings().max_examples // 6, 2))
@given(st.integers(0, 999), st.lists(MOVE, max_size=2), st.lists(MOVE, min_size=1, max_size=3))
def test_a_loop_that_reuses_what_repeats_gives_what_separate_runs_do(seed, outside, inside):
    def built(datasets, moves):
        for move, back, other in moves:
            data = datasets[max(len(datasets) - 1 - back, 0)]
            datasets = [*datasets, move(data, datasets[other % len(datasets)])]
        return datasets

    def step(state):
        """It builds on what is outside alone, with a constant that may change, and on `state`."""
        least = min((record["a"] or 0 for record in state), default=0)
        again = built([*fixed, fixed[-1].filter(field("a") >= least)], inside)[-1]
        return built([again, state], inside)[-1].limit(2).union(again.limit(3))

    fixed = built([mr.from_arrow(random_table(seed, 5))], outside)
    with mr.Engine(backend="inline", partitions=2) as engine:
        expected = fixed[-1]
        for _ in range(3):
            expected = engine.run(step(expected)).outputs[0]
        assert (fixed[-1] | Iterate(step, 3)).collect() == expected.collect()


@pytest.fixture
def posts():
    return mr.from_records([{"Id": n, "Body": "x" * 99, "Tags": ["a", "b"]} for n in range(20)])


def test_a_filter_moves_ahead_of_an_explode_and_a_shuffle(posts):
    late = plan.shuffle(posts.explode("Tags"), "Tags").filter(field("Id") < 3).select("Id")
    text = late.explain()
    assert text.index("filter(") < text.index("explode(") < text.index("shuffle")
    assert "reads Id, Tags from" in text
    assert mr.Engine(backend="inline").run(late).stages[0].records_shuffled == 6


def test_a_filter_that_can_fail_stays_behind_the_one_that_guards_it(posts):
    guarded = posts.filter(field("Id") != 0).filter(6 // field("Id") == 3)
    assert [record["Id"] for record in guarded] == [2]


def test_a_python_function_gets_every_field_unless_select_comes_first(posts):
    assert "reads Id, Body, Tags from" in posts.map(dict).select("Id").explain()
    assert "reads Id from" in posts.select("Id").map(dict).explain()


def test_a_map_after_a_shuffle_joins_its_reducer(posts):
    summary = (posts | MinMaxCount("Id")).with_fields(span=field("max") - field("min"))
    assert "MinMaxCount.reduce → with_fields(span) → store" in summary.explain()
    assert len(mr.Engine(backend="inline").run(summary).stages) == 2
