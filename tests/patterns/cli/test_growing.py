"""The command line adds to folders, and reads and writes Delta tables."""

from pathlib import Path

import pytest

ALL = ["run", "filter", "--condition", "True", "--backend", "inline"]


@pytest.fixture
def grow(cli):
    def grow(text, *flags, status=0):
        Path("in.csv").write_text("k,n\n" + text)
        return cli(*ALL, "in.csv", *flags, status=status)

    return grow


@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_an_output_is_added_to_and_has_partitions_replaced(cli, grow, format):
    grow("a,1", "-o", "out", "--format", format, "--partition-by", "k")
    grow("b,2", "-o", "out", "--append")
    grow("a,3", "-o", "out", "--overwrite-partitions")
    assert sorted(record["n"] for record in cli(*ALL, "out").records()) == [2, 3]


@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_a_daily_load_takes_new_files_and_upserts_them(cli, format):
    Path("inbox").mkdir()
    load = [*ALL, "inbox", "--new-for", "out", "-o", "out", "--format", format, "--upsert", "k"]
    for day, text in enumerate(["k,n\na,1\nb,2", "k,n,m\nb,3,x"]):
        Path(f"inbox/{day}.csv").write_text(text)
        for _ in range(2):
            cli(*load, "--new-fields", "--rows-per-file", "1")
    assert cli(*ALL, "out").records() == [
        {"k": "a", "n": 1, "m": None},
        {"k": "b", "n": 3, "m": "x"},
    ]


def test_convert_loads_only_new_files(cli):
    for day in "12":
        Path(f"{day}.csv").write_text(f"n\n{day}")
        cli("convert", "*.csv", "out", "--new-for", "out", "--append")
    assert cli(*ALL, "out").records() == [{"n": 1}, {"n": 2}]


def test_a_table_is_converted_to_and_read_at_a_version(cli, grow):
    Path("first.csv").write_text("k,n\na,1")
    cli("convert", "first.csv", "table", "--format", "delta")
    grow("b,2", "-o", "table", "--overwrite")
    assert cli(*ALL, "table", "--read", "version=0").records() == [{"k": "a", "n": 1}]
    assert cli(*ALL, "table", "--read", "as_of=2999-11-12").records() == [{"k": "b", "n": 2}]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--append"], "need --output"), (["-o", "out", "--append", "--overwrite"], "only one of")],
)
def test_flags_that_cannot_be_honoured_are_refused(grow, flags, message):
    assert message in grow("a,1", *flags, status=2).err
