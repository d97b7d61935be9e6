"""The data and the plans behind each release's `stored/` folder."""

import contextlib
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import mrcore as mr
from mrpatterns.filtering import BloomFilter
from mrpatterns.joins import Bucket
from mrpatterns.meta import Workflow
from mrpatterns.summarization import Sum

SALES = [
    {"n": 1, "day": date(2020, 1, 2), "tag": "c#"},
    {"n": 2, "day": date(2020, 1, 3), "tag": "a/b é"},
    {"n": 3, "day": None, "tag": "007"},
]
LATE_SALES = [{"n": 4, "day": date(2020, 1, 3), "tag": "ale"}]
SQUARES = [{"k": n, "tag": f"tag-{n % 5}", "square": n * n} for n in range(12)]
KEYS = [
    *(0, -1, 2**63, True, 2.0, 0.5, float("inf"), Decimal("7.00"), Decimal("19.99"), "", "é", b"a"),
    *(date(2020, 1, 2), datetime(2020, 1, 2, 3), datetime(2020, 1, 2, tzinfo=UTC), timedelta(1)),
]


def workflow(folder):
    flow = Workflow(folder)
    flow.step("sum", mr.from_records(SALES) | Sum("n"))
    return flow


class Totals(mr.Job):
    """Its reducer fails if a file `fail` is there, which leaves a run unfinished."""

    def map(self, record):
        yield record["n"] % 2, record["n"]

    def reduce(self, key, values):
        if Path("fail").exists():
            raise mr.Error("cut short")
        yield {"odd": key, "total": sum(values)}


def run_totals(checkpoint):
    return mr.Engine.current().run(mr.from_records(SALES) | Totals(), checkpoint=checkpoint)


def append(records, path, run_id, **options):
    sink = mr.from_records(records).sink(path, append=True, **options)
    mr.Engine.current().run(sink, run_id=run_id)


def arrive(number):
    Path("loads/inbox").mkdir(parents=True, exist_ok=True)
    Path(f"loads/inbox/{number}.csv").write_text(f"n\n{number}\n")


def load(format):
    flow = Workflow("loads/flow")
    flow.step(format, mr.read("loads/inbox").sink(f"loads/{format}", format, append=True))
    return flow.run().ran


def write_loads():
    arrive(1)
    for format in "parquet", "delta":
        load(format)


def forget_this_folder():
    """Outputs note where they and their inputs were."""
    for path in [*Path().rglob("*.json"), *Path().rglob("_SUCCESS")]:
        path.write_text(path.read_text().replace(Path.cwd().as_posix(), ""))


def write_all(version):
    with mr.Engine(backend="inline"):
        mr.from_records(SALES).write("partitioned", partition_by=["day", "tag"])
        (mr.from_records(SQUARES) | Bucket(["k", "tag"], 3)).write("buckets")
        bloom = BloomFilter(100)
        for key in KEYS:
            bloom.add(key)
        bloom.save("keys.bloom")
        hashes = {repr(key): mr.plan.hash_key(key) for key in KEYS}
        Path("hashes.json").write_text(json.dumps(hashes) + "\n")
        workflow("workflow").run()
        Path("fail").touch()
        with contextlib.suppress(mr.Error):
            run_totals("checkpoint")
        Path("fail").unlink()
        if version != "0.1.0":
            for path, format in ("appended", "parquet"), ("delta", "delta"):
                append(SALES, path, "first", format=format, partition_by="day")
                append(LATE_SALES, path, "second", format=format)
            write_loads()
    forget_this_folder()
