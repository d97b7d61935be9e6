"""Every window function, held to plain Python and to DuckDB."""

import datetime as dt
import itertools
import math
import random
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.organization import Lag, Lead, Overall, Rank, RowNumber, Running, Session, Window
from mrpatterns.stackexchange import Site
from tests.patterns.filtering.data import forms, ranked
from tests.support import comparable, engines, key_order, site_folder

HOWS = ["sum", "count", "mean", "min", "max"]


def summary(how, values):
    values = [value for value in values if value is not None]
    if how == "count":
        return len(values)
    if not values:
        return None
    if how in ("min", "max"):
        return {"min": min, "max": max}[how](values, key=key_order)
    return sum(values) / len(values) if how == "mean" else sum(values)


def value(function, group, at, order_by):
    """What a function means, for the record at a place in its sorted group."""
    keys = [key_order([record[name] for name in order_by]) for record in group]
    match function:
        case RowNumber():
            return at + 1
        case Rank(dense):
            return len(set(keys[: at + 1])) if dense else keys.index(keys[at]) + 1
        case Session(gap):
            times = [record[order_by[0]] for record in group[: at + 1]]
            times = [time for time in times if time is not None]
            return 1 + sum(abs(b - a) > gap for a, b in itertools.pairwise(times))
        case Lag(field, n):
            return group[at - n][field] if at >= n else None
        case Lead(field, n):
            return group[at + n][field] if at + n < len(group) else None
        case Running(field, how, rows):
            return summary(how, [record[field] for record in group[: at + 1][-(rows or at + 1) :]])
        case Overall(field, how):
            return summary(how, [record[field] for record in group])


def reference(records, functions, by, order_by, descending):
    """Each group's records, by its key."""
    groups = {}
    for record in ranked(records, order_by, descending):
        groups.setdefault(key_order([record[name] for name in by]), []).append(record)
    return {
        key: comparable(
            [
                record | {name: value(f, group, at, order_by) for name, f in functions.items()}
                for at, record in enumerate(group)
            ]
        )
        for key, group in groups.items()
    }


def grouped(records, by):
    groups = {}
    for record in records:
        groups.setdefault(key_order([record[name] for name in by]), []).append(record)
    return {key: comparable(group) for key, group in groups.items()}


# Every sum of these floats is exact, so that no order of adding them rounds differently.
VALUES = [[None, 0, 1, -7, 2**40], [None, 0.5, -2.0, 8.0, math.inf, math.nan], [None, True, False]]


@st.composite
def tables(draw):
    record = {
        "k": st.sampled_from(draw(st.sampled_from([[None, "a", "b"], [1]]))),
        "t": st.sampled_from([None, 0, 1, 2, 4, 7, 8]),
        "u": st.sampled_from([None, "x", "é"]),
        "x": st.sampled_from(draw(st.sampled_from(VALUES))),
    }
    least = draw(st.sampled_from([1, 12]))
    records = draw(st.lists(st.fixed_dictionaries(record), min_size=least, max_size=24))
    return [record | {"at": at} for at, record in enumerate(records)]


FAMILIES = {
    "numbers": lambda n, how: [RowNumber(), Rank(), Rank(dense=True), Session(n)],
    "neighbours": lambda n, how: [Lag("u", n), Lead("x", n), Running("u", "max", n + 2)],
    "summaries": lambda n, how: [Running("x", how), Running("x", how, n + 1), Overall("x", how)],
}


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
@given(
    tables(),
    st.sampled_from([[], ["k"]]),
    st.sampled_from([[], ["t"], ["t"], ["t", "u"]]),
    st.lists(st.booleans(), min_size=2, max_size=2),
    st.tuples(st.integers(0, 4) | st.just(100), st.sampled_from(HOWS)),
    forms(),
    engines(),
)
def test_every_function_is_right_however_it_is_run(
    family, records, by, order_by, flags, arguments, form, engine
):
    functions = [f for f in FAMILIES[family](*arguments) if order_by or not f.needs_order]
    named, descending = {repr(f): f for f in functions}, flags[: len(order_by)]
    with engine:
        window = Window(named, by=by, order_by=order_by, descending=descending or False)
        found = (form(records) | window).collect()
    assert grouped(found, by) == reference(records, named, by, order_by, descending)


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize("values", VALUES, ids=["integers", "floats", "flags"])
def test_each_summary_is_right_across_ranges_and_in_groups_of_every_size(how, values):
    draw = random.Random(0)
    records = [{"k": int(math.log(n + 1, 1.7)), "x": draw.choice(values)} for n in range(70)]
    functions = {"a": Running("x", how), "b": Running("x", how, 3), "c": Overall("x", how)}
    for by in [], ["k"]:
        found = (mr.from_records(records, splits=5) | Window(functions, by=by)).collect()
        assert grouped(found, by) == reference(records, functions, by, [], [])


