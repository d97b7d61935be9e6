"""Small files share a split, and each record still knows its file."""

import gzip
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.formats.files import splits as files
from mrcore.formats.reading import open_source
from mrcore.streaming import Streaming
from tests.core.formats.reading import read
from tests.core.storage.direct import write


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


@pytest.mark.parametrize("extension", ["csv", "csv.gz", "jsonl", "json", "xml", "txt", "parquet"])
def test_small_files_share_splits_in_order_and_filename_tells_them_apart(tmp_path, extension):
    paths = [str(tmp_path / f"{n:02}.{extension}") for n in range(24)]
    for n, path in enumerate(paths):
        write(path, {"line": [f"x{n}"]})
    assert len(open_source(tmp_path).splits(1 << 20)) == files.FEWEST_SPLITS
    assert mr.read(tmp_path).collect() == [{"line": f"x{n}"} for n in range(24)]
    named = mr.read(tmp_path, filename="file")
    assert named.collect() == [{"line": f"x{n}", "file": path} for n, path in enumerate(paths)]
    assert named.filter(mr.field("file") == paths[4]).select("line").collect() == [{"line": "x4"}]


CONTENTS = [
    b"a,b\n1,2\n",
    b"a,b\r\n3,x",
    b"\xef\xbb\xbfa,b\n,\n4,5\n",
    b'a,b\n1,"x\ny"\n',
    b"a,b\n",
]
CONTENTS += [b"b,a\n1,2\n", b"a;b\n1;2\n", b"", b'a,b\n1,"x\n', b'a,b\n5",x\n6",y\n', b"a,b\n1\n"]


@given(st.lists(st.sampled_from(CONTENTS), min_size=2, max_size=5), st.booleans())
def test_csv_files_that_are_parsed_together_give_what_they_do_apart(
    tmp_path_factory, texts, header
):
    folder = tmp_path_factory.mktemp("small")
    for n, content in enumerate(texts):
        (folder / f"{n}.csv.gz").write_bytes(gzip.compress(content))

    def outcome(fewest):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(files, "FEWEST_SPLITS", fewest)
            try:
                found = read(folder, on_error="skip", header=header)
            except mr.InputError as error:
                return str(error)
        return found.records, found.counters, {note for note in found.notes if "Skipped" in note}

    assert outcome(1) == outcome(100)


def test_a_filter_skips_some_of_the_files_that_share_a_split(tmp_path):
    for n in range(24):
        (tmp_path / f"k={n:02}x").mkdir()
        (tmp_path / f"k={n:02}x/a.txt").write_bytes(b"good" if n == 4 else b"\xff")
    wanted = mr.read(tmp_path).filter(mr.field("k") == "04x")
    assert wanted.collect() == [{"line": "good", "k": "04x"}]


def test_filename_may_not_be_a_field_that_is_there(tmp_path):
    (tmp_path / "a.csv").write_text("file\n1\n")
    with pytest.raises(mr.Error, match=r"has a field 'file'. Give filename= another name"):
        mr.read(tmp_path, filename="file").select("file").collect()
    with pytest.raises(TypeError, match="name of a new field"):
        mr.read(tmp_path, filename=True)


def test_filename_names_the_data_files_of_a_delta_table(tmp_path):
    pytest.importorskip("deltalake")
    mr.from_records([{"n": 1}]).write(tmp_path / "table", format="delta")
    [part] = tmp_path.glob("table/*.parquet")
    assert mr.read(tmp_path / "table", filename="f").collect() == [{"n": 1, "f": str(part)}]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs sh")
def test_a_streaming_mapper_is_told_of_each_file_of_a_shared_split(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FEWEST_SPLITS", 1)
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("x\n")
    mapper = "sh -c 'cat >/dev/null; basename $mapreduce_map_input_file'"
    found = (mr.read(tmp_path) | Streaming(mapper)).collect()
    assert [record["line"].strip() for record in found] == ["a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("mark", "program"),
    [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/00001-a.metadata.json", "Iceberg"),
        ("snapshot/snapshot-1", "Paimon"),
        ("_spark_metadata/0", "Spark's streaming"),
        ("_committed_123", "Databricks"),
    ],
)
def test_a_managed_folder_is_not_read_as_plain_files_in_silence(root, mark, program):
    table = f"{root.url}/lake/table"
    write(f"{table}/data/k=1/a.parquet", {"n": [1]})
    root.fs.makedirs(f"{root.path}/lake/table/{mark}".rpartition("/")[0], exist_ok=True)
    root.fs.pipe(f"{root.path}/lake/table/{mark}", b"{}")
    for paths in f"{root.url}/lake", [table, table]:
        with pytest.raises(mr.InputError, match=f"lake/table: this folder is managed by {program}"):
            mr.read(paths, "parquet")
    for below in "**/*.parquet", "data", "data/k=1", "data/*", "data/k=1/*.parquet":
        with pytest.raises(mr.InputError, match=f"managed by {program}.*raw_files=True"):
            mr.read(f"{table}/{below}")
        assert mr.read(f"{table}/{below}", raw_files=True).count() == 1
    assert mr.read(f"{table}/data/k=1/a.parquet").count() == 1
    write(f"{root.url}/lake/data/k=1/a.parquet", {"n": [1]})
    assert mr.read(f"{root.url}/lake/data/k=1").count() == 1


def test_sparks_unnamed_columns_name_folders_and_old_folder_markers_are_no_files(root):
    write(f"{root.url}/out/_c0=a/part.parquet", {"n": [1]})
    if "://" in root.url:
        root.fs.pipe(f"{root.path}/out/_c0=a_$folder$", b"")
        root.fs.pipe(f"{root.path}/out/more_$folder$", b"")
    for below in "", "/*":
        assert mr.read(f"{root.url}/out{below}").collect() == [{"n": 1, "_c0": "a"}]
