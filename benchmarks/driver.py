"""What tasks and requests cost the driver, from which docs/scaling.md estimates a large job."""

import contextlib
import statistics
import subprocess
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyarrow as pa

import mrcore as mr
from benchmarks.data import Data
from benchmarks.measure import ROOT
from benchmarks.suites import table
from mrcore.stores.storage import Location
from mrpatterns.cli.engines import Running
from mrpatterns.summarization import Count

TASKS = {"local": 10_000, "dask": 1_000, "spark": 300}
TERABYTE, WORKERS = 10**12, 100

SERVE_DASK = """
from mrpatterns.cli.engines import Running

with Running(backend="dask", workers=2)._backend() as client:
    print(client.scheduler.address, flush=True)
    input()
"""


class Hollow(mr.Source):
    """A source that claims a size, and is cut as one of that size is. A split holds a few keys."""

    schema, python = pa.schema({"key": pa.int64()}), False

    def __init__(self, size: int, keys: int = 1, hosts: Sequence[str] = ()) -> None:
        self.size, self.keys, self.hosts = size, keys, hosts

    def splits(self, size: int) -> range:
        return range(-(-self.size // size))

    def preferred_hosts(self, splits: Sequence[int]) -> list[Sequence[str]]:
        return [self.hosts] * len(splits)

    def read(self, split: int, fields: Sequence[str] | None) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"key": np.arange(self.keys)})


def driver(data: Data, options: Namespace) -> None:
    header = ["Backend", "Tasks", "Wall, ms a task", "Driver's CPU", "Cluster scheduler's CPU"]
    backends = [name for name in TASKS if not (options.quick and name == "spark")]
    table("Tasks that do nothing", header, _task_costs(backends, data.folder))
    header = ["Tasks in each stage", "Wall, s", "Driver's CPU, s", "Driver's growth, MB"]
    table(f"The tasks of a 1 TB job on {WORKERS} Dask workers", header, [_terabyte(data.folder)])
    header = ["Store", "Write 1 kB, ms", "Read 1 kB", "Stat", "Rename", "A task that does nothing"]
    table("Requests", header, _request_costs(data.folder, options.stores))


def _cpu(process: psutil.Process | None) -> float:
    return sum(process.cpu_times()[:2]) if process else 0


@contextlib.contextmanager
def _cluster(name: str) -> Iterator[tuple[Any, psutil.Process | None]]:
    """A backend, and the process of its own scheduler. Spark's also runs the executor."""
    if name == "local":
        yield name, None
    elif name == "spark":
        with Running(backend="spark", workers=2)._backend() as session:
            yield session, psutil.Process(session.sparkContext._gateway.proc.pid)
    else:
        from distributed import Client

        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", SERVE_DASK], cwd=ROOT, **pipes) as scheduler:
            with Client(scheduler.stdout.readline().strip()) as client:
                yield client, psutil.Process(scheduler.pid)
            scheduler.communicate("\n")


def _task_costs(backends: Sequence[str], folder: Path) -> Iterator[list[Any]]:
    for name in backends:
        count = TASKS[name]
        with _cluster(name) as (backend, scheduler):
            # A cluster has two workers too, but is given as many attempts at once as a large one.
            workers = 2 if name == "local" else WORKERS
            engine = mr.Engine(
                workers, split_size=1, work_dir=folder, backend=backend, progress=False
            )
            engine.run(mr.read(Hollow(count // 4)))  # to start the workers, and warm up Java
            for hosts in [()] if name == "local" else [(), ["127.0.0.1"]]:
                # The local backend's workers are threads of the driver's process.
                driver_cpu = time.thread_time if name == "local" else time.process_time
                clocks = [time.monotonic, driver_cpu, lambda: _cpu(scheduler)]
                before = [clock() for clock in clocks]
                run = engine.run(mr.read(Hollow(count, hosts=hosts)))
                spent = [clock() - start for clock, start in zip(clocks, before, strict=True)]
                if run.outputs[0].count() != count:
                    raise SystemExit(f"The tasks on {name} gave a wrong answer.")
                label = f"{name}, with preferred hosts" if hosts else name
                yield [label, count, *(1000 * seconds / count for seconds in spent)]


def _terabyte(folder: Path) -> list[Any]:
    """The plan and the attempts are those of the real job, but a split has few records."""
    process, keys = psutil.Process(), 2_000
    counts = mr.read(Hollow(TERABYTE, keys)) | Count(by="key")
    with _cluster("dask") as (client, _):
        engine = mr.Engine(WORKERS, partitions=512, work_dir=folder, backend=client, progress=False)
        memory, start, cpu = process.memory_info().rss, time.monotonic(), time.process_time()
        with _peak_memory(process) as peak:
            run = engine.run(counts)
        seconds, cpu = time.monotonic() - start, time.process_time() - cpu
    tasks = [stage.tasks for stage in run.stages]
    if sorted(tuple(r.values()) for r in run.outputs[0]) != [(k, tasks[0]) for k in range(keys)]:
        raise SystemExit("The job of 1 TB gave a wrong answer.")
    stages = " + ".join(f"{count:,}" for count in tasks)
    return [stages, seconds, cpu, round((peak[0] - memory) / 1e6)]


@contextlib.contextmanager
def _peak_memory(process: psutil.Process) -> Iterator[list[int]]:
    peak, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            peak[0] = max(peak[0], process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def _milliseconds(call: Callable[[int], object]) -> float:
    """The median of 100 calls, each with its number."""
    spent = []
    for number in range(100):
        start = time.monotonic()
        call(number)
        spent.append(1000 * (time.monotonic() - start))
    return statistics.median(spent)


def _request_costs(folder: Path, with_stores: bool) -> Iterator[list[Any]]:
    yield ["Local disk", *_requests_at(str(folder / "disk"), {})]
    if with_stores:
        from tests.clusters.servers import s3_server
        from tests.hadoop.cluster import Hdfs

        for name in "hdfs", "s3":
            (folder / name).mkdir()
        with Hdfs(folder / "hdfs") as hdfs:
            yield ["HDFS, two copies", *_requests_at(f"{hdfs.url}/requests", {})]
        with s3_server(folder / "s3") as options:
            yield ["S3 on SeaweedFS", *_requests_at("s3://data/requests", options)]


def _requests_at(url: str, options: dict[str, Any]) -> list[float]:
    folder = Location.of(url, options)
    folder.make_folder()
    for number in range(300):  # to warm up the server
        (folder / str(number)).write(bytes(1000))
    requests: list[Callable[[int], object]] = [
        lambda number: (folder / str(number)).write(bytes(1000)),
        lambda number: (folder / str(number)).read(0, 1000),
        lambda number: (folder / str(number)).stat(),
        lambda number: (folder / str(number)).rename(folder / f"moved-{number}"),
    ]
    costs = list(map(_milliseconds, requests))
    with ThreadPoolExecutor(1) as thread:
        shape: dict[str, Any] = {"split_size": 1, "work_dir": url, "storage_options": options}
        run = mr.Engine(backend=thread, **shape, progress=False).run(mr.read(Hollow(100)))
    return [*costs, 1000 * statistics.median(a.end - a.start for a in run.stages[0].attempts)]
