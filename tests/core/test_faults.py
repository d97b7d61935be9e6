"""Faults in real worker processes. Each must leave the records and counters of a run with none.

These are the ones that a `Fault` cannot stage: they repeat, hang, corrupt, or strike the driver.
"""

import errno
import logging
import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import mrcore as mr
from mrcore.engine.heartbeat import Heartbeat
from mrcore.stores.storage import Location
from mrcore.workers import local

pytestmark = pytest.mark.slow

NUMBERS = [{"n": n} for n in range(40)]
EXPECTED = [{"key": key, "sum": sum(range(key, 40, 8))} for key in range(8)]
COUNTERS = {"map": 40, "reduce": 8}


class Sums(mr.Job):
    """Calls `fault` part of the way through one task of a phase, on its first few attempts."""

    partitions = 4

    def __init__(self, marks=None, phase=None, fault=None, times=1):
        self.marks, self.phase, self.fault, self.times = marks, phase, fault, times

    def map(self, record):
        self.visit("map", record["n"] == 13)
        yield record["n"] % 8, record["n"]

    def partition(self, key, n):
        return key // 2

    def reduce(self, key, values):
        self.visit("reduce", key == 1)
        yield {"key": key, "sum": sum(values)}

    def visit(self, phase, chosen):
        mr.increment("calls", phase)
        if chosen and phase == self.phase and len(os.listdir(self.marks)) < self.times:
            (self.marks / str(time.monotonic())).touch()
            self.fault()


@pytest.fixture
def marks(tmp_path):
    (tmp_path / "marks").mkdir()
    return tmp_path / "marks"


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with mr.Engine(2, work_dir=tmp_path_factory.mktemp("work"), attempts=3) as engine:
        yield engine


def run_sums(engine, *fault):
    run = engine.run(mr.from_records(NUMBERS, splits=4) | Sums(*fault))
    assert run.outputs[0].collect() == EXPECTED
    assert run.counters["calls"] == COUNTERS
    assert run.counters["mrcore"]["MAP_OUTPUT_RECORDS"] == 40
    return run


def outcomes(run, outcome):
    """The stage and task of each attempt that ended so."""
    stages = enumerate(run.stages)
    return [(n, a.task) for n, stage in stages for a in stage.attempts if a.outcome == outcome]


FAULTS = {
    "raises": lambda: 1 / 0,
    "is killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "exits with status 0": lambda: os._exit(0),
    "calls sys.exit": sys.exit,
}
PHASES = {"map": (0, 1), "reduce": (1, 0)}


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_task_is_retried_and_no_other_is_charged(engine, marks, phase, fault):
    run = run_sums(engine, marks, phase, FAULTS[fault], 2)
    assert outcomes(run, "failed") == [PHASES[phase]] * 2


@pytest.mark.parametrize(
    ("fault", "cause"), [("raises", "ZeroDivisionError"), ("exits with status 0", "worker died")]
)
def test_the_job_fails_after_the_last_attempt(engine, marks, fault, cause):
    with pytest.raises(mr.JobError, match=cause) as caught:
        run_sums(engine, marks, "map", FAULTS[fault], 99)
    assert "Task 1 of stage 1" in str(caught.value)
    assert len(os.listdir(marks)) == 3


def test_bad_input_is_not_retried(engine, marks):
    def refuse():
        raise mr.InputError("a.xml", "it is cut short", byte=7)

    with pytest.raises(mr.InputError, match=r"a\.xml, byte 7"):
        run_sums(engine, marks, "map", refuse, 99)
    assert len(os.listdir(marks)) == 1


@pytest.mark.parametrize("phase", PHASES)
def test_a_task_with_no_progress_is_killed_and_retried(marks, phase):
    with mr.Engine(1, timeout=2) as engine:
        run = run_sums(engine, marks, phase, lambda: time.sleep(600))
    assert PHASES[phase] in outcomes(run, "timed out")


@pytest.mark.parametrize("phase", PHASES)
def test_a_slow_task_that_makes_progress_is_left_alone(marks, phase):
    def crawl():
        for _ in range(100):
            time.sleep(0.05)
            mr.increment("calls", phase, 0)

    with mr.Engine(1, timeout=3) as engine:
        run = run_sums(engine, marks, phase, crawl)
    assert len(run.stages[PHASES[phase][0]].attempts) == 4


