import datetime
import gc
import os
import stat
import subprocess
import sys
import threading
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, plan
from tests.support import engines

POSTS = [{"Id": 1, "Tags": ["a", "b"]}, {"Id": 2, "Tags": []}, {"Id": 3, "Tags": None}]


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


def numbers(count, splits=None):
    return mr.from_records([{"n": n} for n in range(count)], splits)


def counted(record):
    mr.increment("calls", "counted")
    return record


def test_select_drop_and_rename():
    posts = mr.from_records(POSTS).with_fields(x=0)
    assert posts.select("x", "Id").schema.names == ["x", "Id"]
    assert posts.drop("Tags").rename({"Id": "x", "x": "Id"}).collect()[0] == {"x": 1, "Id": 0}
    with pytest.raises(mr.Error, match="two fields called 'x'"):
        posts.rename({"Id": "x"})


def test_a_field_with_an_empty_name_is_read_past_a_rename():
    assert mr.from_records([{"": 1, "a": 2}]).rename({"a": "b"}).select("").collect() == [{"": 1}]


@pytest.mark.parametrize(("keep_empty", "more"), [(False, []), (True, [(2, None), (3, None)])])
def test_explode(keep_empty, more):
    result = mr.from_records(POSTS).explode("Tags", keep_empty)
    assert [tuple(record.values()) for record in result] == [(1, "a"), (1, "b"), *more]


@given(st.integers(0, 40), st.integers(0, 50), engines())
def test_limit_gives_the_first_records(count, n, shape):
    with shape:
        assert [record["n"] for record in numbers(count).limit(n)] == list(range(min(count, n)))


def test_limit_stops_reading_once_it_has_enough(engine):
    run = engine.run(numbers(100, splits=50).map(counted).limit(3))
    assert run.outputs[0].count() == 3
    assert run.counters["calls"]["counted"] == 4


