"""The jobs on this engine, with its default settings. Each writes a folder of parts."""

from collections.abc import Callable

import mrcore as mr
from benchmarks.programs.ours import engine
from benchmarks.programs.tables import WIKIPEDIA, serve
from mrpatterns.filtering import Grep, TopK
from mrpatterns.joins import AsOfJoin, Join
from mrpatterns.organization import Running, TotalOrderSort, Window
from mrpatterns.summarization import (
    Average,
    Count,
    Covariance,
    Median,
    Sum,
    Summarize,
    Variance,
    WordCount,
)

IDS = ["id1", "id2", "id3", "id4", "id5", "id6"]
RUNNING = {"total": Running("v1", "sum")}
Read = Callable[[str], mr.Dataset]

JOBS: dict[str, Callable[[Read], mr.Dataset]] = {
    "sum": lambda read: read("x") | Sum("v1", by="id1"),
    "sum-mean": lambda read: (
        read("x") | Summarize({"v1": Sum("v1"), "v3": Average("v3")}, by="id3")
    ).select("id3", "v1_sum", "v3_mean"),
    "three-sums": lambda read: (
        read("x") | Summarize({name: Sum(name) for name in ("v1", "v2", "v3")}, by="id6")
    ),
    "median": lambda read: (
        read("x") | Summarize({"a": Median("v3"), "b": Variance("v3")}, by=["id4", "id5"])
    ).select("id4", "id5", "a_median", "b_std"),
    "top-two": lambda read: read("x").select("id6", "v3") | TopK(2, "v3", by="id6"),
    "correlation": lambda read: (read("x") | Covariance("v1", "v2", by=["id2", "id4"])).select(
        "id2", "id4", "correlation"
    ),
    "six-ids": lambda read: read("x") | Summarize({"v3": Sum("v3"), "all": Count()}, by=IDS),
    "small-join": lambda read: Join("id3")(read("x"), read("small")),
    "large-join": lambda read: Join("key")(read("left"), read("right")),
    "sort": lambda read: read("x") | TotalOrderSort(["id3", "v3"]),
    "grep": lambda read: read("bodies") | Grep("Body", WIKIPEDIA),
    "words": lambda read: read("bodies") | WordCount("Body"),
    "running-sum": lambda read: (
        read("x").select("id6", "v3", "v1") | Window(RUNNING, by="id6", order_by=["v3", "v1"])
    ),
    "running-sum-as-read": lambda read: read("x").select("id6", "v1") | Window(RUNNING, by="id6"),
    "as-of": lambda read: AsOfJoin("time", by="key")(read("left"), read("right")).drop(
        "time_right"
    ),
    "as-of-no-key": lambda read: AsOfJoin("time")(read("left"), read("right").drop("key")).drop(
        "time_right"
    ),
}


def run(job: str, folder: str, out: str) -> None:
    JOBS[job](lambda table: mr.read(f"{folder}/{table}.parquet")).write(out)


if __name__ == "__main__":
    with engine():
        serve(run)
