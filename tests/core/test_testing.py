"""The checks pass lawful jobs, and catch jobs that are broken on purpose."""

import subprocess
import sys

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import strategies as st

import mrcore as mr
from mrcore.testing import check_combiner, check_same_answer

RECORDS = st.fixed_dictionaries({"k": st.integers(0, 1), "n": st.integers(0, 9)})


class Mean(mr.Job):
    def map(self, record):
        yield record["k"], (record["n"] / 10, 1)

    def combine(self, key, values):
        yield tuple(map(sum, zip(*values, strict=True)))

    def reduce(self, key, values):
        [(total, count)] = self.combine(key, values)
        yield {"k": key, "mean": total / count}


class Listing(mr.Job):
    """Lawful, although its combiner is not commutative and changes a value in place."""

    def map(self, record):
        yield record["k"], [record["n"]]

    def combine(self, key, values):
        first = next(values)
        first += [n for value in values for n in value]
        yield first

    def reduce(self, key, values):
        yield {"k": key, "all": [n for value in values for n in value]}


class Total(mr.Job):
    def map(self, record):
        yield record["k"], record["n"]

    def reduce(self, key, values):
        yield {"k": key, "total": sum(values)}


class MeanOfMeans(Total):
    def combine(self, key, values):
        values = list(values)
        yield sum(values) / len(values)

    def reduce(self, key, values):
        yield {"k": key, "mean": next(self.combine(key, values))}


class CountsItsInput(Total):
    def map(self, record):
        yield record["k"], 1

    def combine(self, key, values):
        yield len(list(values))


class ChangesType(Total):
    def combine(self, key, values):
        yield str(sum(values))


class Reverses(Listing):
    def combine(self, key, values):
        return reversed(list(values))


class NumbersItsRecords(Total):
    def setup(self):
        self.seen = 0

    def map(self, record):
        self.seen += 1
        yield record["k"], self.seen


class NumbersItsKeys(Total):
    def setup(self):
        self.seen = 0

    def partition(self, key, n):
        return key % n

    def reduce(self, key, values):
        self.seen += 1
        yield {"k": key, "rank": self.seen}


class Largest(mr.Aggregator):
    def map(self, batch):
        return {"n": batch["n"].cast(pa.float64())}

    def combine(self, groups):
        return {"n": groups.max("n")}


class BatchMeanOfMeans(Largest):
    def combine(self, groups):
        return {"n": pc.divide(groups.sum("n"), groups.count("n"))}


def failure(check, *arguments, **options):
    with pytest.raises(AssertionError) as caught:
        check(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize("check", [check_combiner, check_same_answer])
@pytest.mark.parametrize("pattern", [Mean(), Listing(), Total(), Largest(by="k")])
def test_lawful_patterns_pass(check, pattern):
    assert check(pattern, RECORDS, examples=10) is None


@pytest.mark.parametrize(
    ("pattern", "size"),
    [(MeanOfMeans(), 3), (BatchMeanOfMeans(by="k"), 3), (CountsItsInput(), 2), (Reverses(), 2)],
)
def test_an_unlawful_combiner_gets_a_smallest_counter_example(pattern, size):
    title, records, *_ = failure(check_combiner, pattern, RECORDS).splitlines()
    assert title == f"{type(pattern).__name__}.combine changes the answer."
    assert records.count("{") == size


def test_the_report_shows_the_values_and_both_answers():
    assert failure(check_combiner, MeanOfMeans(), [{"k": 0, "n": 0}, {"k": 0, "n": 6}]) == (
        "MeanOfMeans.combine changes the answer.\n"
        "  records:   [{'k': 0, 'n': 0}, {'k': 0, 'n': 0}, {'k': 0, 'n': 6}]\n"
        "  key:       0\n"
        "  values:    [0, 0, 6]\n"
        "  expected:  [{'k': 0, 'mean': 2.0}]\n"
        "  combining: the last 2\n"
        "  gives:     [{'k': 0, 'mean': 1.5}]"
    )


def test_a_combiner_that_breaks_the_reducer_is_a_counter_example():
    assert "gives:     TypeError" in failure(check_combiner, ChangesType(), RECORDS)


@pytest.mark.parametrize(
    ("job", "cause"),
    [(NumbersItsRecords(), "splits=2"), (NumbersItsKeys(), "partitions=2")],
)
def test_state_that_outlives_a_record_or_a_key_is_found(job, cause):
    report = failure(check_same_answer, job, RECORDS)
    assert cause in report
    assert report.splitlines()[1].count("{") == 2


def test_a_reference_finds_a_job_that_is_always_wrong():
    def totals(records, combine=sum):
        keys = {record["k"] for record in records}
        return [{"k": k, "total": combine(r["n"] for r in records if r["k"] == k)} for k in keys]

    check_same_answer(Total(), RECORDS, reference=totals, examples=10)
    report = failure(check_same_answer, Total(), RECORDS, reference=lambda rs: totals(rs, max))
    assert "differs from the reference" in report


def test_an_aggregator_of_unknown_fields_copes_with_no_records():
    with mr.Engine(backend="inline"):
        assert (mr.from_records([]) | Largest()).collect() == [{"n": None}]
        assert (mr.from_records([]) | Largest(by="k")).collect() == []


def test_bad_arguments_are_refused():
    for arguments in (Total, RECORDS), (Total(), []), (Total(), {"n": 1}):
        for check in check_combiner, check_same_answer:
            with pytest.raises(TypeError, match="takes"):
                check(*arguments)


def test_only_the_checks_need_hypothesis():
    code = "import sys; sys.modules['hypothesis'] = None; import mrcore; print(1, flush=True)"
    code += "; import mrcore.testing"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "1\n"
    assert "`testing` extra" in done.stderr
