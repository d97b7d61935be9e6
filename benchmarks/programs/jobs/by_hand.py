"""The jobs as loops over a dict: on one core or, with BENCH_POOL set, in a pool of processes.

Each is a loop that gathers some lines into a dict, a way to merge two values of such dicts, and
the rows of the result. No pair is ever yielded, and everything is held in memory.
"""

import functools
import itertools
import operator
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from benchmarks.programs.common import CORES, main

Lines = Iterable[str]
Table = dict[Any, Any]


def count_words(lines: Lines) -> Table:
    counts: Table = defaultdict(int)
    for line in lines:
        for word in line.split():
            counts[word] += 1
    return counts


def count_pairs(lines: Lines) -> Table:
    counts: Table = defaultdict(int)
    for line in lines:
        for pair in itertools.pairwise(line.split()):
            counts[pair] += 1
    return counts


def gather_postings(lines: Lines) -> Table:
    postings: Table = defaultdict(list)
    for line in lines:
        name, *words = line.split()
        document = int(name)
        for position, word in enumerate(words):
            postings[word].append((document, position))
    return postings


def count_neighbours(lines: Lines) -> Table:
    stripes: Table = defaultdict(dict)
    for line in lines:
        words = line.split()
        for at, word in enumerate(words):
            stripe = stripes[word]
            for other in words[at + 1 : at + 4]:
                stripe[other] = stripe.get(other, 0) + 1
    return stripes


def add_stripes(total: Table, stripe: Table) -> Table:
    for other, count in stripe.items():
        total[other] = total.get(other, 0) + count
    return total


def add_readings(lines: Lines) -> Table:
    totals: Table = {}
    for line in lines:
        station, _, reading = line.split(",")
        if (total := totals.get(station)) is None:
            total = totals[station] = [0.0, 0]
        total[0] += float(reading)
        total[1] += 1
    return totals


def add_totals(one: list[Any], other: list[Any]) -> list[Any]:
    return [one[0] + other[0], one[1] + other[1]]


def gather_readings(lines: Lines) -> Table:
    readings: Table = defaultdict(list)
    for line in lines:
        station, time, reading = line.split(",")
        readings[station].append((int(time), float(reading)))
    return readings


def rises(readings: list[tuple[int, float]]) -> int:
    readings.sort(key=operator.itemgetter(0))
    return sum(after[1] > before[1] for before, after in itertools.pairwise(readings))


JOBS: dict[str, tuple[Callable[[Lines], Table], Any, Callable[[Table], Table]]] = {
    "words": (count_words, operator.add, lambda t: {"word": list(t), "count": list(t.values())}),
    "pairs": (
        count_pairs,
        operator.add,
        lambda t: {
            "left": [pair[0] for pair in t],
            "right": [pair[1] for pair in t],
            "count": list(t.values()),
        },
    ),
    "index": (
        gather_postings,
        operator.iadd,
        lambda t: {"word": list(t), "postings": list(t.values())},
    ),
    "stripes": (
        count_neighbours,
        add_stripes,
        lambda t: {
            "word": list(t),
            "neighbours": list(map(len, t.values())),
            "most": [max(stripe.values(), default=0) for stripe in t.values()],
        },
    ),
    "mean": (
        add_readings,
        add_totals,
        lambda t: {"station": list(t), "mean": [total / count for total, count in t.values()]},
    ),
    "secondary_sort": (
        gather_readings,
        operator.iadd,
        lambda t: {"station": list(t), "rises": list(map(rises, t.values()))},
    ),
}


def share_of_lines(path: str, share: int) -> Iterator[list[str]]:
    """The lines that begin in one of the file's even parts, a megabyte at a time."""
    start, stop = (os.path.getsize(path) * part // CORES for part in (share, share + 1))
    with open(path, "rb") as file:
        if start:
            file.seek(start - 1)
            file.readline()
        while (left := stop - file.tell()) > 0:
            block = file.read(min(left, 1 << 20) - 1) + file.readline()
            yield block.decode().splitlines()


def gather_share(job: str, path: str, share: int) -> Table:
    return JOBS[job][0](itertools.chain.from_iterable(share_of_lines(path, share)))


def run(job: str, path: str, out: str) -> None:
    gather, merge, columns = JOBS[job]
    if os.environ.get("BENCH_POOL"):
        from multiprocessing import Pool

        with Pool(CORES) as pool:
            table, *others = pool.map(functools.partial(gather_share, job, path), range(CORES))
        for other in others:
            for key, value in other.items():
                table[key] = merge(table[key], value) if key in table else value
    else:
        with open(path, encoding="utf-8") as file:
            table = gather(file)

    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table(columns(table)), out)


if __name__ == "__main__":
    main({job: functools.partial(run, job) for job in JOBS})
