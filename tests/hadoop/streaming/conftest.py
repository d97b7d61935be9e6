"""Hadoop's streaming jar and our command, each ready to run one command line on HDFS."""

import itertools
import re
import shlex
from pathlib import Path

import pyspark
import pytest
from py4j.java_gateway import GatewayParameters, JavaGateway

from mrpatterns.cli import main
from tests.clusters.servers import free_ports
from tests.hadoop.daemons import Daemon, java, write_settings
from tests.hadoop.hdfs.files import put
from tests.hadoop.streaming.results import result_of

SPARKS_JARS = Path(pyspark.__file__).with_name("jars")


@pytest.fixture(scope="package")
def jvm(hdfs, tmp_path_factory):
    """A gateway to Hadoop's classes, and their log. One JVM for all jobs saves seconds on each."""
    folder = tmp_path_factory.mktemp("streaming-jar")
    conf = write_settings(
        folder / "conf",
        core_site=hdfs.core_site | {"hadoop.tmp.dir": folder},
        hdfs_site=hdfs.hdfs_site,
        mapred_site={
            "mapreduce.jobtracker.staging.root.dir": folder / "staging",
            "mapreduce.client.completion.pollinterval": 20,
            "mapreduce.client.progressmonitor.pollinterval": 20,
            "mapreduce.task.io.sort.mb": 10,
        },
    )
    (port,) = free_ports(1)
    jars = [*SPARKS_JARS.glob("py4j-*"), *SPARKS_JARS.glob("lz4-java-*")]
    command = java(conf, "yarn", "py4j.GatewayServer", port, more_jars=jars)
    server = Daemon(command, folder / "jobs.log", ready=str(port))
    gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port))
    try:
        server.start()
        yield gateway, server.log
    finally:
        gateway.close()
        server.kill()


@pytest.fixture
def hadoop_classes(jvm):
    """From a name below org.apache.hadoop to the class."""
    gateway, _ = jvm
    return lambda name: getattr(gateway.jvm, f"org.apache.hadoop.{name}")


@pytest.fixture
def streaming_jar(jvm, hadoop_classes):
    """Runs a command line in Hadoop's local job runner, and gives its exit status and its log.

    That runner sets `mapreduce.job.maps` to 1, so it cuts a file only where a block ends.
    """
    gateway, log = jvm

    def run(words):
        arguments = gateway.new_array(gateway.jvm.String, len(words))
        for index, word in enumerate(words):
            arguments[index] = word
        logged = log.stat().st_size
        job = hadoop_classes("streaming.StreamJob")()
        status = hadoop_classes("util.ToolRunner").run(job, arguments)
        return status, log.read_bytes()[logged:].decode(errors="replace")

    return run


@pytest.fixture
def our_command(capfd):
    def run(words):
        status = main(["streaming", *words, "--backend", "inline"])
        return status, capfd.readouterr().err

    return run


@pytest.fixture
def both(streaming_jar, our_command, hdfs, hdfs_dir, tmp_path):
    """Gives the same files and flags to Hadoop and to us, and returns the two results.

    `files` go into a folder on HDFS, `IN` in the flags, which is the input unless they name one.
    `sent` go into a local folder, `HERE`.
    """
    outputs = itertools.count()

    def run(flags, files, sent=(), **write_options):
        for name, content in files.items():
            put(f"{hdfs_dir}/in/{name}", content, **write_options)
        for name, text in dict(sent).items():
            (tmp_path / name).write_text(text)
            (tmp_path / name).chmod(0o755)
        words = shlex.split(flags if "-input " in flags else f"{flags} -input IN")
        words = [re.sub(r"\bIN\b", f"{hdfs_dir}/in", word) for word in words]
        words = [word.replace("HERE", str(tmp_path)) for word in words]
        results = []
        for program in streaming_jar, our_command:
            output = f"{hdfs_dir}/out-{next(outputs)}"
            status, log = program([*words, "-output", output])
            results.append(result_of(status, log, hdfs.fs, output))
        return results

    return run
