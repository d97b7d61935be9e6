import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import mrcore as mr
from tests.clusters.contract import Contract, numbers
from tests.clusters.servers import wait_until

pytestmark = pytest.mark.xdist_group("executors")


def pool(size):
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"))


@pytest.fixture(scope="module")
def backend():
    with pool(2) as executor:
        yield executor


class TestProcessPool(Contract):
    pass


def most_at_once(stage):
    return max(sum(b.start <= a.start < b.end for b in stage.attempts) for a in stage.attempts)


@pytest.mark.parametrize(("workers", "expected"), [(None, 5), (3, 3)])
def test_tasks_at_a_time_follow_the_executor_unless_given(workers, expected):
    with ThreadPoolExecutor(5) as threads:
        run = mr.Engine(workers, backend=threads).run(numbers(12))
    assert most_at_once(run.stages[0]) == expected


def test_a_pool_that_a_death_has_broken_is_reported():
    with pool(1) as executor, pytest.raises(mr.Error, match=r"broken.*BrokenProcessPool"):
        mr.Engine(backend=executor).run(numbers(1).map(lambda _: os._exit(1)))


@pytest.mark.slow
def test_a_run_ends_once_stuck_attempts_hold_every_worker(tmp_path):
    stuck = numbers(1).map(lambda _: wait_until((tmp_path / "over").exists))
    with ThreadPoolExecutor(2) as threads:
        with pytest.raises(mr.Error, match="Every worker is held"):
            mr.Engine(backend=threads, timeout=0.2).run(stuck)
        (tmp_path / "over").touch()


def test_an_attempt_that_starts_after_its_run_does_nothing(tmp_path):
    """On an object store no folder vanishes under it, so it has to find out for itself."""
    cancel, held = threading.Event(), []

    class Late(Executor):
        def submit(self, call):
            if call.func is eval:
                return threads.submit(call)
            held.append(call)
            cancel.set()
            return Future()

    touch = numbers(1).map(lambda _: (tmp_path / "ran").touch())
    with ThreadPoolExecutor(1) as threads, pytest.raises(mr.Error, match="cancelled"):
        mr.Engine(1, backend=Late(), work_dir="memory://late").run(touch, cancel=cancel)
    assert b"is gone" in held[0]().packed
    assert not (tmp_path / "ran").exists()


def test_other_backends_import_neither_dask_nor_spark():
    script = """if True:
        import sys, concurrent.futures, mrcore as mr
        mr.Engine(backend=concurrent.futures.ThreadPoolExecutor()).run(mr.from_records([{"a": 1}]))
        print({"dask", "distributed", "pyspark"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_an_address_is_not_a_backend():
    with pytest.raises(ValueError, match=r"a Dask Client.*tcp://\*\*\*@127"):
        mr.Engine(backend="tcp://ann:secret@127.0.0.1:1")
