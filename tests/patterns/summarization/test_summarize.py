import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import (
    Average,
    Collect,
    Count,
    Median,
    MinMaxCount,
    Sum,
    Summarize,
    Variance,
)
from tests.patterns.summarization.reference import BY, brief, run, summarized, tables, values
from tests.support import SAMPLE, engines


@brief
@given(tables(k=st.integers(0, 20), x=st.integers(-9, 9)), BY, engines())
def test_it_equals_plain_python(records, by, engine):
    def summary(rows):
        found = sorted(values(rows))
        return {
            "all_count": len(rows),
            "x_sum": sum(found) if found else None,
            "mid_median": (found[len(found) // 2] + found[~(len(found) // 2)]) / 2
            if found
            else None,
            "mid_count": len(found),
        }

    pattern = Summarize({"all": Count(), "x": Sum("x"), "mid": Median("x")}, by=by)
    assert run(pattern, records, engine) == summarized(records, by, summary)


@pytest.mark.parametrize("by", [None, "OwnerUserId"])
def test_the_input_is_read_once(by):
    posts = Site(SAMPLE).posts
    summaries = {"a": Average("Score"), "b": MinMaxCount("CreationDate"), "c": Variance("Id")}
    engine = mr.Engine(backend="inline", split_size="200KB", partitions=3)
    together = engine.run(posts | Summarize(summaries, by=by))
    assert together.counters["mrcore"]["MAP_INPUT_RECORDS"] == posts.count()
    assert [stage.reduces for stage in together.stages] == [False, True]


def test_a_function_before_it_sees_each_record_once(inline):
    records = mr.from_records([{"x": 1}] * 5, 2).map(lambda r: mr.increment("map", "calls") or r)
    done = inline.run(records | Summarize({"a": Count(), "b": Sum("x")}, by="x"))
    assert done.outputs[0].collect() == [{"x": 1, "a_count": 5, "b_sum": 5}]
    assert done.counters["map"] == {"calls": 5}


def test_only_the_full_names_can_clash():
    records = mr.from_records([{"count": 3, "n_count": 4}])
    assert (records | Summarize({"n": Count()}, by="count")).collect() == [
        {"count": 3, "n_count": 1}
    ]
    with pytest.raises(mr.Error, match="second field 'n_count'"):
        (records | Summarize({"n": Count()}, by="n_count")).collect()


def test_a_name_may_look_like_another_summarys_field():
    summaries = {"a": Count(name="b.sum"), "a.b": Sum("x"), "key x": Count()}
    assert (mr.from_records([{"x": 5, "x.y": 1}]) | Summarize(summaries, by="x.y")).collect() == [
        {"x.y": 1, "a_b.sum": 1, "a.b_sum": 5, "key x_count": 1}
    ]


def test_summaries_that_merge_share_one_shuffle(inline):
    records = mr.from_records([{"k": n % 3, "x": n} for n in range(30)], splits=2)
    merging = {"a": Count(name="n"), "b": Sum("x", name="all"), "c": Variance("x")}
    done = inline.run(records | Summarize(merging, by="k"))
    assert done.stages[0].records_shuffled == 2 * 3
    assert done.outputs[0].schema.names[:4] == ["k", "a_n", "b_all", "c_count"]
    mixed = inline.run(records | Summarize({"m": Median("x"), **merging}, by="k"))
    assert mixed.stages[0].records_shuffled == 2 * 3 + 30
    assert mixed.outputs[0].schema.names[:4] == ["k", "m_median", "m_count", "a_n"]


@brief
@given(tables(x=st.integers(-9, 9)), BY, engines())
def test_in_a_list_each_field_keeps_its_name(records, by, engine):
    summaries = [Count(name="n"), Median("x"), Sum("x", name="all")]
    names = {"0_n": "n", "1_median": "median", "1_count": "count", "2_all": "all"}
    named = run(Summarize(dict(zip("012", summaries, strict=True)), by=by), records, engine)
    expected = [[(names.get(name, name), value) for name, value in r.items()] for r in named]
    assert [list(r.items()) for r in run(Summarize(summaries, by=by), records, engine)] == expected


def test_a_list_whose_fields_clash_says_how_to_name_them():
    with pytest.raises(mr.Error, match=r"second field 'count'.* name="):
        (mr.from_records([{"x": 1}]) | Summarize([Count(), Average("x")])).collect()


def test_one_summary_that_combines_in_the_mapper_takes_the_others_along():
    x = np.arange(60_000)
    records = mr.from_arrow(pa.table({"k": x % 2, "x": x}))
    job = records | Summarize([Variance("x"), Sum("x"), Collect("x"), Count(name="n")], by="k")
    done = mr.Engine(backend="inline", split_size="1GB").run(job)
    assert done.counters["mrcore"]["MAP_OUTPUT_RECORDS"] == 2
    for record, own in zip(done.outputs[0], (x[::2], x[1::2]), strict=True):
        assert (record["sum"], record["values"], record["n"]) == (own.sum(), list(own), 30_000)
        assert record["variance"] == pytest.approx(own.var(ddof=1))
