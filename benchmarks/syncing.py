"""What it costs to sync an output to the disk."""

import os
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pyarrow as pa

import mrcore as mr
from benchmarks.measure import remove

CASES = [
    ("One file, 1 record", 1, "out.parquet", None),
    ("A folder, 80 MB", 5_000_000, "out", None),
    ("200 partitions, 16 MB", 1_000_000, "out", "key"),
]


def syncing(data, options):
    print("\n| Output | Not synced, s | Synced, s |\n|---|---|---|")
    for label, rows, name, keys in CASES:
        noise = np.random.default_rng(0).integers(1 << 62, size=(2, rows))
        table = pa.table({"key": np.arange(rows) * 200 // rows, "a": noise[0], "b": noise[1]})
        dataset, times = mr.from_arrow(table), {(lambda descriptor: None): [], os.fsync: []}
        with tempfile.TemporaryDirectory(prefix="mrpatterns-bench-") as folder:
            out = Path(folder, name)
            for _ in range(options.runs):
                for fsync in times:
                    remove(out)
                    os.sync()
                    start = time.perf_counter()
                    with mock.patch("os.fsync", fsync):  # the tasks run on threads
                        dataset.write(out, partition_by=keys)
                    times[fsync].append(time.perf_counter() - start)
            if not mr.read(out).to_arrow().sort_by("a").equals(table.sort_by("a")):
                raise SystemExit(f"{label}: the output is not what was written.")
        without, synced = map(statistics.median, times.values())
        print(f"| {label} | {without:.3f} | {synced:.3f} |")
