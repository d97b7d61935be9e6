"""Measure this engine beside its peers, and print the figures as Markdown."""

import argparse
import importlib.metadata
import os
import platform
import tempfile
from pathlib import Path

import psutil

from benchmarks import (
    driver,
    jobs,
    loads,
    near_duplicates,
    pig,
    planning,
    reading,
    suites,
    syncing,
    tables,
    tpch,
)
from benchmarks.data import Data
from benchmarks.mrjob_scripts import mrjob_scripts

SUITES = {
    "peers": suites.peers,
    "tables": tables.tables,
    "shapes": tables.shapes,
    "tpch": tpch.tpch,
    "python": jobs.jobs,
    "windows": tables.windows,
    "as-of": tables.as_of,
    "near-duplicates": near_duplicates.near_duplicates,
    "iterate": planning.iterate,
    "planning": planning.planning,
    "reading": reading.reading,
    "pig": pig.pig,
    "mrjob": mrjob_scripts,
    "startup": suites.startup,
    "scaling": suites.scaling,
    "patterns": suites.patterns,
    "memory": suites.memory,
    "large": suites.large,
    "driver": driver.driver,
    "syncing": syncing.syncing,
    "loads": loads.loads,
}
PACKAGES = ["pyarrow", "numpy", "duckdb", "polars", "dask", "pyspark", "mrjob", "lxml"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--site", type=Path, help="a folder of XML; by default, a generated one")
    parser.add_argument("--site-4x", type=Path, help="by default, the site's posts four times")
    parser.add_argument("--site-10x", type=Path, help="by default, the site's posts ten times")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help="leave out Spark, mrjob and the like")
    parser.add_argument("--chart", type=Path, help="draw the peers' times in this file")
    parser.add_argument("--stores", action="store_true", help="also start HDFS and SeaweedFS")
    tables.add_options(parser)
    tpch.add_options(parser)
    near_duplicates.add_options(parser)
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()!r}")
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PACKAGES)
    cores, memory = len(os.sched_getaffinity(0)), psutil.virtual_memory().total >> 30
    print(f"{cores} cores, {memory} GB, Python {platform.python_version()}, {versions}")
    with tempfile.TemporaryDirectory(prefix="mrpatterns-bench-") as folder:
        data = Data(Path(folder), {1: options.site, 4: options.site_4x, 10: options.site_10x})
        for name in options.suites or SUITES:
            SUITES[name](data, options)


main()
