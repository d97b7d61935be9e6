"""Text stays text in a spreadsheet, and a name gets the kind of output that it shows."""

import csv
import json
import zipfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

import mrcore as mr
from mrcore.formats.xlsx import writer
from mrpatterns import pig
from mrpatterns.meta import Workflow

FORMULAS = [
    *("=1+1", " =A1", "\t=a", "\r\n=a", "@SUM(A1)", "+sum(1)", "-2 + 3 * LEN(A1)", "- (ÜBER.X(1))"),
    *('+"a b"&T(1)', "+cmd|' /C calc'!A0", "-2+3+cmd|'x'!A0", '-a b&HYPERLINK ("x")'),
]
ORDINARY = [
    *("@ann thanks", "+1 for this", "@ann (see above)", "@ann try print(x)", "- one item", "-5"),
    *("+44 (20) 7946 0000", "-1e5", "a=b", "=", "-", "@ann a | b! Yes", "SUM(A1)", "\tindented"),
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mr.Engine(backend="inline"):
        yield


def column(values, kind=None):
    return mr.from_arrow(pa.table({"a": pa.array(values, kind)}))


def csv_cells(path):
    with open(path, newline="", encoding="utf-8") as file:
        return [cell for (cell,) in csv.reader(file)]


def sheet_cells(dataset):
    dataset.write("out.xlsx", overwrite=True)
    return [cell for (cell,) in openpyxl.load_workbook("out.xlsx").active.iter_rows(min_row=2)]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_in_one_file_is_an_error_until_the_option_is_given(text, tmp_path):
    for dataset in column(["fine", None, text]), mr.from_records([{text: 1}]):
        for name in "out.csv", "out.tsv.gz":
            with pytest.raises(mr.Error, match="escape_formulas=True"):
                dataset.write(name)
    assert not list(tmp_path.iterdir())
    for escape, mark in (False, ""), (True, "'"):
        column([text]).write("out.csv", escape_formulas=escape, overwrite=True)
        assert csv_cells("out.csv") == ["a", mark + text]


def test_ordinary_text_and_a_folder_of_parts_need_no_option(caplog):
    column(ORDINARY).write("out.csv")
    assert csv_cells("out.csv") == ["a", *ORDINARY]
    column(FORMULAS).write("parts", "csv")
    assert [record["a"] for record in mr.read("parts")] == FORMULAS
    assert not caplog.messages


def test_escaping_spares_numbers():
    column(["-5", "+1.5e3", "-x", "a=b"]).write("out.csv", escape_formulas=True)
    assert csv_cells("out.csv") == ["a", "-5", "+1.5e3", "'-x", "a=b"]


def stored_by_pig(texts, setting=""):
    Path("in.json").write_text("".join(json.dumps({"a": text}) + "\n" for text in texts))
    load = "a = LOAD 'in.json' USING JsonLoader('a:chararray');"
    Path("s.pig").write_text(f"{setting} {load} rmf o; STORE a INTO 'o' USING CSVExcelStorage();")
    pig.run("s.pig")
    return csv_cells("o/part-00000")


@pytest.mark.parametrize("text", ["=1+1", '@SUM(1,"a")', "two lines\n=1+1"])
def test_pigs_excel_storage_has_the_same_rule(text):
    with pytest.raises(mr.Error, match=r"SET mrpatterns\.escape_formulas"):
        stored_by_pig([text])
    *before, last = text.split("\n")
    for escape, mark in ("false", ""), ("TRUE", "'"):
        found = stored_by_pig([text, "-5"], f"SET mrpatterns.escape_formulas {escape};")
        assert found == [*before, mark + last, "-5"]


def test_pig_stores_ordinary_text_as_it_is():
    assert stored_by_pig(ORDINARY) == ORDINARY


TEXTS = [*FORMULAS, "{=A1}", "007", "http://a.example", "<r><t>x</t></r>", "_x0041_", "\0", " a "]


@given(st.lists(st.sampled_from(TEXTS) | st.text(min_size=1), min_size=1, max_size=20))
def test_text_in_a_workbook_is_that_text(texts):
    cells = sheet_cells(column(texts))
    assert [unescape(cell.value) for cell in cells] == texts
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


MOMENT = datetime(2024, 2, 29, 23, 59, 58, 125_000)


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        ([None, 0, -(10**15) + 1, 10**15 + 1], None, [None, 0, -(10**15) + 1, "1000000000000001"]),
        ([0.1 + 0.2, 1e300, float("nan"), -np.inf], None, [0.1 + 0.2, 1e300, "NaN", "-Infinity"]),
        ([7.3], pa.float32(), [7.3]),
        ([Decimal("19.99"), Decimal(f"{10**15}.01")], None, [19.99, f"{10**15}.01"]),
        ([False, None, True], None, [False, None, True]),
        ([date(1900, 3, 1), date(1899, 1, 1)], None, [datetime(1900, 3, 1), "1899-01-01"]),
        ([None, MOMENT], pa.timestamp("ns"), [None, MOMENT]),
        ([datetime(2024, 1, 2, tzinfo=UTC)], pa.timestamp("s", "UTC"), ["2024-01-02T00:00:00Z"]),
        ([time(12, 30, 1)], None, [time(12, 30, 1)]),
        ([timedelta(seconds=-90)], None, ["-PT90S"]),
        ([["c#"]], None, ['["c#"]']),
    ],
)
def test_a_value_is_a_cell_of_its_kind_or_else_its_exact_text(values, kind, expected):
    assert [cell.value for cell in sheet_cells(column(values, kind))] == expected


