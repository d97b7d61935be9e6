"""What `write` stores, `mr.read` gives back."""

from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from tests.support import comparable, engines

LETTERS = st.sampled_from("\"',;|\t\r\n\\<&>[]{}= 07.-\u2028\ufeff") | st.characters(
    min_codepoint=32, exclude_categories=["Cs"], exclude_characters="\ufffe\uffff"
)
TIMES = st.datetimes(datetime(1000, 1, 1))
SIMPLE = {
    pa.int64(): st.integers(-(2**63), 2**63 - 1),
    pa.uint8(): st.integers(0, 255),
    pa.float64(): st.floats(),
    pa.bool_(): st.booleans(),
    pa.string(): st.text(LETTERS, max_size=6),
    pa.binary(): st.binary(max_size=4),
    pa.date32(): st.dates(),
    pa.time64("us"): st.times(),
    pa.timestamp("us"): TIMES,
    pa.timestamp("us", "UTC"): TIMES.map(lambda time: time.replace(tzinfo=UTC)),
    pa.duration("us"): st.timedeltas(timedelta(-9999), timedelta(9999)),
    pa.decimal128(30, 2): st.decimals(-(10**27), 10**27, places=2),
}


def structs(kinds):
    return st.dictionaries(st.sampled_from(["a", "b", "é"]), kinds, min_size=1).map(pa.struct)


KINDS = st.recursive(
    st.sampled_from(list(SIMPLE)), lambda inner: inner.map(pa.list_) | structs(inner), max_leaves=3
)


def values(kind):
    if pa.types.is_struct(kind):
        return st.fixed_dictionaries({f.name: st.none() | values(f.type) for f in kind})
    if pa.types.is_list(kind):
        return st.lists(st.none() | values(kind.value_type), max_size=3)
    return SIMPLE[kind]


@st.composite
def tables(draw):
    kind = draw(structs(KINDS))
    return pa.Table.from_pylist(draw(st.lists(values(kind), max_size=5)), pa.schema(kind))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.csv", {"keep_blank_rows": True}),
        ("a.tsv.gz", {"keep_blank_rows": True}),
        ("a.jsonl", {}),
        ("a.json.zst", {}),
        ("a.xml", {"row": "row"}),
        ("a.parquet", {}),
    ],
)
@given(table=tables(), engine=engines())
def test_any_table_comes_back_given_its_types(folder, name, options, table, engine):
    with engine:
        mr.from_arrow(table).write(folder / name, overwrite=True)
        back = mr.read(folder / name, types=table.schema, **options).to_arrow()
    assert back.schema == table.schema
    assert comparable(back.to_pylist()) == comparable(table.to_pylist())


WORDS = st.text(LETTERS, max_size=6).map("w{}".format)
RECORDS = st.fixed_dictionaries(
    {"n": SIMPLE[pa.int64()], "x": st.floats(), "yes": st.booleans(), "word": st.none() | WORDS}
)
NESTED = st.fixed_dictionaries({"one": RECORDS, "many": st.lists(RECORDS, min_size=1, max_size=2)})


@pytest.mark.parametrize(
    ("name", "options", "shape"),
    [
        ("b.csv", {}, RECORDS),
        ("b.jsonl", {}, NESTED),
        ("b.json", {}, NESTED),
        ("b.xml", {"row": "row"}, NESTED),
    ],
    ids=["csv", "jsonl", "json", "xml"],
)
@settings(max_examples=20)
@given(data=st.data(), engine=engines())
def test_common_types_come_back_undeclared(folder, name, options, shape, data, engine):
    records = data.draw(st.lists(shape, min_size=1, max_size=4))
    with engine:
        mr.from_records(records).write(folder / name, overwrite=True)
        back = mr.read(folder / name, **options).collect()
    assert comparable(without_nulls(back)) == comparable(without_nulls(records))


def without_nulls(value):
    """XML leaves no trace of a field that is null in every record."""
    if isinstance(value, dict):
        return {name: without_nulls(item) for name, item in value.items() if item is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


LINES = st.text(LETTERS.filter(lambda letter: letter not in "\r\n\ufeff"), max_size=30)


@given(st.lists(LINES, min_size=1), st.sampled_from(["c.txt", "c.txt.bz2", "c.txt.xz"]), engines())
def test_lines_come_back(folder, lines, name, engine):
    records = [{"line": line} for line in lines]
    with engine:
        mr.from_records(records).write(folder / name, overwrite=True)
        assert mr.read(folder / name).collect() == records
