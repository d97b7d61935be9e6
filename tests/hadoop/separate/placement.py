"""What holds on Dask and on Spark, when each of three hosts has a worker and a DataNode."""

import socket
import subprocess
import sys
from collections import Counter

import mrcore as mr
from tests.clusters.contract import Located
from tests.clusters.servers import wait_until

BLOCK, BLOCKS = 4096, 3

PUT = f"""
import sys
from mrcore.plan import Location

settings = {{"dfs.replication": 1, "dfs.blocksize": {BLOCK}}}
Location.of(sys.argv[1], settings).write(sys.stdin.buffer.read())
"""


def put_on(machine, url):
    """A file with a line in each block. HDFS keeps the only copy on the host that writes it."""
    lines = "".join(f"{machine.name} {n}".ljust(BLOCK - 1) + "\n" for n in range(BLOCKS))
    command = [sys.executable, "-c", PUT, url]
    subprocess.run([*machine.host.prefix, *command], input=lines.encode(), check=True)


def with_host(record):
    return record | {"host": socket.gethostname()}


def fails_on_host1(record):
    assert socket.gethostname() != "host1"
    return with_host(record)


class Placement:
    def test_maps_run_beside_their_blocks(self, backend, machines, hdfs_dir, tmp_path):
        def in_step(record):
            """No host gets a round ahead, so none runs out of its own splits while others wait."""
            block = record["line"].split()[1]
            (tmp_path / f"{block}-{socket.gethostname()}").touch()
            wait_until(lambda: len(list(tmp_path.glob(f"{block}-*"))) == 3)
            return with_host(record)

        for machine in machines:
            put_on(machine, f"{hdfs_dir}/{machine.name}.txt")
        shape = {"work_dir": f"{hdfs_dir}/work", "split_size": BLOCK, "speculation": False}
        lines = mr.read(f"{hdfs_dir}/*.txt")
        run = mr.Engine(backend=backend, attempts=1, **shape).run(lines.map(in_step))

        holders = [machine.name for machine in machines for _ in range(BLOCKS)]
        assert [record["host"] for record in run.outputs[0]] == holders
        assert run.counters["mrcore"]["DATA_LOCAL_MAPS"] == 3 * BLOCKS

    def test_a_host_that_keeps_failing_gets_no_more_tasks(self, backend, hdfs_dir, caplog):
        """One attempt runs at a time, and each task asks for the bad host."""
        shape = {"work_dir": hdfs_dir, "workers": 1, "attempts": 2, "speculation": False}
        on_host1 = mr.read(Located([["host1"]] * 5))
        run = mr.Engine(backend=backend, **shape).run(on_host1.map(fails_on_host1))

        outcomes = Counter(attempt.outcome for attempt in run.stages[0].attempts)
        assert (outcomes["failed"], outcomes["committed"]) == (3, 5)
        assert "Host 10.77.0.11 gets no more tasks" in caplog.text
