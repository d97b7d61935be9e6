"""What holds on every kind of cluster. A test module inherits it and supplies `backend`."""

import logging
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import mrcore as mr
from mrpatterns.meta import Workflow
from tests.clusters.cases import CASES, SHAPE, answer, local_answer
from tests.clusters.servers import wait_until
from tests.patterns.pig import recorded
from tests.support import comparable, progress_of, records_while_running


def numbers(count, splits=None):
    return mr.from_records([{"n": n} for n in range(count)], splits=splits or count)


def first_time(flag):
    """True for only one caller, in whichever process."""
    try:
        flag.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


class Located(mr.Source):
    """A split of one record for each list of hosts."""

    schema = pa.schema({"n": pa.int64()})

    def __init__(self, hosts):
        self.hosts = hosts

    def splits(self, size):
        return range(len(self.hosts))

    def preferred_hosts(self, splits):
        return [self.hosts[split] for split in splits]

    def read(self, split, fields):
        yield pa.record_batch({"n": [split]})


class Dies(mr.Job):
    """Sums by remainder, and ends its process once in map and once in reduce."""

    def __init__(self, folder):
        self.folder = folder

    def map(self, record):
        mr.increment("records", "mapped")
        if record["n"] == 250 and first_time(self.folder / "map"):
            os.kill(os.getpid(), 9)
        yield record["n"] % 10, record["n"]

    def reduce(self, key, values):
        mr.increment("records", "reduced")
        if key == 7 and first_time(self.folder / "reduce"):
            os.kill(os.getpid(), 9)
        yield {"key": key, "values": list(values)}


def assert_exact_despite_deaths(run, folder):
    assert {path.name for path in folder.iterdir()} == {"map", "reduce"}
    assert sorted(run.outputs[0].collect(), key=lambda record: record["key"]) == [
        {"key": key, "values": list(range(key, 600, 10))} for key in range(10)
    ]
    assert run.counters["records"] == {"mapped": 600, "reduced": 10}


