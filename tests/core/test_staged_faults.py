"""`Fault`: each kind, on each local backend, leaves the records and counters of a run with none."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import mrcore as mr
from mrpatterns.summarization import Sum

NUMBERS = [{"key": n % 8, "n": n} for n in range(40)]
EXPECTED = [{"key": key, "sum": sum(range(key, 40, 8))} for key in range(8)]


class Sums(mr.Job):
    def map(self, record):
        mr.increment("calls", "map")
        yield record["key"], record["n"]

    def reduce(self, key, values):
        yield {"key": key, "sum": sum(values)}


def run_sums(faults, in_python=False, backend="local", to=None, **settings):
    """With the user's Python, the local backend runs tasks in processes, and else on threads."""
    pattern = Sums() if in_python else Sum("n", by="key")
    sums = mr.from_records(NUMBERS, splits=3) | pattern
    with mr.Engine(2, partitions=2, backend=backend, faults=faults, **settings) as engine:
        run = engine.run(sums if to is None else sums.sink(to))
    records = run.outputs[0].select("key", "sum").collect()
    assert sorted(records, key=lambda record: record["key"]) == EXPECTED
    assert run.counters["mrcore"]["MAP_INPUT_RECORDS"] == 40
    assert run.counters.get("calls") == ({"map": 40} if in_python else None)
    return run


def attempts(run, stage, task):
    return [attempt for attempt in run.stages[stage - 1].attempts if attempt.task == task]


def outcomes(run, stage, task):
    return [attempt.outcome for attempt in attempts(run, stage, task)]


@pytest.mark.parametrize(
    ("backend", "in_python"),
    [("inline", False), ("inline", True), ("local", False), ("local", True), ("executor", True)],
)
def test_a_failure_a_death_and_a_lost_output_are_all_recovered_from(backend, in_python, tmp_path):
    faults = [
        mr.Fault("raise", stage=1, task=0),
        mr.Fault("lose", stage=1, task=1),
        mr.Fault("kill", stage=1, task=2),
        mr.Fault("kill", stage=2, task=0),
        mr.Fault("lose", stage=2, task=1),
    ]
    with ThreadPoolExecutor(2) as threads:
        chosen = threads if backend == "executor" else backend
        run = run_sums(faults, in_python, chosen, tmp_path / "out", speculation=False)
    assert outcomes(run, 1, 0) == outcomes(run, 1, 2) == ["failed", "committed"]
    assert outcomes(run, 1, 1) == ["committed", "committed"]
    assert outcomes(run, 2, 0) == ["input lost", "failed", "committed"]
    assert outcomes(run, 2, 1)[-2:] == ["failed", "committed"]
    death = attempts(run, 1, 2)[0].error
    assert "worker died" in death
    assert ("SIGKILL" in death) == (backend == "local" and in_python)
    assert len(list((tmp_path / "out").glob("part-*"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("in_python", "stage"), [(False, 1), (True, 1), (True, 2)])
def test_a_slow_task_is_overtaken_by_its_copy(in_python, stage, monkeypatch):
    monkeypatch.setattr("mrcore.engine.run.scheduler.STRAGGLER_SECONDS", 0.5)
    run = run_sums([mr.Fault("slow", stage=stage, task=1)], in_python)
    seen = [(attempt.speculative, attempt.outcome) for attempt in attempts(run, stage, 1)]
    assert seen == [(False, "stopped"), (True, "committed")]


@pytest.mark.parametrize(
    ("slow", "settings"), [(1, {"backend": "inline"}), (1, {"speculation": False}), (2, {})]
)
def test_a_slow_task_that_nothing_can_overtake_ends_soon(slow, settings, monkeypatch):
    monkeypatch.setattr("mrcore.engine.run.scheduler.STRAGGLER_FACTOR", 0 if slow == 1 else 1e9)
    monkeypatch.setattr("mrcore.engine.run.scheduler.STRAGGLER_SECONDS", 0)
    monkeypatch.setattr("mrcore.inspect.faults.SLOW_SECONDS", 0.3)
    monkeypatch.setattr("mrcore.inspect.faults.LONGEST_WAIT", 3600)
    run = run_sums([mr.Fault("slow", task=task) for task in range(slow)], **settings)
    (attempt,) = attempts(run, 1, 0)
    assert attempt.outcome == "committed" and attempt.activity.seconds >= 0.3


def test_a_fault_counts_against_the_attempts():
    with pytest.raises(mr.JobError, match="Task 1 of stage 2 failed: a Fault made it raise"):
        run_sums([mr.Fault("raise", stage=2, task=1)], attempts=1)


def test_a_pass_that_infers_a_schema_is_no_stage(tmp_path):
    (tmp_path / "numbers.csv").write_text("key,n\n1,2\n")
    numbers = mr.read(tmp_path / "numbers.csv").with_fields(m=mr.field("n"))
    engine = mr.Engine(backend="inline", faults=[mr.Fault("raise")])
    assert outcomes(engine.run(numbers), 1, 0) == ["failed", "committed"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: mr.Fault("crash"), '"raise", "kill", "slow" or "lose"'),
        (lambda: mr.Fault("kill", stage=0), "stage counts from 1"),
        (lambda: mr.Fault("kill", task=-1), "task counts from 0"),
        (lambda: mr.Engine(faults=mr.Fault("kill")), "faults is a list"),
        (lambda: mr.Engine(faults=["kill"]), "faults is a list"),
        (lambda: mr.Engine(faults=[mr.Fault("kill"), mr.Fault("slow")]), "the same task"),
    ],
)
def test_bad_faults_are_refused(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
