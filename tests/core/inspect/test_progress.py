import contextlib
import os
import subprocess
import sys
import time

import pytest

import mrcore as mr
from tests.support import ROOT, progress_of, records_while_running

JOB = """
import mrcore as mr
from mrcore.inspect import progress
progress.QUIET_SECONDS = 0
data = mr.from_records([{"a\\x1b[2J": n} for n in range(4)], splits=4).select("a\\x1b[2J")
run = mr.Engine(backend="inline").run(data)
"""
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT), "TERM": "xterm", "COLUMNS": "160"}


def test_a_terminal_shows_progress_and_is_left_clean():
    reader, terminal = pytest.importorskip("pty").openpty()
    command, seen = [sys.executable, "-c", JOB], b""
    with subprocess.Popen(command, stderr=terminal, env=ENVIRONMENT) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):  # how Linux says that the other end is closed
            while chunk := os.read(reader, 4096):
                seen += chunk
    os.close(reader)
    assert process.returncode == 0
    assert b"0/4 tasks" in seen and b"4/4 tasks" in seen
    assert rb"select(a\x1b[2J)" in seen and b"\x1b[2J" not in seen
    ending = seen.rpartition(b"4/4 tasks")[2]
    assert b"\x1b[?25h" in ending, "the cursor is shown again"
    assert ending.endswith(b"\x1b[2K"), "the bar is erased"


def test_a_pipe_gets_no_progress(capsys, monkeypatch):
    monkeypatch.setattr("mrcore.inspect.progress.QUIET_SECONDS", 0)
    exec(JOB, {})
    assert capsys.readouterr() == ("", "")


def slowly(record):
    time.sleep(0.025)
    return record


class Slow(mr.Job):
    def map(self, record):
        yield slowly(record)["n"], 1

    def reduce(self, key, values):
        yield slowly({"n": key})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "use", "stages"),
    [
        ("local", Slow(), [0, 1]),
        ("inline", Slow(), [0, 1]),
        ("inline", lambda data: data.filter(bool).with_fields(same=slowly), [0]),
        ("inline", lambda data: data.map(slowly).map(dict), [0]),
    ],
)
def test_one_slow_task_shows_its_records_as_they_pass(backend, use, stages, monkeypatch):
    data = mr.from_records([{"n": n} for n in range(50)], splits=1)
    frames = progress_of(backend, use(data), monkeypatch)
    for stage in stages:
        shown = records_while_running(frames, stage)
        assert shown == sorted(shown) and shown[-1] <= 50
        assert len(set(shown) - {0, 50}) >= 2
        assert len({lines[stage].find("•") for lines in frames}) > 2, "the bar moves"
        assert "1/1 tasks" in frames[-1][stage] and "50 records" in frames[-1][stage]
        assert " 0:00 " not in frames[-1][stage]


def test_a_jupyter_kernel_shows_progress_and_every_view():
    manager = pytest.importorskip("jupyter_client.manager")
    kernel, client = manager.start_new_kernel(startup_timeout=200, env=ENVIRONMENT)

    def shown(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=200)
        assert reply["content"]["status"] == "ok"
        return [message["content"]["data"] for message in messages if "data" in message["content"]]

    try:
        bars = [data["text/plain"] for data in shown(JOB)]
        assert any("0/4 tasks" in bar for bar in bars) and "4/4 tasks" in bars[-2]
        assert bars[-1] == ""
        for code, text in {
            "run": "Run: 1 stage",
            "data": "Dataset: 4 records",
            "data.explain()": "stage 1: 4 tasks",
            "mr.trace(lambda same: same, data)": "stage 1: 4 mappers",
        }.items():
            (data,) = shown(code)
            assert data["text/plain"].startswith(text) and text in data["text/html"]
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
