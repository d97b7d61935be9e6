"""What was there survives a crash, and only files and outputs are ever replaced."""

import os
import signal
import stat
import subprocess
import sys
import threading
import time

import pyarrow as pa
import pytest

import mrcore as mr
from mrcore import plan
from mrcore.stores.disk import Disk
from mrpatterns.filtering import BloomFilter
from tests.core.storage.direct import read, write

OLD, NEW = pa.table({"k": ["a"], "n": [1]}), pa.table({"k": ["a", "b"], "n": [2, 3]})


def killed_at_rename(number, action):
    """Do the action in a child that dies, with no cleaning up, just before that rename."""
    if (child := os.fork()) == 0:
        rename, count = os.rename, iter(range(100))
        os.rename = lambda *paths: os._exit(9) if next(count) == number else rename(*paths)
        try:
            action()
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


@pytest.fixture
def no_exchange(monkeypatch):
    """As on a network disk, or on Windows."""
    monkeypatch.setattr(Disk, "exchange", lambda *_: False)


@pytest.fixture
def between_renames(tmp_path, no_exchange):
    out = tmp_path / "data" / "out"
    write(out, OLD, partition_by="k")
    killed_at_rename(2, lambda: write(out, NEW, partition_by="k", overwrite=True))
    assert not out.exists()
    return out


@pytest.mark.parametrize(
    "path", ["data/out", "data/out/k=a", "data/o*", "data/out/*/*", "data", ""]
)
def test_a_read_puts_back_what_a_killed_overwrite_had_moved(between_renames, tmp_path, path):
    assert read(tmp_path / path) == OLD.to_pylist()
    assert between_renames.exists()


@pytest.mark.parametrize("made_again", [False, True])
def test_a_write_puts_it_back_too(between_renames, made_again):
    if made_again:
        between_renames.mkdir()
    with pytest.raises(mr.Error, match="already exists"):
        write(between_renames, NEW)
    assert read(between_renames) == OLD.to_pylist()


def test_it_is_not_deleted_if_its_place_has_been_taken(between_renames):
    between_renames.write_text("mine")
    with pytest.raises(mr.Error, match="the earlier output"):
        write(between_renames, NEW, overwrite=True)
    between_renames.unlink()
    assert read(between_renames) == OLD.to_pylist()


def test_a_reader_waits_for_a_writer_that_is_between_the_renames(
    tmp_path, monkeypatch, no_exchange
):
    write(tmp_path / "out", OLD)
    rename, seen = os.rename, []
    reader = threading.Thread(target=lambda: seen.extend(read(tmp_path / "out")))

    def slowly(source, target):
        if source.endswith(".swap/new"):
            reader.start()
            time.sleep(0.2)
        rename(source, target)

    monkeypatch.setattr(os, "rename", slowly)
    write(tmp_path / "out", NEW, overwrite=True)
    reader.join()
    assert seen == NEW.to_pylist()


@pytest.mark.parametrize(("name", "options"), [("out.csv", {}), ("out", {"partition_by": "k"})])
def test_all_of_the_new_output_is_synced_before_the_old_moves(tmp_path, monkeypatch, name, options):
    out, synced, before_the_move = tmp_path / name, set(), set()
    write(out, OLD, **options)
    old = out.stat().st_ino

    def fsync(descriptor):
        synced.add(inode := os.fstat(descriptor).st_ino)
        if out.exists() and out.stat().st_ino == old:
            before_the_move.add(inode)

    monkeypatch.setattr(os, "fsync", fsync)
    write(out, NEW, overwrite=True, **options)
    assert {path.stat().st_ino for path in [out, *out.rglob("*")]} <= before_the_move
    assert tmp_path.stat().st_ino in synced - before_the_move


@pytest.mark.parametrize("linked", [False, True])
def test_a_named_pipe_is_never_replaced(tmp_path, linked):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    (tmp_path / "link.csv").symlink_to(pipe)
    path = tmp_path / "link.csv" if linked else pipe
    with pytest.raises(mr.Error, match="is a pipe"):
        write(path, NEW, overwrite=True)
    with pytest.raises(mr.Error, match="is a pipe"):
        BloomFilter(10).save(path, overwrite=True)
    assert stat.S_ISFIFO(path.stat().st_mode)
    assert sorted(os.listdir(tmp_path)) == ["link.csv", "pipe.csv"]


def test_an_output_inside_another_is_no_part_of_it(tmp_path, caplog):
    write(tmp_path / "out", OLD)
    write(tmp_path / "out" / "inner", NEW)
    assert read(tmp_path / "out") == OLD.to_pylist()
    assert "omits it" in caplog.text
    assert read(tmp_path / "out" / "inner") == NEW.to_pylist()


def test_bytes_and_durations_that_look_like_formulas_are_escaped(tmp_path):
    table = pa.table({"b": [b"\xf8\0\0"], "d": pa.array([-1], pa.duration("s"))})
    write(tmp_path / "out.csv", table, escape_formulas=True)
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "'+AAA,'-PT1S"


def test_a_lock_has_one_holder_at_a_time_and_leaves_no_file(tmp_path):
    holders, most = [], []

    def take_turns():
        for _ in range(20):
            with plan.locked(tmp_path / "lock"):
                holders.append(1)
                time.sleep(0.001)
                most.append(len(holders))
                holders.pop()

    threads = [threading.Thread(target=take_turns) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (most, os.listdir(tmp_path)) == ([1] * 80, [])


def test_a_killed_holders_lock_is_free(tmp_path):
    def die_holding():
        with plan.locked(tmp_path / "lock"):
            os.rename("a", "b")

    killed_at_rename(0, die_holding)
    with plan.locked(tmp_path / "lock"):
        assert os.listdir(tmp_path) == ["lock"]


def test_a_programs_own_sigterm_handler_is_kept():
    seen, dataset = [], mr.from_records([{"n": 1}])
    signalled = dataset.map(lambda record: signal.raise_signal(signal.SIGTERM) or record)
    earlier = signal.signal(signal.SIGTERM, lambda *_: seen.append("mine"))
    try:
        assert mr.Engine(backend="inline").run(signalled).outputs[0].count() == 1
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert seen == ["mine"]


def test_sigterm_ends_a_workflow_whose_steps_run_on_other_threads(tmp_path):
    script = """if True:
        import os, sys, time, mrcore as mr
        from mrpatterns.meta import Workflow
        def on_and_on(record):
            os.kill(os.getpid(), 15)
            while not time.sleep(0.01):
                yield record
        flow = Workflow(sys.argv[1])
        flow.step("a", mr.from_records([{"n": 1}]).flat_map(on_and_on))
        with mr.Engine(backend="inline", work_dir=sys.argv[1]):
            flow.run()
    """
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, timeout=60)
    assert (done.returncode, os.listdir(tmp_path)) == (143, [])
