"""The jobs as a student writes them, on the default engine."""

import itertools
import os
from collections.abc import Iterator
from typing import Any

import mrcore as mr
from benchmarks.programs.common import main

Record = dict[str, Any]


class Words(mr.Job):
    def map(self, record: Record) -> Iterator[Any]:
        for word in record["line"].split():
            yield word, 1

    def combine(self, word: str, counts: Iterator[int]) -> Iterator[int]:
        yield sum(counts)

    def reduce(self, word: Any, counts: Iterator[int]) -> Iterator[Record]:
        yield {"word": word, "count": sum(counts)}


class Pairs(Words):
    def map(self, record: Record) -> Iterator[Any]:
        for pair in itertools.pairwise(record["line"].split()):
            yield pair, 1

    def reduce(self, pair: Any, counts: Iterator[int]) -> Iterator[Record]:
        yield {"left": pair[0], "right": pair[1], "count": sum(counts)}


class Index(mr.Job):
    def map(self, record: Record) -> Iterator[Any]:
        name, *words = record["line"].split()
        document = int(name)
        for position, word in enumerate(words):
            yield word, (document, position)

    def reduce(self, word: str, postings: Iterator[tuple[int, int]]) -> Iterator[Record]:
        yield {"word": word, "postings": list(postings)}


class Stripes(mr.Job):
    def map(self, record: Record) -> Iterator[Any]:
        words = record["line"].split()
        for at, word in enumerate(words):
            stripe: dict[str, int] = {}
            for other in words[at + 1 : at + 4]:
                stripe[other] = stripe.get(other, 0) + 1
            yield word, stripe

    def combine(self, word: str, stripes: Iterator[dict[str, int]]) -> Iterator[dict[str, int]]:
        total: dict[str, int] = {}
        for stripe in stripes:
            for other, count in stripe.items():
                total[other] = total.get(other, 0) + count
        yield total

    def reduce(self, word: str, stripes: Iterator[dict[str, int]]) -> Iterator[Record]:
        (total,) = self.combine(word, stripes)
        yield {"word": word, "neighbours": len(total), "most": max(total.values(), default=0)}


class Mean(mr.Job):
    def map(self, record: Record) -> Iterator[Any]:
        station, _, reading = record["line"].split(",")
        yield station, (float(reading), 1)

    def combine(self, station: str, parts: Iterator[tuple[float, int]]) -> Iterator[Any]:
        total, count = 0.0, 0
        for part_total, part_count in parts:
            total += part_total
            count += part_count
        yield total, count

    def reduce(self, station: str, parts: Iterator[tuple[float, int]]) -> Iterator[Record]:
        ((total, count),) = self.combine(station, parts)
        yield {"station": station, "mean": total / count}


class SecondarySort(mr.Job):
    def map(self, record: Record) -> Iterator[Any]:
        station, time, reading = record["line"].split(",")
        yield (station, int(time)), float(reading)

    def group_key(self, key: tuple[str, int]) -> str:
        return key[0]

    def reduce(self, station: str, readings: Iterator[float]) -> Iterator[Record]:
        rises = sum(after > before for before, after in itertools.pairwise(readings))
        yield {"station": station, "rises": rises}


def program(job: mr.Job) -> Any:
    return lambda text, out: (mr.read(text) | job).write(out)


if __name__ == "__main__":
    jobs = {
        "words": Words(),
        "pairs": Pairs(),
        "index": Index(),
        "stripes": Stripes(),
        "mean": Mean(),
        "secondary_sort": SecondarySort(),
    }
    with mr.Engine(memory=os.environ.get("BENCH_MEMORY")):
        main({name: program(job) for name, job in jobs.items()})
