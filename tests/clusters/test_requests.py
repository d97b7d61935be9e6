"""What a large shuffle asks of the file system.

For the figures in docs/clusters.md:
python -c "from tests.clusters.test_requests import report; report(2000, 500)"
"""

import pickle
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import fsspec
import numpy as np
import pyarrow as pa
import pytest
from fsspec.implementations.memory import MemoryFileSystem

import mrcore as mr
from mrcore import plan
from mrcore.engine import heartbeat
from mrcore.engine.plan import stages
from mrcore.engine.plan.splitting import default_split_size
from mrcore.stores.staging import move_all
from mrcore.stores.storage import Location
from mrpatterns.summarization import Count
from tests.clusters.contract import numbers


class Counting(MemoryFileSystem):
    """Counts requests by who made them, their verb and the kind of file. It has no folders."""

    protocol = "counting"
    store, pseudo_dirs, requests = {}, [""], Counter()
    busy, lock = threading.local(), threading.RLock()

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("counting://"))

    def makedirs(self, path, exist_ok=False):
        pass


def counted(method, verb):
    def request(self, path, *arguments, **options):
        with self.lock:
            outer = getattr(self.busy, "now", False)
            if not outer:
                who = "driver" if threading.current_thread() is threading.main_thread() else "tasks"
                self.requests[who, verb, kind_of(path)] += 1
            self.busy.now = True
            try:
                return getattr(MemoryFileSystem, method)(self, path, *arguments, **options)
            finally:
                self.busy.now = outer

    setattr(Counting, method, request)


def kind_of(path):
    kinds = ["shuffle-", "store-", ".alive", "stopped", "preflight"]
    return next((kind.strip(".-") for kind in kinds if kind in path), "folder")


VERBS = {"open": "write", "cat_file": "read", "rm": "delete", "info": "stat", "exists": "stat"}
for method, verb in (VERBS | {"ls": "list", "find": "list"}).items():
    counted(method, verb)
fsspec.register_implementation("counting", Counting, clobber=True)


class Keys(mr.Source):
    """Splits that all hold the same keys, enough for each to send to every reducer."""

    schema, python = pa.schema({"key": pa.int64()}), False

    def __init__(self, count, keys):
        self.count, self.keys = count, keys

    def splits(self, size):
        return range(self.count)

    def read(self, split, fields):
        yield pa.record_batch({"key": np.arange(self.keys)})


def requests_of(dataset, **options):
    Counting.requests.clear()
    with ThreadPoolExecutor(2) as threads:
        run = mr.Engine(backend=threads, work_dir="counting://w", speculation=False, **options).run(
            dataset
        )
    return run, Counter(Counting.requests)


def shuffle(maps, reduces):
    keys = 20 * reduces
    run, requests = requests_of(mr.read(Keys(maps, keys)) | Count(by="key"), partitions=reduces)
    assert sorted(tuple(r.values()) for r in run.outputs[0]) == [(k, maps) for k in range(keys)]
    return [stage.tasks for stage in run.stages], requests


def test_a_gather_stage_keeps_the_requests_far_below_maps_times_reduces(monkeypatch):
    monkeypatch.setattr(stages, "MAX_SEGMENTS", 1000)
    monkeypatch.setattr(
        heartbeat.Heartbeat, "listen_interval", 600
    )  # so that a slow machine counts alike
    tasks, requests = shuffle(100, 20)
    assert tasks == [100, 10, 20]
    assert {
        key[1:]: n for key, n in requests.items() if key[0] == "tasks" and key[2] != "preflight"
    } == {
        ("write", "shuffle"): 100 + 10,
        ("read", "shuffle"): 100 + 10 * 20,
        ("write", "store"): 20,
        ("write", "alive"): 130,
        ("read", "stopped"): 130,
    }
    drivers = Counter({key[1:]: n for key, n in requests.items() if key[0] == "driver"})
    assert drivers.total() < 15
    assert not {kind for _, kind in drivers} & {"shuffle", "store"}


def test_the_plan_for_2000_maps_and_500_reduces_has_a_gather_stage():
    goal = (mr.read(Keys(2000, 1)) | Count(by="key"))._goal()
    planned = stages.Cut([goal], lambda size: 1, 500).stages
    assert [len(stage.tasks) for stage in planned] == [2000, 46, 500]