def test_a_worker_that_is_slow_to_start_is_no_straggler(marks, monkeypatch):
    start, started = local.Local._start_process, []

    def start_slowly(self):
        process = start(self)
        started.append(process.submit(time.sleep, 3 * bool(started)))
        return process

    monkeypatch.setattr(local.Local, "_start_process", start_slowly)
    monkeypatch.setattr("mrcore.engine.run.scheduler.STRAGGLER_FACTOR", 0)
    with mr.Engine(2) as engine:
        run = run_sums(engine, marks)
    assert outcomes(run, "stopped") == []
    assert len(started) == 2


def test_a_straggler_is_timed_from_its_first_heartbeat(marks, monkeypatch):
    """Timed from the moment that it first seemed slow, it would get its copy twice as late."""

    def noting(self, age):
        at_work.append(time_at_work(self, age))
        return at_work[-1]

    at_work, time_at_work = [], Heartbeat.time_at_work
    monkeypatch.setattr(Heartbeat, "time_at_work", noting)
    monkeypatch.setattr("mrcore.engine.run.scheduler.STRAGGLER_FACTOR", 0)
    with ThreadPoolExecutor(2) as threads:  # which start at once, and have heartbeats
        faults = [mr.Fault("slow", stage=1, task=1)]
        run = run_sums(mr.Engine(backend=threads, faults=faults), marks)
    assert any(attempt.speculative for attempt in run.stages[0].attempts)
    assert at_work[0] > 0.5


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[-9] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize("damage", [flip_a_bit, lambda path: path.write_bytes(b"x")])
def test_a_corrupt_shuffle_file_reruns_its_mapper(tmp_path, marks, phase, damage):
    def fault():
        for path in tmp_path.rglob("shuffle-*"):
            damage(path)

    with mr.Engine(1, work_dir=tmp_path, attempts=1) as engine:
        run = run_sums(engine, marks, phase, fault)
    assert outcomes(run, "input lost")
    assert outcomes(run, "committed").count((0, 0)) == 2


def test_a_share_of_map_tasks_may_fail_and_the_result_says_which(tmp_path, caplog):
    for name in "abcd":
        (tmp_path / f"{name}.txt").write_text("0\n" if name == "c" else "1\n")
    inverses = mr.read(tmp_path).map(lambda record: {"x": 1 / int(record["line"])})
    with pytest.raises(mr.JobError):
        mr.Engine(backend="inline", max_failed_maps=0.2).run(inverses)
    with caplog.at_level(logging.WARNING), mr.Engine(1, max_failed_maps=0.25) as engine:
        run = engine.run(inverses)
    assert run.outputs[0].count() == 3
    assert run.missing == [str(tmp_path / "c.txt")]
    assert "INCOMPLETE" in caplog.text and "c.txt" in caplog.text


def test_a_failed_reduce_task_is_never_left_out():
    faults = [mr.Fault("raise", stage=2)]
    with pytest.raises(mr.JobError):
        run_sums(mr.Engine(backend="inline", attempts=1, max_failed_maps=1, faults=faults))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("phase", PHASES)
def test_a_full_disk_ends_the_job_and_leaves_earlier_output(tmp_path, marks, phase):
    def fill_the_disk():
        real = Location.open
        full = Location("/dev/full")
        Location.open = lambda self, mode="rb": real(full if "w" in mode else self, mode)

    output, work = tmp_path / "out" / "sums.jsonl", tmp_path / "work"
    mr.from_records([{"earlier": True}]).write(output)
    sums = mr.from_records(NUMBERS, splits=4) | Sums(marks, phase, fill_the_disk)
    with mr.Engine(2, work_dir=work), pytest.raises(mr.Error, match="disk is full"):
        sums.write(output, overwrite=True)
    assert os.listdir(output.parent) == ["sums.jsonl"]
    assert mr.read(output).collect() == [{"earlier": True}]
    assert os.listdir(work) == []


def test_a_full_disk_under_a_sink_is_not_retried(tmp_path, monkeypatch):
    calls = []

    def full(*arguments):
        calls.append(1)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("mrcore.formats.parquet.writer.Parquet.encode", full)
    with pytest.raises(mr.Error, match=r"disk is full|No space"):
        mr.from_records(NUMBERS).write(tmp_path / "out")
    assert calls == [1]
    assert os.listdir(tmp_path) == []


