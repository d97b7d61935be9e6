import bisect
import datetime
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import plan
from mrpatterns.organization import Partition
from tests.patterns.filtering.data import by_group, forms, numbers, run, site, sql, tables, values
from tests.support import comparable, engines, key_order


def parts(dataset):
    """The records of each partition that has any, by its number."""

    def numbered(task, batches):
        for batch in batches:
            yield plan.with_columns(batch, {"part": np.full(len(batch), task.partition)})

    found = {}
    for record in plan.map_partitions(numbered, dataset):
        found.setdefault(record.pop("part"), []).append(record)
    return found


@given(tables(), st.sampled_from([["a"], ["b", "a"]]), forms(), engines())
def test_each_value_gets_its_own_partition_in_order(records, by, form, engine):
    with engine:
        found = parts(form(records) | Partition(by=by))
    expected = [tuple(group) for _, group in sorted(by_group(records, by).items())]
    assert {at: comparable(part) for at, part in found.items()} == dict(enumerate(expected))


@given(tables(), st.integers(1, 4), forms(), engines())
def test_hashed_values_share_partitions_but_are_never_divided(records, count, form, engine):
    with engine:
        found = parts(form(records) | Partition(by="a", partitions=count))
    groups = [item for part in found.values() for item in by_group(part, ["a"]).items()]
    assert sorted(groups) == sorted(by_group(records, ["a"]).items())
    assert set(found) <= set(range(count))


@given(
    st.lists(st.sampled_from([None, math.nan, -1.0, -0.0, 0.5, 1.0, 2.0, 7.0])),
    st.lists(st.integers(-1, 3), unique=True).map(sorted),
    forms(),
    engines(),
)
def test_a_range_holds_its_low_bound_but_not_its_high_one(keys, bounds, form, engine):
    records, expected = [{"key": key, "at": at} for at, key in enumerate(keys)], {}
    for at, key in enumerate(keys):
        expected.setdefault(bisect.bisect(bounds, key_order(key), key=key_order), []).append(at)
    with engine:
        found = parts(form(records) | Partition(by="key", bounds=bounds))
    assert {part: [record["at"] for record in found[part]] for part in found} == expected


@pytest.mark.parametrize("bound", ["2015-01-01", datetime.date(2015, 1, 1)])
@pytest.mark.parametrize("kind", [datetime.datetime, datetime.date])
def test_times_take_iso_text_and_dates_as_bounds(kind, bound):
    dataset = numbers(3, time=[None, kind(2015, 1, 1), kind(2014, 12, 31)])
    found = parts(dataset | Partition(by="time", bounds=[bound]))
    assert {part: [record["n"] for record in found[part]] for part in found} == {0: [2], 1: [0, 1]}


@pytest.mark.parametrize("name", ["ai-2016", "arabic-2015", "economics-2012"])
def test_users_are_written_one_file_a_year(name, tmp_path):
    users = site(name).users.with_fields(year=mr.field("LastAccessDate").year())
    (users | Partition(by="year")).write(tmp_path / "years")
    files = [values(mr.read(path), "Id") for path in sorted(tmp_path.glob("years/part-*"))]
    query = """SELECT list(Id ORDER BY place) FROM users
        GROUP BY year(LastAccessDate) ORDER BY year(LastAccessDate)"""
    assert files == sql(name, query)


def test_many_values_are_hashed():
    finished = run(numbers(5000) | Partition(by="n"), partitions=3)
    assert finished.stages[0].records_out == 513 and finished.stages[-1].tasks == 3
    assert sorted(values(finished.outputs[0])) == list(range(5000))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bounds": [2, 1]}, "must rise"),
        ({"bounds": [1, 1.0]}, "must rise"),
        ({"bounds": [1, None]}, "null"),
        ({"bounds": [1, "a"]}, "one type"),
        ({"bounds": 3}, "a list"),
        ({"bounds": [1], "partitions": 5}, "make 2 partitions"),
        ({"bounds": [1], "by": ["a", "b"]}, "one field"),
        ({"partitions": 0}, "at least 1"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Partition(**{"by": "a", **options})


def test_text_bounds_do_not_divide_numbers():
    with pytest.raises(mr.Error, match="int64 and key 'bounds' is string"):
        (numbers(3) | Partition(by="n", bounds=["1"])).collect()
