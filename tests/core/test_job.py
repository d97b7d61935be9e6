import datetime
import math
import os
import random
import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import mrcore as mr
from tests.support import comparable, engines, key_order

NUMBERS = st.sampled_from([None, math.nan, float("nan"), -0.0, 0, 1, 1.0, np.int64(1), 2.5])


class Words(mr.Job):
    def map(self, record):
        for word in record["line"].split():
            yield word, 1

    def combine(self, word, counts):
        yield sum(counts)

    def reduce(self, word, counts):
        mr.increment("words", "distinct")
        yield {"word": word, "count": sum(counts)}


class Positions(mr.Job):
    """Where each of the given keys stands in the input."""

    def __init__(self, keys):
        self.keys = keys

    def map(self, record):
        yield self.keys[record["at"]], record["at"]

    def reduce(self, key, values):
        yield {"all": list(values)}


def lines(*texts, splits=None):
    return mr.from_records([{"line": text} for text in texts], splits)


def positions(keys, splits=None):
    return mr.from_records([{"at": at} for at in range(len(keys))], splits) | Positions(keys)


def groups_of(keys):
    groups = {}
    for at, key in enumerate(keys):
        groups.setdefault(key_order(key), []).append(at)
    return [groups[key] for key in sorted(groups)]


@pytest.mark.parametrize("backend", ["local", "inline"])
def test_word_count(backend):
    text = lines("Hello World Bye World", "Hello Hadoop Goodbye Hadoop", splits=2)
    with mr.Engine(backend=backend) as engine:
        run = engine.run(text | Words())
    counts = {record["word"]: record["count"] for record in run.outputs[0]}
    assert counts == {"Hello": 2, "World": 2, "Hadoop": 2, "Bye": 1, "Goodbye": 1}
    assert run.counters["words"] == {"distinct": 5}
    expected = {
        "MAP_INPUT_RECORDS": 2,
        "MAP_OUTPUT_RECORDS": 8,
        "COMBINE_INPUT_RECORDS": 8,
        "COMBINE_OUTPUT_RECORDS": 6,
        "REDUCE_INPUT_RECORDS": 6,
        "REDUCE_INPUT_GROUPS": 5,
        "REDUCE_OUTPUT_RECORDS": 5,
    }
    assert expected.items() <= run.counters["mrcore"].items()


@given(st.lists(st.text("ab \n", max_size=12), max_size=30), engines())
def test_word_count_equals_a_counter(texts, engine):
    with engine:
        result = (lines(*texts) | Words()).collect()
    expected = Counter(" ".join(texts).split())
    assert sorted((r["word"], r["count"]) for r in result) == sorted(expected.items())


@given(
    st.lists(NUMBERS, max_size=30) | st.lists(st.none() | st.tuples(NUMBERS, NUMBERS), max_size=30),
    st.sampled_from([1, 2, 129]),
    st.sampled_from([None, 16, 100]),
    st.sampled_from([None, 300, 5000]),
)
@example([], 129, None, None)
def test_odd_keys_are_grouped_alike_however_the_job_is_run(keys, partitions, split_size, memory):
    with mr.Engine(1, split_size, partitions, memory, backend="inline"):
        result = [record["all"] for record in positions(keys)]
    assert sorted(result) == sorted(groups_of(keys))
    assert partitions > 1 or result == groups_of(keys)


@pytest.fixture(scope="module")
def worker_counts():
    pool = [mr.Engine(workers, partitions=3) for workers in (1, 2, 3)]
    yield pool
    for engine in pool:
        engine.close()


@pytest.mark.slow
@given(st.lists(st.none() | st.tuples(NUMBERS, st.text("ab", max_size=1))), st.integers(1, 5))
def test_records_and_order_are_the_same_in_any_number_of_processes(worker_counts, keys, splits):
    expected = mr.Engine(backend="inline", partitions=3).run(positions(keys)).outputs[0].collect()
    for engine in worker_counts:
        assert engine.run(positions(keys, splits)).outputs[0].collect() == expected


class Timeline(mr.Job):
    def map(self, record):
        yield (record["user"], record["day"]), record["at"]

    def group_key(self, key):
        return key[0]

    def sort_key(self, key):
        return -key[1]

    def reduce(self, user, values):
        yield {"user": user, "all": list(values)}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 4))), engines())
def test_secondary_sort_orders_the_values_of_each_group(visits, engine):
    records = [{"user": user, "day": day, "at": at} for at, (user, day) in enumerate(visits)]
    with engine:
        result = {r["user"]: r["all"] for r in mr.from_records(records) | Timeline()}
    expected = {}
    for record in sorted(records, key=lambda record: -record["day"]):
        expected.setdefault(record["user"], []).append(record["at"])
    assert result == expected