SLOW_JOB = """
    import pathlib, sys, time, mrcore as mr
    folder, phase = pathlib.Path(sys.argv[1]), sys.argv[2]

    class Slow(mr.Job):
        def wait(self, now):
            if now == phase:
                (folder / "started").touch()
                time.sleep(600)

        def map(self, record):
            yield record["n"], self.wait("map")

        def reduce(self, key, values):
            yield {"n": self.wait("reduce")}

    with mr.Engine(2, work_dir=folder / "work"):
        numbers = mr.from_records([{"n": 1}, {"n": 2}], splits=2)
        (numbers | Slow()).write(folder / "out" / "n.jsonl", overwrite=True)
"""


def start_slow_job(folder, phase):
    """The driver, once a task is under way, and the processes that it has started."""
    command = [sys.executable, "-c", textwrap.dedent(SLOW_JOB), folder, phase]
    driver = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    while not (folder / "started").exists():
        assert driver.poll() is None, driver.stderr.read()
        time.sleep(0.05)
    return driver, psutil.Process(driver.pid).children(recursive=True)


def survivors(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(600):
        if processes := list(filter(alive, processes)):
            time.sleep(0.05)
    return processes


@pytest.mark.parametrize("phase", PHASES)
def test_ctrl_c_leaves_no_workers_no_scratch_and_the_earlier_output(tmp_path, phase):
    mr.from_records([{"earlier": True}]).write(tmp_path / "out" / "n.jsonl")
    driver, workers = start_slow_job(tmp_path, phase)
    os.killpg(driver.pid, signal.SIGINT)
    errors = driver.communicate(timeout=60)[1]
    assert errors.count("Traceback") == 1 and "The run was interrupted" in errors
    assert workers and not survivors(workers)
    assert os.listdir(tmp_path / "work") == []
    assert os.listdir(tmp_path / "out") == ["n.jsonl"]
    assert mr.read(tmp_path / "out" / "n.jsonl").collect() == [{"earlier": True}]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_sigterm_cleans_up_as_ctrl_c_does(tmp_path, send):
    mr.from_records([{"earlier": True}]).write(tmp_path / "out" / "n.jsonl")
    driver, workers = start_slow_job(tmp_path, "reduce")
    send(driver.pid, signal.SIGTERM)
    errors = driver.communicate(timeout=60)[1]
    assert (driver.returncode, "Traceback" in errors) == (143, False)
    assert workers and not survivors(workers)
    assert os.listdir(tmp_path / "work") == []
    assert os.listdir(tmp_path / "out") == ["n.jsonl"]


def test_workers_die_with_a_killed_driver_and_the_next_run_sweeps_its_files(tmp_path):
    driver, workers = start_slow_job(tmp_path, "map")
    driver.kill()
    driver.communicate(timeout=60)
    assert workers and not survivors(workers)
    (left,) = (tmp_path / "work").iterdir()
    mr.Engine(backend="inline", work_dir=tmp_path / "work").run(mr.from_records(NUMBERS))
    assert not left.exists()


def test_a_run_can_be_cancelled_from_another_thread(engine, marks):
    cancel = threading.Event()
    threading.Timer(0.5, cancel.set).start()
    with pytest.raises(mr.Error, match="cancelled"):
        engine.run(
            mr.from_records(NUMBERS) | Sums(marks, "map", lambda: time.sleep(600)), cancel=cancel
        )
    run_sums(engine)


def test_a_silent_streaming_program_hears_that_its_run_was_cancelled(tmp_path):
    cancel, silent = (
        threading.Event(),
        mr.Streaming(f"sh -c 'echo $$ > {tmp_path}/pid; exec sleep 600'"),
    )
    with ThreadPoolExecutor(2) as threads:  # the engine has no way to kill these
        engine = mr.Engine(backend=threads)
        run = threads.submit(engine.run, mr.from_records([{"line": "a"}]) | silent, cancel=cancel)
        while not (tmp_path / "pid").exists() or not (pid := (tmp_path / "pid").read_text()):
            assert not run.done()
            time.sleep(0.05)
        program = psutil.Process(int(pid))
        cancel.set()
        assert not survivors([program])
