import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import mrcore as mr
from mrpatterns.joins import ReplicatedJoin
from tests.clusters.contract import (
    Contract,
    Deaths,
    Dies,
    Placing,
    assert_exact_despite_deaths,
    numbers,
)
from tests.clusters.servers import dask_client, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("dask")]


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with dask_client(tmp_path_factory.mktemp("dask")) as client:
        yield client


@pytest.fixture(autouse=True)
def all_workers_up(backend):
    backend.wait_for_workers(2, timeout=60)


class TestDask(Contract, Deaths, Placing):
    pass


def test_threads_of_one_worker_keep_their_own_counters(backend, tmp_path):
    def count(record):
        (tmp_path / str(record["n"])).touch()
        wait_until(lambda: len(list(tmp_path.iterdir())) == 4)
        for _ in range(50):
            mr.increment("by task", str(record["n"]))
            time.sleep(0.001)
        return record

    run = mr.Engine(backend=backend).run(numbers(4).map(count))
    assert run.counters["by task"] == dict.fromkeys("0123", 50)
    workers = {attempt.worker for attempt in run.stages[0].attempts}
    assert (len(workers), len({worker.split(":")[1] for worker in workers})) == (4, 2)


def test_runs_that_share_a_worker_keep_their_own_side_inputs(backend):
    together = threading.Barrier(3)

    def joined(name):
        side = mr.from_records([{"n": n, "name": name} for n in range(24)])
        together.wait()
        return mr.Engine(backend=backend).run(ReplicatedJoin("n")(numbers(24), side)).outputs[0]

    with ThreadPoolExecutor(3) as threads:
        for name, output in zip("abc", threads.map(joined, "abc"), strict=True):
            assert output.collect() == [{"n": n, "name": name} for n in range(24)]


def test_a_run_waits_for_an_empty_cluster_and_grows_with_it(backend, tmp_path):
    def meet(record):
        (tmp_path / str(record["n"])).touch()
        wait_until(lambda: len(list(tmp_path.iterdir())) == 4)
        return record

    backend.cluster.scale(0)
    wait_until(lambda: not backend.nthreads())
    before, cancel = set(backend.cluster.scheduler.tasks), threading.Event()
    with ThreadPoolExecutor(1) as thread, contextlib.ExitStack() as stack:
        stack.callback(cancel.set)  # or a failure here would wait for the run for ever
        run = thread.submit(mr.Engine(backend=backend).run, numbers(4).map(meet), cancel=cancel)
        wait_until(lambda: set(backend.cluster.scheduler.tasks) - before)
        backend.cluster.scale(1)
        wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
        backend.cluster.scale(2)
        assert run.result().outputs[0].count() == 4


def test_nothing_is_left_on_the_scheduler(backend):
    before = set(backend.cluster.scheduler.tasks)
    mr.Engine(backend=backend).run(numbers(8))
    wait_until(lambda: set(backend.cluster.scheduler.tasks) <= before)


def test_an_attempt_that_dask_itself_moves_from_a_dead_worker_counts_once(
    backend, tmp_path, monkeypatch
):
    monkeypatch.setattr(backend.cluster.scheduler, "allowed_failures", 3)  # Dask's default
    run = mr.Engine(backend=backend, partitions=3).run(numbers(600, 6) | Dies(tmp_path))
    assert_exact_despite_deaths(run, tmp_path)
    assert "failed" not in {attempt.outcome for stage in run.stages for attempt in stage.attempts}


def test_a_closed_client_is_reported(backend):
    with type(backend)(backend.scheduler.address, set_as_default=False) as client:
        engine = mr.Engine(backend=client)
    with pytest.raises(mr.Error, match="closed, broken or out of reach"):
        engine.run(numbers(1))
