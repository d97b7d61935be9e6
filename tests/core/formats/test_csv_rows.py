"""No row of a CSV file is swallowed, dropped or invented in silence, however it is split."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore.errors import InputError
from mrcore.formats.csv import splits
from mrcore.formats.csv.dialect import Dialect
from tests.core.formats.reading import read

TEXT = {"a": str, "b": str}
any_size = pytest.mark.parametrize("size", [3, 1 << 20])


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(['"', '""', ",", "\n", "\r\n", "x", "\\", "#", '",\n"', '"x"\n'])),
    st.sampled_from([{}, {"escape": "\\"}, {"comment": "#"}, {"delimiter": ",x"}]),
    st.integers(2, 9),
)
def test_each_task_finds_its_own_rows_among_any_quotes(folder, marks, options, size):
    options = {"delimiter": ",", "types": TEXT, "fields": ["a", "b"], "on_error": "skip"} | options
    options["quote"] = '"'
    path, content = folder / "a.csv", f"a{options['delimiter']}b\n" + "".join(marks)

    def outcome(size):
        try:
            found = read(path, content, split=size, block=size, **options)
        except InputError:
            return "refused"
        return found.records, found.counters

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splits, "FIRST_LOOK", size // 2)
        assert outcome(size) == outcome(1 << 20)


@pytest.mark.parametrize("cell", ["plain", '""', '"x\n2,y"'])
def test_a_file_with_declared_types_is_read_in_parallel(tmp_path, monkeypatch, cell):
    monkeypatch.setattr(splits, "MAX_RECORD", 300)  # so that looking back ends at this limit
    monkeypatch.setattr(splits, "FIRST_LOOK", 16)
    content = "a,b\n" + "".join(f"{n},{cell}\n" for n in range(400))
    found = read(tmp_path / "a.csv", content, split=700, types=TEXT, fields=["a", "b"], quote='"')
    assert found.splits > 3
    assert found.records == [{"a": str(n), "b": cell.strip('"')} for n in range(400)]


@any_size
@pytest.mark.parametrize("name", ["a.tsv", "a.csv"])
@pytest.mark.parametrize("last", ["4\tend\n", '4\t5" nail\n'])
def test_a_stray_quote_that_takes_in_rows_stops_the_job(tmp_path, name, size, last):
    content = 'id\ttext\n1\t"Go on\n2\tRain\n3\tStop"\n' + last
    with pytest.raises(InputError, match=r"line 2: a quoted cell takes in 3 lines.*quote=None"):
        read(tmp_path / name, content, split=size, block=size, on_error="skip")
    assert read(tmp_path / name, quote=None).column("id") == [1, 2, 3, 4]
    assert read(tmp_path / name, quote='"').column("id") == [1, 4]


@any_size
@pytest.mark.parametrize("rows", ['1,"Go,a\n2,"",b\n3,Stop",c\n', '1,"Go,a\n2,b,""\n3,Stop",""\n'])
def test_a_stray_quote_is_found_among_quoted_empty_cells(tmp_path, rows, size):
    with pytest.raises(InputError, match="line 2: a quoted cell takes in 3 lines"):
        read(tmp_path / "a.csv", f"id,text,tag\n{rows}4,end,d\n", split=size, block=size)


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Dear Ann,\nhello\n\nBo"\n\n2,x\n',
        'id,text\n1,"Dear Ann\nThanks,Bo"\n2,x\n',
        'name,address\nAnn,"12 Main St\nSalem, OR"\nBo,x\n',
        'poem\n"one\ntwo"\nthree\n',
        '"id","table"\n"1","a\n2,b"\n"2","x"\n',
        'id,code\n1,"f(""a"")\n2,3"\n2,x\n',
        'id,"price\nnet, EUR"\n1,2\n3,4\n',
    ],
)
def test_a_cell_of_several_lines_that_are_no_rows_is_one_cell(tmp_path, content):
    found = read(tmp_path / "a.csv", content)
    assert (len(found.records), found.notes) == (2, [])


@pytest.mark.parametrize("content", ['a,b\nann,"hi\nbo,bye"\n', 'a,"b\nann,hi\nbo,bye"\ncy,x\n'])
def test_a_stray_quote_among_text_stops_the_job(tmp_path, content):
    with pytest.raises(InputError, match="quote=None"):
        read(tmp_path / "a.csv", content)


def test_a_skipped_row_says_how_many_lines_its_quotes_took(tmp_path):
    found = read(tmp_path / "a.csv", 'a,b\n1,"x\n2,y,z\n3,"z"\n4,w\n', on_error="skip")
    assert found.column("a") == [4]
    assert "one row of 3 lines" in found.notes[0]


@any_size
def test_sparks_quoting_is_read_with_the_escape_that_the_error_names(tmp_path, size):
    content = 'a,b\n1,"5\\" nail, bent"\n2,C:\\dir\n3,"\\\\,\n\\""\n'
    with pytest.raises(InputError, match=r'line 2: .*escape="\\\\"'):
        read(tmp_path / "a.csv", content)
    found = read(tmp_path / "a.csv", escape="\\", split=size, block=size)
    assert found.column("b") == ['5" nail, bent', "C:\\dir", '\\,\n"']


@pytest.mark.parametrize("delimiter", ["::", "§", " | "])
@pytest.mark.parametrize("title", ["Moss: A Story", '"Up" (1990)"', "a\x1fb"])
def test_a_delimiter_may_be_several_characters(tmp_path, delimiter, title):
    content = f"1{delimiter}{title}{delimiter}\n2{delimiter}x{delimiter}Drama\n"
    options = {"delimiter": delimiter, "header": ["id", "title", "genre"], "quote": None}
    assert read(tmp_path / "a.csv", content, **options).records == [
        {"id": 1, "title": title, "genre": None},
        {"id": 2, "title": "x", "genre": "Drama"},
    ]


@any_size
@pytest.mark.parametrize("delimiter", ["\t", " "])
def test_an_edge_list_is_read_with_the_option_that_the_error_names(tmp_path, delimiter, size):
    content = '# A "graph\n# From\tTo\n0,1\n# more\n1,2\n'.replace(",", delimiter)
    for header in True, False:
        with pytest.raises(InputError, match='comment="#"'):
            read(tmp_path / "a.csv", content, delimiter=delimiter, header=header)
    options = {"delimiter": delimiter, "comment": "#", "header": ["a", "b"]}
    found = read(tmp_path / "a.csv", split=size, block=size, **options)
    assert (found.records, found.notes) == ([{"a": 0, "b": 1}, {"a": 1, "b": 2}], [])


@any_size
@pytest.mark.parametrize("part", ["a,b\nx,y\n", "\ufeffa,b\r\nx,y\r\n", '"a","b"\n"x","y"\n'])
def test_the_headers_of_joined_parts_are_not_records(tmp_path, part, size):
    with pytest.raises(InputError, match="line 3: the row repeats the header"):
        read(tmp_path / "a.csv", part * 3, split=size, block=size)
    found = read(tmp_path / "a.csv", on_error="skip", split=size, block=size)
    assert (found.records, found.counters) == ([{"a": "x", "b": "y"}] * 3, {"MALFORMED_RECORDS": 2})
    assert len(read(tmp_path / "a.csv", header=["a", "b"], skip_rows=1).records) == 5


def test_the_advice_on_short_years_offers_each_order(tmp_path):
    with pytest.raises(InputError, match=r'"%d/%m/%y" or .*"%m/%d/%y" or .*"%y/%m/%d"'):
        read(tmp_path / "a.csv", "day\n17/06/09\n")
    assert str(read(tmp_path / "a.csv", date_format="%y/%m/%d").column("day")[0]) == "2017-06-09"


def test_an_empty_last_cell_after_a_quoted_one_is_null_with_no_final_line_end(tmp_path):
    (path := tmp_path / "a.csv").write_text('a,b\nx,y\n"z",')
    assert mr.read(path).collect() == [{"a": "x", "b": "y"}, {"a": "z", "b": None}]


@pytest.mark.parametrize("delimiter", [",", " "])
def test_cells_that_end_in_a_line_break_are_not_followed_back_to_the_top(
    tmp_path, monkeypatch, delimiter
):
    looked_at, whole_end = [], Dialect.whole_end
    monkeypatch.setattr(splits, "FIRST_LOOK", 64)
    monkeypatch.setattr(
        Dialect,
        "whole_end",
        lambda self, data: looked_at.append(len(data)) or whole_end(self, data),
    )
    content = f"n{delimiter}t\n" + "".join(f'{n}{delimiter}"line\n"\n' for n in range(2000))
    found = read(tmp_path / "a.csv", content, split=500, delimiter=delimiter)
    assert found.records == [{"n": n, "t": "line\n"} for n in range(2000)]
    assert sum(looked_at) < 6 * len(content)
