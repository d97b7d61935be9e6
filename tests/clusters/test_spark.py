import os
import time
from datetime import datetime

import psutil
import pytest

import mrcore as mr
from tests.clusters.contract import Contract, Deaths, Placing, numbers
from tests.clusters.servers import spark_session, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("spark")]


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with spark_session(tmp_path_factory.mktemp("spark")) as session:
        yield session


class TestSpark(Contract, Deaths, Placing):
    pass


def test_an_attempt_that_is_stuck_is_killed(backend, tmp_path):
    def stuck(record):
        (tmp_path / "pid").write_text(str(os.getpid()))
        time.sleep(600)

    with pytest.raises(mr.JobError, match="no progress"):
        mr.Engine(backend=backend, timeout=2, attempts=1).run(numbers(1).map(stuck))
    wait_until(lambda: not psutil.pid_exists(int((tmp_path / "pid").read_text())))


def test_a_death_is_reported_without_a_java_stack(backend):
    with pytest.raises(mr.JobError, match=r"its worker died.*exited unexpectedly") as caught:
        mr.Engine(backend=backend, attempts=1).run(numbers(1).map(lambda _: os._exit(1)))
    assert ".scala" not in str(caught.value)


def test_spark_reads_our_partition_folders(backend, tmp_path):
    names = backend._jvm.System.getProperty("sun.jnu.encoding")
    beyond_ascii = ["Côte d’Ivoire", "Москва", "москва", "😀"] if names == "UTF-8" else []
    lands = [*beyond_ascii, "a/b c%41", "Go", "go", None, ""]
    records = [{"n": n, "land": land} for n, land in enumerate(lands)]
    mr.from_records(records).write(tmp_path / "out", partition_by="land")
    found = sorted(map(tuple, backend.read.parquet(str(tmp_path / "out")).collect()))
    assert found == [(n, land or None) for n, land in enumerate(lands)]
    assert sorted(mr.read(tmp_path / "out"), key=lambda record: record["n"]) == records


def test_we_read_what_spark_writes(backend, tmp_path):
    frame = backend.sql(r"""
        select 'a b' as _c0, 'a 5" nail, \\ bent' as text, timestamp '9999-12-31 00:00:00Z' as at
    """)
    record = {"_c0": "a b", "text": 'a 5" nail, \\ bent', "at": datetime(9999, 12, 31)}
    frame.write.partitionBy("_c0").parquet(str(tmp_path / "parquet"))
    assert mr.read(tmp_path / "parquet").collect() == [record]
    frame.drop("at").write.csv(str(tmp_path / "csv"))
    found = mr.read(tmp_path / "csv", header=["_c0", "text"], escape="\\").collect()
    assert found == [{"_c0": "a b", "text": record["text"]}]
