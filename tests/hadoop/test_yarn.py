"""Spark on YARN, set up by the manual's own recipe. The workers' Python has no packages."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
import venv
from pathlib import Path

import cloudpickle
import pyspark
import pytest

import mrcore as mr
from mrcore.plan import Location
from mrpatterns.meta import Workflow
from mrpatterns.summarization import Count
from tests.clusters import cases
from tests.clusters.servers import spark_session
from tests.hadoop.daemons import QUICK_START
from tests.hadoop.hdfs.files import put
from tests.hadoop.test_cluster import assert_only_on_loopback, servers
from tests.support import ROOT, SAMPLE

pytestmark = pytest.mark.timeout(900)  # the first test waits for the packing and the containers


def from_the_manual(language):
    section = (ROOT / "docs" / "clusters.md").read_text().partition("### YARN")[2]
    return re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]


RECIPE = dict(re.findall(r'\.config\("(.*?)", "(.*?)"\)', from_the_manual("py")))
USER = RECIPE["spark.executorEnv.HADOOP_USER_NAME"]
HOME = f"hdfs:///user/{USER}"

SPARK_HOME = Path(pyspark.__file__).parent
SMALL = {
    "spark.master": "yarn",
    "spark.executor.instances": 2,
    "spark.executor.memory": "512m",
    "spark.executor.memoryOverhead": "512m",
    "spark.executor.extraJavaOptions": QUICK_START,
    "spark.scheduler.minRegisteredResourcesRatio": 1,
    "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
    "spark.yarn.am.extraJavaOptions": QUICK_START,
    "spark.yarn.jars": f"local:{SPARK_HOME / 'jars'}/*",  # to spare their upload
    "spark.yarn.populateHadoopClasspath": "false",
}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A copy of the project, in which the manual's commands have packed it."""
    folder = tmp_path_factory.mktemp("clone")
    built = shutil.ignore_patterns(".*", "*.so", "*.egg-info", "__pycache__", "build")
    shutil.copytree(ROOT, folder, ignore=built, dirs_exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    commands = ["sh", "-ec", from_the_manual("sh")]
    subprocess.run(commands, cwd=folder, env=os.environ | {"PATH": path}, check=True)
    shutil.rmtree(folder / "packages")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def edge_node(yarn, hdfs, clone):
    """This process is in the clone, with the environment of the manual's user."""
    hdfs.fs.mkdir(f"/user/{USER}")
    hdfs.fs.client.set_owner(f"/user/{USER}", USER)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HADOOP_CONF_DIR", str(yarn.conf))
        patch.setenv("HADOOP_USER_NAME", USER)
        patch.setenv("SPARK_HOME", str(SPARK_HOME))
        patch.delenv("PYTHONPATH", raising=False)  # which Spark would hand on to the workers
        patch.chdir(clone)
        yield


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    return str(folder / "bin" / "python")


@pytest.fixture(scope="module")
def posts(edge_node, hdfs):
    content = (SAMPLE / "Posts.xml").read_bytes()
    put(f"{hdfs.url}/user/{USER}/Posts.xml", content, block_size=1 << 18)
    return f"{HOME}/Posts.xml"


def applications(yarn):
    with urllib.request.urlopen(f"{yarn.web_url}/ws/v1/cluster/apps") as answer:
        return json.load(answer)["apps"]["app"]


def assert_counts_of_posts(url):
    expected = mr.read(SAMPLE / "Posts.xml") | Count(by="PostTypeId")
    assert sorted(mr.read(url), key=str) == sorted(expected, key=str)


class TestASession:
    @pytest.fixture(scope="class")
    @staticmethod
    def spark(edge_node, bare_python, tmp_path_factory):
        folder = tmp_path_factory.mktemp("spark")
        cloudpickle.register_pickle_by_value(cases)
        with spark_session(folder, bare_python, RECIPE | SMALL, own_jvm=True) as session:
            yield session
        cloudpickle.unregister_pickle_by_value(cases)

    @pytest.fixture(scope="class")
    @staticmethod
    def engine(spark):
        return mr.Engine(backend=spark, work_dir=f"{HOME}/tmp", **cases.SHAPE)

    def test_it_is_in_the_queue_that_was_chosen(self, spark, yarn):
        (ours,) = (a for a in applications(yarn) if a["id"] == spark.sparkContext.applicationId)
        assert (ours["queue"], ours["runningContainers"]) == ("root.reports", 3)
        assert_only_on_loopback(servers(), "ExecutorBackend")

    def test_the_package_reaches_the_workers_in_the_archive(self, engine, yarn):
        where = mr.from_records([{"n": 0}]).map(lambda _: {"file": mr.__file__})
        (found,) = engine.run(where).outputs[0].collect()
        assert Path(found["file"]).is_relative_to(yarn.folder)

    @pytest.mark.parametrize("name", cases.CASES)
    def test_a_pattern_gives_the_local_records_order_and_counters(self, engine, name):
        assert cases.answer(engine, name) == cases.local_answer(name)

    def test_maps_run_beside_their_blocks(self, engine, posts):
        counters = engine.run(mr.read(posts).select("Id")).counters["mrcore"]
        assert counters["DATA_LOCAL_MAPS"] == len(Location.of(posts).blocks()) > 1

    def test_input_workflow_and_output_are_all_on_hdfs(self, engine, posts):
        flow = Workflow(f"{HOME}/flow")
        counts = flow.step("counts", mr.read(posts) | Count(by="PostTypeId"))
        flow.step("published", counts.sink(f"{HOME}/counts"))
        with engine:
            assert [flow.run().ran, flow.run().ran] == [["counts", "published"], []]
        assert_counts_of_posts(f"{HOME}/counts")


def test_the_command_line_takes_the_recipe_from_sparks_defaults(posts, bare_python, yarn, tmp_path):
    settings = RECIPE | SMALL | {"spark.yarn.queue": "default", "spark.executor.instances": 1}
    settings |= {"spark.driver.host": "127.0.0.1", "spark.driver.extraJavaOptions": QUICK_START}
    lines = [f"{name} {value}\n" for name, value in settings.items()]
    (tmp_path / "spark-defaults.conf").write_text("".join(lines))
    environment = os.environ | {
        "SPARK_CONF_DIR": str(tmp_path),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": bare_python,
        "PYTHONPATH": os.pathsep.join(map(str, SPARK_HOME.glob("python/lib/*.zip"))),
    }
    command = [Path(sys.executable).with_name("mrpatterns"), "run", "count", posts]
    command += ["--by", "PostTypeId", "--output", f"{HOME}/by-command"]
    command += ["--backend", "yarn", "--work-dir", f"{HOME}/tmp"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [a["queue"] for a in applications(yarn) if a["name"] == "mrpatterns"] == ["root.default"]
    assert_counts_of_posts(f"{HOME}/by-command")