@given(st.integers(0, 40), engines())
def test_positions_count_through_the_partitions(count, shape):
    with shape:
        result = plan.with_position(numbers(count).filter(field("n") % 2 == 0), "at").collect()
    assert result == [{"n": n, "at": n // 2} for n in range(0, count, 2)]


def test_positions_hold_where_a_function_makes_tasks_share_a_split():
    source = mr.from_arrow(pa.table({"n": range(40)}))
    numbered, expected = plan.with_position(source, "at"), [{"n": n, "at": n} for n in range(40)]
    engine = mr.Engine(backend="inline")
    assert engine.run(numbered.map(dict)).outputs[0].collect() == expected
    assert engine.run(numbered, source.map(dict)).outputs[0].collect() == expected


@given(engines())
def test_what_functions_return_is_unified(shape):
    def vary(record):
        return {"x": 0.5, "late": "yes"} if record["n"] == 29 else {"x": record["n"]}

    with shape:
        table = numbers(30).map(vary).to_arrow()
    assert table.schema == pa.schema({"x": pa.float64(), "late": pa.string()})
    assert table.to_pylist()[-2:] == [{"x": 28, "late": None}, {"x": 0.5, "late": "yes"}]


@pytest.mark.parametrize("splits", [1, 2])
def test_text_and_numbers_in_one_typed_field_are_an_error(splits):
    with pytest.raises(mr.Error, match="Field 'x' is"):
        numbers(2, splits).map(lambda record: {"x": "a" if record["n"] else 1}).to_arrow()


def test_a_generator_may_yield_one_dict_again_and_again():
    def twice(record):
        for record["copy"] in (1, 2):
            yield record

    assert [record["copy"] for record in numbers(1).flat_map(twice)] == [1, 2]


def test_stop_iteration_in_a_function_is_a_failure_not_an_end():
    for dataset in (
        numbers(3).map(lambda r: next(iter(()))),
        numbers(3).with_fields(x=lambda r: next(iter(()))),
    ):
        with pytest.raises(mr.JobError):
            dataset.collect()


def test_map_batches_takes_a_dict_of_columns():
    assert numbers(2).map_batches(lambda batch: {"m": batch["n"]}).collect() == [{"m": 0}, {"m": 1}]


def test_a_misspelt_field_is_refused_when_the_plan_is_built():
    with pytest.raises(mr.Error, match="Did you mean 'Tags'"):
        mr.from_records(POSTS).select("tag")


def test_a_misspelt_field_after_a_function_is_refused_once_no_record_has_had_it():
    late = numbers(4, splits=4).map(lambda r: {"Score": 1} if r["n"] == 3 else {"other": 0})
    assert [record["Score"] for record in late.select("Score")] == [None, None, None, 1]
    with pytest.raises(mr.Error, match="Did you mean 'Score'"):
        late.select("score").collect()


def test_union_fills_absent_fields_with_null():
    both = numbers(1).union(mr.from_records([{"n": 0.5, "m": "x"}]))
    assert both.collect() == [{"n": 0.0, "m": None}, {"n": 0.5, "m": "x"}]


def test_a_step_that_outputs_share_runs_once(engine):
    shared = numbers(10, splits=3).map(counted)
    later = plan.map_partitions(lambda task, batches, side: batches, shared, sides=[shared])
    run = engine.run(shared, plan.shuffle(shared, "n"), later, plan.with_position(shared, "at"))
    assert run.counters["calls"] == {"counted": 10}
    assert [output.count() for output in run.outputs] == [10] * 4


def test_a_cache_is_computed_by_the_first_run_only(engine):
    cached = numbers(5).map(counted).cache()
    assert engine.run(cached.select("n")).counters["calls"] == {"counted": 5}
    again = engine.run(cached.limit(2))
    assert "calls" not in again.counters
    assert again.outputs[0].collect() == [{"n": 0}, {"n": 1}]


def test_to_pandas_keeps_large_integers_with_nulls_exact():
    frame = mr.from_records([{"id": 2**60 + 1}, {"id": None}]).to_pandas()
    assert frame["id"][0] == 2**60 + 1


def test_scratch_files_are_private_and_last_as_long_as_the_output(tmp_path):
    with mr.Engine(backend="inline", work_dir=tmp_path) as engine:
        output = engine.run(plan.shuffle(numbers(5), "n")).outputs[0]
    (folder,) = tmp_path.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert not list(folder.rglob("shuffle-*"))
    assert len(output.collect()) == 5
    del output
    gc.collect()
    assert not os.listdir(tmp_path)


def test_too_many_counters_point_to_count():
    many = numbers(200, splits=4).map(lambda record: mr.increment("n", record["n"]) or record)
    with pytest.raises(mr.Error, match="Count pattern"):
        many.collect()


def test_a_script_with_lambdas_needs_no_main_guard_and_is_quiet_in_a_pipe(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import time, mrcore as mr\n"
        "slow = mr.from_records([{'n': 1}]).map(lambda r: time.sleep(1.2) or {'n': r['n'] + 1})\n"
        "print(slow.collect())\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("[{'n': 2}]\n", "")


def test_progress_shows_each_stage_with_its_throughput(capsys):
    mr.Engine(backend="inline", progress=True).run(plan.shuffle(numbers(9, splits=3), "n"))
    first, second = capsys.readouterr().err.splitlines()[-2:]
    assert "stage 1" in first and "3/3 tasks" in first and "B/s" in first
    assert "stage 2" in second


def test_a_loop_may_join_any_number_of_datasets_by_union():
    dataset = one = numbers(1)
    for _ in range(400):
        dataset = dataset.union(one)
    assert dataset.count() == 401


def test_a_functions_own_endless_recursion_is_its_own_error():
    def endless(record):
        return endless(record)

    with pytest.raises(mr.JobError, match="RecursionError"):
        numbers(1).map(endless).collect()


@pytest.mark.parametrize("second", ["out/", "out/inner.csv"])
def test_two_sinks_of_one_run_cannot_share_a_path(tmp_path, engine, second):
    sinks = [numbers(1).sink(f"{tmp_path}/{name}", overwrite=True) for name in ("out", second)]
    with pytest.raises(ValueError, match="Two outputs"):
        engine.run(*sinks)
    engine.run(sinks[0], numbers(1).sink(tmp_path / "out.csv"))
    assert sorted(os.listdir(tmp_path)) == ["out", "out.csv"]


@pytest.mark.parametrize("name", ["none.jsonl", "none.parquet", "none"])
def test_no_field_is_a_mistake_in_an_input_that_shows_none(tmp_path, name):
    numbers(1).flat_map(lambda record: []).write(tmp_path / name)
    assert mr.read(tmp_path / name).select("n").collect() == []


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (7, bool),
        ([0, 2], [bool]),
        (datetime.datetime(2020, 1, 1, 5), "date"),
        ({"a": 1, "b": 2}, pa.struct([("a", pa.int8())])),
        (datetime.time(1, tzinfo=datetime.UTC), pa.time64("us")),
        (2**63, int),
    ],
)
def test_a_declared_type_never_cuts_a_value(value, kind):
    with pytest.raises(mr.Error, match="Field 'x'"):
        numbers(1).map(lambda _: {"x": value}, types={"x": kind}).collect()


@pytest.mark.parametrize(
    ("value", "kind"), [(1, bool), (2**64 - 1, "uint64"), (10**30, pa.decimal128(38))]
)
def test_a_declared_type_holds_what_fits_it(value, kind):
    assert numbers(1).map(lambda _: {"x": value}, types={"x": kind}).collect() == [{"x": value}]


def test_decimals_that_no_one_type_holds_are_a_clear_error():
    large, small = (mr.from_records([{"x": Decimal(text)}]) for text in ("1e70", "1e-30"))
    with pytest.raises(mr.Error, match="'x' cannot be decimal256"):
        large.union(small).to_arrow()


def test_map_batches_neither_adds_nor_loses_a_field():
    picked = numbers(3).map_batches(lambda batch: batch.to_pandas().iloc[[2, 0, 1]])
    assert picked.collect() == [{"n": 2}, {"n": 0}, {"n": 1}]
    with pytest.raises(mr.Error, match="one name"):
        numbers(1).map_batches(lambda batch: batch.append_column("n", batch["n"])).collect()


class Keyed(mr.Job):
    def __init__(self, **attributes):
        vars(self).update(attributes)

    def map(self, record):
        yield 1, 1


class Unmade(mr.Pattern):
    def expand(self, dataset):
        dataset.select("n")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: numbers(1).rename(["n"]), "takes a dict"),
        (lambda: numbers(1) | Unmade(), "must make a Dataset"),
        (lambda: numbers(1) | Keyed(partitions=-1), "partitions must"),
        (lambda: numbers(1) | Keyed(lock=threading.Lock()), "in `setup`"),
        (lambda: plan.defer(lambda: numbers(1), like=[1]), "not a Dataset"),
        (lambda: mr.Engine(attempts=None), "attempts must"),
        (lambda: mr.Engine(max_counters=None), "max_counters must"),
    ],
)
def test_a_bad_argument_is_named_at_once(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_work_folder_that_cannot_be_made_is_a_clear_error():
    with pytest.raises(mr.Error, match="Cannot write to"):
        mr.Engine(backend="inline", work_dir=__file__).run(numbers(1))


@pytest.mark.parametrize("partitions", [1, 5])
def test_a_dict_is_one_key_whether_its_field_is_absent_or_null(partitions):
    keys = [{"a": 1}, {"a": 1, "b": None}, {"a": 1}, {"b": 2, "a": 1}]
    keyed = numbers(4, splits=2).map(lambda record: {"k": keys[record["n"]]})
    with mr.Engine(backend="inline", partitions=partitions):
        firsts = plan.shuffle(keyed, "k", combine=lambda groups: groups.head(1)).collect()
    assert sorted(record["k"]["b"] or 0 for record in firsts) == [0, 2]


def test_a_field_found_misspelt_during_a_run_still_gets_a_suggestion(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"Score": 1}')
    source = mr.read(tmp_path / "a.jsonl")
    made = [source.map(dict), source.flat_map(lambda record: [record | {"set": {1}}, {}])]
    after = [way for each in made for way in (each.limit(1), each.cache(), each.repartition(2))]
    for dataset in source, *after:
        with pytest.raises(mr.Error, match="'Score'"):
            dataset.select("Scoer").collect()


@pytest.mark.parametrize("value", ["text", b"bytes", {"sum": 2}])
def test_a_combiner_that_returns_its_value_is_not_taken_apart(value):
    job = Keyed(combine=lambda key, values: value)
    with pytest.raises(mr.Error, match="combine must yield"):
        (numbers(2) | job).collect()
