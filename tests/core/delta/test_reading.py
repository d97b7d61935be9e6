import datetime
import decimal
import json
import os
import shutil
import struct as packing
import sys
import tarfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake

import mrcore as mr
from mrcore import field
from mrcore.formats.delta.source import DeltaSource
from mrpatterns.meta import Workflow
from tests.core.delta.tables import add, column, commit, metadata, protocol, struct, unordered
from tests.support import shared

SPARKS_TABLES = """
    basic-with-inserts-deletes-checkpoint basic-with-inserts-merge data-reader-escaped-chars
    data-reader-nested-struct data-reader-primitives data-skipping-basic-stats-all-types
    dv-with-columnmapping kernel-timestamp-int96 table-with-columnmapping-mode-name
    time-travel-schema-changes-b time-travel-start-start20-start40 v2-checkpoint-parquet
"""


@pytest.mark.parametrize("name", SPARKS_TABLES.split())
def test_a_table_that_spark_wrote_gives_its_records(tmp_path, name):
    tmp_path /= "a folder #é"
    with tarfile.open(
        fileobj=pa.input_stream(shared("delta", f"{name}.tar.zst")), mode="r|"
    ) as tar:
        tar.extractall(tmp_path, filter="data")
    table = mr.read(tmp_path / name / "delta")
    parts = (tmp_path / name / "expected").glob("*.parquet")
    expected = pa.concat_tables(pq.ParquetFile(part).read() for part in parts)
    expected = expected.select(table.schema.names).cast(table.schema).to_pylist()
    assert expected and unordered(table.to_arrow().to_pylist()) == unordered(expected)
    with mr.Engine(backend="inline", split_size=300):
        assert table.count() == len(expected)
        last = table.schema.names[-1]
        found = table.select(last).to_arrow().to_pylist()
    assert unordered(found) == unordered({last: record[last]} for record in expected)


@pytest.fixture
def three_versions(tmp_path):
    for version in range(3):
        write_deltalake(tmp_path, pa.table({"n": [version]}), mode="append")
        midnight = datetime.datetime(2024, 5, 1 + version, tzinfo=datetime.UTC).timestamp()
        os.utime(tmp_path / "_delta_log" / f"{version:020}.json", (midnight, midnight))
    return tmp_path


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({}, 3),
        ({"format": "delta", "version": 0}, 1),
        ({"format": "parquet", "version": 1}, 2),
        ({"as_of": "2024-05-02"}, 2),
        ({"as_of": datetime.date(2024, 5, 1)}, 1),
        ({"as_of": "2024-05-02T01:00:00+02:00"}, 1),
        ({"as_of": datetime.datetime(2030, 1, 1)}, 3),
    ],
)
def test_a_version_is_chosen_by_number_or_time(three_versions, options, count):
    assert sorted(r["n"] for r in mr.read(three_versions, **options)) == list(range(count))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"version": 3}, "latest version is 2"),
        ({"version": -1}, "whole number"),
        ({"as_of": "2024-04-30"}, "first version is from 2024-05-01"),
        ({"as_of": "yesterday"}, "a time such as"),
        ({"as_of": "2024-05-02", "version": 1}, "not both"),
        ({"versoin": 1}, "no option"),
        ({"types": {"m": int}}, "no field 'm'"),
    ],
)
def test_a_version_that_is_not_there_is_refused(three_versions, options, message):
    with pytest.raises((mr.Error, ValueError, TypeError), match=message):
        mr.read(three_versions, **options)


def test_a_dataset_keeps_its_version_and_a_workflow_follows_the_table(
    three_versions, tmp_path_factory
):
    folder = tmp_path_factory.mktemp("flow")

    def run():
        flow = Workflow(folder)
        flow.step("copy", mr.read(three_versions))
        done = flow.run()
        return done.ran, done.outputs["copy"].count()

    before = mr.read(three_versions)
    assert [run(), run()] == [(["copy"], 3), ([], 3)]
    DeltaTable(three_versions).delete("n = 1")
    assert (run(), before.count()) == ((["copy"], 2), 3)


