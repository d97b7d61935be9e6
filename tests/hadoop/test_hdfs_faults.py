"""The faults on HDFS that take too long for `make test-hdfs`."""

import subprocess
import sys

import mrcore as mr
from mrcore import plan
from mrpatterns.organization import TotalOrderSort
from tests.hadoop.hdfs.files import names, put, records

WORKFLOW = """
import os, sys
import mrcore as mr
from mrpatterns.meta import Workflow
from mrpatterns.summarization import Sum

def dies_once(record):
    if record["n"] == 25 and not os.path.exists("died"):
        open("died", "w").close()
        os.kill(os.getpid(), 9)
    return record

numbers = mr.from_records([{"n": n} for n in range(40)], splits=4)
flow = Workflow(sys.argv[1])
total = flow.step("total", numbers.map(dies_once) | Sum("n"), version=1)
with mr.Engine(backend="inline"):
    print(flow.run().runs["total"].stages[0].tasks_resumed, total.collect()[0]["sum"])
"""

WAITER = """
import sys
from mrcore import plan
with plan.locked(sys.argv[1]):
    pass
"""


def test_a_killed_workflow_resumes_while_a_live_holder_keeps_its_lock(hdfs_dir, tmp_path):
    """The lock is the NameNode's lease, which takes a minute to run out."""
    command = [sys.executable, "-c", WORKFLOW, f"{hdfs_dir}/flow"]
    with plan.locked(f"{hdfs_dir}/lock"):
        waiter = subprocess.Popen([sys.executable, "-c", WAITER, f"{hdfs_dir}/lock"])
        try:
            assert subprocess.run(command, cwd=tmp_path).returncode == -9
            again = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert again.stdout.split() == ["2", "780"], again.stderr
            assert "Waiting for another run" in again.stderr
            assert waiter.poll() is None
        except BaseException:
            waiter.kill()
            raise
    assert waiter.wait(timeout=60) == 0
    assert names(hdfs_dir) == ["flow"]


def test_a_job_outlives_a_datanode(hdfs, hdfs_dir):
    """The NameNode offers the dead one for reads and writes until it misses it."""
    lines = "".join(f"{n},{n % 3}\n" for n in range(20_000))
    url = put(f"{hdfs_dir}/in.csv", f"n,k\n{lines}".encode(), block_size=1 << 14)

    def kills(record):
        mr.increment("records", "seen")
        if record["n"] == 5000:
            hdfs.datanodes[0].kill()
        return record

    engine = mr.Engine(backend="inline", split_size=1 << 14)
    sink = (mr.read(url).map(kills) | TotalOrderSort(["n"])).sink(f"{hdfs_dir}/out")
    try:
        run = engine.run(sink, checkpoint=f"{hdfs_dir}/checkpoint")
        assert mr.read(f"{hdfs_dir}/out").collect() == records(0, 20_000)
    finally:
        hdfs.datanodes[0].kill()
        hdfs.datanodes[0].start()
    assert run.counters["records"] == {"seen": 20_000}
