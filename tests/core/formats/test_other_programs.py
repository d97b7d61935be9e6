"""Folders and Parquet files as other programs leave them."""

from datetime import UTC, date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mrcore as mr
from mrcore import field


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline"):
        yield


def folders(root, *texts):
    for number, text in enumerate(texts):
        (root / f"k={text}").mkdir()
        (root / f"k={text}" / "data.csv").write_text(f"n\n{number}\n")
    return root


def values(dataset):
    return [record["k"] for record in sorted(dataset, key=lambda record: record["n"])]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["9", "NULL", "10", "N%2FA", "%5CN"], [9, None, 10, None, None]),
        (["NA", "2024-05-06"], [None, date(2024, 5, 6)]),
        (["NA", "DE"], ["NA", "DE"]),
        (["NA"], ["NA"]),
        (["2024-05-06%2007%3A00%3A00", "NULL"], [datetime(2024, 5, 6, 7), None]),
        (["2024-05-06 07%3A00%3A00.5%2B02"], [datetime(2024, 5, 6, 5, 0, 0, 500_000, UTC)]),
    ],
)
def test_folders_name_nulls_and_times(tmp_path, texts, expected):
    assert values(mr.read(folders(tmp_path, *texts))) == expected


def test_a_word_for_null_is_text_only_in_a_field_of_text(tmp_path):
    folders(tmp_path, "1", "NULL")
    assert values(mr.read(tmp_path, types={"k": str})) == ["1", "NULL"]
    assert values(mr.read(tmp_path, types={"k": float})) == [1.0, None]


def test_a_part_that_another_program_added_to_an_output_is_not_left_out(tmp_path):
    mr.from_records([{"n": 1}]).write(tmp_path / "out")
    (tmp_path / "out" / "notes.txt").write_text("no part")
    assert mr.read(tmp_path / "out").count() == 1
    pq.write_table(pa.table({"n": [2]}), tmp_path / "out" / "data_0.parquet")
    with pytest.raises(mr.InputError, match=r"data_0.parquet: .*does not list"):
        mr.read(tmp_path / "out")
    assert mr.read(tmp_path / "out" / "*.parquet").count() == 2


@pytest.mark.parametrize("name", ["part-m-00000", "a.bin"])
@pytest.mark.parametrize(("start", "format"), [(b"Obj\1\2", "Avro"), (b"ORC\n\6\22", "ORC")])
def test_avro_and_orc_are_refused_by_name(tmp_path, name, start, format):
    (tmp_path / name).write_bytes(start + b"\n")
    with pytest.raises(mr.InputError, match=f"it is {format}, .*cannot be read"):
        mr.read(tmp_path).count()
    (tmp_path / "words.txt").write_text("ORC\nELF\n")
    assert mr.read(tmp_path / "words.txt").count() == 2


JULIAN_DAYS = [-719_164, -171_489, -141_428, -141_427, None]
AS_WRITTEN = [date(1, 1, 1), date(1500, 6, 15), date(1582, 10, 4), date(1582, 10, 15), None]


def sparks_file(path, version, *marks, zone="UTC", int96=False):
    days = pa.array(JULIAN_DAYS, pa.int32()).view(pa.date32())
    nested = pa.StructArray.from_arrays([pa.ListArray.from_arrays(range(6), days)], ["days"])
    table = pa.table({"day": days, "in": nested, "at": days.cast(pa.timestamp("us", "UTC"))})
    keys = {"version": version, "timeZone": zone} | dict.fromkeys(marks, "")
    table = table.replace_schema_metadata({f"org.apache.spark.{k}": v for k, v in keys.items()})
    pq.write_table(table, path, row_group_size=2, use_deprecated_int96_timestamps=int96)
    return mr.read(path)


@pytest.mark.parametrize("int96", [False, True])
@pytest.mark.parametrize("marks", [["2.4.8"], ["4.0.0", "legacyDateTime", "legacyINT96"]])
def test_sparks_julian_dates_are_read_as_written(tmp_path, marks, int96):
    dataset = sparks_file(tmp_path / "a.parquet", *marks, int96=int96)
    assert [record["day"] for record in dataset] == AS_WRITTEN
    assert [record["in"]["days"][0] for record in dataset] == AS_WRITTEN
    assert [record["at"] and record["at"].date() for record in dataset] == AS_WRITTEN
    assert dataset.filter(field("day") == date(1582, 10, 4)).count() == 1


def test_other_dates_of_sparks_are_left_alone_and_old_local_times_refused(tmp_path):
    days = sparks_file(tmp_path / "b.parquet", "3.5.0").to_arrow()["day"]
    assert days.cast(pa.int32()).to_pylist() == JULIAN_DAYS
    local = sparks_file(tmp_path / "c.parquet", "3.5.0", "legacyDateTime", zone="Europe/Paris")
    assert [record["day"] for record in local.select("day")] == AS_WRITTEN
    with pytest.raises(mr.InputError, match="field 'at' has times before 1900"):
        local.collect()
