import psutil
import pytest

import mrcore as mr
from tests.clusters.contract import Contract, Deaths, first_time, numbers
from tests.hadoop.test_cluster import assert_only_on_loopback, servers


@pytest.fixture(scope="module")
def backend(spark_standalone):
    return spark_standalone


def test_nothing_listens_beyond_loopback(backend):
    assert_only_on_loopback(servers(), "master.Master", "worker.Worker", "ExecutorBackend")


class TestStandalone(Contract, Deaths):
    pass


def test_an_executor_that_is_killed_changes_nothing(backend, hdfs_dir, tmp_path):
    def kills_its_executor(record):
        mr.increment("records", "seen")
        if record["n"] == 25 and first_time(tmp_path / "killed"):
            me = psutil.Process()
            next(parent for parent in me.parents() if parent.name() == "java").kill()
            me.kill()
        return record

    sink = numbers(60, splits=6).map(kills_its_executor).sink(f"{hdfs_dir}/out")
    run = mr.Engine(backend=backend, work_dir=f"{hdfs_dir}/work").run(sink)
    assert (tmp_path / "killed").exists()
    assert run.counters["records"] == {"seen": 60}
    assert mr.read(f"{hdfs_dir}/out").collect() == numbers(60).collect()
