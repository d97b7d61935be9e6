"""Reading the field's files: large CSV and JSON Lines, many small files, and a BZip2 archive."""

import shutil
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.data import Data
from benchmarks.measure import Program, race, remove
from benchmarks.suites import STANDINGS, standings, table
from mrpatterns.stackexchange import generate

ORDERS = """
select
    n as id,
    'shop' || hash(n, 1) % 1000 as shop,
    (hash(n, 2) % 20)::int as quantity,
    (hash(n, 3) % 100000 / 100)::decimal(6, 2) as price,
    timestamp '2024-01-01' + to_seconds((hash(n, 4) % 31536000)::int) as placed,
    ['card', 'cash', 'voucher'][(1 + hash(n, 5) % 3)::int] as payment,
    md5(n::text)[:24] || if(n % 50 = 0, ', "urgent"', '') as note
from range({}) t(n)
"""
CSV_ROWS, JSON_ROWS, SMALL_FILES, SITE_POSTS = 8_000_000, 2_700_000, 2_000, 200_000


def orders(folder: Path, name: str, rows: int) -> Path:
    """A file of orders, in the format that its name shows. It is made only if it is absent."""
    if not (path := folder / name).exists():
        duckdb.sql(f"copy ({ORDERS.format(rows)}) to '{path}'")
    return path


def small_files(folder: Path) -> Path:
    """A folder of CSV files of 50 orders each."""
    if not (small := folder / "small").exists():
        small.mkdir()
        header, *rows = orders(folder, "few.csv", SMALL_FILES * 50).read_text().splitlines(True)
        for n in range(SMALL_FILES):
            (small / f"{n:04}.csv").write_text("".join([header, *rows[n * 50 : n * 50 + 50]]))
    return small


def archived_site(folder: Path, seven_zip: str) -> Path:
    """A site as Stack Exchange packs it: one solid BZip2 stream."""
    if not (archive := folder / f"site-{SITE_POSTS}.7z").exists():
        site = generate(folder / "unpacked", posts=SITE_POSTS, overwrite=True)
        pack = [seven_zip, "a", "-m0=bzip2", "-ms=on", archive, *sorted(site.iterdir())]
        subprocess.run(pack, check=True, capture_output=True)
        remove(site)
    return archive


def reading(data: Data, options: Namespace) -> None:
    folder = (options.cache or data.folder).resolve() / "readers"
    folder.mkdir(parents=True, exist_ok=True)
    csv, lines = orders(folder, "orders.csv", CSV_ROWS), orders(folder, "orders.jsonl", JSON_ROWS)
    races = [
        (f"Sum and mean by key, {_megabytes(csv)} of CSV", "sum", csv),
        (f"The same, {_megabytes(lines)} of JSON Lines", "sum", lines),
        (f"Count by key, {SMALL_FILES:,} small CSV files", "count", small_files(folder)),
    ]

    def rows() -> Iterable[list[Any]]:
        for name, job, path in races:
            programs = [
                Program(label, "reading", f"{label.lower()}_{job}", path)
                for label in ("mrpatterns", "DuckDB", "Polars")
            ]
            race(programs, data.folder, min(options.runs, 3))
            yield standings(name, programs)
        if seven_zip := shutil.which("7zz") or shutil.which("7z"):
            yield _first_run(archived_site(folder, seven_zip), seven_zip, data, options.runs)
        else:
            yield ["The first run on a .7z needs 7-Zip (`7zz` or `7z`)", "", "", ""]

    table("Reading files", STANDINGS, rows())


def _first_run(archive: Path, seven_zip: str, data: Data, runs: int) -> list[Any]:
    """The main job with an empty cache, beside 7-Zip, which only unpacks."""
    cache, site, out = data.folder / "cache", data.folder / "7-zip", data.folder / "out"
    ours = Program("mrpatterns", "ours", "min_max_count", archive, {"MRPATTERNS_CACHE": str(cache)})
    theirs = []
    for _ in range(min(runs, 3)):
        remove(cache)
        ours.times.append(ours.run(out))
        remove(site)
        start = time.perf_counter()
        subprocess.run([seven_zip, "x", f"-o{site}", archive], check=True, capture_output=True)
        theirs.append(time.perf_counter() - start)
    (unpacked,) = cache.glob("*.unpacked")
    if any(file.read_bytes() != (unpacked / file.name).read_bytes() for file in site.iterdir()):
        raise SystemExit("mrpatterns and 7-Zip unpacked different bytes.")
    name = f"MinMaxCount's first run on a {_megabytes(*site.iterdir())} site in a BZip2 .7z"
    peer = sorted(theirs)[len(theirs) // 2]
    figures = [f"{ours.seconds:.2f} s", f"7-Zip, only unpacking, {peer:.2f} s"]
    return [name, *figures, ours.seconds / peer]


def _megabytes(*files: Path) -> str:
    return f"{sum(file.stat().st_size for file in files) / 1e6:.0f} MB"
