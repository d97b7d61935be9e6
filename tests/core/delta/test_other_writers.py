"""A load neither skips nor doubles records after another program has changed the table."""

from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

import mrcore as mr


@pytest.fixture(autouse=True)
def engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("inbox").mkdir()
    with mr.Engine(backend="inline") as engine:
        for n in 1, 2:
            Path(f"inbox/{n}.csv").write_text(f"n\n{n}\n")
            load()
        yield engine


def load():
    mr.read("inbox", new_for="out").write("out", "delta", append=True)
    return sorted(record["n"] for record in mr.read("out"))


def overwrite(**options):
    write_deltalake("out", pa.table({"n": [9]}), mode="overwrite", **options)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda: DeltaTable("out").restore(0), [1, 2]),
        (lambda: (overwrite(), DeltaTable("out").restore(1)), [1, 2]),
        (lambda: DeltaTable("out").optimize.compact(), [1, 2]),
        (lambda: DeltaTable("out").delete("n = 1"), [2]),
        (lambda: overwrite(predicate="n > 1"), [1, 9]),
    ],
)
def test_a_restore_undoes_loads_and_an_edit_does_not(change, expected):
    change()
    assert load() == load() == expected


@pytest.mark.parametrize("change", [overwrite, lambda: DeltaTable("out").delete()])
def test_after_a_replacement_the_user_says_whether_the_files_are_still_in(change):
    change()
    mr.from_records([{"n": 5}]).write("out", append=True)
    with pytest.raises(mr.Error, match=r"1\.csv, but another program replaced.*version 2"):
        load()
    mr.read("out").filter(mr.field("n") == 5).write("out", overwrite=True)
    assert load() == [5]
    change()
    mr.from_records([{"n": 0}]).write("out", overwrite=True)
    assert load() == [0, 1, 2]


def test_a_run_from_before_a_replacement_is_not_silently_skipped(engine):
    sink = mr.from_records([{"n": 5}]).sink("out", append=True)
    engine.run(sink, run_id="monday")
    overwrite()
    with pytest.raises(mr.Error, match="another program replaced"):
        engine.run(sink, run_id="monday")
