import csv
import io
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrcore.errors import Error, InputError
from mrcore.formats.files.splits import MAX_RECORD
from tests.core.formats.reading import read

any_size = pytest.mark.parametrize("size", [1, 1 << 20])
CLEAN = 'id,name,score,day\n1,"Lee, Ann",1234.5,2024-01-31\n2,Zoë,-7.25,2024-02-01\n'
RECORDS = [
    {"id": 1, "name": "Lee, Ann", "score": 1234.5, "day": date(2024, 1, 31)},
    {"id": 2, "name": "Zoë", "score": -7.25, "day": date(2024, 2, 1)},
]
SEMICOLONS = "id;name;score;day\n1;Lee, Ann;1.234,5;31.01.2024\n2;Zoë;-7,25;01.02.2024\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


def column(path, *cells, **options):
    text = "n,v\n" + "".join(f'1,"{cell}"\n' for cell in cells)
    return read(path, text, **options).column("v")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "\n,,,\n" + CLEAN.replace("\n", "\n\n   \n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("day\n", "day,,\n"),
        CLEAN.replace("31\n", "31,\n"),
        CLEAN.replace(",", ", ").replace(",  ", ", "),
        CLEAN.replace("id,name", "id ,name "),
        CLEAN.replace("1234.5", '"1,234.5"').replace("-7.25", " −7.25 "),
        CLEAN.replace("2024-01-31", "1/31/2024").replace("2024-02-01", "2/1/2024"),
        CLEAN.replace("2024-01-31", "31 Jan 2024").replace("2024-02-01", "2024/02/01"),
        SEMICOLONS,
        "Scores\n\n" + CLEAN,
        "scores\n" + CLEAN,
        "Scores, 2024\n" + SEMICOLONS,
        "Scores,,,\n,,,\n" + CLEAN,
        "From:,Ann\nOn:,Monday\n\n" + CLEAN,
        "# Exported on Monday\n# by Ann\n" + CLEAN,
        "sep=;\n" + SEMICOLONS.replace("1.234", "1\xa0234"),
        SEMICOLONS.replace(";", "\t").replace("1.234,5", "1234.5").replace("7,25", "7.25"),
    ],
)
@any_size
def test_a_resaved_file_gives_the_clean_result(path, text, size):
    assert read(path, text, split=size, block=size).records == RECORDS


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        ("who,who,how,how\n" + CLEAN, "named 'who'.*skip_rows=1", {"skip_rows": 1}),
        (CLEAN.encode("cp1252"), "line 3: .*not utf-8.*encoding=", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "line 1: .*not utf-8.*encoding=", {"encoding": "utf-16"}),
        (
            CLEAN.replace("1234.5", '"1234,5"').replace("-7.25", '"-7,25"'),
            "decimal=",
            {"decimal": ","},
        ),
        (
            SEMICOLONS.replace(".2024", ".24"),
            "line 2: '31.01.24'.*date_format=\"%d.%m.%y\"",
            {"date_format": "%d.%m.%y"},
        ),
    ],
)
def test_an_unclear_file_names_the_option_that_settles_it(path, content, message, options):
    with pytest.raises(InputError, match=message):
        read(path, content)
    assert read(path, **options).records == RECORDS


@any_size
@pytest.mark.parametrize(
    "cells",
    [
        ["1", "007"],
        ["1", "12345678901234567890"],
        ["1", "9999999999999999999"],
        ["NA", "null"],
        ["+4712345678"],
        ["0x10"],
        ["12e999"],
        ["192.168.100.200"],
        ["2024-01-02T03:04:05", "2024-01-02T03:04:05Z"],
    ],
)
def test_text_that_a_type_would_bend_stays_text(path, cells, size):
    assert column(path, *cells, block=size) == cells


@any_size
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "", "9007199254740993"], [1, None, 9007199254740993]),
        (["1", "2", "1e3", "1.234"], [1.0, 2.0, 1000.0, 1.234]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["TRUE", "false"], [True, False]),
        (["2024-01-02", "2024-01-02 03:04"], [datetime(2024, 1, 2), datetime(2024, 1, 2, 3, 4)]),
        (["2024-01-02T03:00:00+01:00"], [datetime(2024, 1, 2, 2, tzinfo=UTC)]),
        (["1/2/2024 3:04 PM", "1/13/2024"], [datetime(2024, 1, 2, 15, 4), datetime(2024, 1, 13)]),
    ],
)
def test_types_are_settled_over_all_rows(path, cells, values, size):
    assert column(path, *cells, block=size) == values
    assert type(column(path, *cells)[0]) is type(values[0])


