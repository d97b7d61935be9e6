"""Each worker here is a new interpreter, made unfit in one way."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import metadata

import pytest

import mrcore as mr
from mrcore.clusters import preflight
from mrpatterns.organization import TotalOrderSort
from tests.clusters.contract import numbers


class Interpreters(ThreadPoolExecutor):
    def __init__(self, setup="", flags=()):
        super().__init__(1)
        work = "sys.stdout.buffer.write(pickle.dumps(pickle.load(sys.stdin.buffer)()))"
        self.command = [sys.executable, *flags, "-c", f"import os, pickle, sys\n{setup}\n{work}"]

    def submit(self, call):
        output = subprocess.check_output
        return super().submit(lambda: pickle.loads(output(self.command, input=pickle.dumps(call))))


class Watched(ThreadPoolExecutor):
    probes = 0

    def submit(self, call):
        self.probes += call.func is eval
        return super().submit(call)


def refusal(workers, dataset=None, **options):
    with workers, pytest.raises(mr.Error) as caught:
        mr.Engine(backend=workers, **options).run(numbers(1) if dataset is None else dataset)
    return str(caught.value)


def without(path):
    """A worker on whose machine there is no such path."""
    return Interpreters(f"os.rename({str(path)!r}, {str(path) + '.elsewhere'!r})")


def test_workers_that_share_the_temporary_folder_need_no_work_dir():
    with Interpreters() as workers, mr.Engine(backend=workers):
        assert numbers(1).collect() == [{"n": 0}]


def test_a_work_dir_that_workers_cannot_see(tmp_path):
    message = refusal(without(tmp_path / "work"), work_dir=tmp_path / "work")
    assert f"cannot use the work folder {tmp_path / 'work'} (No such file" in message
    assert "Engine(work_dir=)" in message


def test_a_work_dir_in_the_drivers_memory():
    assert "cannot use the work folder memory://" in refusal(Interpreters(), work_dir="memory://w")


@pytest.mark.parametrize("read", ["in/a=1/b.csv", "in"])
def test_input_that_workers_cannot_see(tmp_path, read):
    file = tmp_path / "in" / "a=1" / "b.csv"
    file.parent.mkdir(parents=True)
    file.write_text("b\n1\n")
    message = refusal(without(file), mr.read(tmp_path / read))
    assert f"cannot see the input {file} (No such file" in message


@pytest.mark.parametrize("name", ["a.csv", "parts"])
def test_an_output_that_workers_cannot_see_is_refused_before_any_task(tmp_path, name):
    (folder := tmp_path / "out").mkdir()
    job = numbers(1).map(lambda record: (tmp_path / "ran").touch() or record)
    message = refusal(without(folder), job.sink(folder / name))
    assert f"cannot see the output in {folder} (No such file" in message
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_that_workers_cannot_see(tmp_path):
    with without(tmp_path / "kept") as workers, pytest.raises(mr.Error) as caught:
        mr.Engine(backend=workers).run(numbers(1), checkpoint=tmp_path / "kept")
    assert f"cannot use the checkpoint folder {tmp_path / 'kept'} (No such" in str(caught.value)
    assert "Give the checkpoint, or the workflow, a shared folder" in str(caught.value)


def test_another_file_at_the_inputs_path(tmp_path):
    (tmp_path / "a.txt").write_text("one\ntwo\n")
    workers = Interpreters(f"os.truncate({str(tmp_path / 'a.txt')!r}, 4)")
    assert "finds 4 bytes there, and the driver 8" in refusal(workers, mr.read(tmp_path / "a.txt"))


def test_workers_without_the_package():
    message = refusal(Interpreters(flags=["-I", "-S"]))
    assert "cannot import the package (ModuleNotFoundError: No module named" in message
    assert "Install mrpatterns" in message


def test_workers_with_another_version_of_the_package(tmp_path, monkeypatch):
    (tmp_path / "mrpatterns-0.0.1.dist-info").mkdir()
    (tmp_path / "mrpatterns-0.0.1.dist-info" / "METADATA").write_text("Version: 0.0.1\n")
    monkeypatch.setattr(metadata, "version", lambda name: "2.5")
    message = refusal(Interpreters(f"sys.path.insert(0, {str(tmp_path)!r})"))
    assert "has mrpatterns 0.0.1, and the driver has 2.5. Install mrpatterns==2.5" in message


def test_workers_of_another_python_are_sent_no_bytecode():
    workers = Interpreters(
        "sys.version_info = (3, 99, 0)\n"
        "sys.addaudithook(lambda event, args: event == 'pickle.find_class'"
        " and args[0] not in ('builtins', 'functools') and os._exit(1))"
    )
    ours = "{}.{}".format(*sys.version_info)
    assert f"runs Python 3.99, and the driver runs {ours}" in refusal(workers)


def test_workers_that_cannot_start():
    assert "cannot run even a check" in refusal(Interpreters("os._exit(1)"))


def test_it_runs_once_for_a_run_of_several_plans_and_not_again(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("n\n2\n1\n")
    a, b = mr.read(tmp_path / "a.csv"), mr.read(tmp_path / "b.csv")
    with Watched(1) as workers:
        engine = mr.Engine(backend=workers, partitions=2)
        engine.run((a | TotalOrderSort("n")).union(b))  # a survey, a sample and the sort
        assert workers.probes == 1
        engine.run(b)
        assert workers.probes == 1


def test_waiting_for_a_busy_cluster_can_be_cancelled():
    cancel = threading.Event()

    class Busy(ThreadPoolExecutor):
        def submit(self, call):
            cancel.set()
            return Future()

    with pytest.raises(mr.Error, match="cancelled"):
        mr.Engine(backend=Busy(1)).run(numbers(1), cancel=cancel)


def test_one_busy_worker_does_not_hold_up_the_run(monkeypatch):
    class OneBusy(Watched):
        def submit(self, call):
            future = super().submit(call)
            return Future() if call.func is eval and self.probes == 1 else future

    monkeypatch.setattr(preflight, "PATIENCE", 0.1)
    with OneBusy(2) as workers, mr.Engine(backend=workers):
        assert numbers(1).collect() == [{"n": 0}]
