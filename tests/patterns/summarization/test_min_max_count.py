import datetime
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import mrcore as mr
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import MinMaxCount
from tests.patterns.summarization.reference import BY, in_order, run, summarized, tables, values
from tests.support import SITES, comparable, engines, key_order, site_folder

KEYS = [None, math.nan, -math.nan, 0.0, -0.0, 0, 1, 1.0, np.int64(1), 2.5, math.inf]
AWKWARD = [
    {"k": k, "j": j, "x": (7 * i) % 11 or None}
    for i, (j, k) in enumerate((j, k) for j in [None, "a", ""] for k in KEYS * 2)
]


def extremes(rows):
    found = sorted(values(rows), key=key_order)
    return {"min": (found or [None])[0], "max": (found or [None])[-1], "count": len(found)}


def one_at_a_time(records):
    """Each record keeps its own types until the shuffle, as it comes from a split of its own."""
    numbers = mr.from_records([{"i": i} for i in range(len(records))], min(len(records), 9) or 1)
    return numbers.map(lambda record: records[record["i"]])


@given(
    st.sampled_from(
        [st.integers(-(2**63), 2**63 - 1), st.floats(), st.text(max_size=2), st.datetimes()]
    ).flatmap(lambda kind: tables(x=kind)),
    BY,
    engines(),
)
def test_it_equals_plain_python_for_any_type(records, by, engine):
    got = run(MinMaxCount("x", by=by), records, engine)
    assert comparable(got) == comparable(summarized(records, by, extremes))


@given(tables(k=st.sampled_from(KEYS), x=st.integers(-9, 9)), BY, engines())
def test_keys_follow_sql_however_it_is_run(records, by, engine):
    with engine:
        got = in_order(one_at_a_time(records) | MinMaxCount("x", by=by), by)
    assert comparable(got) == comparable(summarized(records, by, extremes))


@pytest.mark.parametrize("partitions", [1, 129])
@pytest.mark.parametrize("by", ["k", ["k", "j"]])
def test_no_key_is_lost_or_divided_among_partitions(partitions, by):
    records = AWKWARD + [{"k": k, "j": "many", "x": k} for k in range(300)]
    with mr.Engine(backend="inline", partitions=partitions):
        got = in_order(one_at_a_time(records) | MinMaxCount("x", by=by), by)
    assert comparable(got) == comparable(summarized(records, by, extremes))


def test_an_integer_and_a_float_are_one_key_through_a_union():
    whole, real = mr.from_records([{"k": 1, "x": 5}]), mr.from_records([{"k": 1.0, "x": 2}])
    with mr.Engine(backend="inline", partitions=129):
        got = (whole.union(real) | MinMaxCount("x", by="k")).collect()
    assert got == [{"k": 1, "min": 2, "max": 5, "count": 2}]


def test_the_number_of_workers_changes_neither_records_nor_order():
    def answer(**options):
        with mr.Engine(partitions=5, **options):
            return comparable((mr.from_records(AWKWARD, 7) | MinMaxCount("x", by="k")).collect())

    assert answer(workers=1) == answer(workers=2) == answer(workers=5) == answer(backend="inline")
    assert set(answer(workers=3)) == set(comparable(summarized(AWKWARD, "k", extremes)))


@pytest.mark.parametrize("partitions", [1, 129])
def test_empty_input_gives_no_groups_or_the_one_group(partitions):
    with mr.Engine(backend="inline", partitions=partitions):
        assert (mr.from_records([]) | MinMaxCount("x", by="k")).collect() == []
        assert (mr.from_records([]) | MinMaxCount("x")).collect() == [extremes([])]


@pytest.mark.parametrize("site", SITES)
def test_each_users_first_and_last_post_on_a_real_site(site):
    folder = site_folder(site)
    [path] = (path for path in folder.iterdir() if path.name.lower() == "posts.xml")
    posts = [
        {
            "OwnerUserId": int(row.get("OwnerUserId")) if row.get("OwnerUserId") else None,
            "x": datetime.datetime.fromisoformat(row.get("CreationDate")),
        }
        for row in etree.parse(path).iter("row")
    ]
    with mr.Engine(workers=2, split_size="200KB", partitions=3):
        activity = Site(folder).posts | MinMaxCount("CreationDate", by="OwnerUserId")
        assert in_order(activity, "OwnerUserId") == summarized(posts, "OwnerUserId", extremes)
