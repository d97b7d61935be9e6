"""Dask bags of lines, on Dask's default scheduler for them: a pool of processes."""

import os
from collections import Counter
from collections.abc import Iterable

import dask.bag

from benchmarks.programs.common import (
    CORES,
    main,
    owner_and_dates,
    save,
    save_activity,
    widen,
    words_in,
)


def lines(path: str) -> dask.bag.Bag:
    return dask.bag.read_text(
        path, blocksize=min(os.path.getsize(path) // (2 * CORES) + 1, 64 << 20)
    )


def min_max_count(site: str, out: str) -> None:
    pairs = lines(f"{site}/Posts.xml").map(owner_and_dates).flatten()
    folded = pairs.foldby(0, lambda a, b: (a[0], widen(a[1], b[1])))
    save_activity(folded.pluck(1).compute(chunksize=1), out)


def words(site: str, out: str) -> None:
    counts = lines(f"{site}/Comments.xml").map(words_in).flatten().frequencies()
    save(counts.compute(chunksize=1), ["word", "count"], out)


def counted_words(site: str, out: str) -> None:
    def count(part: Iterable[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for line in part:
            counts.update(words_in(line))
        return counts

    counts = lines(f"{site}/Comments.xml").reduction(count, lambda parts: sum(parts, Counter()))
    save(counts.compute(chunksize=1).items(), ["word", "count"], out)


if __name__ == "__main__":
    main(globals())
