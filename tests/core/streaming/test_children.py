"""Programs that report, fail, flood, hang or linger."""

import os
import re
import time

import psutil
import pytest

import mrcore as mr
from mrcore.streaming import lines as line_module
from tests.core.streaming.jobs import output, python, run

MUCH = ["x" * 99] * 20_000  # far more than a pipe holds


def sh(script):
    return ["sh", "-c", script]


def assert_ended(record):
    """The processes whose ids a program wrote in the file are gone."""
    pids = [int(pid) for pid in record.read_text().split()]
    assert pids
    for pid in pids:
        for _ in range(3000):
            try:
                if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                    break
            except psutil.NoSuchProcess:
                break
            time.sleep(0.01)
        else:
            pytest.fail(f"process {pid} outlived its attempt")


def test_counters_count_once_although_an_attempt_failed(tmp_path):
    script = f"""echo reporter:counter:g,n,2 >&2; printf 'reporter:counter:g,n,3\\r\\n' >&2
        printf reporter:counter:g,last,-1 >&2; cat
        mkdir {tmp_path}/tried 2>/dev/null && exit 9; :"""
    done = run(mr.Streaming(sh(script)), ["a"], attempts=2)
    assert done.counters["g"] == {"n": 5, "last": -1}
    assert done.outputs[0].collect() == [{"line": "a\t"}]
    assert [attempt.outcome for attempt in done.stages[0].attempts] == ["failed", "committed"]


def test_each_attempt_has_an_id_of_its_own():
    script = "case $mapreduce_task_attempt_id in *_2) echo $mapred_task_id;; *) exit 1;; esac"
    (line,) = output(mr.Streaming(sh(script)), ["a"], attempts=3)
    assert re.fullmatch(r"attempt_\d+_\d{4}_m_000000_2\t", line)


def test_a_failure_shows_the_status_and_standard_error():
    job = mr.Streaming("cat", sh("echo reporter:status:half >&2; echo $((6 * 7)) >&2; exit 3"))
    with pytest.raises(mr.JobError, match=r"(?s)reducer .* status 3\. Its last status: half.*42"):
        run(job, ["a"])


def test_a_program_that_is_killed_fails_the_task():
    with pytest.raises(mr.JobError, match="signal 9"):
        run(mr.Streaming(sh("echo a; kill -9 $$")), ["a"])


def test_a_non_zero_exit_may_be_allowed():
    job = mr.Streaming("grep b", properties={"stream.non.zero.exit.is.failure": False})
    assert output(job, ["a", "b"], splits=2) == ["b\t"]


@pytest.mark.parametrize(
    ("text", "mode", "words"),
    [(None, 0, "not on the PATH"), ("#!/bin/sh\r\n", 0o700, "carriage"), ("", 0o600, "executable")],
)
def test_a_program_that_cannot_start_is_explained(tmp_path, monkeypatch, text, mode, words):
    monkeypatch.chdir(tmp_path)
    if text is not None:
        (tmp_path / "mapper").write_bytes(text.encode())
        (tmp_path / "mapper").chmod(mode)
    with pytest.raises(mr.Error, match=words):
        run(mr.Streaming("./mapper"), ["a"])


def test_a_flood_on_standard_error_is_cut_to_its_end(caplog):
    flood = "(yes | head -c 3000000; head -c 3000000 /dev/zero; echo; echo reporter:counter:g,n,1"
    done = run(mr.Streaming(sh(f"{flood}; echo the end) >&2; cat"), "NONE"), MUCH, splits=1)
    assert done.outputs[0].count() == len(MUCH)
    assert done.counters["g"] == {"n": 1}
    assert caplog.messages[-1].endswith("the end")
    assert len(caplog.text) < 3000


def test_a_program_may_write_much_before_it_reads():
    job = mr.Streaming(sh("yes | head -n 200000; cat"), "NONE")
    assert run(job, MUCH, splits=1).outputs[0].count() == 200_000 + len(MUCH)


def test_a_program_that_stops_reading_is_pointed_out(caplog):
    assert output(mr.Streaming("head -n 1"), MUCH, splits=1) == [MUCH[0] + "\t"]
    assert "stopped reading" in caplog.text


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(line_module, "MAX_RECORD", 1 << 20)
    with pytest.raises(mr.Error, match="a line of more than"):
        run(mr.Streaming("cat /dev/zero"), ["a"])


@pytest.mark.parametrize("hang", ["wait", "exec >&- 2>&- <&-; wait", "cat /dev/zero >&2"])
def test_a_program_that_hangs_is_ended_with_all_that_it_started(tmp_path, hang):
    script = f"sleep 200 >&- 2>&- & echo $$ $! > {tmp_path}/pids; {hang}"
    job = mr.Streaming(sh(script), properties={"mapreduce.task.timeout": 500})
    with pytest.raises(mr.JobError, match=r"no progress for 0\.5 s"):
        run(job, MUCH)
    assert_ended(tmp_path / "pids")


def test_any_line_on_standard_error_keeps_a_program_alive():
    script = "for n in $(seq 24); do echo working >&2; sleep 0.1; done; cat"
    job = mr.Streaming(sh(script), properties={"mapreduce.task.timeout": 2000})
    assert output(job, ["a"]) == ["a\t"]


def test_standard_error_and_output_are_progress(monkeypatch):
    ticks = []
    monkeypatch.setattr(mr.plan.Task, "tick", lambda task: ticks.append(1))
    run(mr.Streaming(sh("cat; yes reporter:status:busy | head -c 2000000 >&2"), "NONE"), ["a"])
    assert len(ticks) > 2_000_000 // 65536
    ticks.clear()
    run(mr.Streaming("head -c 2000000", "NONE"), MUCH)
    assert len(ticks) > 2 * 2_000_000 // 65536


def test_a_program_ends_when_a_later_step_fails(tmp_path):
    job = mr.Streaming(sh(f"echo $$ > {tmp_path}/pids; exec yes {'y' * 999}"), "NONE")
    with mr.Engine(backend="inline", attempts=1), pytest.raises(mr.JobError, match="division"):
        (mr.from_records([{"line": "a"}]) | job).map(lambda record: 1 / 0).collect()
    assert_ended(tmp_path / "pids")


def test_a_program_ends_when_its_worker_is_killed(tmp_path):
    code = f"""import os, subprocess, time
if not os.path.exists("{tmp_path}/pids") and os.getppid() != {os.getpid()}:
    helper = subprocess.Popen(["sleep", "200"])
    with open("{tmp_path}/pids", "w") as file: print(os.getpid(), helper.pid, file=file)
    os.kill(os.getppid(), 9)
    time.sleep(200)
print(input())"""
    job = mr.Streaming(python(code))
    assert output(job, ["a"], backend="local", workers=1, attempts=2) == ["a\t"]
    assert_ended(tmp_path / "pids")


def test_the_engines_timeout_applies_too(tmp_path):
    job = mr.Streaming(sh(f"sleep 200 & echo $$ $! > {tmp_path}/pids; wait"))
    with pytest.raises(mr.JobError, match="no progress for 2 s"):
        run(job, ["a"], backend="local", workers=1, timeout=2)
    assert_ended(tmp_path / "pids")
