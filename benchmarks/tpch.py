"""The 22 questions of TPC-H, from Parquet to Parquet, beside DuckDB. Imports are not timed."""

import contextlib
import math
import shutil
import statistics
import subprocess
import sysconfig
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from benchmarks.data import Data
from benchmarks.measure import parquet_files
from benchmarks.suites import table
from benchmarks.table_data import cached
from benchmarks.tables import Runner

QUESTIONS = range(1, 23)
WARM_UP_SCALE = 0.01


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the suite `tpch`")
    group.add_argument("--questions", nargs="+", type=int, choices=QUESTIONS, default=QUESTIONS)
    group.add_argument("--scale", type=float, default=1)


def tpch(data: Data, options: Namespace) -> None:
    cache = (options.cache or data.folder).resolve()
    folder, tiny = tables(cache, options.scale), tables(cache, WARM_UP_SCALE)
    ratios = []

    def lines() -> Iterator[list[Any]]:
        with contextlib.ExitStack() as stack:
            ours, duck = runners = [
                stack.enter_context(
                    contextlib.closing(Runner(name, "", data.folder / name, "tpch"))
                )
                for name in ("ours", "duck")
            ]
            for question in options.questions:
                for runner in runners:
                    runner.turn_to(str(question))
                    runner.run(tiny)
                for _ in range(options.runs):
                    for runner in runners:
                        runner.measure(folder)
                if not same_rows(_rows(ours.out), _rows(duck.out)):
                    raise SystemExit(f"Our answer to question {question} is not DuckDB's.")
                ratios.append(ours.seconds / duck.seconds)
                yield [question, ours.summary(), duck.summary(), ratios[-1]]

    header = ["Question", "mrpatterns, s (CPU)", "DuckDB, s (CPU)", "Ratio"]
    table(f"TPC-H at scale {options.scale:g}", header, lines())
    mean = statistics.geometric_mean(ratios)
    print(f"\nThe geometric mean of the ratios is {mean:.2f}, the worst {max(ratios):.2f}.")


def tables(cache: Path, scale: float) -> Path:
    """A folder with the eight tables, as tpchgen-cli writes them: money is decimal."""
    program = shutil.which("tpchgen-cli", path=sysconfig.get_path("scripts")) or "tpchgen-cli"

    def fill(folder: Path) -> None:
        command = [program, "parquet", "-s", str(scale), "--output-dir", str(folder)]
        subprocess.run(command, check=True)

    return cached(cache / f"tpch-{scale:g}", fill)


def same_rows(ours: Sequence[Sequence[Any]], theirs: Sequence[Sequence[Any]]) -> bool:
    """The same rows in the same order. Only what DuckDB gives as a float may be rounded."""

    def same(our: Any, their: Any) -> bool:
        if isinstance(their, float) and our is not None:
            return math.isclose(our, their, rel_tol=1e-12)
        return bool(our == their)

    return len(ours) == len(theirs) and all(
        len(a) == len(b) and all(map(same, a, b)) for a, b in zip(ours, theirs, strict=True)
    )


def _rows(out: Path) -> list[tuple[Any, ...]]:
    parts = (pq.ParquetFile(file).read() for file in parquet_files(out))
    return [row for part in parts for row in zip(*(c.to_pylist() for c in part), strict=True)]