def test_day_and_month_are_never_guessed(path):
    for cells in ["01/02/2024"], ["13/02/2024", "02/13/2024"]:
        with pytest.raises(InputError, match=r'"%d/%m/%Y" or date_format="%m/%d/%Y"'):
            column(path, *cells)
    assert column(path, "01/02/2024", date_format="%d/%m/%Y") == [date(2024, 2, 1)]
    assert column(path, "01/02/2024", types={"v": str}) == ["01/02/2024"]
    assert column(path, "20240201", date_format="%Y%m%d") == [date(2024, 2, 1)]
    for wrong in "01/02/24", "31/02/2024", "01/02/2024 10:00":
        with pytest.raises(InputError, match="cannot be read as date"):
            column(path, wrong, date_format="%d/%m/%Y", types={"v": date})


def test_a_mark_that_may_separate_thousands_is_never_guessed(path):
    for text in 'n,v\n1,"1,234"\n', "n;v\n1;1.234\n":
        with pytest.raises(InputError, match=r"line 2: '1.234' .* two ways.*decimal="):
            read(path, text)
    assert read(path, decimal=",").column("v") == [1234]
    assert read(path, decimal=".").column("v") == [1.234]


@any_size
@pytest.mark.parametrize("word", ["NA", "N/A", "#N/A", "NULL", "\\N", " n/a ", "null"])
def test_a_word_for_null_is_null_among_numbers_or_dates(path, word, size):
    assert column(path, word, word, "9", block=size) == [None, None, 9]
    assert column(path, "0.5", word, block=size) == [0.5, None]
    assert column(path, word, "31/01/2024", block=size) == [None, date(2024, 1, 31)]
    assert column(path, word, "20240131", date_format="%Y%m%d") == [None, date(2024, 1, 31)]
    assert column(path, word, "7", types={"v": int}) == [None, 7]
    assert column(path, word, "7", types={"v": str}) == [word, "7"]
    for others in [], ["DE"], ["007"], ["1", "2", "soon"]:
        assert column(path, word, *others, block=size) == [word, *others]


def test_unquoted_empty_is_null_and_quoted_empty_is_text(path):
    assert read(path, 'n,v\n1,\n2,""\n3, a \n').column("v") == [None, "", " a "]


def test_rows_with_no_value_are_counted_or_kept(path):
    found = read(path, "n,v\n1,2\n,\n")
    assert (len(found.records), found.counters) == (1, {"BLANK_ROWS": 1})
    assert read(path, "n\n1\n\n2\n", keep_blank_rows=True).column("n") == [1, None, 2]


def test_a_row_of_named_nulls_is_a_record(path):
    assert read(path, "n\n1\nNA\n", nulls=["NA"]).column("n") == [1, None]


def test_columns_that_differ_only_in_case_between_files_are_one_field(tmp_path):
    (tmp_path / "1.csv").write_text("id,a,A\n1,2,3\n")
    (tmp_path / "2.csv").write_text("ID,x\n2,5\n")
    assert read(tmp_path).column("id") == [1, 2]
    assert read(tmp_path).column("A") == [3, None]
    assert read(tmp_path, types={"id": int}, fields=["id"]).column("id") == [1, 2]
    (tmp_path / "3.csv").write_text("id,X\n3,6\n")
    with pytest.raises(InputError, match="'x' and some 'X'"):
        read(tmp_path)
    assert read(tmp_path, types={"x": int}).column("x") == [None, 5, 6]


def test_columns_get_names(path):
    assert read(path, ",a\n0,1\n").records == [{"column_1": 0, "a": 1}]
    assert read(path, "0,1\n", header=False).records == [{"column_1": 0, "column_2": 1}]
    assert read(path, header=["a", "b"]).records == [{"a": 0, "b": 1}]
    assert read(path, "a,b\n").schema.names == ["a", "b"]
    assert read(path, "").records == []


def test_files_with_other_columns_are_unified(tmp_path):
    (tmp_path / "1.csv").write_text("a,b\n1,2\n")
    (tmp_path / "2.csv").write_text("c;a\nx;0,5\n")
    assert read(tmp_path).records == [
        {"a": 1.0, "b": 2, "c": None},
        {"a": 0.5, "b": None, "c": "x"},
    ]


@pytest.mark.parametrize("fields", [None, ["Score"]])
def test_a_misspelt_field_in_types_suggests_the_right_one(path, fields):
    with pytest.raises(Error, match="Did you mean 'score'"):
        read(path, CLEAN, types={"Score": float}, fields=fields)


cells = st.text(st.sampled_from('a,"\n\r;\ufeff '), min_size=1)


@settings(max_examples=100)
@given(st.lists(st.tuples(cells, cells), max_size=6), st.integers(1, 30), st.integers(1, 30))
def test_a_quoted_cell_is_never_cut(folder, rows, split, block):
    out = io.StringIO()
    csv.writer(out).writerows([("a", "b"), *rows])
    options = {"types": {"a": str, "b": str}, "delimiter": ",", "quote": '"'}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mrcore.formats.csv.header.SAMPLE_BYTES", 4)
        found = read(folder / "a.csv", out.getvalue(), split=split, block=block, **options)
    assert [(record["a"], record["b"]) for record in found.records] == rows


