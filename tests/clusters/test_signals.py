"""Heartbeats on a store that is slow, or has lost them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import mrcore as mr
from mrcore.stores.storage import Location
from tests.clusters.contract import first_time, numbers
from tests.clusters.servers import wait_until


@pytest.mark.parametrize("fault", ["hangs", "fails"])
def test_a_silent_attempt_is_replaced_though_reading_its_heartbeat(fault, tmp_path, monkeypatch):
    def read(location, *byte_range):
        if location.name.endswith(".alive") and location in seen:
            if fault == "hangs":
                assert replaced.wait(60)
            raise OSError("its host is gone")
        content = real_read(location, *byte_range)
        seen.add(location)
        return content

    def stuck_once(record):
        if first_time(tmp_path / "first"):
            wait_until((tmp_path / "second").exists)
        (tmp_path / "second").touch()
        return record

    seen, replaced, real_read = set(), threading.Event(), Location.read
    monkeypatch.setattr(Location, "read", read)
    with ThreadPoolExecutor(2) as threads:
        shape = {"work_dir": f"memory://{tmp_path.name}", "timeout": 0.5, "attempts": 20}
        run = mr.Engine(backend=threads, **shape).run(numbers(1).map(stuck_once))
    replaced.set()
    assert run.stages[0].attempts[0].outcome == "timed out"
    assert run.outputs[0].collect() == [{"n": 0}]
