"""The Parquet tables that the benchmarks read, made from a seed and kept for the next run."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.parquet as pq

from mrpatterns.stackexchange import Site, generate

ROWS_PER_KEY = 100
ROWS_PER_BODY = 25


def cached(folder: Path, fill: Callable[[Path], None]) -> Path:
    """The folder, filled unless it is there already. It appears whole or not at all."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(prefix=".", dir=folder.parent))
        fill(unfinished)
        unfinished.rename(folder)
    return folder


def tables(cache: Path, rows: int, shape: str) -> Path:
    """A folder with db-benchmark's table for group-by, `x`, and the tables of the joins."""

    def fill(folder: Path) -> None:
        random = np.random.default_rng(108)
        keys = max(rows // ROWS_PER_KEY, 1)
        prefix = "https://example.org/" + "a/long/path/" * 6 if shape == "long keys" else "id"
        names = pa.array([f"{prefix}{n:010}" for n in range(1, keys + 1)])
        small = {"id3": names.take(random.permutation(keys)), "w": _floats(random, keys)}
        pq.write_table(_group_by_table(random, rows, names, shape), folder / "x.parquet")
        pq.write_table(pa.table(small), folder / "small.parquet")
        # As in db-benchmark's joins, nine keys in ten are on both sides.
        for name, first in ("left", 0), ("right", rows // 10):
            side = {"key": random.permutation(rows) + first, f"{name}_value": _floats(random, rows)}
            pq.write_table(pa.table(side), folder / f"{name}.parquet")

    return cached(cache / f"{shape.replace(' ', '-')}-{rows}", fill)


def trades(cache: Path, rows: int) -> Path:
    """A folder with `left`, and a tenth as many rows in `right`. Neither is in order of time."""

    def fill(folder: Path) -> None:
        random = np.random.default_rng(108)
        for name, count in ("left", rows), ("right", rows // 10):
            # No two rows of a side have one time, since the engines break ties differently.
            times = (random.permutation(count) * (1000 * rows // count)).astype("datetime64[us]")
            keys = random.integers(0, 10_000, count)
            side = {"key": keys, "time": times, f"{name}_value": _floats(random, count)}
            pq.write_table(pa.table(side), folder / f"{name}.parquet")

    return cached(cache / f"trades-{rows}", fill)


def bodies(cache: Path, rows: int, site: Path | None) -> Path:
    """A folder with `bodies`: the first posts of the site, or else of a generated one."""
    count = max(rows // ROWS_PER_BODY, 100)

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            posts = Site(site or generate(Path(scratch, "site"), posts=count)).posts
            table = posts.select("Id", "Body").limit(count).to_arrow()
        # Without a dictionary, since a site that was grown by copying repeats its bodies.
        pq.write_table(table, folder / "bodies.parquet", 20_000, use_dictionary=False)

    return cached(cache / f"bodies-{site.name if site else 'generated'}-{count}", fill)


def _group_by_table(
    random: np.random.Generator, rows: int, names: pa.Array, shape: str
) -> pa.Table:
    def many() -> npt.NDArray[np.int64]:
        if shape == "skewed":  # the commonest key has a quarter of the rows
            return (random.zipf(1.3, rows) - 1) % len(names)
        keys = random.integers(0, len(names), rows)
        return np.sort(keys) if shape == "sorted" else keys

    few = pa.array([f"id{n:03}" for n in range(1, 101)])
    columns = {
        "id1": few.take(random.integers(0, 100, rows)),
        "id2": few.take(random.integers(0, 100, rows)),
        "id3": names.take(many()),
        "id4": random.integers(1, 101, rows),
        "id5": random.integers(1, 101, rows),
        "id6": many() + 1,
        "v1": random.integers(1, 6, rows),
        "v2": random.integers(1, 16, rows),
        "v3": _floats(random, rows),
    }
    table = pa.table(columns)
    if shape == "nulls":
        kept = (pa.array(np.arange(rows), mask=random.random(rows) < 0.1) for _ in columns)
        table = pa.table(
            [c.take(k) for c, k in zip(table.columns, kept, strict=True)], list(columns)
        )
    return table


def _floats(random: np.random.Generator, count: int) -> npt.NDArray[np.float64]:
    return random.uniform(0, 100, count).round(6)
