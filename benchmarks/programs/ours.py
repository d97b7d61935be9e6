"""The jobs on this engine. BENCH_WORKERS, BENCH_MEMORY and BENCH_BACKEND set it up."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any

import mrcore as mr
from benchmarks.programs.common import COMMENTS, CORES, USERS, main
from mrpatterns.stackexchange import Site


class Words(mr.Job):
    def map(self, record: dict[str, Any]) -> Iterator[tuple[str, int]]:
        for word in record["Text"].lower().split():
            yield word, 1

    def combine(self, word: str, counts: Iterator[int]) -> Iterator[int]:
        yield sum(counts)

    def reduce(self, word: str, counts: Iterator[int]) -> Iterator[dict[str, Any]]:
        yield {"word": word, "count": sum(counts)}


class CountedWords(Words):
    """With a `Counter` in each mapper, to stand beside the peer that has one."""

    def setup(self) -> None:
        self.counts: Counter[str] = Counter()

    def map(self, record: dict[str, Any]) -> Any:
        self.counts.update(record["Text"].lower().split())

    def teardown(self) -> Any:
        return self.counts.items()


def min_max_count(site: str, out: str) -> None:
    from mrpatterns.summarization import MinMaxCount

    MinMaxCount("CreationDate", by="OwnerUserId")(Site(site).posts).write(out)


def join(site: str, out: str) -> None:
    from mrpatterns.joins import Join

    comments, users = Site(site).comments.select(*COMMENTS), Site(site).users.select(*USERS)
    Join("UserId", "Id")(comments, users).write(out)


def sort(site: str, out: str) -> None:
    from mrpatterns.organization import TotalOrderSort

    TotalOrderSort("Score")(Site(site).posts).write(out)


def words(site: str, out: str) -> None:
    Words()(Site(site).comments.select("Text")).write(out)


def counted_words(site: str, out: str) -> None:
    CountedWords()(Site(site).comments.select("Text")).write(out)


def engine() -> mr.Engine:
    backend: Any = os.environ.get("BENCH_BACKEND", "local")
    if backend == "dask":
        from distributed import Client

        backend = Client(
            n_workers=CORES, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        )
    elif backend == "spark":
        from benchmarks.programs.spark import session

        backend = session()
    workers = int(os.environ.get("BENCH_WORKERS", CORES))
    return mr.Engine(workers, memory=os.environ.get("BENCH_MEMORY"), backend=backend)


if __name__ == "__main__":
    with engine():
        main(globals())
