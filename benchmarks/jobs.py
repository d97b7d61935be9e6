"""A `Job` in plain Python beside loops written by hand, from a text file to Parquet."""

import statistics
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import Data
from benchmarks.measure import Program, race
from benchmarks.suites import STANDINGS, megabytes, standings, table

VOCABULARY, WORDS_A_LINE, STATIONS = 200_000, 12, 100_000

# The job, its kind of file, and how many lines that has.
RACES = {
    "Word count, 12 million words": ("words", "text", 1_000_000),
    "Pairs of words, with millions of keys": ("pairs", "text", 1_000_000),
    "Inverted index, tuples as values": ("index", "documents", 500_000),
    "Stripes, dicts as values": ("stripes", "text", 400_000),
    "Mean by key, 5 million lines": ("mean", "readings", 5_000_000),
    "Secondary sort, 5 million lines": ("secondary_sort", "readings", 5_000_000),
}


def text(lines: int) -> Iterator[str]:
    """Words of 2 to 9 letters, as frequent as Zipf's law has them."""
    random = np.random.default_rng(0)
    letters = random.integers(ord("a"), ord("z") + 1, (VOCABULARY, 9), np.uint8)
    lengths = random.integers(2, 10, VOCABULARY)
    words = [row[:length].tobytes().decode() for row, length in zip(letters, lengths, strict=True)]
    weights = 1 / np.arange(1, VOCABULARY + 1)
    for row in random.choice(VOCABULARY, (lines, WORDS_A_LINE), p=weights / weights.sum()):
        yield " ".join([words[word] for word in row.tolist()])


def documents(lines: int) -> Iterator[str]:
    return (f"{number} {line}" for number, line in enumerate(text(lines)))


def readings(lines: int) -> Iterator[str]:
    """A station, a time and a reading. Readings are quarters, so sums are exact in any order."""
    random = np.random.default_rng(0)
    stations, times = random.integers(0, STATIONS, lines), random.permutation(lines)
    values = random.integers(-120, 160, lines) / 4
    for station, time, value in zip(
        stations.tolist(), times.tolist(), values.tolist(), strict=True
    ):
        yield f"s{station},{1_700_000_000 + time},{value}"


def input_file(folder: Path, kind: str, lines: int) -> Path:
    """It is made only if it is absent."""
    if not (path := folder / f"{kind}-{lines}.txt").exists():
        make = {"text": text, "documents": documents, "readings": readings}[kind]
        path.write_text("".join(line + "\n" for line in make(lines)))
    return path


def jobs(data: Data, options: Namespace) -> None:
    folder = (options.cache or data.folder).resolve() / "jobs"
    folder.mkdir(parents=True, exist_ok=True)

    def rows() -> Iterable[list[Any]]:
        ratios = []
        for name, (job, kind, lines) in RACES.items():
            path = input_file(folder, kind, lines)
            programs = [
                Program("mrpatterns", "jobs.ours", job, path),
                Program("a loop", "jobs.by_hand", job, path),
                Program("a pool", "jobs.by_hand", job, path, {"BENCH_POOL": "1"}),
            ]
            race(programs, data.folder, min(options.runs, 3))
            yield (row := standings(name, programs))
            ratios.append(row[-1])
        yield ["Geometric mean", "", "", statistics.geometric_mean(ratios)]

    table("A Job in plain Python", STANDINGS, rows())

    def budgets() -> Iterable[list[Any]]:
        for name, (job, kind, lines) in RACES.items():
            path = input_file(folder, kind, lines)
            program = Program(name, "jobs.ours", job, path, {"BENCH_MEMORY": "32MB"})
            yield [name, program.run(data.folder / "out", weigh=True), megabytes(program)]

    table("The same, with 32 MB for each worker", ["Job", "Seconds", "MB"], budgets())
