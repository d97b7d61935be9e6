"""Jobs that iterate, and plans that are long or wide."""

import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import mrcore as mr
from benchmarks.data import Data
from benchmarks.measure import ROOT
from benchmarks.programs.pagerank import DAMPING
from benchmarks.suites import table
from mrcore import field
from mrpatterns.joins import Join
from mrpatterns.summarization import Sum

GRAPHS = [(300, 1_500, 80), (1_000_000, 10_000_000, 10)]
"""Nodes, edges and rounds."""


def iterate(data: Data, options: Namespace) -> None:
    header = ["PageRank", "mrpatterns (s)", "DuckDB (s)", "Ratio"]
    rows = (_race(data.folder / f"graph-{graph[0]}", *graph, options.runs) for graph in GRAPHS)
    table("Iterating", header, rows)


def write_graph(folder: Path, nodes: int, edges: int) -> tuple[np.ndarray, np.ndarray]:
    """A tenth of the nodes link nowhere, and a few get a large share of the links."""
    draw = np.random.default_rng(0)
    names = draw.permutation(nodes)
    src = names[draw.integers(nodes * 9 // 10, size=edges)]
    dst = draw.permutation(nodes)[(draw.random(edges) ** 2 * nodes).astype(np.int64)]
    folder.mkdir(exist_ok=True)
    pq.write_table(pa.table({"node": np.arange(nodes)}), folder / "nodes.parquet")
    pq.write_table(pa.table({"src": src, "dst": dst}), folder / "edges.parquet")
    return src, dst


def _race(folder: Path, nodes: int, edges: int, rounds: int, runs: int) -> list[Any]:
    src, dst = write_graph(folder, nodes, edges)
    links, expected = np.bincount(src, minlength=nodes), np.full(nodes, 1 / nodes)
    for _ in range(rounds):
        received = np.bincount(dst, (expected / np.maximum(links, 1))[src], nodes)
        expected = (1 - DAMPING) / nodes + DAMPING * (received + expected[links == 0].sum() / nodes)
    times: dict[str, list[float]] = {"ours": [], "duck": []}
    for _ in range(min(runs, 3)):
        for engine, seconds in times.items():
            program = ["-m", "benchmarks.programs.pagerank", engine, str(folder), str(rounds)]
            seconds.append(float(subprocess.check_output([sys.executable, *program], cwd=ROOT)))
            ranks = pq.read_table(folder / f"{engine}.parquet").sort_by("node")["rank"]
            np.testing.assert_allclose(ranks.to_numpy(), expected, rtol=1e-9, err_msg=engine)
    ours, duck = map(statistics.median, times.values())
    return [f"{rounds} rounds, {nodes:,} nodes, {edges:,} edges", ours, duck, ours / duck]


def planning(data: Data, options: Namespace) -> None:
    header = ["Plan", "n = 200 (s)", "n = 2,000 (s)", "Ratio"]
    with mr.Engine(backend="inline"):
        table("Long and wide plans", header, _growth(data.folder, options.runs))


def _growth(folder: Path, runs: int) -> Iterator[list[Any]]:
    one = mr.from_records([{"k": 1, "v": 0}])

    def repeated(step: Callable[[mr.Dataset], mr.Dataset]) -> Callable[[int], int]:
        def job(n: int) -> int:
            dataset = one
            for _ in range(n):
                dataset = step(dataset).with_fields(v=field("v") + 1)
            return max(record["v"] for record in dataset)

        return job

    def wide(n: int) -> int:
        names = [f"c{at}" for at in range(n)]
        dataset = mr.from_arrow(pa.table(dict.fromkeys(names, np.arange(200))))
        dataset.select(*reversed(names)).write(folder / "wide.parquet", overwrite=True)
        renamed = mr.read(folder / "wide.parquet").rename({name: name.upper() for name in names})
        return renamed.to_arrow().num_columns

    jobs = {
        "n maps": repeated(lambda dataset: dataset),
        "n filters": repeated(lambda dataset: dataset.filter(field("k") > 0)),
        "n shuffles": repeated(lambda dataset: (dataset | Sum("v", by="k")).rename({"sum": "v"})),
        "n self-joins": repeated(lambda dataset: Join("k")(dataset, dataset).select("k", "v")),
        "n fields, written and read": wide,
    }
    for name, job in jobs.items():
        seconds = []
        for n in 200, 2000:
            times = []
            for _ in range(min(runs, 3)):
                start = time.process_time()
                if job(n) != n:
                    raise SystemExit(f"The plan of {name} gave a wrong answer.")
                times.append(time.process_time() - start)
            seconds.append(statistics.median(times))
        yield [name, *seconds, seconds[1] / seconds[0]]
