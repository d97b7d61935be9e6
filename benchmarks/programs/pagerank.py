"""PageRank with dangling nodes, here and in DuckDB. The arguments: ENGINE FOLDER ROUNDS.

The folder holds nodes.parquet and edges.parquet. The ranks go to ENGINE.parquet beside them, and
the seconds that it took, without imports, are printed.
"""

import sys
import time
from pathlib import Path

import duckdb

import mrcore as mr
from mrcore import field
from mrpatterns.joins import Join
from mrpatterns.meta import Iterate
from mrpatterns.summarization import Count, Sum

DAMPING = 0.85


def ours(folder: Path, rounds: int) -> None:
    nodes, edges = mr.read(folder / "nodes.parquet"), mr.read(folder / "edges.parquet")
    count = nodes.count()
    pages = Join("node", "src", how="left")(nodes, edges | Count(by="src")).select("node", "count")

    def step(ranks: mr.Dataset) -> mr.Dataset:
        (lost,) = ranks.filter(field("count").is_null()) | Sum("rank")
        shares = ranks.with_fields(share=field("rank") / field("count")).select("node", "share")
        received = Join("src", "node")(edges, shares) | Sum("share", by="dst")
        base = (1 - DAMPING + DAMPING * (lost["sum"] or 0)) / count
        rank = base + DAMPING * field("sum").fill_null(0)
        joined = Join("node", "dst", how="left")(ranks, received)
        return joined.with_fields(rank=rank).select("node", "count", "rank")

    ranks = pages.with_fields(rank=1 / count) | Iterate(step, rounds)
    ranks.select("node", "rank").write(folder / "ours.parquet", overwrite=True)


def duck(folder: Path, rounds: int) -> None:
    db = duckdb.connect()
    db.sql(f"CREATE TABLE edges AS FROM '{folder}/edges.parquet'")
    (count,) = db.sql(f"SELECT count(*) FROM '{folder}/nodes.parquet'").fetchall()[0]
    db.sql(f"""
        CREATE TABLE ranks AS SELECT node, links, 1 / {count} AS rank
        FROM '{folder}/nodes.parquet'
        LEFT JOIN (SELECT src, count(*) AS links FROM edges GROUP BY src) ON node = src""")
    for _ in range(rounds):
        (lost,) = db.sql("SELECT sum(rank) FROM ranks WHERE links IS NULL").fetchall()[0]
        base = (1 - DAMPING + DAMPING * (lost or 0)) / count
        db.sql(f"""
            CREATE OR REPLACE TABLE ranks AS
            SELECT node, links, {base:.17e} + {DAMPING:.17e} * coalesce(received, 0) AS rank
            FROM ranks LEFT JOIN (
                SELECT dst, sum(share) AS received
                FROM edges JOIN (SELECT node, rank / links AS share FROM ranks) ON src = node
                GROUP BY dst
            ) ON node = dst""")
    db.sql(f"COPY (SELECT node, rank FROM ranks) TO '{folder}/duck.parquet'")


if __name__ == "__main__":
    engine, folder, rounds = sys.argv[1:]
    start = time.perf_counter()
    {"ours": ours, "duck": duck}[engine](Path(folder), int(rounds))
    print(time.perf_counter() - start)
