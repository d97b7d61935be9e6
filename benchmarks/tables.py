"""Jobs from Parquet to Parquet, beside DuckDB and Polars. Imports are not timed."""

import contextlib
import json
import math
import os
import statistics
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import psutil

from benchmarks import table_data
from benchmarks.data import Data
from benchmarks.measure import ROOT, parquet_files, remove
from benchmarks.suites import LABELS, table

ENGINES = ["ours", "duck", "polar"]
WARM_UP_ROWS = 20_000


class Job(NamedTuple):
    title: str
    computed: int = 0
    """How many of the last fields are floats that each engine may round in its own way."""


JOBS = {
    "sum": Job("Sum by id1"),
    "sum-mean": Job("Sum and mean by id3", computed=1),
    "three-sums": Job("Three sums by id6", computed=1),
    "median": Job("Median and deviation by id4, id5", computed=2),
    "top-two": Job("Top two by id6"),
    "correlation": Job("Correlation by id2, id4", computed=1),
    "six-ids": Job("Sum and count by all six ids", computed=2),
    "small-join": Job("Join to a small table on id3"),
    "large-join": Job("Join of two large tables on an integer"),
    "sort": Job("Sort by id3, v3"),
    "grep": Job("Grep for Wikipedia links in post bodies"),
    "words": Job("WordCount of post bodies"),
    "running-sum": Job("Running sum by id6, in the order of v3 and v1"),
    "running-sum-as-read": Job("Running sum by id6, in input order"),
    "as-of": Job("By a key with 10,000 values"),
    "as-of-no-key": Job("With no key"),
}
AS_OF = ["as-of", "as-of-no-key"]
WINDOWS = ["running-sum", "running-sum-as-read"]
SHAPES = {
    "skewed": ["sum-mean", "top-two", "small-join", "sort"],
    "nulls": ["sum-mean", "three-sums", "median", "small-join"],
    "long keys": ["sum-mean", "small-join", "sort"],
    "sorted": ["sum-mean", "top-two", "sort"],
}


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the suites `tables`, `shapes`, `windows` and `as-of`")
    group.add_argument("--jobs", nargs="+", choices=list(JOBS), default=list(JOBS))
    group.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    group.add_argument("--rows", type=int, default=10_000_000, help="`shapes` uses a quarter")
    group.add_argument("--cache", type=Path, help="a folder that keeps the tables between runs")


def tables(data: Data, options: Namespace) -> None:
    jobs = [job for job in options.jobs if job not in WINDOWS + AS_OF]
    cases = [(JOBS[job].title, job, "uniform") for job in jobs]
    _report(f"Tables of {options.rows:,} rows", cases, options.rows, data, options)


def windows(data: Data, options: Namespace) -> None:
    cases = [(JOBS[job].title, job, "uniform") for job in options.jobs if job in WINDOWS]
    _report(f"Windows over {options.rows:,} rows", cases, options.rows, data, options)


def as_of(data: Data, options: Namespace) -> None:
    cases = [(JOBS[job].title, job, "uniform") for job in options.jobs if job in AS_OF]
    _report(f"As-of joins of {options.rows:,} rows", cases, options.rows, data, options)


def shapes(data: Data, options: Namespace) -> None:
    cases = [
        (f"{JOBS[job].title}: {shape}", job, shape)
        for shape, jobs in SHAPES.items()
        for job in jobs
        if job in options.jobs
    ]
    rows = options.rows // 4
    _report(f"Other shapes, of {rows:,} rows", cases, rows, data, options)


def _report(
    title: str, cases: list[tuple[str, str, str]], rows: int, data: Data, options: Namespace
) -> None:
    cache = (options.cache or data.folder).resolve()
    compared = "ours" in options.engines and len(options.engines) > 1
    ratios = []

    def inputs(job: str, shape: str, rows: int) -> Path:
        if job in ("grep", "words"):
            return table_data.bodies(cache, rows, options.site)
        if job in AS_OF:
            return table_data.trades(cache, rows)
        return table_data.tables(cache, rows, shape)

    def lines() -> Iterator[list[Any]]:
        for name, job, shape in cases:
            folder, tiny = inputs(job, shape, rows), inputs(job, shape, WARM_UP_ROWS)
            runners = _race(job, folder, tiny, data.folder / "out", options)
            line: list[Any] = [name, *(runner.summary() for runner in runners.values())]
            if compared:
                ours = runners.pop("ours").seconds
                ratios.append(ours / min(peer.seconds for peer in runners.values()))
                line.append(ratios[-1])
            yield line

    header = ["Job", *(f"{LABELS[engine]}, s (CPU)" for engine in options.engines)]
    table(title, [*header, "Ours over the faster"] if compared else header, lines())
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nThe geometric mean of the ratios is {mean:.2f}, the worst {max(ratios):.2f}.")