def test_a_custom_partitioner_chooses_the_reducer():
    class ByLength(Words):
        partitions = 3

        def partition(self, word, n):
            return len(word) % n

    run = mr.Engine(backend="inline").run(lines("bb z aaa a cccc", "a", splits=2) | ByLength())
    assert [record["word"] for record in run.outputs[0]] == ["aaa", "a", "cccc", "z", "bb"]
    assert run.stages[1].loads == [1, 4, 1]


VISITS = [{"user": f"u{at % 20}" if at % 21 else None, "day": at, "at": at} for at in range(200)]


def test_the_textbooks_hash_partitioner_keeps_groups_whole_in_every_process(monkeypatch):
    class Textbook(Timeline):
        partitions = 3

        def partition(self, key, n):
            return hash((key[0], datetime.date(2020, 1, 1), math.nan)) % n

    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    timelines = mr.from_records(VISITS, splits=8) | Textbook()
    with mr.Engine(backend="inline") as engine:
        run = engine.run(timelines)
    assert run.outputs[0].count() == 21 and all(run.stages[-1].loads)
    with mr.Engine(workers=2):
        assert timelines.collect() == run.outputs[0].collect()


@pytest.mark.parametrize(
    "choose",
    [lambda key: key[1], lambda key: random.randrange(99)],
    ids=["the rest of the key", "chance"],
)
def test_a_partitioner_that_splits_a_group_stops_the_run(choose):
    class Splitting(Timeline):
        partitions = 3

        def partition(self, key, n):
            return choose(key) % n

    with mr.Engine(backend="inline"), pytest.raises(mr.Error, match="would get it in pieces"):
        (mr.from_records(VISITS) | Splitting()).collect()


def test_a_partitioner_whose_answer_follows_the_process_stops_the_run(monkeypatch):
    class Moving(Words):
        """As if each task had a hash seed of its own."""

        partitions = 2

        def map(self, record):
            os.environ["SEED"] = record["line"]
            yield "word", 1

        def partition(self, word, n):
            return int(os.environ["SEED"])

    monkeypatch.setenv("SEED", "")
    with mr.Engine(backend="inline"), pytest.raises(mr.Error, match="would get it in pieces"):
        (lines("0", "1", splits=2) | Moving()).collect()


def test_keys_that_seldom_repeat_and_then_often_keep_their_values_in_order():
    keys = [*range(6000), *[math.nan, 7, float("nan"), 7.0] * 900, *range(5990, 15000), 7]
    run = mr.Engine(backend="inline").run(positions(keys))
    assert [record["all"] for record in run.outputs[0]] == groups_of(keys)
    assert run.counters["mrcore"]["MAP_OUTPUT_RECORDS"] == len(keys)


NOON = datetime.datetime(2020, 1, 1, 12)
VALUES = [
    *(1, True, 1.0, -0.0, 2**70, None, "ale", "\ud800", b"ale", np.int8(1), [1], {"a": 1}),
    *(NOON, NOON.date(), NOON.replace(fold=1), NOON.replace(tzinfo=datetime.UTC)),
    *((), (1, None), (None, "a"), (1, (NOON, 2.5))),
]


@given(
    st.lists(st.tuples(st.sampled_from(VALUES), st.integers(1, 50)), max_size=6),
    st.sampled_from([1, 3]),
    st.sampled_from([None, "50KB"]),
)
def test_values_arrive_as_they_were_yielded_where_keys_do_not_repeat(runs, splits, memory):
    values = [value for value, count in runs for _ in range(count)]

    class Reversed(mr.Job):
        partitions = 1

        def map(self, record):
            yield (record["at"] % 3, -record["at"]), values[record["at"]]

        def group_key(self, key):
            return key[0]

        def reduce(self, key, arrived):
            yield {"key": key, "values": repr(list(arrived))}

    places = mr.from_records([{"at": at} for at in range(len(values))], splits)
    with mr.Engine(backend="inline", memory=memory):
        found = (places | Reversed()).collect()
    keys = range(min(len(values), 3))
    assert found == [{"key": key, "values": repr(values[key::3][::-1])} for key in keys]


class Stripes(mr.Job):
    types = {"neighbours": dict[str, int], "mean": float}  # noqa: RUF012

    def map(self, record):
        words = record["line"].split()
        for word in words:
            yield word, Counter(other for other in words if other != word)

    def reduce(self, word, stripes):
        yield {"word": word, "neighbours": sum(stripes, Counter()), "mean": 1}


