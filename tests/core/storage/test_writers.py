"""What each format writes, as our readers and other programs see it."""

import csv
import datetime
import decimal
import gzip
import json

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from mrcore.errors import Error
from tests.core.storage.direct import read, tree, write
from tests.support import comparable

TEXT = st.text(st.sampled_from("a1 ,;\t\r\n\"'\\<&=é\x85\u2028\ufeff😀"), max_size=6)
TEXT |= st.sampled_from(["007", "NA", "true", "2020-01-01"])
SCALARS = {
    pa.string(): TEXT,
    pa.int64(): st.integers(-(2**63), 2**63 - 1),
    pa.float64(): st.floats(),
    pa.bool_(): st.booleans(),
    pa.date32(): st.dates(),
    pa.time64("us"): st.times(),
    pa.timestamp("us"): st.datetimes(),
    pa.timestamp("us", "UTC"): st.datetimes(timezones=st.just(datetime.UTC)),
    pa.duration("us"): st.integers(-(10**15), 10**15),
    pa.decimal128(20, 9): st.decimals(-(10**10), 10**10, places=9),
    pa.binary(): st.binary(max_size=4),
}
NESTED = {
    pa.list_(pa.string()): st.lists(st.none() | TEXT, max_size=3),
    pa.list_(pa.list_(pa.int64())): st.lists(st.none() | st.lists(st.integers(0, 9), max_size=2)),
    pa.struct({"s": pa.string()}): st.fixed_dictionaries({"s": st.none() | TEXT}),
    pa.list_(pa.struct({"n": pa.int64(), "l": pa.list_(pa.string())})): st.lists(
        st.fixed_dictionaries({"n": st.integers(0, 9), "l": st.lists(TEXT, max_size=2)}), max_size=2
    ),
}


@st.composite
def tables(draw, kinds):
    count = draw(st.integers(1, 4))
    chosen = draw(st.lists(st.sampled_from(list(kinds)), min_size=1, max_size=4))
    columns = [
        pa.array(draw(st.lists(kinds[kind] | st.none(), min_size=count, max_size=count)), kind)
        for kind in chosen
    ]
    return pa.table(columns, list("abcd")[: len(chosen)]).slice(draw(st.integers(0, 1)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ({"format": "parquet"}, SCALARS | NESTED),
        ({"format": "jsonl"}, SCALARS | NESTED),
        ({"format": "json"}, SCALARS | NESTED),
        ({"format": "csv"}, SCALARS),
        ({"format": "csv", "delimiter": ";"}, SCALARS),
        ({"format": "tsv"}, SCALARS),
        ({"format": "xml"}, SCALARS),
        ({"format": "xml", "row": "post"}, SCALARS | NESTED),
    ],
    ids=lambda value: "-".join(map(str, value.values())) if "format" in value else "",
)
@given(data=st.data())
def test_a_folder_of_any_format_reads_back_the_same(tmp_path, options, kinds, data):
    table = data.draw(tables(kinds))
    write(tmp_path / "out", table, table, overwrite=True, **options)
    assert comparable(read(tmp_path / "out", size=50)) == comparable(table.to_pylist() * 2)


@pytest.mark.parametrize("packing", ["", ".gz", ".bz2", ".xz", ".ZST"])
@pytest.mark.parametrize("extension", ["parquet", "jsonl", "json", "csv", "tsv", "txt", "xml"])
def test_one_file_reads_back_with_or_without_records(tmp_path, extension, packing):
    table, path = pa.table({"line": ["a", "é b"]}), tmp_path / f"a.{extension}{packing}"
    for written in (table, table.slice(0, 0), pa.table({})):
        write(path, written, overwrite=True)
        assert read(path) == written.to_pylist()
    assert tree(tmp_path) == [path.name]


def test_a_folder_remembers_the_header_that_its_parts_lack(tmp_path):
    write(tmp_path / "out", {"n": [1], "s": ["a"]}, format="tsv", header=False)
    assert (tmp_path / "out/part-00000.tsv").read_text() == "1\ta\n"
    assert read(tmp_path / "out") == read(tmp_path / "out", format="tsv") == [{"n": 1, "s": "a"}]


def test_the_parts_of_a_folder_can_be_compressed(tmp_path):
    write(tmp_path / "out", {"k": [1], "n": [2]}, format="csv", compression="gz", partition_by="k")
    assert gzip.decompress((tmp_path / "out/k=1/part-00000.csv.gz").read_bytes()) == b"n\n2\n"
    assert read(tmp_path / "out") == [{"k": 1, "n": 2}]