SQL = {
    "row_number() over ties": RowNumber(),
    "rank() over w": Rank(),
    "dense_rank() over w": Rank(dense=True),
    "lag(Tags, 2) over ties": Lag("Tags", 2),
    "lead(CreationDate) over ties": Lead("CreationDate"),
    "(sum(ViewCount) over ties)::bigint": Running("ViewCount", "sum"),
    "count(Title) over ties": Running("Title", "count"),
    "avg(ViewCount) over (ties rows 4 preceding)": Running("ViewCount", "mean", 5),
    "min(Title) over (ties rows 2 preceding)": Running("Title", "min", 3),
    "max(CreationDate) over everything": Overall("CreationDate", "max"),
}


@pytest.mark.parametrize("by", [None, "PostTypeId", "OwnerUserId"])
@pytest.mark.parametrize("site", ["sample", "dba.meta-2024"])
def test_a_dump_agrees_with_duckdb(by, site):
    fields = ["Id", "PostTypeId", "OwnerUserId", "Score", "ViewCount", "Title", "Tags"]
    posts = Site(site_folder(site)).posts.select(*fields, "CreationDate")
    table = posts.to_arrow()
    table = table.append_column("place", pa.array(range(len(table))))
    partition = f"partition by {by}" if by else ""
    query = f"""
        select Id, {", ".join(SQL)} from posts
        window w as ({partition} order by Score desc), everything as ({partition}),
            ties as ({partition} order by Score desc, place)
        order by Id"""
    expected = duckdb.connect().register("posts", table).sql(query).fetchall()
    with mr.Engine(backend="inline", split_size="1MB", partitions=3, memory="200KB"):
        found = (posts | Window(SQL, by=by, order_by="Score", descending=True)).collect()
    assert sorted((post["Id"], *(post[name] for name in SQL)) for post in found) == expected


def test_a_group_larger_than_memory_is_never_held_whole():
    count = 100_000
    table = pa.table({"k": [1] * count, "x": range(count)})
    functions = {"all": Overall("x", "sum"), "next": Lead("x"), "so far": Running("x", "sum")}
    sizes = []

    def measure(task, batches):
        for batch in batches:
            sizes.append(pa.total_allocated_bytes())
            yield pa.concat_batches([batch[-1:]])  # a slice would keep the whole batch alive

    with mr.Engine(backend="inline", memory="300KB"):
        windowed = mr.from_arrow(table) | Window(functions, by="k", order_by="x")
        before = pa.total_allocated_bytes()
        final = mr.plan.map_partitions(measure, windowed, python=False).collect()[-1]
    total = count * (count - 1) // 2
    assert final == {"k": 1, "x": count - 1, "all": total, "next": None, "so far": total}
    assert max(sizes) - before < table.nbytes / 3


def test_with_no_key_every_reducer_has_a_share_even_of_one_tie():
    records = mr.from_records([{"t": 0, "at": at} for at in range(4000)], splits=3)
    ranked = records | Window({"n": RowNumber(), "rank": Rank()}, order_by="t")

    def size(task, batches):
        yield pa.record_batch({"size": [sum(map(len, batches))]})

    with mr.Engine(backend="inline", partitions=4):
        assert ranked.collect() == [{"t": 0, "at": n, "n": n + 1, "rank": 1} for n in range(4000)]
        sizes = [record["size"] for record in mr.plan.map_partitions(size, ranked)]
    assert len(sizes) == 4 and min(sizes) > 900


def test_one_shuffle_serves_all_the_functions():
    records = mr.from_records([{"k": n % 3, "x": n} for n in range(100)])
    functions = {"a": Rank(), "b": Lead("x"), "c": Overall("x", "mean")}
    for by in "k", None:
        run = mr.Engine(backend="inline").run(records | Window(functions, by=by, order_by="x"))
        assert run.counters["mrcore"]["SHUFFLED_RECORDS"] == 100


def column(function, values, splits=1):
    records = mr.from_records([{"x": value} for value in values], splits)
    return [record["y"] for record in records | Window({"y": function})]


@pytest.mark.parametrize("splits", [1, 2, 4])
def test_sums_are_exact_or_an_error(splits):
    big = 2**63 - 1
    assert column(Running("x", "sum"), [-big, None, big, big], splits) == [-big, -big, 0, big]
    assert column(Overall("x", "sum"), [big, big, -big], splits) == [big] * 3
    assert column(Running("x", "mean"), [big, big], splits) == [2.0**63] * 2
    prices = [Decimal("9.99"), None, Decimal("0.02")]
    assert column(Running("x", "sum"), prices, splits)[1:] == [Decimal("9.99"), Decimal("10.01")]
    with pytest.raises(mr.Error, match="'x' does not fit"):
        column(Running("x", "sum"), [big, 1], splits)


