"""What other writers put in a table, and `deltalake` does not read back as they meant it."""

import json
import os
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

import mrcore as mr
from mrcore import field
from tests.core.delta.tables import add, column, commit, metadata, protocol


def data_file(folder, name, **columns):
    pq.write_table(pa.table(columns), folder / name)
    return folder / name


@pytest.mark.parametrize("first_stamped", [0, 2])
def test_as_of_goes_by_the_times_inside_commits(tmp_path, first_stamped):
    settings = {"delta.enableInCommitTimestamps": "true"}
    if first_stamped:
        settings["delta.inCommitTimestampEnablementVersion"] = str(first_stamped)
        settings["delta.inCommitTimestampEnablementTimestamp"] = "1715472000000"
    for version in range(4):
        seconds = datetime(2024, 5, 10 + version, tzinfo=UTC).timestamp()
        actions = [add(data_file(tmp_path, f"{version}.parquet", n=[version]))]
        if version in (0, first_stamped):
            table = metadata(
                column("n", "long"), settings=settings if version == first_stamped else {}
            )
            actions += [protocol("inCommitTimestamp"), table]
        if version >= first_stamped:
            actions.insert(0, {"commitInfo": {"inCommitTimestamp": int(seconds * 1000)}})
        commit(tmp_path, *actions)
        if version < first_stamped:
            os.utime(tmp_path / "_delta_log" / f"{version:020}.json", (seconds, seconds))
    days = ["10", "11", "11T23:59", "12", "13T01:00"]
    assert [mr.read(tmp_path, as_of=f"2024-05-{day}").count() for day in days] == [1, 2, 2, 3, 4]
    with pytest.raises(mr.InputError, match="first version is from 2024-05-10"):
        mr.read(tmp_path, as_of="2024-05-09")


def test_a_file_with_no_ids_is_refused_where_columns_are_mapped_by_id(tmp_path):
    mapping = {"delta.columnMapping.id": 1, "delta.columnMapping.physicalName": "c"}
    settings = {"delta.columnMapping.mode": "id", "delta.columnMapping.maxColumnId": "1"}
    table = metadata(column("n", "long", metadata=mapping), settings=settings)
    file = data_file(tmp_path, "a.parquet", c=[1])
    commit(tmp_path, protocol(readers=["columnMapping"]), table, add(file))
    with pytest.raises(mr.InputError, match=r"a.parquet: .*no field ids"):
        mr.read(tmp_path).collect()


@pytest.mark.parametrize("written", ["1900-01-01T00:19:32+00:19", "1899-12-31T23:15:30-00:44"])
def test_statistics_whose_offset_lost_its_seconds_skip_no_match(tmp_path, written):
    at = datetime(1900, 1, 1, tzinfo=UTC)
    ends = {end: {"at": written} for end in ("minValues", "maxValues")}
    file = add(
        data_file(tmp_path, "a.parquet", at=[at]), stats=json.dumps({"numRecords": 1} | ends)
    )
    commit(tmp_path, protocol(), metadata(column("at", "timestamp")), file)
    assert mr.read(tmp_path).filter(field("at") == at).count() == 1


def test_partitions_of_bytes_are_read_as_those_bytes(tmp_path):
    keys = [b"\0\xff", b"plain", None]
    write_deltalake(tmp_path, pa.table({"k": keys, "n": range(3)}), partition_by="k")
    assert [r["k"] for r in sorted(mr.read(tmp_path), key=lambda r: r["n"])] == keys
    assert mr.read(tmp_path).filter(field("k") == b"plain").count() == 1


def test_nested_fields_of_only_nulls_become_text(tmp_path):
    records = [{"in": {"a": 1, "b": None}, "items": []}]
    mr.from_records(records).write(tmp_path / "t", "delta")
    later = [{"in": {"a": 2, "b": "x"}, "items": ["y"]}]
    mr.from_records(later).write(tmp_path / "t", append=True)
    assert mr.read(tmp_path / "t").collect() == records + later


def test_a_table_whose_transactions_expire_still_knows_its_runs(tmp_path):
    def append(run_id):
        sink = mr.from_records([{"n": 1}]).sink(tmp_path, append=True)
        mr.Engine.current().run(sink, run_id=run_id)

    expiry = {"delta.setTransactionRetentionDuration": "interval 0 seconds"}
    commit(tmp_path, protocol(), metadata(column("n", "long"), settings=expiry))
    for run_id in "a", "b", "a", "b":
        append(run_id)
    assert mr.read(tmp_path).count() == 2
