"""What it costs to sync an output to the disk before it replaces another."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa

import mrcore as mr
from benchmarks.measure import remove

CASES = [
    ("One file, 1 record", 1, "out.parquet", None),
    ("A folder, 80 MB", 5_000_000, "out", None),
    ("200 partitions, 16 MB", 1_000_000, "out", "key"),
]


def overwrites(data, options):
    print("\n| Output | New | Overwrite |\n|---|---|---|")
    for label, rows, name, keys in CASES:
        noise = np.random.default_rng(0).integers(1 << 62, size=(2, rows))
        table = pa.table({"key": np.arange(rows) * 200 // rows, "a": noise[0], "b": noise[1]})
        dataset, times = mr.from_arrow(table), {False: [], True: []}
        with tempfile.TemporaryDirectory(prefix="mrpatterns-bench-") as folder:
            out = Path(folder, name)
            for _ in range(options.runs):
                remove(out)
                for overwrite in times:
                    os.sync()
                    start = time.perf_counter()
                    dataset.write(out, partition_by=keys, overwrite=overwrite)
                    times[overwrite].append(time.perf_counter() - start)
            if not mr.read(out).to_arrow().sort_by("a").equals(table.sort_by("a")):
                raise SystemExit(f"{label}: the output is not what was written.")
        new, replacing = map(statistics.median, times.values())
        print(f"| {label} | {new:.3f} s | {replacing:.3f} s |")