def test_a_float_leaves_no_trace_outside_its_window_or_its_group():
    assert column(Running("x", "sum", 2), [1e300, math.nan, 1.0, 2.0, 3.0])[3:] == [3.0, 5.0]
    draw = random.Random(0)
    records = [{"k": k, "x": draw.random() * 1e9 ** (3 - k)} for k in range(4) for _ in range(9)]
    found = mr.from_records(records) | Window({"y": Running("x", "sum")}, by="k")
    assert found.collect()[27]["y"] == records[27]["x"]


def test_times_have_sums_means_and_sessions():
    hour, start = dt.timedelta(hours=1), dt.datetime(2024, 1, 1)
    assert column(Running("x", "sum"), [hour, None, 2 * hour]) == [hour, hour, 3 * hour]
    assert column(Overall("x", "mean"), [start, start + hour]) == [start + hour / 2] * 2
    for times in [start + n * hour for n in (0, 24, 49)], [dt.date(2024, 1, n) for n in (1, 2, 4)]:
        window = Window({"n": Session(24 * hour)}, order_by="t")
        assert [r["n"] for r in mr.from_records({"t": t} for t in times) | window] == [1, 1, 2]


@pytest.mark.parametrize("by", [None, "k"])
def test_no_records_give_the_fields_and_their_types(by):
    empty = mr.from_arrow(pa.table({"k": [1], "x": [1.5]})[:0])
    functions = {"a": Rank(), "b": Session(1), "c": Running("x", "sum", 2), "d": Lead("x")}
    table = (empty | Window(functions, by=by, order_by="x")).to_arrow()
    assert (len(table), table.schema.types[2:]) == (0, ["int64", "int64", "double", "double"])
    assert (mr.from_records([]) | Window(functions, by=by, order_by="x")).collect() == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Window({}), "dict of functions"),
        (lambda: Window({"n": RowNumber}), "must name a window function"),
        (lambda: Window({"n": Session(1)}), "order_by"),
        (lambda: Window({"n": Rank()}, descending=True), "needs order_by"),
        (lambda: Window({"n": Rank()}, order_by="x", descending=[True, False]), "2 flags"),
        (lambda: Window({"n": Running("x", "avg")}), "one of sum, count, mean"),
        (lambda: Window({"n": Running("x", "sum", 0)}), "at least 1"),
        (lambda: Window({"n": Lag("x", -1)}), "at least 0"),
        (lambda: Window({"n": Session("30m")}), "timedelta"),
        (lambda: Window({"n": Session(-1)}), "0 or more"),
        (lambda: Window({"n": Session(30)}, order_by="day"), "timedelta"),
        (lambda: Window({"n": Running("name", "sum")}), "'name' is string"),
        (lambda: Window({"n": Lag("X")}), "Did you mean 'x'"),
        (lambda: Window({"name": Rank()}, by="x"), "field 'name'"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(make, message):
    records = mr.from_records([{"x": 1, "name": "a", "day": dt.date(2024, 1, 1)}])
    with pytest.raises((TypeError, ValueError, mr.Error), match=message):
        records | make()


@pytest.mark.slow
def test_with_no_key_and_no_order_both_passes_cut_the_input_alike(tmp_path):
    """The first pass reads fewer fields, and no function of the user's follows it."""
    records = [{"x": n, "text": f"{n:0200}"} for n in range(6000)]
    for start in range(0, 6000, 1000):
        table = pa.Table.from_pylist(records[start : start + 1000])
        pq.write_table(table, tmp_path / f"{start}.parquet", row_group_size=250, compression=None)
    window = Window({"n": RowNumber(), "next": Lead("x")})
    wanted = [record for record in records if record["x"] >= 300]
    expected = [r | {"n": r["x"] - 299, "next": r["x"] + 1} for r in wanted]
    expected[-1]["next"] = None
    for split_size in None, "120KB":
        with mr.Engine(workers=2, split_size=split_size):
            windowed = mr.read(tmp_path).filter(mr.field("x") >= 300) | window
            assert windowed.map(dict).collect() == expected


class WithABadSplit(mr.Source):
    schema = pa.schema({"x": pa.int64()})

    def splits(self, size):
        return [1, 2, 3, 4]

    def read(self, split, fields):
        if split == 2:
            raise OSError("bad disk")
        yield pa.record_batch({"x": [split]})


def test_a_split_that_is_left_out_does_not_shift_the_others():
    window = Window({"n": RowNumber(), "all": Overall("x", "sum")})
    with mr.Engine(backend="inline", attempts=1, max_failed_maps=0.5):
        found = [tuple(record.values()) for record in mr.read(WithABadSplit()) | window]
    assert found == [(1, 1, 8), (3, 2, 8), (4, 3, 8)]
