"""Lost files at chosen moments, forked drivers, and plug-ins written as dataclasses."""

import subprocess
import sys
import textwrap
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field

import pyarrow as pa
import pytest

import mrcore as mr
from mrcore import plan

NUMBERS = [{"n": n, "parity": n % 2} for n in range(6)]


class Saboteur(Executor):
    """Runs each call at once. The first time that `count` files match, it deletes them all."""

    def __init__(self, folder, pattern, count):
        self.folder, self.pattern, self.count, self.struck = folder, pattern, count, False

    def submit(self, call):
        files = list(self.folder.rglob(self.pattern))
        if len(files) == self.count and not self.struck:
            self.struck = True
            for file in files:
                file.unlink()
        future = Future()
        future.set_result(call())
        return future


def outcomes(run):
    return [[attempt.outcome for attempt in stage.attempts] for stage in run.stages]


def test_two_lost_files_of_one_task_rerun_it_once(tmp_path):
    numbers = mr.from_records(NUMBERS)
    engine = mr.Engine(2, backend=Saboteur(tmp_path, "shuffle-*", 2), work_dir=tmp_path, attempts=1)
    run = engine.run(plan.shuffle(numbers, "n"), plan.shuffle(numbers, "parity"))
    assert outcomes(run) == [["committed"] * 2, *[["input lost", "committed"]] * 2]
    assert run.outputs[0].collect() == NUMBERS
    assert run.outputs[1].collect() == NUMBERS[::2] + NUMBERS[1::2]


def test_a_task_that_loses_its_own_spill_is_tried_again(tmp_path):
    lost = []

    def hold(task, batches):
        spool = plan.Spool(piece for batch in batches for piece in (batch[:3], batch[3:]))
        for file in [] if lost else tmp_path.rglob("spill-*"):
            lost.append(file.unlink())
        yield from spool

    engine = mr.Engine(backend="inline", memory=10, work_dir=tmp_path, split_size="1MB")
    run = engine.run(plan.map_partitions(hold, mr.from_records(NUMBERS)))
    assert outcomes(run) == [["failed", "committed"]]
    assert run.outputs[0].collect() == NUMBERS


def test_a_lost_result_of_an_earlier_run_is_an_error(tmp_path):
    engine = mr.Engine(backend="inline", work_dir=tmp_path)
    (stored,) = engine.run(mr.from_records(NUMBERS)).outputs
    next(tmp_path.rglob("store-*")).unlink()
    with pytest.raises(mr.Error, match="gone or corrupt"):
        engine.run(stored.select("n"))


FORKING = """
    import multiprocessing, os, sys, mrcore as mr
    from concurrent.futures import ProcessPoolExecutor

    def job(n):
        numbers = mr.from_records([{"n": n}])
        return [numbers.count(), *numbers.map(lambda r: {"n": r["n"] * 2})]

    print(job(1), flush=True)
    fork = multiprocessing.get_context("fork")
    with fork.Pool(1) as pool:  # its workers are daemons, which may not start processes
        print(pool.apply_async(job, [2]).get(60), flush=True)
    with ProcessPoolExecutor(1, fork) as pool:  # its workers wait for their children to end
        print(pool.submit(job, 3).result(60), flush=True)
    if not os.fork():  # this child runs the exit handlers that it inherited
        sys.exit(print(job(4), flush=True))
    os.wait()
    run = mr.Engine.current().run(mr.from_records([{"n": 5}]).map(dict))
    print([attempt.outcome for attempt in run.stages[0].attempts])
"""


def test_forked_children_run_jobs_and_leave_the_parents_workers_alone():
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", textwrap.dedent(FORKING)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        *(str([1, {"n": 2 * n}]) for n in (1, 2, 3, 4)),
        "['committed']",
    ]


def test_a_cluster_is_refused_in_a_forked_child(monkeypatch):
    with ThreadPoolExecutor(1) as threads:
        engine = mr.Engine(backend=threads)
        monkeypatch.setattr("os.getpid", lambda: 1)
        with pytest.raises(mr.Error, match="forked"):
            engine.run(mr.from_records(NUMBERS))


@pytest.mark.parametrize("options", [{}, {"frozen": True}, {"frozen": True, "slots": True}])
@pytest.mark.parametrize("backend", ["inline", "local"])
def test_a_source_and_a_sink_may_be_dataclasses(options, backend):
    @dataclass(**options)
    class Numbers(mr.Source):
        files: list[int]
        python = False

        def splits(self, size):
            return self.files

        def read(self, split, fields):
            yield pa.record_batch({"n": [split]})

    @dataclass(**options)
    class Listed(mr.Sink):
        target: list[int] = field(default_factory=list)
        python = False

        def __len__(self):
            return len(self.target)

        def write(self, batches, schema, partition):
            return [n for batch in batches for n in batch["n"].to_pylist()]

        def commit(self, receipts, schema):
            self.target.extend(n for receipt in receipts for n in receipt)

    numbers, sinks = mr.read(Numbers([1, 2])).union(mr.read(Numbers([1, 2]))), [Listed(), Listed()]
    with mr.Engine(backend=backend) as engine:
        assert "read Numbers" in numbers.explain()
        assert numbers.schema.names == ["n"]
        engine.run(*map(numbers.sink, sinks))
    assert [sink.target for sink in sinks] == [[1, 2, 1, 2]] * 2