@pytest.mark.slow
def test_an_error_in_a_later_split_gives_its_line(path):
    text = "n,v\n" + '1,"x\nz,y"\n' * 60_000
    found = read(path, text, split=100_000, block=50_000)
    assert found.splits > 2
    assert found.column("v") == ["x\nz,y"] * 60_000
    with pytest.raises(InputError, match="line 120002: 'z' in field 'n'"):
        read(path, text + "z,z", split=100_000, block=50_000, types={"n": int})


@any_size
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"2\n", "has 1 cells, and the header has 2"),
        (b"2,b,c\n", "has 3 cells"),
        (b'2,"b"c\n', "follows the closing quote"),
        (b'2,"b\n3,c\n', "never closed, and takes in the last 2 lines"),
    ],
)
def test_a_malformed_row_is_an_error_or_is_counted_once(path, size, row, cause):
    with pytest.raises(InputError, match=f"a.csv, line 5: .*{cause}"):
        read(path, b'n,v\n1,"a\nb"\n2,5" nail\n' + row, block=size)
    found = read(path, split=size, block=size, on_error="skip")
    assert (found.column("v"), found.counters) == (["a\nb", '5" nail'], {"MALFORMED_RECORDS": 1})


def test_an_unreadable_value_is_an_error_or_a_counted_null(path):
    with pytest.raises(InputError, match=r"line 3: '0x10' in field 'v' cannot be read as int64"):
        column(path, "007", "0x10", types={"v": int})
    found = read(
        path, "v\n007\n1.5\n+2.0\n99999999999999999999\n", types={"v": int}, on_error="skip"
    )
    assert (found.column("v"), found.counters) == ([7, None, 2, None], {"UNREADABLE_VALUES": 2})


def test_quotes_can_be_plain_text(tmp_path):
    assert read(tmp_path / "a.tsv", 'a\tb\n"x\t"y"\n', quote=None).records == [
        {"a": '"x', "b": '"y"'}
    ]


def test_a_quote_that_swallows_a_large_file_is_refused(path):
    with pytest.raises(InputError, match="line 2: a record is over the limit"):
        read(path, b'a,b\n1,"' + (b"x" * 1023 + b"\n") * (MAX_RECORD // 1000), on_error="skip")


@pytest.mark.parametrize(
    "options",
    [
        {"delimiter": ""},
        {"escape": "ab"},
        {"comment": "\n"},
        {"delimiter": '"'},
        {"decimal": "'"},
        {"skip_rows": -1},
        {"header": ["a", "a"]},
        {"header": 0},
        {"date_format": "dd/mm/yyyy"},
    ],
)
def test_bad_options_are_refused(path, options):
    with pytest.raises((ValueError, TypeError), match=f"{next(iter(options))}="):
        read(path, CLEAN, **options)


@pytest.mark.parametrize("name", ["order_date", "CreationDate", "DOB", "created_at", "Day"])
@pytest.mark.parametrize("last", ["45323", "45323.75"])
def test_serial_numbers_under_the_name_of_a_date_are_doubted(path, name, last):
    note = read(path, f"n,{name}\n1,45322\n2,\n3,{last}\n").doubts[name]
    assert "line 2" in note and "serial number" in note
    assert not read(path, types={name: float}).doubts
    with pytest.raises(InputError, match=r"line 2.*serial number"):
        read(path, types={name: date})


@pytest.mark.parametrize("text", ["updates\n45322\n", "per_day\n45322\n", "date\n45322\n7\n"])
def test_other_numbers_are_not_taken_for_dates(path, text):
    assert not read(path, text, block=8).doubts


@pytest.mark.parametrize("block", [1, None])
@pytest.mark.parametrize(("row", "width"), [("\n", 1), (",\n", 2), (";;\r\n", 3)])
def test_blank_rows_with_no_header_are_kept_or_counted(path, row, width, block):
    nulls = {f"column_{n + 1}": None for n in range(width)}
    kept = read(path, row * 3, header=False, keep_blank_rows=True, block=block)
    assert kept.records == [nulls] * 3
    assert read(path, header=list(nulls), block=block).counters["BLANK_ROWS"] == 3
    late = read(path, row * 3 + "7" + row, header=False, keep_blank_rows=True, block=block)
    assert late.column("column_1") == [None, None, None, 7]


@pytest.mark.parametrize("option", ["header", "keep_blank_rows"])
def test_the_text_no_is_not_a_flag(path, option):
    with pytest.raises((TypeError, ValueError), match="True"):
        read(path, "a\n1\n", **{option: "no"})
