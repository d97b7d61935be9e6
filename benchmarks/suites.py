"""What is measured. Each suite prints a table."""

import os
import statistics
import subprocess
import time
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import Any

import mrcore as mr
from benchmarks.data import Data
from benchmarks.measure import ROOT, Program, race, remove
from benchmarks.programs.catalog import BEYOND_MEMORY, PATTERNS
from benchmarks.programs.ours import Words
from mrpatterns.stackexchange import Site

LABELS = {
    "ours": "mrpatterns",
    "duck": "DuckDB",
    "polar": "Polars",
    "trove": "datatrove",
    "bag": "Dask bag",
    "spark": "Spark",
    "mr_job": "mrjob",
    "iterparse": "lxml iterparse",
}
# The job, the close peers, and those that are run only once.
RACES = {
    "MinMaxCount": ("min_max_count", ["duck", "polar"], ["iterparse", "bag", "spark", "mr_job"]),
    "Join": ("join", ["duck", "polar"], []),
    "TotalOrderSort": ("sort", ["duck", "polar"], []),
    "Word count in Python": ("words", ["bag"], ["spark", "mr_job"]),
    "Word count, a Counter in each mapper": ("counted_words", ["bag"], []),
}


def table(title: str, header: list[str], rows: Iterable[list[Any]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)


def megabytes(program: Program) -> int:
    return round(program.peak / 1e6)


def standings(name: str, programs: list[Program]) -> list[Any]:
    ours, *others = programs
    others.sort(key=lambda program: program.seconds)
    figures = [f"{p.seconds:.2f} s, {megabytes(p)} MB" for p in [ours, *others]]
    theirs = "; ".join(f"{p.label} {text}" for p, text in zip(others, figures[1:], strict=True))
    return [name, figures[0], theirs, ours.seconds / others[0].seconds]


STANDINGS = ["Job", "mrpatterns", "Peers", "Ours over the fastest"]


def peers(data: Data, options: Namespace) -> None:
    races: dict[str, list[Program]] = {}

    def rows() -> Iterable[list[Any]]:
        for name, (job, close, slow) in RACES.items():
            modules = ["ours", *close, *([] if options.quick else slow)]
            races[name] = [Program(LABELS[m], m, job, data.site(), once=m in slow) for m in modules]
            race(races[name], data.folder, options.runs)
            yield standings(name, races[name])

    table(f"Beside the peers, with {data.gigabytes():.2f} GB of posts", STANDINGS, rows())
    if options.chart:
        from benchmarks.chart import draw

        draw(races, options.chart)


def startup(data: Data, options: Namespace) -> None:
    sample = ROOT / "datasets" / "sample"
    main = Program("MinMaxCount on the sample", "ours", "min_max_count", sample)
    modules = ["ours", "bag", *([] if options.quick else ["mr_job", "spark"])]
    words = [Program(f"Word count on the sample, {LABELS[m]}", m, "words", sample) for m in modules]
    race([main], data.folder, options.runs)
    race(words, data.folder, min(options.runs, 3))
    tiny = mr.from_records([{"Text": "to be or not to be"}]) | Words()
    second = ["A whole tiny Job, after a first in the same process", timed(tiny.collect, 21), ""]
    rows = [[program.label, program.seconds, megabytes(program)] for program in [main, *words]]
    table("Start-up", ["Run", "Seconds", "MB"], [*rows, [second[0], f"{second[1]:.3f}", ""]])


def scaling(data: Data, options: Namespace) -> None:
    path, site = data.site() / "Posts.xml", Site(data.site())
    with mr.Engine(workers=1):
        declared = mr.plan.known_schema(site.posts).names
        scans = {
            "`wc -l`": lambda: subprocess.run(["wc", "-l", path], capture_output=True, check=True),
            "Scanner, no fields": site.posts.count,
            "Scanner, two fields": lambda: _decode(site, ["OwnerUserId", "CreationDate"]),
            "Scanner, every field": lambda: _decode(site, declared),
        }
        rows = [
            [name, data.gigabytes() / timed(scan, options.runs)] for name, scan in scans.items()
        ]
    table("One core", ["Pass over Posts.xml", "GB/s"], rows)

    def speed_ups() -> Iterable[list[Any]]:
        for name, (job, *_) in list(RACES.items())[:4]:
            pair = [Program(name, "ours", job, data.site(), {"BENCH_WORKERS": n}) for n in "12"]
            race(pair, data.folder, min(options.runs, 3))
            yield [name, pair[0].seconds, pair[1].seconds, pair[0].seconds / pair[1].seconds]

    table("Workers", ["Job", "One, s", "Two, s", "Speed-up"], speed_ups())
    backends = [
        Program(name, "ours", "min_max_count", data.site(), {"BENCH_BACKEND": name})
        for name in ["local", *([] if options.quick else ["dask", "spark"])]
    ]
    race(backends, data.folder, min(options.runs, 3))
    header = ["Backend", "Seconds, with the cluster's start"]
    table("MinMaxCount on each backend", header, ([p.label, p.seconds] for p in backends))


def patterns(data: Data, options: Namespace) -> None:
    def rows() -> Iterable[list[Any]]:
        for name, (described, _) in PATTERNS.items():
            program = Program(name, "catalog", name, data.site(), once=True)
            yield [
                name,
                described,
                program.run(data.folder / "out", weigh=True),
                megabytes(program),
            ]

    table("Every pattern, once", ["Pattern", "On", "Seconds", "MB"], rows())


def memory(data: Data, options: Namespace) -> None:
    """The posts are 20 and then 80 times the budget, and a third of them share the hot key."""
    budget = int(data.gigabytes() * 1e9 / 20)

    def rows() -> Iterable[list[Any]]:
        for name in BEYOND_MEMORY:
            row: list[Any] = [name]
            for times in 1, 4:
                program = Program(
                    name, "catalog", name, data.site(times), {"BENCH_MEMORY": str(budget)}
                )
                row += [program.run(data.folder / "out", weigh=True), megabytes(program)]
            yield row

    header = ["Job", "20 budgets, s", "MB", "80 budgets, s", "MB"]
    table(f"Beyond memory, with a budget of {budget / 1e6:.0f} MB", header, rows())


def large(data: Data, options: Namespace) -> None:
    programs = [
        Program(LABELS[m], m, "min_max_count", data.site(4)) for m in ("ours", "duck", "polar")
    ]
    race(programs, data.folder, options.runs)
    table(f"{data.gigabytes(4):.1f} GB of posts", STANDINGS, [standings("MinMaxCount", programs)])

    def rows() -> Iterable[list[Any]]:
        for times in 1, 10:
            env = {"BENCH_MEMORY": "256MB", "BENCH_WORKERS": "2"}
            sort = Program("mrpatterns", "ours", "sort", data.site(times), env)
            race([sort], data.folder, min(options.runs, 3))
            size = data.gigabytes(times)
            yield [size, sort.seconds, sort.seconds / size, megabytes(sort)]

    table("TotalOrderSort in 256 MB a worker", ["GB", "Seconds", "Seconds a GB", "MB"], rows())
    table("The disk", ["Write and sync, GB/s"], [[4 * 2**30 / 1e9 / timed(lambda: _fill(data), 1)]])
    remove(data.folder / "fill")


def timed(function: Callable[[], Any], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _decode(site: Site, fields: list[str]) -> None:
    mr.plan.map_partitions(
        lambda task, batches: (batch[:0] for batch in batches),
        site.posts,
        python=False,
        reads=fields,
    ).select().count()


def _fill(data: Data) -> None:
    block = os.urandom(16 << 20)
    with open(data.folder / "fill", "wb") as file:
        file.writelines([block] * 256)
        os.fsync(file.fileno())
