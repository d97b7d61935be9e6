"""DuckDB, Polars and pandas read our outputs, and we read theirs. Spark's turn is in `clusters`."""

import datetime

import duckdb
import pandas as pd
import polars as pl
import pytest

import mrcore as mr

LANDS = ["Côte d’Ivoire", "Москва", "москва", "a/b c", "Go", "go"]
RECORDS = [
    {"n": n, "x": n + 0.5, "text": f'a "{n}",\nb', "ok": n > 2, "land": land}
    for n, land in enumerate(LANDS)
]
RECORDS[1]["x"] = None


def from_pandas(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


READERS = {
    "duckdb": lambda path, format: duckdb.sql(f"from '{path}'").pl().to_dicts(),
    "polars": lambda path, format: getattr(pl, f"read_{format}".replace("jsonl", "ndjson"))(
        path
    ).to_dicts(),
    "pandas": lambda path, format: from_pandas(
        pd.read_json(path, lines=True) if format == "jsonl" else getattr(pd, f"read_{format}")(path)
    ),
}
WRITERS = {
    "duckdb": lambda frame, path, format: duckdb.sql(f"copy frame to '{path}'"),
    "polars": lambda frame, path, format: getattr(
        frame, f"write_{format}".replace("jsonl", "ndjson")
    )(path),
    "pandas": lambda frame, path, format: (
        frame.to_pandas().to_json(path, orient="records", lines=True)
        if format == "jsonl"
        else getattr(frame.to_pandas(), f"to_{format}")(path, index=False)
    ),
}


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline"):
        yield


def by_n(records):
    return sorted(records, key=lambda record: record["n"])


@pytest.mark.parametrize("format", ["parquet", "csv", "jsonl"])
@pytest.mark.parametrize("program", READERS)
def test_files_go_both_ways(tmp_path, program, format):
    ours, theirs = tmp_path / f"ours.{format}", tmp_path / f"theirs.{format}"
    mr.from_records(RECORDS).write(ours)
    assert READERS[program](ours, format) == RECORDS
    WRITERS[program](pl.DataFrame(RECORDS), theirs, format)
    assert mr.read(theirs).collect() == RECORDS


def test_they_read_our_partition_folders(tmp_path):
    mr.from_records(RECORDS, splits=2).write(tmp_path / "out", partition_by="land")
    parts = f"{tmp_path}/out/**/*.parquet"
    assert by_n(duckdb.sql(f"from '{parts}'").pl().to_dicts()) == RECORDS
    assert by_n(pl.read_parquet(parts, hive_partitioning=True).to_dicts()) == RECORDS
    assert by_n(from_pandas(pd.read_parquet(tmp_path / "out"))) == RECORDS


def test_we_read_their_partition_folders(tmp_path):
    day = datetime.date(2024, 1, 31)
    frame, keys = pl.DataFrame(RECORDS).with_columns(day=day), ["land", "day"]
    duckdb.sql(f"copy frame to '{tmp_path}/duckdb' (format parquet, partition_by (land, day))")
    frame.write_parquet(tmp_path / "polars", partition_by=keys)
    frame.to_pandas(date_as_object=True).to_parquet(tmp_path / "pandas", partition_cols=keys)
    for program in READERS:
        assert by_n(mr.read(tmp_path / program)) == [record | {"day": day} for record in RECORDS]
