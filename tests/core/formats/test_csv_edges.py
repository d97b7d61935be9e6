"""The top and the end of a CSV file: titles, headers and totals. Sound files are never caught."""

import pytest

from mrcore.errors import InputError
from tests.core.formats.reading import read

any_size = pytest.mark.parametrize("size", [3, 11, 1 << 20])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def parts(folder, *contents, name="part-{:05}.csv"):
    for index, content in enumerate(contents):
        (folder / name.format(index)).write_text(content)
    return folder


@pytest.mark.parametrize(
    "text",
    [
        "1,2 / 3,4",
        "1,2,3 / 9,4,7",
        "1,ale / 2,stout",
        "-2.5,ale",
        "2024-01-31,ale / 2024-02-01,stout",
        "Ann,31 / Bo,25",
        "Ann,31,NA / Bo,25,7",
        "Ann,1,2,3 / Bo,4,5,6",
        "Alien,1979 / Up,2009",
        "Ann,1950,2010 / Bo,1940,2001",
        "Ann,2024-01-31,true / Bo,2024-02-01,false",
        "2019,5 / 2020,7",
        "1,1 / 2,3",
        "7 / 8",
    ],
)
def test_a_first_row_that_looks_like_data_stops_the_job(path, text):
    with pytest.raises(InputError, match="header=False"):
        read(path, lines(text), on_error="skip")
    assert len(read(path, header=False).records) == text.count(" / ") + 1


def test_the_user_can_vouch_for_a_header(path):
    assert read(path, "1,2\n3,4\n", header=True).records == [{"1": 3, "2": 4}]
    assert read(path, types={"2": int}).records == [{"1": 3, "2": 4}]


@pytest.mark.parametrize(
    "text",
    [
        "name,2019,2020 / Ann,1,2 / Bo,3,4",
        "name,2019,2020 / Ann,2001,2050 / Bo,1999,1980",
        "name,2019 / Ann,1.5 / Bo,2",
        "name,2019,2020",
        "2019,2020 / 1.5,2.5",
        "2024,sales / 1,5",
        "name,201901,201902 / Ann,1,2",
        "name,2024-01-31,2024-02-29 / Ann,1,2",
        "name,1,2,3 / Ann,0.5,0.7,0.2",
        "name,0.25,0.5,0.75 / Ann,3,9,40",
        "id,1,2 / 7,3,4",
        ",0,1 / 0,5,6",
        "name,true,false / Ann,1,2",
        "name,1 / Ann,yes",
        "name,city / Ann,Oslo",
        "name,NA / Ann,1",
        "#id,name / 1,Ann",
    ],
)
def test_a_sound_header_is_one(path, text):
    found = read(path, lines(text))
    assert found.schema.names[1:] == text.split(" / ")[0].split(",")[1:]
    assert (len(found.records), found.notes) == (text.count(" / "), [])


@pytest.mark.parametrize("title", ["Staff list", "Staff,", "staff / ", "Staff / As of May"])
def test_a_title_above_columns_of_text_is_passed_over(path, title):
    found = read(path, lines(f"{title} / name,city / Ann,Oslo / Bo,Lima"))
    assert found.column("city") == ["Oslo", "Lima"]


@pytest.mark.parametrize(
    "text",
    ["Name / Lee, Ann / Kim, Bo", "tags / a,b / c,d", "a,b / x,y,z / u,v,w", "Scores / 1,2 / 3,4"],
)
def test_a_narrow_first_row_that_may_be_no_title_is_an_error(path, text):
    with pytest.raises(InputError, match="skip_rows="):
        read(path, lines(text))


@pytest.mark.parametrize("second", ["Lima,west\nKyiv,east\n", "Bergen,north\nKyiv,east\n"])
def test_parts_whose_first_rows_differ_stop_the_job(tmp_path, second):
    parts(tmp_path, "", "Oslo,north\nRome,south\n", second)
    with pytest.raises(InputError, match=r"part-00002.csv: .*unlike.*header=False"):
        read(tmp_path)
    assert [len(read(tmp_path, header=header).records) for header in (False, True)] == [4, 2]


def test_a_lone_part_of_sparks_needs_a_header_that_shows(tmp_path):
    name = "part-{:05}-9f-c000.csv"
    with pytest.raises(InputError, match="Spark writes none"):
        read(parts(tmp_path, "Oslo,north\nRome,south\n", name=name))
    assert read(parts(tmp_path, "city,n\nRome,1\n", name=name)).column("n") == [1]