def test_a_workbook_with_no_records_has_its_header():
    column([], pa.int64()).write("out.XLSX")
    assert list(openpyxl.load_workbook("out.XLSX").active.values) == [("a",)]
    assert zipfile.ZipFile("out.XLSX").testzip() is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: column(np.arange(1 << 20)), "1,048,575 records"),
        (lambda: column(["a", "x" * 32_768]), "'a' has 32,768 characters"),
        (lambda: column(["😀" * 16_384]), "32,768 characters"),
        (lambda: column([["x" * 20_000] * 2]), "a cell holds"),
        (lambda: mr.from_records([dict.fromkeys(map(str, range(16_385)), 1)]), "16,384 fields"),
    ],
)
def test_more_than_a_sheet_holds_is_refused_before_any_cell(make, message, tmp_path, monkeypatch):
    monkeypatch.delattr(writer, "_Sheet")
    with pytest.raises(mr.Error, match=message):
        make().write("out.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_longest_text_that_a_cell_holds_is_whole():
    assert [cell.value for cell in sheet_cells(column(["é" * 32_767]))] == ["é" * 32_767]


@pytest.mark.parametrize("name", ["a.html", "a.SQLite", "a.csv.zip", "a.cvs", "a.7z", "a.delta"])
def test_an_extension_that_cannot_be_written_needs_a_format_or_a_slash(name, tmp_path):
    with pytest.raises(ValueError, match="end the name in /"):
        column([1]).write(name)
    assert not list(tmp_path.iterdir())
    column([1]).write(f"{name}/")
    column([2]).write(name, append=True)  # a folder that is there goes on growing
    column([1, 2]).write(f"other-{name}", "jsonl")
    assert mr.read(name).collect() == mr.read(f"other-{name}").collect() == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize("name", ["v1.2", "2024.01.31", "sales.v2", ".kept", "ai.stackexchange"])
def test_a_dot_alone_makes_no_extension(name, tmp_path):
    column([1]).write(name)
    assert (tmp_path / name / "_SUCCESS").exists()


@pytest.mark.parametrize("name", ["out", "out.xlsx/", "out.xlsx.gz"])
def test_a_workbook_is_no_folder_and_is_not_compressed(name):
    with pytest.raises(ValueError, match="one file"):
        column([1]).write(name, "xlsx")


def test_a_workflow_writes_a_workbook_again_only_if_it_is_gone():
    flow = Workflow("flow")
    flow.step("report", column([1, 2]).sink("out.xlsx", overwrite=True))
    assert flow.run().ran == ["report"]
    assert flow.run().ran == []
    Path("out.xlsx").unlink()
    assert flow.run().ran == ["report"]
    assert Path("out.xlsx").exists()
    with pytest.raises(mr.Error, match="a workbook cannot be read back"):
        mr.Engine.current().run(column([3]).sink("other.xlsx")).outputs[0].collect()
