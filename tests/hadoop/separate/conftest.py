"""Three hosts, each with a DataNode. These fixtures hide those of the same name above."""

import pytest

from tests.hadoop.cluster import Hdfs
from tests.hadoop.separate.network import DRIVER, three_machines

SETTINGS = {
    # As by default, a DataNode counts as alive for ten minutes after its last heartbeat.
    "dfs.namenode.heartbeat.recheck-interval": 300_000,
    # What docs/scaling.md advises, with shorter times.
    "dfs.namenode.avoid.read.stale.datanode": "true",
    "dfs.namenode.avoid.write.stale.datanode": "true",
    "dfs.namenode.stale.datanode.interval": 6000,
    "dfs.client.socket-timeout": 3000,
}


@pytest.fixture(scope="session")
def machines(tmp_path_factory):
    with three_machines(tmp_path_factory.mktemp("network")) as machines:
        yield machines


@pytest.fixture(scope="session")
def hdfs(machines, tmp_path_factory):
    hosts = [machine.host for machine in machines]
    with (
        Hdfs(tmp_path_factory.mktemp("hdfs"), DRIVER, hosts, SETTINGS) as cluster,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("HADOOP_CONF_DIR", str(cluster.conf))
        yield cluster