def test_copies_of_a_table_that_have_grown_apart_are_two_inputs(tmp_path):
    write_deltalake(tmp_path / "a", pa.table({"n": [0]}))
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    for n, name in enumerate("ab", 1):
        write_deltalake(tmp_path / name, pa.table({"n": [n]}), mode="overwrite")
    assert mr.read(tmp_path / "a").union(mr.read(tmp_path / "b")).collect() == [{"n": 1}, {"n": 2}]


def test_without_the_package_a_table_says_what_to_install(three_versions, monkeypatch):
    monkeypatch.setitem(sys.modules, "deltalake", None)
    with pytest.raises(mr.InputError, match=r"mrpatterns\[delta\]"):
        mr.read(three_versions)
    with pytest.raises(mr.InputError, match=r"mrpatterns\[delta\]"):
        mr.from_records([{"n": 1}]).write(three_versions, append=True)


def test_a_version_whose_files_were_vacuumed_says_so(three_versions):
    write_deltalake(three_versions, pa.table({"n": [9]}), mode="overwrite")
    DeltaTable(three_versions).vacuum(0, enforce_retention_duration=False, dry_run=False)
    with pytest.raises(mr.InputError, match=r"version 1 of the Delta table lists it\. A vacuum"):
        mr.read(three_versions, version=1).collect()
    assert mr.read(three_versions).collect() == [{"n": 9}]


def test_a_version_that_was_cleaned_from_the_log_says_so(three_versions):
    DeltaTable(three_versions).create_checkpoint()
    for version in 0, 1:
        (three_versions / "_delta_log" / f"{version:020}.json").unlink()
    with pytest.raises(mr.InputError, match="oldest versions have been cleaned from its log"):
        mr.read(three_versions, version=0)
    assert mr.read(three_versions, version=2).count() == 3


def test_a_damaged_table_is_an_input_error(three_versions):
    next(three_versions.glob("*.parquet")).unlink()
    with pytest.raises(mr.InputError, match="no such file"):
        mr.read(three_versions).collect()
    commit(three_versions, {"add": {"path": "a.parquet"}})
    with pytest.raises(mr.InputError, match="Delta log cannot be read"):
        mr.read(three_versions)


@pytest.mark.parametrize(("feature", "kind"), [("madeUp", "long"), ("variantType", "variant")])
def test_a_feature_that_cannot_be_honoured_is_refused_by_name(tmp_path, feature, kind):
    commit(tmp_path, protocol(readers=[feature]), metadata(column("n", kind)))
    with pytest.raises(mr.InputError, match=feature):
        mr.read(tmp_path)


@pytest.fixture
def opened(monkeypatch):
    """The pieces that are read."""
    pieces, read = [], DeltaSource._read_piece
    monkeypatch.setattr(
        DeltaSource, "_read_piece", lambda *given: pieces.append(given[1]) or read(*given)
    )
    return pieces


LATE = datetime.datetime(2024, 1, 2, 0, 0, 0, 999)
HUGE = decimal.Decimal("12345678901234567890.5")
RECORDS = [
    {"k": k, "n": n, "text": "z" * 70 * n + k, "at": LATE.replace(day=1 + n), "sum": HUGE + n}
    for n, k in enumerate(["a", "b", "c#"])
]


@pytest.mark.parametrize("writer", ["ours", "theirs"])
@pytest.mark.parametrize(
    ("condition", "found", "most_files"),
    [
        (field("k") == "c#", [2], 1),
        (field("n") >= 1, [1, 2], 2),
        ((field("n") == 0) | (field("k") == "b"), [0, 1], 2),
        (field("n") > 5, [], 1),
        (field("text") == "z" * 140 + "c#", [2], 2),
        (field("at") == LATE, [1], 1),
        (field("sum") == HUGE + 1, [1], 3),
    ],
)
def test_a_filter_skips_files_and_loses_no_record(
    tmp_path, opened, writer, condition, found, most_files
):
    if writer == "ours":
        mr.from_records(RECORDS).write(tmp_path, "delta", "k")
    else:
        write_deltalake(tmp_path, pa.Table.from_pylist(RECORDS), partition_by="k")
    assert sorted(record["n"] for record in mr.read(tmp_path).filter(condition)) == found
    assert len(opened) <= most_files


