"""`Join` picks by what the job uses of each side, and one side's keys thin the other."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, plan
from mrcore.arrays.kernels import key_sets
from mrcore.engine.plan import choices
from mrpatterns.filtering import TopK
from mrpatterns.joins import Join, join
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import Count
from tests.patterns.joins.reference import HOWS, bag, nested_loops, run, shuffled
from tests.support import engines

FEW = mr.from_records([{"k": 7}, {"k": 999}, {"k": 3}])
WIDE = pa.table({"k": np.arange(1000), "n": np.arange(1000) % 10, "text": ["x" * 1000] * 1000})


@pytest.fixture(autouse=True, scope="module")
def small_limits():
    with pytest.MonkeyPatch.context() as patch, mr.Engine(backend="inline"):
        patch.setattr(join, "SMALL", 20_000)
        patch.setattr(choices, "MOST_HELD", 200_000)
        patch.setattr(choices, "FEW_RECORDS", 0)
        yield


def wide():
    return mr.from_arrow(WIDE)


def stored(done):
    """The records that each stage gave."""
    return [stage.records_out for stage in done.stages]


@pytest.mark.parametrize("name", ["right.parquet", "right.jsonl.zst"])
def test_a_side_that_is_small_only_on_disk_is_not_replicated(tmp_path, name):
    wide().write(tmp_path / name)
    right = mr.read(tmp_path / name)
    assert plan.source_size(right) < join.SMALL
    done = run(Join("k", how="left")(wide(), right))
    assert shuffled(done) == 2000


@pytest.mark.slow
@pytest.mark.parametrize(
    "job",
    [
        lambda joined: joined.select("text", "n_right"),
        lambda joined: (
            joined.with_fields(odd=field("n_right") == 1).filter(field("odd")).select("k")
        ),
        lambda joined: joined.with_fields(last=field("k") > 990).filter(field("last")),
        lambda joined: joined.filter(field("n_right") < 1).select("n", "k", "text"),
        lambda joined: joined.filter((field("n") > 8) & (field("k") > 700)),
        lambda joined: joined.filter(field("n_right").isin([3]) & (field("k") / 2 > 350)).drop(
            "text_right"
        ),
    ],
)
def test_only_the_fields_and_records_that_the_job_uses_count(job):
    done = run(job(Join("k")(wide(), wide())))
    assert shuffled(done) == 0
    as_written = job(mr.from_records(nested_loops(WIDE, WIDE, ["k"], ["k"], "inner")))
    assert done.outputs[0].collect() == as_written.collect()


def test_what_little_is_left_of_a_costly_side_is_replicated_and_computed_once():
    done = run(Join("k", how="left")(FEW, wide() | TopK(5, "n")))
    assert [record["k"] for record in done.outputs[0]] == [7, 999, 3]
    assert sum(stage.records_in for stage in done.stages) < 1100


@pytest.mark.parametrize("how", ["inner", "right"])
def test_a_small_left_side_is_replicated(how):
    left = pa.table({"n": [*range(9), 4, None], "name": list("abcdefghijk")})
    done = run(Join("n", how=how)(mr.from_arrow(left), wide()))
    assert shuffled(done) == 0
    assert bag(done.outputs[0]) == bag(nested_loops(left, WIDE, ["n"], ["n"], how))


@pytest.mark.parametrize("how", ["left", "semi", "anti"])
def test_a_small_left_side_thins_the_right_until_that_is_small(how):
    done = run(Join("k", how=how)(FEW, wide()))
    assert (shuffled(done), stored(done)[:2]) == (0, [3, 3])


def test_keys_go_through_other_joins_and_through_a_summary():
    names = mr.from_records({"n": n, "name": str(n)} for n in range(10))
    joined = Join("k")(Join("n")(wide(), names), wide().union(wide()) | Count(by="k"))
    done = run(joined.filter(field("name") == "3").select("k", "count"))
    assert bag(done.outputs[0]) == bag({"k": k, "count": 2} for k in range(3, 1000, 10))
    assert max(stored(done)) <= 200


def test_what_an_or_implies_of_each_side_goes_ahead():
    either = (field("k") == 1) & (field("m") == 1) | (field("k") == 2) & (field("m") == 12)
    right = wide().rename({"k": "m"})
    done = run(Join("n", how="inner")(wide(), right).filter(either).select("k", "m"))
    assert done.outputs[0].collect() == [{"k": 1, "m": 1}, {"k": 2, "m": 12}]
    assert max(stored(done)) == 2


@pytest.mark.parametrize(
    "key", [int, "{:04}".format, lambda n: dt.date(2000, 1, 1) + dt.timedelta(n), Decimal]
)
def test_row_groups_that_hold_none_of_the_keys_are_not_read(tmp_path, key):
    pq.write_table(
        pa.table({"k": list(map(key, range(1000)))}), tmp_path / "t.parquet", row_group_size=100
    )
    large = mr.read(tmp_path / "t.parquet")
    small = large.filter(field("k").isin([key(120), key(299)])).cache()
    small.count()
    done = run(Join("k")(large, small.filter(field("k").is_not_null())))
    assert done.outputs[0].collect() == [{"k": key(120)}, {"k": key(299)}]
    assert done.stages[-1].records_in == 200


def test_measuring_a_large_side_stops_early():
    assert run(Join("k")(wide(), wide()), split_size=50_000).stages[0].records_in < 200


@pytest.mark.parametrize("other", [FEW, wide().select("k")], ids=["small", "large"])
@pytest.mark.parametrize("side", [0, 1])
def test_the_python_behind_a_side_runs_once(side, other):
    counted = wide().map(lambda record: mr.increment("calls", "map") or record, types=WIDE.schema)
    done = run(Join("k")(*[counted, other][:: 1 - 2 * side]), split_size=50_000)
    assert done.counters["calls"] == {"map": 1000}


def test_a_budget_with_no_room_for_the_right_side_gives_the_same_order():
    keys = np.random.default_rng(0).integers(0, 2500, (2, 2500))
    sides = [mr.from_arrow(pa.table({"k": each, "at": np.arange(2500)})) for each in keys]
    joined = Join("k", how="left")(*sides)
    roomy, tight = run(joined), run(joined, memory=60_000, partitions=3, split_size=9000)
    assert shuffled(roomy) == 0 < shuffled(tight)
    assert roomy.outputs[0].collect() == tight.outputs[0].collect()


@pytest.mark.parametrize("left", [wide().limit(15), wide()], ids=["small", "large"])
def test_the_fields_that_are_used_do_not_change_how_the_result_is_numbered(left):
    backwards = mr.from_arrow(WIDE.take(np.arange(1000)[::-1]))
    numbered = plan.with_position(Join("k")(left, backwards), "at")
    whole = [(record["k"], record["at"]) for record in numbered]
    assert [tuple(record.values()) for record in numbered.select("k", "at")] == whole


@given(engines(), st.sampled_from(HOWS), st.integers(0, 99))
def test_no_engine_changes_the_order_of_a_join_near_the_limits(shape, how, seed):
    random = np.random.default_rng(seed)
    left, right = (
        pa.table({"k": random.integers(0, 30, count), "at": np.arange(count)})
        for count in random.integers(0, 24, 2)
    )
    joined = Join("k", how=how)(mr.from_arrow(left), mr.from_arrow(right))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(join, "SMALL", 100)
        patch.setattr(choices, "MOST_HELD", 600)
        found = shape.run(joined).outputs[0].collect()
        usual = run(joined, partitions=shape._settings.partitions).outputs[0].collect()
    assert found == usual
    assert bag(found) == bag(nested_loops(left, right, ["k"], ["k"], how))


KEYS = st.sampled_from(
    [
        st.integers(-(2**63), 2**63 - 1),
        st.integers(-40, 40),
        st.text(max_size=3),
        st.binary(max_size=2),
        st.datetimes(),
    ]
)


@given(
    KEYS.flatmap(
        lambda key: st.lists(st.lists(key | st.none(), min_size=1), min_size=2, max_size=2)
    )
)
def test_a_key_set_never_misses_a_key(lists):
    both = pa.array([*lists[0], *lists[1]])
    if key_sets.can_look_for(both.type, both.type):
        keys = both[: len(lists[0])]
        key_set = key_sets.KeySet(lambda: [keys[:1], keys[1:]], len(keys))
        assert key_set.may_have(both)[: len(keys)].equals(keys.is_valid())
        for at in np.flatnonzero(keys.is_valid()):
            assert key_set.may_overlap(both.take([at, at]))


def test_a_limit_after_a_sort_shuffles_only_the_best_of_each_mapper():
    ranked = (wide() | TotalOrderSort(["n", "k"], descending=[True, False])).select("k").limit(3)
    done = run(ranked, split_size=300_000)
    assert done.outputs[0].collect() == [{"k": 9}, {"k": 19}, {"k": 29}]
    assert shuffled(done) == 3 * done.stages[0].tasks


@pytest.mark.parametrize(
    "value",
    [
        field("n").fill_null(0.5),
        field("n").fill_null(field("x")),
        mr.when(field("x") < 0, 0.5).otherwise(field("n")),
        mr.when(field("x") < 0, field("x")).otherwise(field("n")),
    ],
    ids=repr,
)
def test_a_filter_does_not_fail_on_a_record_that_the_join_drops(value):
    left = mr.from_arrow(pa.table({"k": [7, 8], "n": [5, 2**53 + 1], "x": [1.0, 1.0]}))
    joined = Join("k")(left, FEW)
    assert joined.filter(value > 1).select("k").collect() == [{"k": 7}]
    assert joined.with_fields(v=value).filter(field("v") > 1).select("k").collect() == [{"k": 7}]


class HasN(mr.Expression):
    fields = frozenset(["n"])

    def evaluate(self, batch):
        return batch["n"].is_valid()

    def renamed(self, names):
        raise AssertionError("No field is renamed.")


@pytest.mark.parametrize("condition", [HasN(), HasN() | (field("k") == 0)], ids=["alone", "inside"])
def test_a_users_own_expression_sees_the_field_as_it_was_computed_after_the_join(condition):
    left = mr.from_records([{"k": 7, "n": None}, {"k": 3, "n": 1}])
    filled = Join("k")(left, FEW).with_fields(n=field("n").fill_null(0))
    assert filled.filter(condition).collect() == [{"k": 7, "n": 0}, {"k": 3, "n": 1}]


@pytest.mark.parametrize("split_size", [None, 7000])
def test_a_budget_with_no_room_for_the_right_side_gives_the_same_partitions(split_size):
    keys = np.random.default_rng(0).integers(0, 2500, (3, 2500))
    first, second, third = (mr.from_arrow(pa.table({"k": k, "at": np.arange(2500)})) for k in keys)
    joined = Join("k", suffix="_3")(Join("k")(first, second), third)

    def tagged(task, batches):
        for batch in batches:
            yield plan.with_columns(batch, {"task": np.full(len(batch), task.partition)})

    seen = plan.map_partitions(tagged, joined, name="tag", python=False)
    roomy = run(seen, partitions=3, split_size=split_size)
    tight = run(seen, partitions=3, split_size=split_size, memory=60_000)
    assert shuffled(roomy) == 0 < shuffled(tight)
    assert roomy.outputs[0].collect() == tight.outputs[0].collect()