@given(st.lists(st.text() | TEXT, min_size=1), st.text(min_size=1))
def test_python_reads_any_text_in_our_json_and_csv(tmp_path, values, name):
    for extension in ("jsonl", "json", "csv"):
        write(tmp_path / f"a.{extension}", {name: values}, overwrite=True)
    expected = [{name: value} for value in values]
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())) == expected
    assert json.loads((tmp_path / "a.json").read_text()) == expected
    with open(tmp_path / "a.csv", newline="", encoding="utf-8-sig") as file:
        assert list(csv.DictReader(file)) == expected


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array([1500], pa.timestamp("ms")), '"1970-01-01T00:00:01.500"'),
        (pa.array([0], pa.timestamp("s", "Asia/Tokyo")), '"1970-01-01T00:00:00Z"'),
        (pa.array([-90_500], pa.duration("ms")), '"-PT90.5S"'),
        (pa.array([-1.0]), "-1.0"),
        (pa.array([decimal.Decimal("1.50")]), "1.50"),
        (pa.array([b"\xff"]), '"/w=="'),
        (pa.array([{}], pa.struct([])), "{}"),
        (pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int8())), '[{"key":"k","value":1}]'),
    ],
)
def test_how_values_are_spelt(tmp_path, column, expected):
    write(tmp_path / "a.jsonl", {"v": column})
    assert (tmp_path / "a.jsonl").read_text() == f'{{"v":{expected}}}\n'


def test_json_warns_of_nan(tmp_path):
    (warning,) = write(tmp_path / "a.jsonl", {"v": [float("nan"), float("-inf")]})
    assert "strict JSON" in warning
    assert (tmp_path / "a.jsonl").read_text() == '{"v":NaN}\n{"v":-Infinity}\n'


def test_csv_keeps_null_and_empty_text_apart(tmp_path):
    write(tmp_path / "a.csv", {"n": [1, 2], "s": [None, ""], "l": [["a"], None]})
    assert (tmp_path / "a.csv").read_text() == 'n,s,l\n1,,"[""a""]"\n2,"",\n'
    assert [record["s"] for record in read(tmp_path / "a.csv")] == [None, ""]
    query = "select s from read_csv(?, allow_quoted_nulls=false)"
    assert duckdb.execute(query, [str(tmp_path / "a.csv")]).fetchall() == [(None,), ("",)]


def test_xml_is_well_formed_and_tells_null_from_empty(tmp_path):
    text = '<a> & "b"\r\n\t]]>'
    table = {"عنوان": [text, None], "l": [[text, "", None], []], "s": [{"n": 1}, None]}
    write(tmp_path / "a.xml", table, root="posts", row="post")
    first, second = etree.parse(tmp_path / "a.xml").xpath("/posts/post")
    assert (first.get("عنوان"), first.find("s").attrib) == (text, {"n": "1"})
    assert [(item.text, item.values()) for item in first.find("l")] == [
        (text, []),
        (None, []),
        (None, ["true"]),
    ]
    assert etree.tostring(second).strip() == b"<post><l/></post>"


def test_characters_that_xml_forbids_are_refused_kept_or_replaced(tmp_path):
    path, table = tmp_path / "a.xml", {"s": ["fine", "a\x1b\0\uffff"]}
    with pytest.raises(Error, match=r"'s' holds U\+001B.*controls="):
        write(path, table)
    write(path, table, controls="reference")
    assert [record["s"] for record in read(path)] == table["s"]
    write(path, table, controls="replace", overwrite=True)
    assert etree.parse(path).xpath("//@s") == ["fine", "a\ufffd\ufffd\ufffd"]


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("a.xml", {"first name": [1]}, "'first name'. Rename"),
        ("a.xml", {"l": [[{"a:b": 1}]]}, "'a:b'"),
        ("a.xml", {"xmlns": ["a"]}, "'xmlns'"),
        ("a.txt", {"line": ["a"], "n": [1]}, "Select one"),
        ("a.txt", {"line": ["a\nb"]}, "line break"),
        ("a.txt", {"line": ["a\rb"]}, "line break"),
        ("a.txt", {"line": ["a", None]}, "has a null"),
        ("a.parquet", {"s": [{}]}, "cannot hold field 's'"),
        ("a.parquet", pa.table({"n": [1]}).select([]), "no fields"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, name, table, message):
    with pytest.raises(Error, match=message):
        write(tmp_path / name, table)
    assert list(tmp_path.iterdir()) == []
