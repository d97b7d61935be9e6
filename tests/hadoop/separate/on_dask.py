"""Dask on three hosts that share only HDFS. `test_separate_hosts.py` runs this.

The tests themselves talk to a task through files in `tmp_path`. The engine is given no such folder.
"""

import contextlib
import json
import logging
import os
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import distributed
import pytest

import mrcore as mr
from mrcore.stores.storage import Location
from mrpatterns.meta import Workflow
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import Count
from tests.clusters.contract import first_time
from tests.clusters.servers import wait_until
from tests.hadoop.daemons import Cluster, Daemon, start_together
from tests.hadoop.separate.network import DRIVER
from tests.hadoop.separate.placement import Placement
from tests.patterns.stackexchange.dumps import pack, xml

SCHEDULER = f"tcp://{DRIVER.address}:8786"
RECORDS, KEYS = 6000, 60
TIMEOUT = 15


@pytest.fixture(scope="module")
def workers(machines, hdfs, tmp_path_factory):
    def daemon(host, ready, *words):
        command = [sys.executable, "-m", "dask", *words, "--host", host.address, "--no-dashboard"]
        command += ["--dashboard-address", f"{host.address}:0"]
        environment = {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "30s"}
        return Daemon(command, logs / f"{host.address}.log", ready, host, environment)

    logs, cluster = tmp_path_factory.mktemp("dask"), Cluster()
    options = "worker", SCHEDULER, "--nthreads", 1, "--no-nanny", "--memory-limit", 0
    workers = [daemon(machine.host, "Registered to", *options) for machine in machines]
    cluster.daemons = [daemon(DRIVER, "Scheduler at", "scheduler"), *workers]
    with cluster:
        yield workers


@pytest.fixture
def backend(machines, hdfs, workers):
    """A client of the whole cluster, mended after any earlier test."""

    def is_mended():
        # A worker that Dask has given up ends when it hears of that, which may be only now.
        start_together(*(each for each in [*hdfs.datanodes, *workers] if not each.family()))
        return len(client.nthreads()) == 3 and not any(client.processing().values())

    for machine in machines:
        machine.connect()
    with distributed.Client(SCHEDULER, set_as_default=False) as client, mr.Engine(backend="inline"):
        wait_until(is_mended, seconds=240)
        yield client


class TestDask(Placement):
    pass


def test_no_host_sees_anothers_files(backend):
    def leave_files():
        folders = Path(tempfile.gettempdir()), Path.home()
        for place in folders:
            (place / f"left-by-{socket.gethostname()}").touch()
        return [[path.name for path in place.glob("left-by-*")] for place in folders]

    leave_files()
    found = sorted(backend.run(leave_files).values())
    assert found == [[[f"left-by-host{number}"]] * 2 for number in (1, 2, 3)]


class Struck(mr.Job):
    """Lists numbers by remainder. Once in `phase`, a task waits for a fault to strike its host."""

    def __init__(self, marks=None, phase=None):
        self.marks, self.phase = marks, phase

    def map(self, record):
        mr.increment("records", "mapped")
        if record["n"] == RECORDS * 2 // 3:
            self.await_fault("map")
        yield record["n"] % KEYS, record["n"]

    def reduce(self, key, values):
        mr.increment("records", "reduced")
        self.await_fault("reduce")
        yield {"key": key, "values": list(values)}

    def await_fault(self, phase):
        if phase == self.phase and first_time(self.marks / "chosen"):
            (self.marks / socket.gethostname()).touch()
            wait_until((self.marks / "go on").exists)


@contextlib.contextmanager
def job_held(backend, folder, marks, phase):
    """Gives the index of a host on which a task waits in `phase`, and a function that frees it.

    Afterwards, the records and the counters must be those of a run with no fault.
    """
    lines = (json.dumps({"n": n}) + "\n" for n in range(RECORDS))
    Location.of(f"{folder}/in.jsonl").write("".join(lines).encode())
    numbers = mr.read(f"{folder}/in.jsonl")
    shape = {"work_dir": f"{folder}/work", "split_size": 10_000, "partitions": 5}
    calm = mr.Engine(backend="inline", **shape).run((numbers | Struck()).sink(f"{folder}/calm"))

    engine = mr.Engine(backend=backend, timeout=TIMEOUT, speculation=False, **shape)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(engine.run, (numbers | Struck(marks, phase)).sink(f"{folder}/out"))
        wait_until(lambda: running.result() if running.done() else any(marks.glob("host*")))
        (chosen,) = marks.glob("host*")
        yield int(chosen.name[-1]) - 1, (marks / "go on").touch
        run = running.result()

    found = mr.read(f"{folder}/out").collect()
    assert found == calm.outputs[0].collect()
    assert sorted(found, key=lambda record: record["key"]) == [
        {"key": key, "values": list(range(key, RECORDS, KEYS))} for key in range(KEYS)
    ]
    assert run.counters["records"] == {"mapped": RECORDS, "reduced": KEYS}
    del run.counters["mrcore"]["DATA_LOCAL_MAPS"]
    assert run.counters == calm.counters