class Runner:
    """One engine's process, which runs one job again and again."""

    def __init__(self, engine: str, job: str, out: Path, suite: str = "tables") -> None:
        self.engine, self.job, self.out = engine, job, out
        self.times: list[float] = []
        self.cpu_times: list[float] = []
        self.process = subprocess.Popen(
            [sys.executable, "-m", f"benchmarks.programs.{suite}.{engine}"],
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    def turn_to(self, job: str) -> None:
        self.job, self.times, self.cpu_times = job, [], []

    def summary(self) -> str:
        return f"{self.seconds:.2f} ({statistics.median(self.cpu_times):.2f})"

    def run(self, folder: Path) -> float:
        assert self.process.stdin and self.process.stdout
        remove(self.out)
        print(self.job, folder, self.out, sep="\t", file=self.process.stdin, flush=True)
        if not (seconds := self.process.stdout.readline()):
            raise SystemExit(f"{LABELS[self.engine]} failed on {self.job}.")
        return float(seconds)

    def measure(self, folder: Path) -> None:
        before = self._cpu_time()
        self.times.append(self.run(folder))
        self.cpu_times.append(self._cpu_time() - before)

    def close(self) -> None:
        self.process.communicate()
        remove(self.out)

    def _cpu_time(self) -> float:
        root = psutil.Process(self.process.pid)
        return sum(sum(p.cpu_times()[:4]) for p in [root, *root.children(recursive=True)])


def _race(job: str, folder: Path, tiny: Path, out: Path, options: Namespace) -> dict[str, Runner]:
    """The engines take turns. A run on a tiny table comes first, for whatever they import late."""
    with contextlib.ExitStack() as stack:
        runners = {
            engine: stack.enter_context(contextlib.closing(Runner(engine, job, out)))
            for engine in options.engines
        }
        expected = _expected(job, folder, out)
        for runner in runners.values():
            runner.run(tiny)
        for engine, runner in runners.items():
            runner.measure(folder)
            if not _agree(_digest(job, out), expected):
                raise SystemExit(f"{LABELS[engine]} gave another answer than DuckDB on {job}.")
        for _ in range(options.runs - 1):
            for runner in _contenders(runners):
                runner.measure(folder)
    return runners


def _contenders(runners: dict[str, Runner]) -> list[Runner]:
    """A peer that is seconds slow, and far behind the other, need not run again."""
    peers = [min(runner.times) for engine, runner in runners.items() if engine != "ours"]
    limit = max(1.5 * min(peers, default=0), 2)
    return [r for engine, r in runners.items() if engine == "ours" or min(r.times) <= limit]


def _expected(job: str, folder: Path, out: Path) -> list[Any]:
    """The digest of DuckDB's answer, which is kept beside the tables."""
    path = folder / f"{job}.duckdb-{duckdb.__version__}.json"
    if not path.exists():
        with contextlib.closing(Runner("duck", job, out)) as runner:
            runner.run(folder)
            path.write_text(json.dumps(_digest(job, out)))
    return list(json.loads(path.read_text()))


def _digest(job: str, out: Path) -> list[Any]:
    """Figures that tell one answer from another, in whatever order its records come.

    Exact fields are hashed. A computed float is summed, weighted by the hash of its record's exact
    fields, so that it must also be on the right record.
    """
    with duckdb.connect(config={"threads": 1} if job == "sort" else {}) as database:
        # Polars leaves NaN out of its statistics, from which DuckDB would conclude there is none.
        database.execute("SET disabled_optimizers = 'statistics_propagation'")
        records = database.read_parquet(parquet_files(out))
        fields = [
            f"#{at}::BIGINT" if "INT" in str(kind) else f"#{at}"
            for at, kind in enumerate(records.types, 1)
        ]
        exact = len(fields) - JOBS[job].computed
        hashed = f"hash({', '.join(fields[:exact])})"
        figures = ["count(*)", f"sum({hashed})"]
        # An undefined correlation is NaN for the peers, and null for us.
        floats = [f"if(isnan({field}), NULL, {field}::DOUBLE)" for field in fields[exact:]]
        figures += [f"fsum({value} * ({hashed} % 1000 + 1))" for value in floats]
        digest = list(records.aggregate(", ".join(figures)).fetchall()[0])
        if job == "sort":
            placed = records.select("hash(row_number() OVER (), id3, v3) AS placed")
            digest += placed.aggregate("sum(placed)").fetchall()[0]
    return digest


def _agree(digest: list[Any], expected: list[Any]) -> bool:
    return len(digest) == len(expected) and all(
        math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-6) if isinstance(b, float) else a == b
        for a, b in zip(digest, expected, strict=True)
    )
