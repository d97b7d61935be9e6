"""`CountDistinct`, `Collect`, and the two sketches."""

import datetime as dt
import math
import sys
from dataclasses import replace

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.testing import check_combiner
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import (
    ApproxCountDistinct,
    ApproxQuantiles,
    Collect,
    CountDistinct,
    Summarize,
)
from tests.patterns.filtering.data import forms, tables
from tests.support import comparable, engines, key_order, site_folder

SUMMARIES = [
    CountDistinct("x"),
    Collect("x"),
    ApproxCountDistinct("x"),
    ApproxQuantiles("x", [0.3]),
]


@given(tables(), st.sampled_from([[], ["a"]]), forms(), engines())
def test_distinct_values_and_lists_are_pythons(records, by, form, engine):
    groups = {} if by else {key_order([]): []}
    for record in records:
        groups.setdefault(key_order([record[name] for name in by]), []).append(record["b"])
    summaries = {"a": CountDistinct("b"), "b": Collect("b"), "c": ApproxCountDistinct("b")}
    with engine:
        found = (form(records) | Summarize(summaries, by=by)).collect()
    assert len(found) == len(groups)
    for record in found:
        values = groups[key_order([record[name] for name in by])]
        distinct = {key_order(value) for value in values if value is not None}
        assert record["a_count"] == record["c_count"] == len(distinct)
        assert comparable(record["b_values"]) == comparable(values)


@given(
    st.lists(st.none() | st.floats(-1e300, 1e300) | st.integers(-9, 9).map(float), min_size=1),
    st.floats(0, 1),
    st.sampled_from([1e-6, 0.01, 0.5]),
    engines(),
)
def test_each_quantile_is_within_its_error(values, q, error, engine):
    with engine:
        records = mr.from_records([{"x": x} for x in values], splits=3)
        [found] = records | ApproxQuantiles("x", [q], error=error)
    values = sorted(x for x in values if x is not None)
    assert found["count"] == len(values)
    if values:
        allowed = error * max(abs(np.quantile(values, q, method=m)) for m in ["lower", "higher"])
        assert abs(found["quantiles"][0] - np.quantile(values, q)) <= allowed * (1 + 1e-6)


@pytest.mark.parametrize("summary", SUMMARIES, ids=lambda summary: type(summary).__name__)
def test_the_combiner_is_lawful(summary):
    check_combiner(summary, [{"x": x} for x in (None, 1, 2, 1000, 1001, -40)], examples=10)


def test_any_split_gives_the_sketches_the_very_same_answer():
    values = np.random.default_rng(0).lognormal(5, 3, 30_000)
    records = mr.from_arrow(pa.table({"x": values}))
    sketches = Summarize({"a": ApproxCountDistinct("x"), "b": ApproxQuantiles("x", [0.1, 0.999])})
    answers = set()
    for size, memory in (None, None), ("7KB", None), ("50KB", "40KB"), ("111KB", "100KB"):
        with mr.Engine(backend="inline", split_size=size, memory=memory):
            answers.add(comparable((records | sketches).collect()))
    assert len(answers) == 1


@pytest.mark.parametrize(
    ("error", "count"), [(0.01, 100), (0.01, 5000), (0.05, 300), (0.05, 1200), (0.1, 5000)]
)
def test_the_measured_error_of_a_count_is_within_what_is_stated(error, count):
    trials = 200
    table = pa.table({"x": np.arange(trials * count), "trial": np.arange(trials).repeat(count)})
    found = (mr.from_arrow(table) | ApproxCountDistinct("x", by="trial", error=error)).to_arrow()
    errors = found["count"].to_numpy() / count - 1
    assert np.sqrt(np.mean(errors**2)) <= error
    assert abs(errors.mean()) <= error / 4 + 0.5 / count  # an estimate is rounded to a whole
    assert np.mean(abs(errors) <= 3 * error) >= 0.99


def test_a_sketch_shuffles_little_however_many_values_there_are(inline):
    records = mr.from_arrow(pa.table({"x": np.arange(1, 10**6)}))
    shares = np.linspace(0, 1, 101).tolist()
    for sketch, most in (ApproxCountDistinct("x"), 16_384), (ApproxQuantiles("x", shares), 6 * 116):
        run = inline.run(records | sketch)
        assert run.stages[0].records_shuffled <= most * run.stages[0].tasks
        [record] = run.outputs[0]
        assert record["count"] == pytest.approx(10**6, rel=0.03)
    assert record["quantiles"] == pytest.approx(np.linspace(1, 10**6 - 1, 101), rel=0.01)


def test_quantiles_of_durations_and_of_extreme_floats():
    def ends(values):
        [record] = mr.from_records({"x": x} for x in values) | ApproxQuantiles("x", [0, 1])
        return record["quantiles"]

    day = dt.timedelta(1)
    assert [end / day for end in ends([-day, None, 9 * day])] == pytest.approx([-1, 9], rel=0.01)
    for values in [-math.inf, 0.0], [5e-324, sys.float_info.max]:
        assert ends(values) == pytest.approx(values, rel=0.01, abs=0)
    with pytest.raises(mr.Error, match="Use Quantiles"):
        ends([dt.date(2024, 1, 1)])


@pytest.mark.parametrize("site", ["sample", "dba.meta-2024"])
def test_a_dump_agrees_with_duckdb(site):
    posts = Site(site_folder(site)).posts
    summaries = {
        "users": CountDistinct("OwnerUserId", name="exact"),
        "tags": CountDistinct("Tags"),
        "about": ApproxCountDistinct("Body"),
        "ids": Collect("Id", name="list"),
        "views": ApproxQuantiles("ViewCount", [0.5, 0.99]),
    }
    with mr.Engine(backend="inline", split_size="1MB", memory="200KB"):
        found = (posts | Summarize(summaries, by="PostTypeId")).collect()
    table = posts.to_arrow()
    table = table.append_column("place", pa.array(range(len(table))))
    query = """
        select count(distinct OwnerUserId), count(distinct Tags), list(Id order by place),
            count(distinct Body), quantile_cont(ViewCount, [0.5, 0.99])
        from posts group by PostTypeId order by PostTypeId"""
    expected = duckdb.connect().register("posts", table).sql(query).fetchall()
    for record, (*exact, bodies, views) in zip(found, expected, strict=True):
        assert [record["users_exact"], record["tags_count"], record["ids_list"]] == exact
        assert record["about_count"] == pytest.approx(bodies, rel=0.03)
        assert record["views_quantiles"] == (views and pytest.approx(views, rel=0.01))


def test_no_records_give_nothing_counted_or_listed():
    [record] = mr.from_records([]) | Summarize(dict(zip("abcd", SUMMARIES, strict=True)))
    assert list(record.values()) == [0, [], 0, None, 0]


@pytest.mark.parametrize("error", [0, 1, -0.1, "1%", math.nan])
def test_an_impossible_error_is_refused(error):
    for sketch in SUMMARIES[2:]:
        with pytest.raises(ValueError, match="error must be"):
            replace(sketch, error=error)
