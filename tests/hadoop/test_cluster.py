"""The cluster that the other tests stand on is real, and can be reached from this machine only."""

import contextlib
from concurrent.futures import ThreadPoolExecutor, wait

import psutil

import mrcore as mr
from tests.clusters.servers import listening
from tests.hadoop.cluster import EXAMPLES_JAR


def servers():
    """The addresses that each process below this one listens on, by its command."""
    found = {}
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if addresses := listening(process.pid):
                found[process.pid, " ".join(process.cmdline())] = addresses
    return found


def assert_only_on_loopback(found, *programs):
    for program in programs:
        assert any(program in command for _, command in found)
    assert {key: at for key, at in found.items() if at != {"127.0.0.1"}} == {}


def test_a_mapreduce_job_runs_and_nothing_listens_beyond_loopback(yarn, hdfs, hdfs_dir):
    hdfs.fs.pipe(f"{hdfs_dir}/in", b"to be or not to be\n")
    arguments = ["-Dmapreduce.job.queuename=reports", f"{hdfs_dir}/in", f"{hdfs_dir}/out"]
    found = {}
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(yarn.hadoop, "jar", EXAMPLES_JAR, "wordcount", *arguments)
        while wait([job], timeout=0.5).not_done:
            for key, addresses in servers().items():
                found.setdefault(key, set()).update(addresses)
    job.result()
    assert_only_on_loopback(
        found, "NameNode", "DataNode", "ResourceManager", "NodeManager", "MRAppMaster"
    )
    counts = mr.read(f"{hdfs_dir}/out", format="tsv", header=["word", "count"])
    assert {r["word"]: r["count"] for r in counts} == {"be": 2, "not": 1, "or": 1, "to": 2}