def test_files_are_written_while_the_namenode_takes_a_datanode_for_alive(backend, hdfs, hdfs_dir):
    """Two of three writes are sent to it."""
    hdfs.datanodes[0].kill()
    for number in range(20):
        file = Location.of(f"{hdfs_dir}/{number}")
        file.write(content := bytes([number]) * 200_000)
        assert file.read() == content


@pytest.mark.parametrize("phase", ["map", "reduce"])
def test_a_datanode_is_killed(backend, hdfs, hdfs_dir, tmp_path, phase):
    with job_held(backend, hdfs_dir, tmp_path, phase) as (index, go_on):
        hdfs.datanodes[index].kill()
        go_on()


@pytest.mark.parametrize("phase", ["map", "reduce"])
def test_a_host_is_cut_off_for_a_while(backend, machines, hdfs_dir, tmp_path, phase, caplog):
    """Its attempt is given up, and then comes back to life."""
    caplog.set_level(logging.INFO, "mrcore")
    with job_held(backend, hdfs_dir, tmp_path, phase) as (index, go_on):
        machines[index].cut_off()
        go_on()
        wait_until(lambda: "made no progress" in caplog.text)
        machines[index].connect()

    wait_until(lambda: not any(backend.processing().values()), seconds=120)
    left = Location.of(hdfs_dir)
    assert sorted(left.names()) == ["calm/", "in.jsonl", "out/", "work/"]
    assert (left / "out").walk().keys() == (left / "calm").walk().keys()


@pytest.mark.parametrize("phase", ["map", "reduce"])
def test_a_host_loses_its_power(backend, machines, hdfs, workers, hdfs_dir, tmp_path, phase):
    with job_held(backend, hdfs_dir, tmp_path, phase) as (index, go_on):
        machines[index].cut_off()
        workers[index].kill()
        hdfs.datanodes[index].kill()
        go_on()


def command(*words, **options):
    line = [sys.executable, "-m", "mrpatterns", *map(str, words)]
    return subprocess.run(line, capture_output=True, text=True, **options)


def test_the_default_work_dir_is_refused(backend):
    with pytest.raises(mr.Error, match=r"cannot use the work folder.*a shared folder or a URL"):
        mr.Engine(backend=backend).run(mr.from_records([{"n": 1}]))


def test_standard_input_is_refused_with_a_way_out_that_works(backend, hdfs_dir):
    on_cluster = "--backend", SCHEDULER, "--work-dir", f"{hdfs_dir}/work"
    piped = {"input": '{"n": 1}\n{"n": 2}\n'}
    refused = command("run", "count", "-", "--input-format", "jsonl", *on_cluster, **piped)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "`mrpatterns convert INPUT URL` on the local backend. Standard input" in refused.stderr

    command("convert", "-", f"{hdfs_dir}/in", "--input-format", "jsonl", check=True, **piped)
    assert command("run", "count", f"{hdfs_dir}/in", *on_cluster).stdout == '{"count":2}\n'


def test_a_7z_is_refused_with_a_way_out_that_works(backend, hdfs_dir, monkeypatch):
    monkeypatch.delenv("MRPATTERNS_CACHE")
    archive = pack(Path.home() / "site.7z", {"Posts.xml": xml("posts", 'Id="1"', 'Id="2"')})
    engine = mr.Engine(backend=backend, work_dir=f"{hdfs_dir}/work")
    with pytest.raises(mr.Error, match=r"`dataset\.write\(URL\)`.* a \.7z need that too"):
        engine.run(Site(archive).posts | Count())

    Site(archive).posts.write(f"{hdfs_dir}/posts")
    assert engine.run(mr.read(f"{hdfs_dir}/posts") | Count()).outputs[0].collect() == [{"count": 2}]


def counts():
    return mr.from_records([{"n": n % 2} for n in range(6)], splits=3) | Count(by="n")


def test_a_workflow_on_hdfs_stores_its_steps_and_then_skips_them(backend, hdfs_dir):
    flow = Workflow(f"{hdfs_dir}/flow")
    step = flow.step("counts", counts())
    with mr.Engine(backend=backend, work_dir=f"{hdfs_dir}/work"):
        assert [list(flow.run().ran), list(flow.run().ran)] == [["counts"], []]
        assert sorted(tuple(record.values()) for record in step.collect()) == [(0, 3), (1, 3)]


def test_a_workflow_on_the_drivers_disk_is_refused(backend, hdfs_dir):
    flow = Workflow(Path.home() / "flow")
    flow.step("counts", counts())
    with mr.Engine(backend=backend, work_dir=f"{hdfs_dir}/work"), pytest.raises(mr.Error) as caught:
        flow.run()
    assert "Give the checkpoint, or the workflow, a shared folder" in str(caught.value)


def test_an_output_on_the_drivers_disk_is_refused_before_any_task(backend, hdfs_dir, tmp_path):
    def mark(record):
        (tmp_path / "ran").touch()
        return record

    with mr.Engine(backend=backend, work_dir=f"{hdfs_dir}/work"), pytest.raises(mr.Error) as caught:
        (counts().map(mark) | Count()).write(Path.home() / "out")
    assert "cannot see the output" in str(caught.value)
    assert not (tmp_path / "ran").exists()
    assert not [name for name in os.listdir(Path.home()) if "out" in name or "mrcore" in name]