def inline_deletion_vector(rows):
    """A Roaring bitmap with one array of rows, in the Z85 text that the log keeps it in."""
    bitmap = packing.pack(f"<IIHHI{len(rows)}H", 12346, 1, 0, len(rows) - 1, 16, *rows)
    content = packing.pack("<IQI", 1681511377, 1, 0) + bitmap
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
    words = packing.iter_unpack(">I", content + bytes(-len(content) % 4))
    text = "".join(digits[word // 85**at % 85] for (word,) in words for at in range(4, -1, -1))
    sizes = {"sizeInBytes": len(content), "cardinality": len(rows)}
    return {"storageType": "i", "pathOrInlineDv": text} | sizes


@pytest.mark.parametrize("split_size", [None, 1500])
def test_deleted_rows_are_left_out_of_every_piece_of_a_file(tmp_path, opened, split_size):
    (tmp_path / "k=a %25").mkdir()
    file, deleted = tmp_path / "k=a %25" / "a.parquet", [0, 7, 8, 99, 100, 101, 555, 700]
    pq.write_table(pa.table({"n": range(1000)}), file, row_group_size=101)
    action = add(
        file,
        path="k=a%20%2525/a.parquet",
        deletionVector=inline_deletion_vector(deleted),
        stats=json.dumps({"numRecords": 1000}),
    )
    commit(tmp_path, protocol(readers=["deletionVectors"]), metadata(column("n", "long")), action)
    with mr.Engine(backend="inline", split_size=split_size):
        assert [r["n"] for r in mr.read(tmp_path)] == [n for n in range(1000) if n not in deleted]
        assert (len(opened) > 3) == bool(split_size)
        assert mr.read(tmp_path).count() == 992
        (tmp_path / "_link").symlink_to(tmp_path)
        assert mr.read(tmp_path / "_link").count() == 992


@pytest.mark.parametrize("mode", ["name", "id"])
def test_mapped_fields_are_found_after_renames_drops_and_additions(tmp_path, mode):
    def mapped(name, number, kind):
        mapping = {"id": number, "physicalName": f"col-{number}"}
        return column(
            name, kind, metadata={f"delta.columnMapping.{k}": v for k, v in mapping.items()}
        )

    def stored(number, kind):
        name = f"col-{number}" if mode == "name" else f"other-{number}"
        return pa.field(name, kind, metadata={"PARQUET:field_id": str(number)})

    item = pa.struct([stored(3, pa.int64()), stored(4, pa.string())])
    schema = pa.schema([stored(1, pa.int64()), stored(2, pa.list_(item))])
    columns = [pa.array([1, 2, 3]), pa.array([[(5, "x"), None], None, []], pa.list_(item))]
    pq.write_table(pa.table(columns, schema=schema), tmp_path / "a.parquet", store_schema=False)
    items = struct(mapped("new", 6, "long"), mapped("renamed", 4, "string"))
    array = {"type": "array", "elementType": items, "containsNull": True}
    settings = {"delta.columnMapping.mode": mode, "delta.columnMapping.maxColumnId": "6"}
    fields = metadata(mapped("items", 2, array), mapped("col-1", 5, "long"), settings=settings)
    commit(tmp_path, protocol(readers=["columnMapping"]), fields, add(tmp_path / "a.parquet"))
    lists = [[{"new": None, "renamed": "x"}, None], None, []]
    assert mr.read(tmp_path).collect() == [{"items": each, "col-1": None} for each in lists]


def test_a_clone_reads_the_files_of_another_table_in_its_own_wider_types(tmp_path):
    pq.write_table(pa.table({"N": pa.array([7], pa.int16())}), file := tmp_path / "a b.parquet")
    fields = metadata(column("n", "long"), column("later", "string"))
    commit(
        tmp_path / "t", protocol(readers=["typeWidening"]), fields, add(file, path=file.as_uri())
    )
    assert mr.read(tmp_path / "t").collect() == [{"n": 7, "later": None}]
    assert mr.read(tmp_path / "t", types={"n": str}).select("n").collect() == [{"n": "7"}]


def test_a_folder_that_holds_a_table_says_how_to_read_it(tmp_path):
    mr.from_records([{"n": 1}]).write(tmp_path / "lake" / "table", "delta")
    with pytest.raises(mr.InputError, match=r"lake/table: .* Read that folder alone"):
        mr.read(tmp_path / "lake")
