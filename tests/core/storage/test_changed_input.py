"""A run sees one version of each input file, or fails and says so."""

import pyarrow as pa
import pytest

import mrcore as mr
from mrpatterns.organization import TotalOrderSort

NAMES = ["a.csv", "a.jsonl", "a.json", "a.xml", "a.txt", "a.parquet", "a.csv.gz", "folder"]


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline", split_size=500):
        yield


def save(url, word):
    mr.from_arrow(pa.table({"line": [word] * 300})).write(url, overwrite=True)


def replacing(root, name, word):
    """A function of batches that puts a new version of the input in place, once."""
    done = []
    save(f"{root.url}/next-{name}", word)

    def replace(batch):
        if len(batch) and not done:
            done.append(True)
            root.fs.rm(f"{root.path}/{name}", recursive=True)
            root.fs.mv(f"{root.path}/next-{name}", f"{root.path}/{name}", recursive=True)
        return batch

    return replace


@pytest.mark.parametrize("word", ["new", "much newer"])
@pytest.mark.parametrize("name", NAMES)
def test_an_input_replaced_during_a_run_is_an_error_even_if_bad_input_is_skipped(root, name, word):
    save(f"{root.url}/{name}", "old")
    dataset = mr.read(f"{root.url}/{name}", on_error="skip")
    with pytest.raises(mr.InputError, match=f"{name}.*: it changed during the run"):
        dataset.map_batches(replacing(root, name, word)).write(f"{root.url}/out.jsonl")
    assert "out.jsonl" not in root.files()


def test_an_input_replaced_between_two_passes_over_it_is_an_error(root):
    save(f"{root.url}/a.txt", "old")
    lines = mr.read(f"{root.url}/a.txt")
    first = lines.limit(1).map_batches(replacing(root, "a.txt", "new")).cache()
    with pytest.raises(mr.InputError, match="changed during the run"):
        (first.union(lines) | TotalOrderSort("line")).collect()


def test_a_file_that_is_rewritten_in_place_during_a_run_is_an_error(tmp_path):
    (path := tmp_path / "a.txt").write_text("old\n" * 500)
    rewritten = mr.read(path).map(lambda record: path.write_text("newer\n" * 500) and record)
    with pytest.raises(mr.InputError, match="changed during the run"):
        rewritten.limit(130).collect()


def test_a_text_file_replaced_between_runs_is_read_as_it_is_now(root):
    save(f"{root.url}/a.csv", "old")
    dataset = mr.read(f"{root.url}/a.csv")
    assert dataset.count() == 300
    save(f"{root.url}/a.csv", "much newer")
    assert dataset.collect() == [{"line": "much newer"}] * 300


@pytest.mark.parametrize("name", ["a.parquet", "folder"])
def test_a_footer_or_manifest_that_is_out_of_date_is_not_trusted(root, name):
    save(f"{root.url}/{name}", "old")
    dataset = mr.read(f"{root.url}/{name}")
    save(f"{root.url}/{name}", "new")
    with pytest.raises(mr.InputError, match=r"changed after `read`|no such file"):
        dataset.collect()
