"""When a run takes up what is in its checkpoint, and when it must not."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import mrcore as mr
from mrcore.stores import disk
from mrcore.stores.store import Access
from mrpatterns.meta import Workflow


class Sets(mr.Job):
    def map(self, record):
        yield 1, {record["n"]}

    def reduce(self, key, values):
        if Path("fail").exists():
            raise mr.Error("cut short")
        yield {"n": len(list(values))}


JOB = mr.from_records([{"n": 1}]) | Sets()


@pytest.fixture(autouse=True)
def engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mr.Engine(backend="inline") as engine:
        yield engine


def cut_short(run):
    Path("fail").touch()
    with pytest.raises(mr.Error, match="cut short"):
        run()
    Path("fail").unlink()


def resumed(run):
    return sum(stage.tasks_resumed for stage in run.stages)


@pytest.fixture
def unfinished(engine):
    cut_short(lambda: engine.run(JOB, checkpoint="kept"))
    return Path("kept")


@pytest.mark.parametrize("pattern", ["kept", "kept/journal", "kept/output-*", "kept/output-*/*"])
def test_a_checkpoint_that_others_can_write_to_is_refused(engine, unfinished, pattern):
    for folder in unfinished, *unfinished.glob("output-*"):
        folder.chmod(0o755)
    next(Path().glob(pattern)).chmod(0o757)
    with pytest.raises(mr.Error, match="can be written by other users"):
        engine.run(JOB, checkpoint=unfinished)


@pytest.mark.parametrize("alone", [False, True])
def test_a_group_counts_as_others_unless_it_is_the_users_own(
    engine, unfinished, monkeypatch, alone
):
    monkeypatch.setattr(disk, "_user", lambda *ids: ("ann", alone))
    unfinished.chmod(0o770)
    if alone:
        assert resumed(engine.run(JOB, checkpoint=unfinished)) == 1
    else:
        with pytest.raises(mr.Error, match="other users"):
            engine.run(JOB, checkpoint=unfinished)


def test_a_file_of_another_user_is_refused(engine, unfinished, monkeypatch):
    def access(store, path):
        return Access("bo" if "/shuffle-" in path else "ann", False, False)

    monkeypatch.setattr(disk.Disk, "access", access)
    with pytest.raises(mr.Error, match="belongs to the user bo"):
        engine.run(JOB, checkpoint=unfinished)


def test_loose_modes_in_a_private_folder_and_on_other_files_do_no_harm(engine, unfinished):
    (unfinished / "notes").mkdir()
    for path in unfinished.rglob("*"):
        path.chmod(0o777)
    assert resumed(engine.run(JOB, checkpoint=unfinished)) == 1


def test_a_disk_with_no_modes_resumes_nothing(engine, unfinished, monkeypatch):
    monkeypatch.setattr(disk.Disk, "access", lambda *_: Access("ann", True, True))
    run = engine.run(JOB, checkpoint=unfinished)
    assert (resumed(run), run.outputs[0].collect()) == (0, [{"n": 1}])


def test_a_workflow_checks_its_steps_checkpoints_too():
    flow = Workflow("flow")
    flow.step("sets", JOB, version=1)
    cut_short(flow.run)
    next(Path("flow/.work/sets").iterdir()).chmod(0o777)
    with pytest.raises(mr.Error, match="other users"):
        flow.run()


def test_a_finished_run_is_reused_only_if_its_code_reads_nothing_else(engine):
    priced = mr.from_records([{"n": 2}]).map(lambda r: {"n": int(Path("rate").read_text())})
    for rate in 2, 300:
        Path("rate").write_text(str(rate))
        assert engine.run(priced, checkpoint="a").outputs[0].collect() == [{"n": rate}]
    doubled = mr.from_records([{"n": 2}]).map(lambda r: {"n": r["n"] * 2})
    assert [resumed(engine.run(doubled, checkpoint="b")) for _ in range(2)] == [0, 1]


def test_a_finished_append_is_not_repeated_when_its_code_runs_again(engine):
    sink = mr.from_records([{"n": 2}]).map(lambda r: {"n": os.getpid()}).sink("out", append=True)
    for _ in range(2):
        engine.run(sink, checkpoint="kept")
    assert mr.read("out").count() == 1


REFLECTING = """
import mrcore as mr
from mrpatterns.meta import Workflow
class Rule: pass
class Strict(Rule): least = %d
def helper(): pass
flow, one = Workflow("flow"), mr.from_records([{"n": 1}])
flow.step("a", one.map(lambda r: {"n": Rule.__subclasses__()[0].least}))
flow.step("b", one.map(lambda r: {"n": helper.__globals__["Strict"].least}))
flow.step("c", one.map(lambda r: {"n": helper.__getattribute__("__globals__")["Strict"].least}))
with mr.Engine(backend="inline"):
    print(*(output.collect()[0]["n"] for output in flow.run().outputs.values()))
"""


def test_a_step_that_reaches_code_by_reflection_is_never_skipped():
    for least in 1, 2:
        printed = subprocess.check_output([sys.executable, "-c", REFLECTING % least], text=True)
        assert printed.split() == [str(least)] * 3
