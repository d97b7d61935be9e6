"""Spark standalone on three hosts. `test_separate_hosts.py` runs this."""

import sys
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession

from tests.hadoop.daemons import QUICK_START, Cluster, Daemon
from tests.hadoop.separate.network import DRIVER
from tests.hadoop.separate.placement import Placement
from tests.support import ROOT

MASTER = f"spark://{DRIVER.address}:7077"


def daemon(logs, host, main, ready, *options):
    home = Path(pyspark.__file__).parent
    command = [home / "bin" / "spark-class", f"org.apache.spark.deploy.{main}", *options]
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": host.address,
        "SPARK_LOCAL_HOSTNAME": host.address,
        "SPARK_LOCAL_DIRS": str(logs / host.address),
        "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_START} -Dspark.master.rest.enabled=false",
    }
    return Daemon(command, logs / f"{host.address}.log", ready, host, environment)


@pytest.fixture(scope="module")
def backend(machines, hdfs, tmp_path_factory):
    logs, cluster = tmp_path_factory.mktemp("spark"), Cluster()
    cluster.daemons = [daemon(logs, DRIVER, "master.Master", "elected leader")]
    for machine in machines:
        options = "--cores", 1, "--memory", "1g", "--work-dir", logs / machine.name, MASTER
        cluster.daemons.append(daemon(logs, machine.host, "worker.Worker", "registered", *options))
    settings = {
        "spark.master": MASTER,
        "spark.cores.max": 3,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "240s",
        "spark.driver.host": DRIVER.address,
        "spark.driver.extraJavaOptions": QUICK_START,
        "spark.executor.memory": "512m",
        "spark.executor.extraJavaOptions": QUICK_START,
        "spark.executorEnv.PYTHONPATH": str(ROOT),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    with cluster, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", DRIVER.address)
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


class TestSpark(Placement):
    pass