def test_types_fix_what_the_reducer_yields_and_a_dict_may_be_a_map(tmp_path):
    with mr.Engine(backend="inline", partitions=3):
        (lines("a b", "a c b", "z", splits=2) | Stripes()).write(tmp_path / "stripes")
        stripes = mr.read(tmp_path / "stripes")
        assert stripes.schema.types == [pa.map_(pa.string(), pa.int64()), pa.float64(), pa.string()]
        found = {record["word"]: dict(record["neighbours"]) for record in stripes}
    assert found == {"a": {"b": 2, "c": 1}, "b": {"a": 2, "c": 1}, "c": {"a": 1, "b": 1}, "z": {}}


@pytest.mark.parametrize("own", [{1, 2}, {1: "question"}, ["question"]])
def test_a_job_may_have_an_attribute_types_of_its_own(own):
    job = Words()
    job.types = own
    with mr.Engine(backend="inline"):
        assert (lines("a") | job).collect() == [{"word": "a", "count": 1}]


def test_each_task_has_its_own_copy_and_may_yield_at_teardown():
    class InMapper(Words):
        def __init__(self):
            self.counts = Counter()

        def map(self, record):
            self.counts.update(record["line"].split())

        def teardown(self):
            yield from self.counts.items()

    with mr.Engine(backend="inline"):
        assert (lines("a a", "a", splits=2) | InMapper()).collect() == [{"word": "a", "count": 3}]


def test_one_record_may_yield_more_values_than_memory_holds():
    class Flood(mr.Job):
        def map(self, record):
            return (("key", str(n) * 10) for n in range(50_000))

        def reduce(self, key, values):
            yield {"in_order": all(value == str(n) * 10 for n, value in enumerate(values))}

    run = mr.Engine(backend="inline", memory="200KB").run(lines("") | Flood())
    assert run.outputs[0].collect() == [{"in_order": True}]
    assert run.counters["mrcore"]["SPILLED_RECORDS"] > 0
    assert run.counters["mrcore"]["REDUCE_INPUT_RECORDS"] == 50_000


def test_values_may_be_any_picklable_object():
    class Box:
        def __init__(self, size):
            self.size = size

    class Boxes(mr.Job):
        def map(self, record):
            yield None, Box(len(record["line"]))

        def reduce(self, key, boxes):
            yield {"sizes": [box.size for box in boxes]}

    assert comparable((lines("a", "bb") | Boxes()).collect()) == comparable([{"sizes": [1, 2]}])


def test_a_failure_carries_the_traceback_and_the_record():
    class Broken(Words):
        def map(self, record):
            yield 1 / len(record["line"]), 1

    with pytest.raises(mr.JobError, match="ZeroDivisionError") as caught:
        (lines("a", "") | Broken()).collect()
    assert caught.value.record == {"line": ""}
    assert 'yield 1 / len(record["line"]), 1' in caught.value.traceback


def test_a_mapper_that_yields_records_is_told_to_yield_pairs():
    class Records(Words):
        def map(self, record):
            yield {"word": "a", "count": 1}

    with mr.Engine(backend="inline"), pytest.raises(mr.Error, match=r"\(key, value\) pairs"):
        (lines("a") | Records()).collect()


@pytest.mark.parametrize(
    "use",
    [
        lambda data: data.map(dict),
        lambda data: data.select("line").union(lines()).flat_map(lambda record: [record]),
        lambda data: data.filter(lambda record: True),
        lambda data: data.filter(mr.field("line") != "").with_fields(size=len),
    ],
)
@pytest.mark.parametrize("name", [None, "a.csv.gz", "a.parquet"])
def test_a_function_of_each_record_shares_a_small_input_among_the_workers(use, name, tmp_path):
    data = lines(*"abcdefghijkl")
    if name:
        data.write(tmp_path / name)
        data = mr.read(tmp_path / name)
    with mr.Engine(workers=3):
        tasks = [int(count) for count in re.findall(r"(\d+) tasks?", str(use(data).explain()))]
        assert max(tasks) >= 3
        assert "1 task" in str(data.map_batches(lambda batch: batch).explain())


def test_workers_that_share_a_split_keep_its_order_and_count_it_once(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"n": 1}\n{"n": 2}\noops\n{"n": 3}\n{"n": 4}\n{"n": 5}\n')
    data = mr.read(tmp_path / "a.jsonl", on_error="skip")
    with mr.Engine(workers=2) as engine:
        run = engine.run(data.map(dict))
    assert [record["n"] for record in run.outputs[0]] == [1, 2, 3, 4, 5]
    assert run.stages[0].tasks > 2
    counts = run.counters["mrcore"]
    assert (counts["MAP_INPUT_RECORDS"], counts["MALFORMED_RECORDS"]) == (5, 1)
