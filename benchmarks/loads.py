"""What a daily load costs on its second day and on its hundredth."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import mrcore as mr
from mrpatterns.filtering import TopK
from mrpatterns.meta import Workflow

DAYS, ROWS, LATE = 100, 20_000, 200
"""Each day's file has that many new records, and mends that many of the day before."""


def _append(folder, format):
    new = mr.read(folder / "inbox", new_for=folder / "out")
    new.write(folder / "out", format, "day", append=True)


def _step(folder, format):
    flow = Workflow(folder / "flow")
    flow.step("load", mr.read(folder / "inbox").sink(folder / "out", format, "day", append=True))
    flow.run()


def _upsert(folder, format):
    new = mr.read(folder / "inbox", new_for=folder / "out")
    (new | TopK(1, "edited", by="id")).write(folder / "out", format, "day", upsert="id")


LOADS = {"`new_for` and `append`": _append, "A workflow's step": _step, "The recipe": _upsert}


def _arrive(folder, day):
    ids = np.arange(max(day * ROWS - LATE, 0), (day + 1) * ROWS)
    amounts = np.random.default_rng(day).integers(10**6, size=len(ids))
    columns = {"id": ids, "day": ids // ROWS, "edited": np.full(len(ids), day), "amount": amounts}
    pyarrow.csv.write_csv(pa.table(columns), folder / "inbox" / f"{day:03}.csv")


def _timed(load, folder, format, runs):
    """The median time of the day's load. Before each run, the output is put back as it was."""
    times, kept = [], [name for name in ("out", "flow") if (folder / name).exists()]
    for name in kept:
        shutil.copytree(folder / name, folder / "before" / name)
    for _ in range(runs):
        for name in kept:
            shutil.rmtree(folder / name)
            shutil.copytree(folder / "before" / name, folder / name)
        os.sync()
        start = time.perf_counter()
        load(folder, format)
        times.append(time.perf_counter() - start)
    shutil.rmtree(folder / "before")
    return statistics.median(times)


def measure(load, format, runs):
    with tempfile.TemporaryDirectory(prefix="mrpatterns-bench-") as name:
        folder, times = Path(name), []
        (folder / "inbox").mkdir()
        for day in range(DAYS):
            _arrive(folder, day)
            if day in (1, DAYS - 1):
                times.append(_timed(load, folder, format, runs))
            else:
                load(folder, format)
        expected = DAYS * ROWS + (0 if load is _upsert else (DAYS - 1) * LATE)
        if (found := mr.read(folder / "out").count()) != expected:
            raise SystemExit(f"The output has {found} records, not {expected}.")
    return times


def loads(data, options):
    print("\n| Load | Output | Day 2, s | Day 100, s | Ratio |\n|---|---|---|---|---|")
    for label, load in LOADS.items():
        for format, output in ("parquet", "Folder"), ("delta", "Delta"):
            second, last = measure(load, format, options.runs)
            print(f"| {label} | {output} | {second:.3f} | {last:.3f} | {last / second:.1f} |")
