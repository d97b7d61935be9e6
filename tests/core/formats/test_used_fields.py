"""A job infers only the fields that it uses, and gets the types that full inference would give."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.formats.csv.source import CsvSource
from mrcore.formats.json.source import JsonLinesSource
from mrcore.formats.text import cell_types, inferred
from mrcore.formats.text.lines import EncodedSource
from mrpatterns.joins import Join

DOUBTFUL = {
    "a.csv": "n,day\n1,01/02/2024\n2,03/04/2024\n",
    "a.jsonl": '{"n":1,"day":1}\n{"n":2,"day":"x"}\n',
    "a.xml": '<t><r n="1" day="01/02/2024"/><r n="2"/></t>',
}
CELLS = ["0", "7", "-12", "-0", "007", "1.5", "1.", ".5", "-.5", "00.5", "1.234", "1,5", "1/2", "-"]
CELLS += ["", "x", "1e3", "0x1", "+1", "9" * 16, "2024-01-02", "2024-13-01", "true", "nan", "NA"]
VALUES = [0, 7, 1.5, -0.0, 2**53 + 1, 2**70, None, "x", "2024-01-02", True, [1], {"k": 1}]


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline"):
        yield


def outcome(compute):
    try:
        table = compute()
    except mr.InputError:
        return "refused"
    return table.schema, repr(table.to_pylist())


def assert_as_if_all_were_inferred(path, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cell_types.loops, "plain_numbers", lambda texts: None)
        expected = outcome(lambda: mr.read(path).to_arrow().select(["v"]))
    with pytest.MonkeyPatch.context() as patch, mr.Engine(backend="inline", split_size=size):
        patch.setattr(EncodedSource, "block_size", 8)
        assert outcome(mr.read(path).select("v").to_arrow) == expected


@given(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3), st.sampled_from([12, 1000]))
def test_a_csv_column_gets_the_same_type_and_values(folder, cells, size):
    (folder / "a.csv").write_text("n;v\n" + "".join(f"1;{cell}\n" * 3 for cell in cells))
    assert_as_if_all_were_inferred(folder / "a.csv", size)


@given(st.lists(st.sampled_from(VALUES), min_size=1, max_size=3), st.sampled_from([30, 1000]))
def test_a_json_field_gets_the_same_type_and_values(folder, values, size):
    lines = ['{"n":1}', *(json.dumps({"n": 1, "v": value}) for value in values)]
    (folder / "a.jsonl").write_text("\n".join(lines))
    assert_as_if_all_were_inferred(folder / "a.jsonl", size)


@pytest.mark.parametrize("name", DOUBTFUL)
@pytest.mark.parametrize("types", [{}, {"other": int}])
def test_a_doubt_about_an_unused_field_stops_no_job(tmp_path, name, types):
    content = DOUBTFUL[name].replace("n,day", "n,day,other").replace("2024\n", "2024,1\n")
    (tmp_path / name).write_text(content)
    dataset = mr.read(tmp_path / name, types=types, **({"row": "r"} if "xml" in name else {}))
    assert dataset.select("n").collect() == [{"n": 1}, {"n": 2}]
    assert dataset.count() == 2
    with pytest.raises(mr.InputError, match="field 'day'"):
        dataset.select("day").collect()


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_misspelt_field_still_gets_a_suggestion(tmp_path, name):
    mr.from_records([{"score": 1, "id": 2}]).write(tmp_path / name)
    with pytest.raises(mr.Error, match="Did you mean 'score'"):
        mr.read(tmp_path / name).select("id", "scor").count()


def test_a_late_field_of_only_nulls_keeps_its_name_in_a_join(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"k":1}\n' * 5000 + '{"k":2,"x":null}\n')
    joined = Join("k", "k")(mr.read(tmp_path / "a.jsonl"), mr.from_records([{"k": 2, "x": 5}]))
    assert joined.select("x").collect() == [{"x": None}]


@pytest.mark.parametrize(("name", "source"), [("a.csv", CsvSource), ("a.jsonl", JsonLinesSource)])
def test_what_inference_parsed_is_not_parsed_again_if_it_fits(tmp_path, monkeypatch, name, source):
    records = [{"n": n, "x": n / 4, "s": f"s{n}"} for n in range(2000)]
    mr.from_records([record | {"unused": 1} for record in records]).write(tmp_path / name)
    again, batches = [], source.batches
    monkeypatch.setattr(source, "batches", lambda *args: again.append(args) or batches(*args))
    for memory, parsed_again in (None, False), (20_000, True):
        with mr.Engine(backend="inline", split_size=10_000, memory=memory):
            assert mr.read(tmp_path / name).select("n", "x", "s").collect() == records
        assert bool(again) == parsed_again


def test_rows_that_are_left_out_are_counted_once_in_a_narrow_job(tmp_path):
    (tmp_path / "a.csv").write_text("n,v,w\n1,2,3\n,,\n1,2,3,4\n,,5\n")
    run = mr.Engine.current().run(mr.read(tmp_path / "a.csv", on_error="skip").select("n", "v"))
    assert run.outputs[0].collect() == [{"n": 1, "v": 2}, {"n": None, "v": None}]
    assert [run.counters["mrcore"][name] for name in ("BLANK_ROWS", "MALFORMED_RECORDS")] == [1, 1]


def test_keys_that_are_data_stop_no_job_that_leaves_them_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(inferred, "MAX_FIELDS", 10)
    lines = (json.dumps({"n": n, "by_user": {f"user {n}": 1}}) for n in range(20))
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert mr.read(tmp_path / "a.jsonl").select("n").collect() == [{"n": n} for n in range(20)]
