import math
from collections import Counter

import numpy as np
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
