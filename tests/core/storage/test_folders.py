"""`_SUCCESS`, stored buckets and `name=value` folders."""

import datetime
import decimal
import json
import shutil
import unicodedata
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mrcore.errors import Error, InputError
from mrcore.formats.files import partitions
from mrcore.formats.reading import open_source
from tests.core.storage.direct import read, records, settled, tree, write

VERSION_1 = Path(__file__).parent / "version-1"
LAYOUT = {"on": ["n"], "buckets": 3}
BUCKETS = [pa.table({"n": pa.array(n, pa.int64())}) for n in ([1], [], [2])]
AWKWARD = ["c#", "C#", "../x", "..", "/", "", " ", None, "null", "NULL", "a=b", "%41", "a.", "007"]
AWKWARD += [
    "__HIVE_DEFAULT_PARTITION__",
    "é",
    "e\u0301",
    "É",
    "عربي",
    "a\n\\*?",
    "가",
    "\u1100\u1161",
]


def by_n(found):
    return sorted(found, key=lambda record: record["n"])


def test_parts_are_read_in_order_and_empty_ones_are_not_written(root):
    write(f"{root.url}/out", *BUCKETS)
    assert read(f"{root.url}/out") == [{"n": 1}, {"n": 2}]
    assert len(root.files()) == 3


@pytest.mark.parametrize("how", ["is missing", "has changed"])
def test_an_altered_part_is_an_error(root, how):
    write(f"{root.url}/out", *BUCKETS)
    part = f"{root.path}/{root.files()[-1]}"
    root.fs.rm(part) if how == "is missing" else root.fs.pipe(part, b"PAR1")
    with pytest.raises(InputError, match=f"part-00002.*{how}"):
        read(f"{root.url}/out")


def test_a_file_that_the_manifest_omits_is_skipped_with_a_warning(tmp_path, caplog):
    write(tmp_path / "out", *BUCKETS)
    write(tmp_path / "out" / "extra.csv", {"n": [3]})
    assert len(read(tmp_path / "out")) == 2
    assert "extra.csv" in caplog.text


def test_split_i_is_bucket_i_at_any_split_size(root):
    write(f"{root.url}/out", *BUCKETS[:2], {"n": range(400_000)}, layout=LAYOUT)
    source = settled(f"{root.url}/out")
    assert source.layout == LAYOUT
    assert [sum(map(len, source.read(s, None))) for s in source.splits(1)] == [1, 0, 400_000]


def test_the_layout_is_exposed_only_where_it_holds(tmp_path):
    out = tmp_path / "out"
    write(out, *BUCKETS, layout=LAYOUT)
    write(tmp_path / "csv", *BUCKETS, layout=LAYOUT, format="csv")
    write(tmp_path / "one.parquet", pa.concat_tables(BUCKETS), layout=LAYOUT)
    others = [[out, out], out / "part-0000[01]*", tmp_path / "csv", tmp_path / "one.parquet"]
    others.append([out / "part-00002*", out / "part-0000[01]*"])
    assert [open_source(paths).layout for paths in others] == [None] * 5
    assert open_source(out, types={"n": str}).layout is None


def test_buckets_of_one_size_that_were_swapped_are_an_error(tmp_path):
    write(tmp_path / "out", *BUCKETS, layout=LAYOUT)
    shutil.copy(tmp_path / "out/part-00000.parquet", tmp_path / "out/part-00002.parquet")
    source = open_source(tmp_path / "out")
    with pytest.raises(InputError, match="has changed"):
        records(source, source.splits(1)[2])


