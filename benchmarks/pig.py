"""Pig Latin scripts beside the same jobs written with patterns, on 1 GB of TSV."""

import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.data import Data
from benchmarks.measure import ROOT, Program, remove
from benchmarks.programs import pig as programs
from benchmarks.suites import table

ORDERS = """
select
    n as id,
    hash(n, 0) % 1100000 as customer,
    'shop' || hash(n, 1) % 1000 as shop,
    hash(n, 2) % 20 as quantity,
    hash(n, 3) % 100000 as cents,
    timestamp '2024-01-01' + to_seconds((hash(n, 4) % 31536000)::int) as placed,
    ['card', 'cash', 'voucher'][(1 + hash(n, 5) % 3)::int] as payment,
    md5(n::text) as note
from range(11200000) t(n)
"""
CUSTOMERS = """
select n as number, md5(n::text)[:12] as name, 'country' || hash(n) % 200 as country
from range(1000000) t(n)
"""
JOBS = {"summarise": "Count, sum and mean by key", "join": "Join with a million customers"}


def inputs(folder: Path) -> Path:
    """Each file is made only if it is absent."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, query in [("orders.tsv", ORDERS), ("customers.tsv", CUSTOMERS)]:
        if not (folder / name).exists():
            _save(query, folder / name)
    return folder


def _save(query: str, path: Path) -> None:
    duckdb.sql(f"copy ({query}) to '{path}' (delimiter '\t', header false)")


def pig(data: Data, options: Namespace) -> None:
    folder, out = inputs((options.cache or data.folder).resolve() / "pig"), data.folder / "out"

    def rows() -> Iterable[list[Any]]:
        for job, title in JOBS.items():
            script = Program("The script", "pig", f"script_{job}", folder)
            patterns = Program("Patterns", "pig", f"patterns_{job}", folder)
            if _answer(script, out) != _answer(patterns, out):
                raise SystemExit(f"The script and the patterns gave different answers on {job}.")
            for _ in range(options.runs):
                for program in script, patterns:
                    program.times.append(program.run(out))
            yield [title, script.seconds, patterns.seconds, script.seconds / patterns.seconds]
        remove(out)

    size = (folder / "orders.tsv").stat().st_size / 1e9
    header = ["Job", "Script, s", "Patterns, s", "Ratio"]
    table(f"Pig Latin, on {size:.2f} GB of TSV", header, rows())
    seconds = _start_up(data.folder / "few", options.runs)
    print(f"\n`mrpatterns pig` runs the first job on a hundred orders in {seconds:.2f} s.")


def _start_up(folder: Path, runs: int) -> float:
    """The median time of the whole command, on a hundred orders."""
    folder.mkdir()
    for name, query in [("orders.tsv", ORDERS), ("customers.tsv", CUSTOMERS)]:
        _save(f"{query} limit 100", folder / name)
    script = folder / "totals.pig"
    script.write_text(programs.LOAD_ORDERS + programs.SUMMARISE)
    values = ["-p", f"folder={folder}", "-p", f"out={folder / 'out'}"]
    command = [sys.executable, "-m", "mrpatterns", "pig", "--quiet", str(script), *values]
    times = []
    for _ in range(runs + 1):
        remove(folder / "out")
        start = time.perf_counter()
        subprocess.run(command, cwd=ROOT, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])  # the first may have to compile the modules


def _answer(program: Program, out: Path) -> list[Any]:
    """A digest of the records, in whatever order they come."""
    program.run(out)
    parts = [str(part) for part in out.glob("part-*") if part.stat().st_size]
    records = duckdb.read_csv(parts, delimiter="\t", header=False)
    return records.aggregate(f"count(*), sum(hash({', '.join(records.columns)}))").fetchall()
