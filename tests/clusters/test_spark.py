import os
import time

import psutil
import pytest

import mrcore as mr
from tests.clusters.contract import Contract, Deaths, numbers
from tests.clusters.servers import spark_session, wait_until

pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    with spark_session(tmp_path_factory.mktemp("spark")) as session:
        yield session


class TestSpark(Contract, Deaths):
    pass


def test_an_attempt_that_is_stuck_is_killed(backend, tmp_path):
    def stuck(record):
        (tmp_path / "pid").write_text(str(os.getpid()))
        time.sleep(600)

    with pytest.raises(mr.JobError, match="no progress"):
        mr.Engine(backend=backend, timeout=2, attempts=1).run(numbers(1).map(stuck))
    wait_until(lambda: not psutil.pid_exists(int((tmp_path / "pid").read_text())))


def test_a_death_is_reported_without_a_java_stack(backend):
    with pytest.raises(mr.JobError, match=r"its worker died.*exited unexpectedly") as caught:
        mr.Engine(backend=backend, attempts=1).run(numbers(1).map(lambda _: os._exit(1)))
    assert ".scala" not in str(caught.value)