def test_version_1_stays_readable():
    assert open_source(VERSION_1 / "buckets").layout == LAYOUT
    assert read(VERSION_1 / "buckets") == [{"n": 1}, {"n": 2}]
    assert read(VERSION_1 / "days") == [
        {"day": datetime.date(2020, 1, 2), "tag": "c#", "n": 1},
        {"day": None, "tag": "007", "n": 2},
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda text: text.replace(": 2,", ": 3,", 1), "version 3"), (lambda t: t[:-9], "damaged")],
)
def test_a_manifest_that_we_cannot_follow_is_an_error(tmp_path, change, message):
    write(tmp_path / "out", *BUCKETS)
    (tmp_path / "out/_SUCCESS").write_text(change((tmp_path / "out/_SUCCESS").read_text()))
    with pytest.raises(InputError, match=message):
        read(tmp_path / "out")


@pytest.mark.parametrize("key", ["k", "_k", "../k=%"])
def test_any_text_can_name_a_folder(root, key):
    values = [*AWKWARD, "x" * 300 + "a", "x" * 300 + "b", "\0"]
    table = pa.table({key: values, "n": range(len(values))})
    write(f"{root.url}/out", table, partition_by=key)
    assert by_n(read(f"{root.url}/out")) == table.to_pylist()
    assert {name.count("/") for name in root.files() if name != "out/_SUCCESS"} == {2}


def test_folders_stay_apart_on_any_disk_and_duckdb_reads_their_values(tmp_path):
    values = [value for value in AWKWARD if value != "__HIVE_DEFAULT_PARTITION__"]
    write(tmp_path / "out", {"k": values, "n": range(len(values))}, partition_by="k")
    folded = {unicodedata.normalize("NFD", name).casefold() for name in tree(tmp_path / "out")}
    assert len(folded) == len(values) + 1
    query = "select k from read_parquet(?, hive_partitioning=true) order by n"
    found = duckdb.execute(query, [f"{tmp_path}/out/*/*.parquet"]).fetchall()
    assert [k for (k,) in found] == [value or None for value in values]  # as Spark writes it


@pytest.mark.parametrize(
    "column",
    [
        pa.array([-1, None], pa.int8()),
        pa.array([True, False]),
        pa.array([0.1, float("inf")]),
        pa.array([decimal.Decimal("1.50"), decimal.Decimal(0)]),
        pa.array([1, None], pa.date32()),
        pa.array([1, 2], pa.timestamp("ms")),
        pa.array([1, 2], pa.timestamp("s", "Asia/Tokyo")),
        pa.array(["1", "2"]),
        pa.nulls(2),
    ],
    ids=lambda column: str(column.type),
)
def test_a_folder_field_keeps_its_type_and_place(tmp_path, column):
    table = pa.table({"k": column, "n": [0, 1]})
    write(tmp_path / "out", table, partition_by="k")
    assert open_source(tmp_path / "out").schema == table.schema
    assert by_n(read(tmp_path / "out")) == table.to_pylist()


def test_each_task_writes_one_file_a_value_through_spills(tmp_path):
    count = 30_000
    table = pa.table({"k": [n % 3 for n in range(count)], "j": ["x"] * count, "n": range(count)})
    pieces = pa.Table.from_batches(table.to_batches(1000))
    write(tmp_path / "out", pieces, table.slice(0, 1), partition_by=["k", "j"], memory=1)
    names = ["k=0/j=x/part-00000", "k=0/j=x/part-00001", "k=1/j=x/part-00000", "k=2/j=x/part-00000"]
    assert tree(tmp_path / "out") == ["_SUCCESS", *(f"{name}.parquet" for name in names)]
    assert [r["n"] for r in read(tmp_path / "out/k=1")] == list(range(1, count, 3))


@pytest.mark.parametrize("below", ["k=b", "k=b/*", "*b/*.parquet"])
def test_a_piece_of_an_output_still_has_the_field(root, below):
    write(f"{root.url}/out", {"k": ["a", "b"], "n": [1, 2]}, partition_by="k")
    assert read(f"{root.url}/out/{below}") == [{"k": "b", "n": 2}]


def test_constants_let_a_filter_skip_folders(tmp_path):
    write(tmp_path / "out", {"k": [2, 1, 2], "n": [1, 2, 3]}, partition_by="k")
    source = open_source(tmp_path / "out")
    assert [source.constants(s).to_pylist() for s in source.splits(1)] == [[{"k": 1}], [{"k": 2}]]
    assert records(source, source.splits(1)[1], ["k"]) == [{"k": 2}] * 2


