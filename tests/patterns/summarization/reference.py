"""Plain-Python stand-ins for grouping, and the records that the property tests draw."""

import math

import pytest
from hypothesis import settings
from hypothesis import strategies as st

import mrcore as mr
from tests.support import key_order

BY = st.sampled_from([None, "k", ["k", "j"]])
brief = settings(max_examples=max(settings().max_examples // 2, 1))


def tables(**fields):
    """Lists of records with two key fields, in which any field may be null."""
    fields = {"k": st.integers(0, 2), "j": st.sampled_from(["a", "ب"]), **fields}
    record = st.fixed_dictionaries({name: values | st.none() for name, values in fields.items()})
    return st.lists(record, max_size=20) | st.lists(record, min_size=10, max_size=30)


def summarized(records, by, summary):
    """Each key, in order, with what `summary` makes of its records."""
    names = [by] if isinstance(by, str) else by or []
    groups = {} if names else {key_order(()): ({}, [])}
    for record in records:
        key = {name: record.get(name) for name in names}
        groups.setdefault(key_order(tuple(key.values())), (key, []))[1].append(record)
    return [key | summary(rows) for _, (key, rows) in sorted(groups.items())]


def values(rows, field="x"):
    return [row[field] for row in rows if row.get(field) is not None]


def in_order(dataset, by):
    names = [by] if isinstance(by, str) else by or []
    return sorted(dataset, key=lambda record: key_order([record[name] for name in names]))


def run(pattern, records, engine):
    with engine:
        return in_order(mr.from_records(records) | pattern, pattern.by)


def one(pattern, column, splits=None):
    """The only record that a summary gives for these values of `x`."""
    [record] = mr.from_records([{"x": x} for x in column], splits) | pattern
    return record


def roughly(records, tolerance=1e-9):
    def near(value):
        return pytest.approx(value, rel=tolerance, abs=tolerance, nan_ok=True)

    return [
        {n: near(v) if isinstance(v, float | list) else v for n, v in r.items()} for r in records
    ]


def mixed(*columns):
    """A dataset whose partitions give `x` different types, which no one knows until it runs."""
    parts = [mr.from_records([{"i": i} for i in range(len(c))]) for c in columns]
    first, *rest = (
        p.map(lambda r, c=c: {"x": c[r["i"]]}) for p, c in zip(parts, columns, strict=True)
    )
    return first.union(*rest)


def is_nan(value):
    return isinstance(value, float) and math.isnan(value)
