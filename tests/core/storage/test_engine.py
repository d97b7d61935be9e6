"""Files, data frames and a user's own source and sink, through the engine."""

import datetime
import re

import duckdb
import pandas as pd
import polars as pl
import pytest

import mrcore as mr
from tests.core.storage.direct import tree
from tests.support import ROOT

RECORDS = [
    {"n": 1, "s": "é", "l": ["a", "b"], "t": datetime.datetime(2020, 1, 2, 3), "d": {"x": 0.5}},
    {"n": 2**60 + 1, "s": None, "l": [], "t": None, "d": None},
]


@pytest.fixture
def sqlite(tmp_path, monkeypatch):
    """The example of the manual, run as it stands."""
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs" / "extending.md").read_text(), {"__name__": "example"}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    return names["SqliteSource"], names["SqliteSink"]


def test_the_sqlite_example_keeps_order_over_many_splits(sqlite):
    source, sink = sqlite
    records = [{'a "b"': n, "s": str(n)} for n in range(500)]
    with mr.Engine(backend="inline", split_size=2000):
        for table, written in [("it's", records), ("none", [])]:
            mr.from_records(records, splits=13).limit(len(written)).write(sink("a.db", table))
            assert mr.read(source("a.db", table)).collect() == written
    assert len(source("a.db", "it's").splits(2000)) > 3


def test_the_sqlite_example_leaves_nothing_when_the_job_fails(sqlite, tmp_path):
    before = tree(tmp_path)
    failing = mr.from_records([{"n": 1}, {"n": 0}], splits=2).map(lambda r: {"n": 1 / r["n"]})
    with mr.Engine(backend="inline", attempts=1), pytest.raises(mr.JobError):
        failing.write(sqlite[1]("a.db", "t"))
    assert tree(tmp_path) == before


@pytest.mark.parametrize("name", ["data", "data.parquet", "data.csv"])
def test_a_job_can_overwrite_its_input(root, name):
    path = f"{root.url}/{name}"
    mr.from_records([{"n": n} for n in range(9)], splits=3).write(path)
    mr.read(path).with_fields(n=mr.field("n") * 2).write(path, overwrite=True)
    assert mr.read(path).collect() == [{"n": n * 2} for n in range(9)]


def test_a_filter_never_opens_the_other_folders(tmp_path):
    mr.from_records([{"k": 1, "n": 5}, {"k": 2, "n": 6}]).write(tmp_path / "out", partition_by="k")
    stored = mr.read(tmp_path / "out")
    (tmp_path / "out/k=1/part-00000.parquet").unlink()
    assert stored.filter(mr.field("k") == 2).collect() == [{"k": 2, "n": 6}]


@pytest.mark.parametrize(
    "through",
    [
        lambda dataset: dataset.to_pandas(),
        lambda dataset: pytest.importorskip("pandas", "3").DataFrame.from_arrow(dataset),
        pl.DataFrame,
        lambda dataset: duckdb.sql("select * from dataset"),
    ],
    ids=["to_pandas", "pandas", "polars", "duckdb"],
)
def test_records_survive_another_library(through):
    assert mr.from_arrow(through(mr.from_records(RECORDS))).collect() == RECORDS


def test_other_libraries_read_our_parquet_and_we_read_theirs(tmp_path):
    mr.from_records(RECORDS, splits=2).write(tmp_path / "out")
    pd.read_parquet(tmp_path / "out").to_parquet(tmp_path / "a.parquet")
    pl.read_parquet(tmp_path / "out/*.parquet").write_parquet(tmp_path / "b.parquet")
    duckdb.read_parquet(f"{tmp_path}/out/*.parquet").write_parquet(f"{tmp_path}/c.parquet")
    assert mr.read(tmp_path / "*.parquet").collect() == RECORDS * 3
