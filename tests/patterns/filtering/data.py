"""Small inputs in every form that a pattern meets, and the real dumps beside DuckDB."""

import functools
import math

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.stackexchange import Site
from tests.support import comparable, key_order, site_folder

COLUMNS = [
    [None, -1, 0, 1, 2, 2**40],
    [None, math.nan, -0.0, 0.0, 1.0, 2.5, -math.inf],
    [None, "", "a", "B", "é", "\U0001f37a"],
]


@st.composite
def tables(draw, most=25):
    """Records with two keys, `a` and `b`, of any type, and their position `at`."""
    a, b = (st.sampled_from(draw(st.sampled_from(COLUMNS))) for _ in "ab")
    pairs = draw(st.lists(st.tuples(a, b), min_size=draw(st.sampled_from([0, 8])), max_size=most))
    return [{"a": a, "b": b, "at": at} for at, (a, b) in enumerate(pairs)]


def forms():
    """Ways to make a dataset: with known fields, or with fields that only running shows."""
    return st.sampled_from(
        [
            mr.from_records,
            lambda records: mr.from_records(records, splits=4),
            lambda records: mr.from_records(records, splits=3).map(dict),
        ]
    )


def ranked(records, fields, descending):
    """A stable sort with nulls last in either direction."""
    for name, flag in reversed(list(zip(fields, descending, strict=True))):
        present = [record for record in records if record[name] is not None]
        present.sort(key=lambda record: key_order(record[name]), reverse=flag)
        records = present + [record for record in records if record[name] is None]
    return records


def by_group(records, by):
    """The records of each key, in their order, in a form that compares."""
    groups = {}
    for record in records:
        groups.setdefault(key_order([record[name] for name in by]), []).append(comparable(record))
    return groups


def numbers(count, **columns):
    return mr.from_arrow(pa.table({"n": np.arange(count), **columns}))


def values(dataset, name="n"):
    return dataset.to_arrow()[name].to_pylist()


def run(dataset, **options):
    return mr.Engine(backend="inline", **options).run(dataset)


def shuffled(finished):
    return sum(stage.records_shuffled for stage in finished.stages)


def site(name):
    return Site(site_folder(name))


@functools.cache
def _table(name, table):
    with mr.Engine(backend="inline"):
        records = getattr(site(name), table).to_arrow()
    return records.append_column("place", pa.array(range(len(records))))


def sql(name, query):
    """The first column of DuckDB's answer. Each table has its rows' positions as `place`."""
    with duckdb.connect(config={"threads": 1}) as database:
        for table in ["posts", "comments", "users"]:
            if table in query:
                database.register(table, _table(name, table))
        return [row[0] for row in database.execute(query).fetchall()]


@pytest.fixture(autouse=True)
def inline():
    """The engine of a test that names none. The real dumps get several splits and reducers."""
    with mr.Engine(backend="inline", split_size="400KB", partitions=3):
        yield
