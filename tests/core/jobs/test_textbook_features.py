"""What a course takes for granted: values as yielded, a task's own state, order and counters."""

import datetime
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.testing import check_combiner
from mrpatterns.summarization import Count

LINES = [{"line": "a b a"}, {"line": "b c"}]


@pytest.fixture(autouse=True, scope="module")
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


class Words(mr.Job):
    def map(self, record):
        for word in record["line"].split():
            yield word, 1

    def reduce(self, word, counts):
        yield {"line": word, "count": sum(counts)}


class Keys(mr.Job):
    partitions = 1

    def __init__(self, keys):
        self.keys = keys

    def map(self, record):
        return [(key, at) for at, key in enumerate(self.keys)]


def in_order(job):
    return [record["key"] for record in mr.from_records([{"n": 0}]) | job]


@pytest.mark.parametrize("partitions", [0, 1])
@pytest.mark.parametrize(
    "make, change",
    [
        (list, lambda value: value.append(1)),
        (lambda: ("path", []), lambda value: value[1].append(1)),
        (Counter, lambda value: value.update("a")),
        (set, lambda value: value.add(len(value))),
        (lambda: np.zeros(2), lambda value: value.__iadd__(1)),
    ],
)
def test_a_value_is_taken_as_it_is_yielded(make, change, partitions):
    def growing():
        value = make()
        for _ in range(3):
            yield value
            change(value)

    class Mapping(mr.Job):
        def map(self, record):
            return (("key", value) for value in growing())

    class Combining(Mapping):
        def combine(self, key, values):
            return growing()

    class Reducing(Mapping):
        def reduce(self, key, values):
            return ({"value": value} for value in growing())

    for job in Mapping(), Combining(), Reducing():
        job.partitions = partitions
        got = [repr(record["value"]) for record in mr.from_records([{"n": 0}]) | job]
        assert got == [repr(value) for value in growing()]


def test_text_sorts_before_numbers_and_none_last():
    keys = [(1, "*"), (1, "z"), (1, -(2**70)), (1, -0.5), (1, 7), (1, None), (2, "")]
    assert in_order(Keys(keys[::-1])) == keys


def test_the_repeated_hour_of_a_clock_change_is_two_keys():
    hour = datetime.datetime(2024, 10, 27, 2, tzinfo=ZoneInfo("Europe/Oslo"))
    assert [key.fold for key in in_order(Keys([hour.replace(fold=1), hour]))] == [0, 1]


@given(st.sets(st.tuples(st.text("a\0é", max_size=3), st.integers() | st.floats(-9, 9))))
def test_descending_turns_round_one_part_of_a_key(keys):
    class Backwards(Keys):
        def sort_key(self, key):
            return mr.descending(key[0]), key[1]

    by_number = sorted(keys, key=lambda key: key[1])
    assert in_order(Backwards(list(keys))) == sorted(by_number, key=lambda k: k[0], reverse=True)


def test_phase_says_which_task_this_is_unless_the_job_has_its_own():
    class Phases(Words):
        def setup(self):
            mr.increment("setup", self.phase)

    class Moon(Phases):
        phase = "full"

    class Matter(Phases):
        def __init__(self):
            self.phase = "solid"

    data = mr.from_records(LINES, splits=2)
    run = mr.Engine(backend="inline").run(data | Phases(), data | Moon(), data | Matter())
    assert run.counters["setup"] == {"map": 2, "reduce": 1, "full": 3, "solid": 3}


def test_with_no_partitions_the_pairs_are_the_result(engine):
    class MapOnly(Words):
        partitions = 0

    run = engine.run(mr.from_records(LINES, splits=2) | MapOnly())
    assert run.outputs[0].collect() == [{"key": word, "value": 1} for word in "ababc"]
    assert [stage.reduces for stage in run.stages] == [False]


def note(word):
    ThroughAHelper.counts[word] += 1


class ThroughSelf(Words):
    counts = Counter()  # noqa: RUF012

    def map(self, record):
        for word in record["line"].split() * record.get("count", 1):
            self.add(word)
            time.sleep(0.001)  # so that threads take turns

    def add(self, word):
        self.counts[word] += 1

    def teardown(self):
        yield from self.counts.items()


class ThroughTheClass(ThroughSelf):
    lock = threading.Lock()

    def add(self, word):
        with self.lock:
            ThroughTheClass.counts = ThroughTheClass.counts + Counter([word])


class ThroughAHelper(ThroughSelf):
    def add(self, word):
        note(word)


@pytest.mark.parametrize("job", [ThroughSelf, ThroughTheClass, ThroughAHelper])
@pytest.mark.parametrize("threads", [False, True])
def test_each_attempt_has_its_own_class_attributes(job, threads):
    """The second job's mappers run inside the first one's reducers."""
    before = dict(vars(job))
    with ThreadPoolExecutor(4) as pool, mr.Engine(backend=pool if threads else "inline"):
        counts = (mr.from_records(LINES * 4, splits=4) | job() | job()).collect()
    assert {record["line"]: record["count"] for record in counts} == {"a": 8, "b": 8, "c": 4}
    assert not ThroughSelf.counts and vars(job).get("counts") is before.get("counts")


def test_check_combiner_runs_a_job_as_the_engine_does():
    class InMapper(ThroughSelf):
        def teardown(self):
            return self.counts.items() if self.phase == "map" else None

        def combine(self, word, counts):
            yield sum(counts)

    check_combiner(InMapper(), LINES, examples=3)
    assert not ThroughSelf.counts


