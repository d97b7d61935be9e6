"""What a daily load costs on its second day and on its hundredth."""

import os
import shutil
import statistics
import subprocess
import sys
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


def _as_script(load):
    """The load in a process of its own, as a scheduler starts it."""

    def run(folder, format):
        command = [sys.executable, "-m", "benchmarks.loads", load.__name__, folder, format]
        subprocess.run(command, check=True)

    return run


def _timed(ways, folder, format, runs):
    """The median time of each way to load the day. The output is put back before each run."""
    times = {way: [] for way in ways}
    kept = [name for name in ("out", "flow") if (folder / name).exists()]
    for name in kept:
        shutil.copytree(folder / name, folder / "before" / name)
    for way in ways * runs:
        for name in kept:
            shutil.rmtree(folder / name)
            shutil.copytree(folder / "before" / name, folder / name)
        os.sync()
        start = time.perf_counter()
        way(folder, format)
        times[way].append(time.perf_counter() - start)
    shutil.rmtree(folder / "before")
    return list(map(statistics.median, times.values()))


def measure(load, format, runs):
    with tempfile.TemporaryDirectory(prefix="mrpatterns-bench-") as name:
        folder, times = Path(name), []
        (folder / "inbox").mkdir()
        for day in range(DAYS):
            _arrive(folder, day)
            if day in (1, DAYS - 1):
                times.append(_timed([_as_script(load), load], folder, format, runs))
            else:
                load(folder, format)
        expected = DAYS * ROWS + (0 if load is _upsert else (DAYS - 1) * LATE)
        if (found := mr.read(folder / "out").count()) != expected:
            raise SystemExit(f"The output has {found} records, not {expected}.")
    return times


def loads(data, options):
    print("\n| Load | Output | As a script | In a running process |\n|---|---|---|---|")
    for label, load in LOADS.items():
        for format, output in ("parquet", "Folder"), ("delta", "Delta"):
            pairs = zip(*measure(load, format, options.runs), strict=True)
            cells = (f"{second:.3f}, {last:.3f} ({last / second:.1f})" for second, last in pairs)
            print(f"| {label} | {output} | {' | '.join(cells)} |")


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]), sys.argv[3])
