"""The jobs in Polars, lazily, from a scan to a sink."""

from collections.abc import Callable

import polars as pl

from benchmarks.programs.tables import WIKIPEDIA, WORD, serve

IDS = ["id1", "id2", "id3", "id4", "id5", "id6"]
V1, V3, BODY = pl.col("v1"), pl.col("v3"), pl.col("Body")
Scan = Callable[[str], pl.LazyFrame]

JOBS: dict[str, Callable[[Scan], pl.LazyFrame]] = {
    "sum": lambda scan: scan("x").group_by("id1").agg(V1.sum()),
    "sum-mean": lambda scan: scan("x").group_by("id3").agg(V1.sum(), V3.mean()),
    "three-sums": lambda scan: scan("x").group_by("id6").agg(pl.sum("v1", "v2", "v3")),
    "median": lambda scan: scan("x").group_by("id4", "id5").agg(median=V3.median(), std=V3.std()),
    "top-two": lambda scan: scan("x").group_by("id6").agg(V3.top_k(2)).explode("v3"),
    "correlation": lambda scan: scan("x").group_by("id2", "id4").agg(pl.corr("v1", "v2")),
    "six-ids": lambda scan: scan("x").group_by(IDS).agg(V3.sum(), pl.len()),
    "small-join": lambda scan: scan("x").join(scan("small"), on="id3"),
    "large-join": lambda scan: scan("left").join(scan("right"), on="key"),
    "sort": lambda scan: scan("x").sort("id3", "v3", nulls_last=True),
    "grep": lambda scan: scan("bodies").filter(BODY.str.contains(WIKIPEDIA)),
    "words": lambda scan: (
        scan("bodies")
        .select(word=BODY.str.to_lowercase().str.extract_all(WORD))
        .explode("word")
        .drop_nulls()
        .group_by("word")
        .len()
    ),
    "running-sum": lambda scan: scan("x").select(
        "id6", "v3", "v1", total=V1.cum_sum().over("id6", order_by=["v3", "v1"])
    ),
    "running-sum-as-read": lambda scan: scan("x").select(
        "id6", "v1", total=V1.cum_sum().over("id6")
    ),
    "as-of": lambda scan: (
        scan("left")
        .sort("time")
        .join_asof(scan("right").sort("time"), on="time", by="key", check_sortedness=False)
    ),
    "as-of-no-key": lambda scan: (
        scan("left").sort("time").join_asof(scan("right").drop("key").sort("time"), on="time")
    ),
}


def run(job: str, folder: str, out: str) -> None:
    result = JOBS[job](lambda table: pl.scan_parquet(f"{folder}/{table}.parquet"))
    result.sink_parquet(out, compression="snappy", maintain_order=job == "sort")


if __name__ == "__main__":
    serve(run)