@pytest.mark.parametrize("header", [False, ["city", "side"]])
def test_headers_are_not_read_as_records(tmp_path, header):
    parts(tmp_path, *(f"city,side\nOslo {n},north\n" for n in range(20)))
    with pytest.raises(InputError, match="looks like a header"):
        read(tmp_path, header=header)
    assert [len(read(tmp_path, header=header, skip_rows=n).records) for n in (1, 0)] == [20, 40]


@pytest.mark.parametrize("text", ["a,b / 1,x", "a;b / 1;x", "Title / a,b / 1,x"])
def test_a_tsv_file_with_another_delimiter_is_read_by_that(tmp_path, text):
    assert read(tmp_path / "a.tsv", lines(text)).records == [{"a": 1, "b": "x"}]
    assert len(read(tmp_path / "a.tsv", delimiter="\t").schema) == 1


@pytest.mark.parametrize("text", ["Name / Lee,Ann / Kim,Bo", "a,b / x / y,z,w", "a,b\tc / x,y\t3"])
def test_commas_in_a_sound_tsv_file_are_text(tmp_path, text):
    assert read(tmp_path / "a.tsv", lines(text)).schema.names[0] == text.split()[0]


def test_a_tsv_file_of_commas_and_no_header_asks_for_its_delimiter(tmp_path):
    with pytest.raises(InputError, match="delimiter=','"):
        read(tmp_path / "a.tsv", "1,5\n2,5\n", header=False)
    assert read(tmp_path / "a.tsv", header=["a", "b"]).column("a") == [1, 2]
    assert read(tmp_path / "a.tsv", header=["a"], decimal=",").column("a") == [1.5, 2.5]


@any_size
@pytest.mark.parametrize("end", ["", "\n", "\n,,\n\n"])
@pytest.mark.parametrize(
    "row",
    [
        "Total,x,30",
        "TOTAL,,7",
        ",Grand total,30",
        '"Totals:",x,30',
        "Sum,,30",
        "Total (2 rows),,30",
    ],
)
def test_a_last_row_of_totals_stops_the_job(path, row, end, size):
    content = f"who,what,n\nAnn,x,10\nBo,y,20\n{row}{end}"
    with pytest.raises(InputError, match=r'line 4: .*totals="drop"'):
        read(path, content, split=size, block=size)
    assert read(path, split=size, block=size, totals="drop").column("n") == [10, 20]
    assert len(read(path, split=size, block=size, totals="keep").records) == 3


@any_size
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("row", ["Total,,30", "Sum,,30"])
@pytest.mark.parametrize(
    "footer",
    ["Source: ONS,,\n", ',,\n\n"Totals are rounded, in EUR",,\n* sum,,', '"","",""\n', "\t\n"],
)
def test_totals_are_found_above_notes_and_blank_rows(path, row, footer, newline, size):
    content = f"who,what,n\nAnn,x,10\nBo,y,20\n{row}\n{footer}".replace("\n", newline)
    with pytest.raises(InputError, match=r'line 4: .*totals="drop"'):
        read(path, content, split=size, block=size)
    found = read(path, split=size, block=size, totals="drop").column("n")
    assert list(filter(None, found)) == [10, 20]


@pytest.mark.parametrize(("row", "kept"), [("Gesamt,30", []), (",30", []), ("Cy,31", [31])])
def test_totals_that_are_to_be_dropped_need_no_label(path, row, kept):
    path.write_text(f"who,n\nAnn,10\nBo,20\n{row}\n")
    assert read(path, totals="drop").column("n") == [10, 20, *kept]


def test_the_numbers_that_pandas_gives_to_columns_are_names_above_fractions(path):
    path.write_text("0,1\n0.5,1.5\n2.5,0.25\n")
    assert read(path).column("1") == [1.5, 0.25]


def test_each_small_file_may_end_in_totals(tmp_path):
    parts(tmp_path, *["who,n\nAnn,1\nTotal,1\n"] * 20)
    assert read(tmp_path, totals="drop").column("n") == [1] * 20


@any_size
@pytest.mark.parametrize(
    "text",
    [
        "firm,sales / Shell,380 / BP,240 / Total,200",
        "firm,land / Shell,UK / BP,UK / Total,France",
        "who,n / Ann,1 / Total,1 / Bo,2",
        "film,n / Up,1 / Alien,1 / Total Recall,9",
        "n,word / 1,sum / 2,mean / 3,total",
        "word / sum / mean / total",
        'n,bill / 1,a / 2,b / 3,"Tea,2,3\nTotal,5"',
    ],
)
def test_a_record_that_only_says_total_is_a_record(path, text, size):
    assert len(read(path, lines(text), split=size, block=size).records) == 3