def test_a_reducer_that_would_hide_being_the_combiner_is_refused():
    class Both(Words):
        def reduce(self, word, ones):
            yield {"count": len(list(ones))}

        combine = reduce

    with pytest.raises(mr.Error, match=r"Both\.combine cannot be the reducer"):
        (mr.from_records(LINES) | Both()).collect()


def records_counted(run):
    phases = ["MAP_INPUT", "MAP_OUTPUT", "COMBINE_INPUT", "REDUCE_INPUT", "REDUCE_OUTPUT"]
    return [run.counters["mrcore"][f"{phase}_RECORDS"] for phase in phases]


@pytest.mark.parametrize("output", [None, "one.csv", "folder"])
def test_counters_have_hadoops_meanings_wherever_the_result_goes(engine, output, tmp_path):
    class MapOnly(Words):
        partitions = 0

    data = mr.from_records(LINES, splits=2)
    for at, (plan, expected) in enumerate(
        [
            (data | Words(), [2, 5, 0, 5, 3]),
            (data | MapOnly(), [2, 5, 0, 0, 0]),
            (data | Words() | Words(), [2 + 3, 5 + 3, 0, 5 + 3, 3 + 3]),
            (data | Words() | MapOnly(), [2 + 3, 5 + 3, 0, 5, 3]),
        ]
    ):
        run = engine.run(plan.sink(tmp_path / f"{at}-{output}") if output else plan)
        assert records_counted(run) == expected


def test_a_jobs_output_is_counted_when_a_pattern_follows(engine):
    run = engine.run(mr.from_records(LINES) | Words() | Count())
    assert run.counters["mrcore"]["REDUCE_OUTPUT_RECORDS"] == 3 + 1


def test_map_output_bytes_counts_each_pair_before_it_is_combined(engine):
    class Combined(Words):
        def combine(self, word, counts):
            yield sum(counts)

    data = mr.from_records([{"line": "x" * 20}] * 100)
    for job in Words(), Combined():
        assert 2000 < engine.run(data | job).counters["mrcore"]["MAP_OUTPUT_BYTES"] < 2500


def test_a_counter_that_was_never_raised_is_zero(engine):
    counters = engine.run(mr.from_records(LINES) | Words()).counters
    assert counters["search"]["changed"] == counters["mrcore"]["SPILLED_RECORDS"] == 0
    assert list(counters) == ["mrcore"]


def adds(self, word, counts):
    total = 0
    for count in counts:
        total += count
    yield total


def drops_singles(self, word, counts):
    return [total for total in [sum(counts)] if total > 1]


def uses_the_key(self, word, counts):
    yield sum(counts) * len(word)


def uses_the_key_inside(self, word, counts):
    yield sum(count * len(word) for count in counts)


def uses_the_job(self, word, counts):
    self.calls = getattr(self, "calls", 0) + 1
    yield self.calls


@pytest.mark.parametrize(
    "combine", [adds, drops_singles, uses_the_key, uses_the_key_inside, uses_the_job]
)
def test_keys_with_equal_values_each_get_what_the_combiner_gives_them(combine):
    job = type("Combined", (Words,), {"combine": combine})
    line, plain = "a bb ccc bb dddd ccc", job()
    combined = {w: list(plain.combine(w, [1] * n)) for w, n in Counter(line.split()).items()}
    got = {r["line"]: r["count"] for r in mr.from_records([{"line": line}]) | job()}
    assert got == {word: sum(counts) for word, counts in combined.items() if counts}


def test_one_sum_inside_a_loop_is_a_second_reading():
    class Twice(Words):
        def reduce(self, word, counts):
            for share in 1, 2:
                yield {"count": sum(counts) / share}

    with pytest.raises(mr.Error, match="values twice"):
        (mr.from_records(LINES) | Twice()).collect()


class Forgetful:
    def map(self, record):
        pairs = []
        for word in record["line"].split():
            pairs.append((word, 1))

    def reduce(self, word, counts):
        record = {"word": word}
        record["count"] = sum(counts)

    def group_key(self, key):
        key[0]

    def sort_key(self, key):
        (len(key), key)


@pytest.mark.parametrize("name", ["map", "reduce", "group_key", "sort_key"])
def test_a_method_that_forgets_to_return_is_refused(name):
    job = type("Slip", (Words,), {name: vars(Forgetful)[name]})()
    with pytest.raises(mr.Error, match=f"Slip.{name} never returns"):
        mr.from_records(LINES) | job


@pytest.mark.parametrize("verb", ["filter", "flat_map"])
def test_a_function_that_forgets_to_return_is_refused(verb):
    def forgetful(record):
        record["long"] = len(record["line"]) > 3

    with pytest.raises(mr.Error, match=f"{verb} never returns"):
        getattr(mr.from_records(LINES), verb)(forgetful)


def test_a_method_that_only_keeps_or_counts_is_no_slip():
    class Longest(mr.Job):
        def map(self, record):
            self.longest = max(getattr(self, "longest", 0), len(record["line"]))

        def teardown(self):
            return [(0, self.longest)] if self.phase == "map" else None

        def reduce(self, key, lengths):
            mr.increment("lines", "longest", max(lengths) + 0)

    run = mr.Engine(backend="inline").run(mr.from_records(LINES) | Longest())
    assert run.counters["lines"]["longest"] == 5


@pytest.mark.parametrize(
    ("verb", "message"),
    [("flat_map", "is lost"), ("map_batches", "is lost"), ("filter", "To yield, use flat_map")],
)
def test_a_function_that_yields_cannot_also_return(verb, message):
    def both(given):
        yield given
        return given

    with pytest.raises((mr.Error, TypeError), match=message):
        getattr(mr.from_records(LINES), verb)(both).collect()