def test_outputs_inside_folders_are_each_followed(root):
    for day in (1, 2):
        write(f"{root.url}/all/day={day}", {"n": [day]})
    assert read(f"{root.url}/all") == [{"n": 1, "day": 1}, {"n": 2, "day": 2}]


def test_another_programs_folders_are_typed_by_all_their_values(tmp_path):
    rows = "(1, 2020, '007', date '2020-01-02', 'c#', true), (2, null, '8', null, 'a/b', false)"
    duckdb.execute(
        f"copy (from (values {rows}) t(n, year, code, day, tag, ok)) to '{tmp_path}/out' "
        "(format parquet, partition_by (year, code, day, tag, ok))"
    )
    (tmp_path / "out/_SUCCESS").write_text(json.dumps({"committer": "magic"}))
    first = {"year": 2020, "code": "007", "day": datetime.date(2020, 1, 2), "tag": "c#", "ok": True}
    second = {"year": None, "code": "8", "day": None, "tag": "a/b", "ok": False}
    assert by_n(read(tmp_path / "out")) == [{"n": 1} | first, {"n": 2} | second]
    assert read(tmp_path / "out", types={"code": int})[0]["code"] == 7
    with pytest.raises(InputError, match=r"tag=c%23.*cannot be int64"):
        read(tmp_path / "out", types={"tag": int})


def test_a_field_in_the_files_beats_the_folders_name(tmp_path):
    (tmp_path / "k=1").mkdir()
    pq.write_table(pa.table({"k": [5]}), tmp_path / "k=1/a.parquet")
    source = open_source(tmp_path)
    assert (read(tmp_path), source.constants(source.splits(1)[0])) == ([{"k": 5}], None)


def test_no_records_by_partition_still_read_back_with_their_fields(root):
    table = pa.table({"k": ["a"], "n": [1]}).slice(0, 0)
    write(f"{root.url}/out", table, partition_by="k")
    assert (read(f"{root.url}/out"), open_source(f"{root.url}/out").schema) == ([], table.schema)


@pytest.mark.parametrize(
    ("keys", "message"),
    [("Tags", "Did you mean 'tags'"), ("tags", "Explode"), ("n", "more than 2 folders")],
)
def test_unfit_keys_are_refused(tmp_path, monkeypatch, keys, message):
    monkeypatch.setattr(partitions, "MAX_FOLDERS", 2)
    with pytest.raises(Error, match=message):
        write(tmp_path / "out", {"tags": [["a"]] * 3, "n": [1, 2, 3]}, partition_by=keys)
    assert tree(tmp_path) == []


def test_a_disk_that_folds_names_gets_folders_that_differ_beyond_ascii_too():
    values = [("É",), ("é",), ("e\u0301",), ("Zoë",)]
    folders = partitions.folders_for(["k"], values, False, {})
    assert folders == [f"k={value}/" for (value,) in values]
    folders = partitions.folders_for(["k"], values, True, {})
    assert folders == ["k=%C3%89/", "k=%C3%A9/", "k=e%CC%81/", "k=Zoë/"]


def test_folders_with_the_first_releases_spelling_still_open(tmp_path):
    write(tmp_path / "out", {"k": ["", "d’I"], "n": [1, 2]}, partition_by="k")
    manifest = json.loads((tmp_path / "out/_SUCCESS").read_text())
    for part, old in zip(manifest["parts"], ["k=", "k=d%E2%80%99I"], strict=True):
        (tmp_path / "out" / part["path"]).parent.rename(tmp_path / "out" / old)
        part["path"] = f"{old}/part-00000.parquet"
    (tmp_path / "out/_SUCCESS").write_text(json.dumps(manifest))
    assert read(tmp_path / "out") == [{"k": "", "n": 1}, {"k": "d’I", "n": 2}]
