import statistics
from datetime import date

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import Average, Collect, Count, Median, Pivot, Sum, Summarize, pivot
from tests.patterns.summarization.reference import BY, brief, in_order, summarized, tables, values
from tests.support import SITES, engines, key_order, site_folder

SUMMARIES = [
    (Count(), lambda rows: {"": len(rows)}),
    (Sum("x"), lambda rows: {"": sum(values(rows)) if values(rows) else None}),
    (Collect("x"), lambda rows: {"": [row["x"] for row in rows]}),
    (
        Median("x"),
        lambda rows: {
            "_median": statistics.median(values(rows)) if values(rows) else None,
            "_count": len(values(rows)),
        },
    ),
]


@brief
@given(
    tables(v=st.integers(8, 11), x=st.integers(-9, 9)), BY, st.sampled_from(SUMMARIES), engines()
)
def test_it_equals_plain_python(records, by, case, engine):
    summary, plain = case

    def cells(rows):
        for value in sorted({record["v"] for record in records}, key=key_order):
            cell = [row for row in rows if row["v"] == value]
            for suffix, result in plain(cell).items():
                yield f"{'null' if value is None else value}{suffix}", result if cell else None

    table = pa.table({name: [record[name] for record in records] for name in "kjvx"})
    with engine:
        found = in_order(mr.from_arrow(table) | Pivot("v", summary, by=by), by)
    expected = summarized(records, by, lambda rows: dict(cells(rows)))
    assert [list(record.items()) for record in found] == [list(each.items()) for each in expected]


@pytest.mark.parametrize("name", SITES)
def test_duckdb_agrees_on_scores_by_user_and_year(name):
    posts = Site(site_folder(name)).posts.with_fields(year=mr.field("CreationDate").year())
    database = duckdb.connect(config={"threads": 1})
    database.register("posts", posts.select("OwnerUserId", "year", "Score").to_arrow())
    theirs = database.sql("pivot posts on year using sum(Score) order by 1 nulls last")
    with mr.Engine(backend="inline", split_size="700KB", partitions=3):
        ours = in_order(posts | Pivot("year", Sum("Score"), by="OwnerUserId"), "OwnerUserId")
    assert ours == [dict(zip(theirs.columns, row, strict=True)) for row in theirs.fetchall()]


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ([True, False], ["False", "True"]),
        ([date(2024, 2, 1), date(2023, 1, 9)], ["2023-01-09", "2024-02-01"]),
        ([0.0, -0.0, 2.5], ["0.0", "2.5"]),
        (["pale ale", "", None], ["", "pale ale", "null"]),
    ],
)
def test_fields_are_named_as_the_values_are_written(column, names):
    [record] = mr.from_records({"v": value} for value in column) | Pivot("v", Count())
    assert list(record) == names


def test_the_input_is_read_once_and_its_fields_may_have_any_name(inline):
    def counted(record):
        mr.increment("map", "calls")
        return record

    records = mr.from_records([{"count": 1, "x": 3}] * 4, 2).map(counted)
    summary = Summarize([Count(name="n"), Average("x")])
    run = inline.run((records | Pivot("count", summary)).select("1_n", "1_mean"))
    assert run.outputs[0].collect() == [{"1_n": 4, "1_mean": 3.0}]
    assert run.counters["map"] == {"calls": 4}


def test_a_sparse_table_beyond_memory_comes_in_small_batches(monkeypatch):
    monkeypatch.setattr(pivot, "CELLS_AT_ONCE", 50_000)
    keys = np.arange(20_000)
    records = mr.from_arrow(pa.table({"k": keys, "v": keys % 50}))
    run = mr.Engine(backend="inline", memory="200KB").run(records | Pivot("v", Sum("k"), by="k"))
    table = run.outputs[0].to_arrow()
    assert run.counters["mrcore"]["SPILLED_RECORDS"]
    assert max(map(len, table.to_batches())) <= 1000
    assert table["7"].drop_null().to_pylist() == list(range(7, 20_000, 50))


def test_too_many_values_are_refused_at_the_first_batch():
    def numbers(task, batches):
        yield pa.record_batch({"id": np.arange(0)})
        for start in range(0, 10**7 * sum(map(len, batches)), 10**5):
            read.append(start)
            yield pa.record_batch({"id": np.arange(start, start + 10**5)})

    read = []
    records = mr.plan.map_partitions(numbers, mr.from_records([{"n": 1}]), python=False)
    with pytest.raises(mr.Error, match="'id' has over 1,000 values"):
        (records | Pivot("id", Count())).collect()
    assert set(read) == {0}


@pytest.mark.parametrize("splits", [1, 5])
def test_the_limit_is_the_same_however_the_values_are_split(splits):
    def pivoted(count):
        return mr.from_records([{"v": v} for v in range(count)], splits) | Pivot("v", Count())

    assert len(pivoted(1000).collect()[0]) == 1000
    with pytest.raises(mr.Error, match="over 1,000 values"):
        pivoted(1001).collect()


def test_a_list_is_told_to_be_exploded():
    posts = mr.from_records([{"tags": ["a", "b"]}, {"tags": ["a"]}])
    with pytest.raises(mr.Error, match=r"'tags' is list.*explode\('tags'\)"):
        (posts | Pivot("tags", Count())).collect()
    assert (posts.explode("tags") | Pivot("tags", Count())).collect() == [{"a": 2, "b": 1}]


@pytest.mark.parametrize("column", [["k", "a"], ["null", None]])
def test_two_fields_of_one_name_are_refused(column):
    records = mr.from_records({"k": 1, "v": value} for value in column)
    with pytest.raises(mr.Error, match=f"second field '{column[0]}'"):
        (records | Pivot("v", Count(), by="k")).collect()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Pivot("v", Count), "must be an aggregator"),
        (lambda: Pivot("v", Count(by="k")), "Give `by` to Pivot"),
        (lambda: Pivot("v", Count(), by=["k", "v"]), "cannot be both"),
    ],
)
def test_a_wrong_argument_says_what_to_write(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