def test_the_driver_holds_no_offset_for_each_mapper_and_reducer(monkeypatch):
    monkeypatch.setattr(stages, "MAX_SEGMENTS", 1000)
    with ThreadPoolExecutor(2) as threads:
        engine = mr.Engine(backend=threads, partitions=20, memory=30_000)
        driver, _ = engine._drive([plan.shuffle(mr.read(Keys(70, 1500)), "key")._goal()])
    mappers = [task for task in driver.scheduler.tasks if task.plan.splits]
    assert [len(task.files()[0].offsets) for task in mappers] == [2] * 70
    assert not any(task.outcome.built_in["SPILLED_RECORDS"] for task in mappers)


@pytest.mark.parametrize(("count", "tasks"), [(0, 1), (3, 1), (4, 2), (1000, 200)])
def test_a_limit_has_no_task_for_a_partition_beyond_its_end(count, tasks):
    run = mr.Engine(backend="inline").run(mr.read(Keys(200, 3)).limit(count))
    assert [record["key"] for record in run.outputs[0]] == ([0, 1, 2] * 200)[:count]
    assert run.stages[-1].tasks == tasks


@pytest.mark.parametrize(("size", "maps"), [(10**11, 1504), (10**12, 4096), (10**13, 37_280)])
def test_a_very_large_input_gets_larger_splits(size, maps):
    assert -(-size // default_split_size(size)) == maps


def test_a_store_is_asked_for_small_results_side_by_side(monkeypatch):
    def in_company(self, *arguments, **options):
        company.wait(timeout=30)
        return MemoryFileSystem.cat_file(self, *arguments, **options)

    results = requests_of(mr.read(Keys(8, 2)))[0].outputs[0]
    company = threading.Barrier(8)
    monkeypatch.setattr(Counting, "cat_file", in_company)
    assert [record["key"] for record in results] == [0, 1] * 8


def test_a_commit_moves_parts_on_a_store_side_by_side(monkeypatch):
    def in_company(self, *arguments, **options):
        company.wait(timeout=30)
        return MemoryFileSystem.mv(self, *arguments, **options)

    company, folder = threading.Barrier(8), Location.of("counting://moves")
    for number in range(8):
        (folder / f"{number}").write(b"%d" % number)
    monkeypatch.setattr(Counting, "mv", in_company)
    move_all([(folder / f"{number}", folder / f"part-{number}") for number in range(8)])
    assert {name: (folder / name).read() for name in folder.walk()} == {
        f"part-{number}": b"%d" % number for number in range(8)
    }


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_the_driver_waits_for_no_request_for_each_file(format):
    """It asks about the files in other threads, which count as tasks here."""
    waits = []
    for count in 5, 25:
        folder = f"counting://{format}-{count}"
        with mr.Engine(backend="inline"):
            for number in range(count):
                numbers(1).write(f"{folder}/in/{number}.{format}")
        _, requests = requests_of(mr.read(f"{folder}/in").sink(f"{folder}/out"), split_size=2000)
        waits.append(sum(n for (who, *_), n in requests.items() if who == "driver"))
    assert waits[1] < waits[0] + 10


def test_a_long_task_listens_often_and_writes_seldom(monkeypatch):
    def long(record):
        for _ in range(100):
            mr.increment("loop", "turns")

    monkeypatch.setattr(heartbeat.Heartbeat, "listen_interval", 0)
    _, requests = requests_of(numbers(1).flat_map(lambda record: long(record) or []))
    assert requests["tasks", "read", "stopped"] > 100
    assert requests["tasks", "write", "alive"] == 1


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
def test_what_a_task_is_sent_does_not_grow_with_the_number_of_files(tmp_path, format):
    class Measuring(ThreadPoolExecutor):
        largest = 0

        def submit(self, call):
            if call.func is not eval:
                self.largest = max(self.largest, len(pickle.dumps(call)))
            return super().submit(call)

    sizes = []
    for count in (10, 60):
        records, folder = [{"a": n, "n": n} for n in range(count)], tmp_path / str(count)
        with mr.Engine(backend="inline"):
            mr.from_records(records).write(folder, format, partition_by="n")
        (folder / "_SUCCESS").unlink()  # so that the text formats need a survey
        # At this size, each file has a task of its own.
        with Measuring(1) as threads, mr.Engine(backend=threads, split_size=2000):
            assert sorted(mr.read(folder), key=lambda record: record["n"]) == records
        sizes.append(threads.largest)
    assert sizes[1] < sizes[0] + 100


def report(maps, reduces):
    tasks, requests = shuffle(maps, reduces)
    print("tasks", tasks, "requests", requests.total())
    for key, count in sorted(requests.items()):
        print(*key, count)
