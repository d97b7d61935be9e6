"""Lost files at chosen moments, forked drivers, and plug-ins written as dataclasses."""

from concurrent.futures import Executor, Future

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
