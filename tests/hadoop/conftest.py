"""The tests that need Hadoop. `make test-cluster` runs them, and `make test` does not."""

import secrets

import pytest

from tests.clusters.servers import spark_session
from tests.hadoop.cluster import Hdfs, SparkStandalone, Yarn
from tests.hadoop.daemons import QUICK_START


@pytest.fixture(scope="session")
def hdfs(tmp_path_factory):
    with Hdfs(tmp_path_factory.mktemp("hdfs")) as cluster:
        yield cluster


@pytest.fixture
def hdfs_dir(hdfs):
    """The URL of an empty folder."""
    url = f"{hdfs.url}/tests/{secrets.token_hex(4)}"
    hdfs.fs.mkdir(url)
    return url


@pytest.fixture(scope="session")
def yarn(hdfs, tmp_path_factory):
    with Yarn(tmp_path_factory.mktemp("yarn"), hdfs) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def spark_standalone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    with SparkStandalone(folder) as cluster:
        settings = {
            "spark.master": cluster.url,
            "spark.cores.max": len(cluster.workers),
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.executor.memory": "512m",
            "spark.executor.extraJavaOptions": QUICK_START,
        }
        with spark_session(folder, more_settings=settings, own_jvm=True) as session:
            yield session