class Contract:
    @pytest.fixture(scope="class")
    @staticmethod
    def engine(backend):
        return mr.Engine(backend=backend, **SHAPE)

    @pytest.mark.parametrize("name", CASES)
    def test_a_pattern_gives_the_local_records_order_and_counters(self, engine, name):
        assert answer(engine, name) == local_answer(name)

    def test_a_workflow_stores_its_steps_and_then_skips_them(self, engine, tmp_path):
        flow = Workflow(tmp_path)
        step = flow.step("counts", CASES["Count"]())
        with engine:
            assert [list(flow.run().ran), list(flow.run().ran)] == [["counts"], []]
            assert [comparable(step.collect())] == local_answer("Count")[0]

    def test_tasks_run_in_other_processes_and_leave_no_files(self, backend, tmp_path):
        with mr.Engine(backend=backend, work_dir=tmp_path):
            pids = numbers(4).map(lambda _: {"pid": os.getpid()}).collect()
        assert os.getpid() not in {record["pid"] for record in pids}
        assert not [path for path in tmp_path.rglob("*") if path.is_file()]

    def test_an_error_carries_the_traceback_and_the_record(self, engine):
        with pytest.raises(mr.JobError, match="ZeroDivisionError") as caught:
            engine.run(numbers(3).map(lambda record: {"x": 1 / (record["n"] - 2)}))
        assert caught.value.record == {"n": 2}
        assert '1 / (record["n"] - 2)' in caught.value.traceback
        assert str(caught.value).count('File "') == 1 and "Record: {'n': 2}" in str(caught.value)

    def test_records_are_shown_as_they_pass_through_one_slow_task(self, backend, monkeypatch):
        slow = numbers(60, splits=1).map(lambda record: time.sleep(0.025) or record)
        shown = records_while_running(progress_of(backend, slow, monkeypatch), stage=0)
        assert len(set(shown) - {0, 60}) >= 2

    def test_bad_input_is_named_with_its_line(self, engine, tmp_path):
        (tmp_path / "a.jsonl").write_text('{"a": 1}\n{"a": \n{"a": 3}\n')
        with pytest.raises(mr.InputError, match=r"a\.jsonl, line 2"):
            engine.run(mr.read(tmp_path / "a.jsonl"))

    def test_a_retry_counts_once(self, engine, tmp_path):
        def flaky(record):
            mr.increment("records", "seen")
            assert not first_time(tmp_path / str(record["n"]))
            return record

        run = engine.run(numbers(3).map(flaky))
        assert run.counters["records"] == {"seen": 3}
        assert [a.outcome for a in run.stages[0].attempts].count("failed") == 3

    def test_progress_is_shown(self, backend, capsys):
        mr.Engine(backend=backend, progress=True).run(numbers(3))
        assert "3/3" in capsys.readouterr().err

    def test_cancelling_ends_the_running_attempts(self, engine, tmp_path):
        def endless(record):
            (tmp_path / "started").touch()
            try:
                while True:
                    mr.increment("loop", "turns")
                    time.sleep(0.01)
            finally:
                (tmp_path / "ended").touch()

        cancel = threading.Event()
        with ThreadPoolExecutor(1) as thread:
            run = thread.submit(engine.run, numbers(1).map(endless), cancel=cancel)
            wait_until((tmp_path / "started").exists)
            cancel.set()
            with pytest.raises(mr.Error, match="cancelled"):
                run.result()
        wait_until((tmp_path / "ended").exists)

    def test_an_attempt_that_hangs_is_replaced(self, backend, tmp_path, caplog):
        def hangs_once(record):
            if first_time(tmp_path / "hung"):
                wait_until((tmp_path / "over").exists)
            (tmp_path / "over").touch()
            return record

        with caplog.at_level(logging.INFO, "mrcore"):
            run = mr.Engine(backend=backend, timeout=1).run(numbers(1).map(hangs_once))
        assert run.outputs[0].collect() == [{"n": 0}]
        assert run.stages[0].attempts[0].outcome == "timed out"
        assert "no progress for 1 s" in caplog.text

    def test_the_backend_outlives_the_engine(self, backend):
        for _ in range(2):
            with mr.Engine(backend=backend):
                assert numbers(2).collect() == [{"n": 0}, {"n": 1}]

    def test_a_pig_script_with_functions_in_python_runs(self, backend, tmp_path):
        script = recorded.OWN / "udfs.pig"
        assert recorded.ours(script, tmp_path, backend=backend) == recorded.expected(script)


class Placing:
    """For the clusters that can be asked for a host. Here they have only one."""

    def test_the_maps_that_ran_beside_their_split_are_counted(self, backend):
        source = Located([["localhost"], ["203.0.113.1"], [], ["203.0.113.1", "127.0.0.1"]])
        run = mr.Engine(backend=backend).run(mr.read(source))
        assert run.outputs[0].collect() == [{"n": n} for n in range(4)]
        assert run.counters["mrcore"]["DATA_LOCAL_MAPS"] == 2


class Deaths:
    """For the clusters that replace a dead worker."""

    def test_a_worker_killed_in_map_and_in_reduce_changes_nothing(self, backend, tmp_path):
        run = mr.Engine(backend=backend, partitions=3).run(numbers(600, 6) | Dies(tmp_path))
        assert_exact_despite_deaths(run, tmp_path)

    def test_only_the_task_that_kills_its_worker_is_given_up(self, backend, tmp_path):
        def deadly(record):
            if record["n"] == 0:
                os.kill(os.getpid(), 9)
            if first_time(tmp_path / str(record["n"])):
                time.sleep(0.5)  # to be there when the worker dies
            return record

        engine = mr.Engine(backend=backend, attempts=1, max_failed_maps=1)
        run = engine.run(numbers(4).map(deadly))
        assert run.outputs[0].collect() == [{"n": 1}, {"n": 2}, {"n": 3}]
        assert len(run.missing) == 1
