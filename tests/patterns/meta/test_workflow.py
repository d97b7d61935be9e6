import json
import os
import shutil
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest

import mrcore as mr
from mrcore import field, plan
from mrcore.engine.run.worker_sharing import Slots
from mrpatterns.filtering import Filter
from mrpatterns.meta import Workflow
from mrpatterns.summarization import Sum

FIXTURE = Path(__file__).parent / "workflow-v1"


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


@pytest.fixture
def numbers(tmp_path):
    (tmp_path / "n.jsonl").write_text('{"n": 1}\n{"n": 2}\n{"n": 3}\n')
    return tmp_path / "n.jsonl"


def flow_of(numbers, least=2):
    flow = Workflow(numbers.parent / "flow")
    large = flow.step("large", mr.read(numbers) | Filter(field("n") >= least))
    flow.step("sum", large | Sum("n"))
    flow.step("other", mr.from_records([{"n": 0}]))
    return flow


def total(run):
    return run.outputs["sum"].collect()[0]["sum"]


def test_steps_that_are_up_to_date_are_skipped(numbers):
    first, second = flow_of(numbers).run(), flow_of(numbers).run()
    assert (first.ran, second.ran) == (["large", "sum", "other"], [])
    assert total(first) == total(second) == 5
    assert first.runs["large"].counters["mrcore"]["MAP_INPUT_RECORDS"] == 3


def test_a_changed_argument_reruns_the_step_and_what_depends_on_it(numbers):
    flow_of(numbers).run()
    run = flow_of(numbers, least=3).run()
    assert (run.ran, total(run)) == (["large", "sum"], 3)


@pytest.mark.parametrize("rebuilt", [True, False])
def test_a_changed_input_reruns(numbers, rebuilt):
    flow = flow_of(numbers)
    flow.run()
    numbers.write_text('{"n": 1}\n{"n": 2}\n{"n": 9, "late": 1}\n')
    run = (flow_of(numbers) if rebuilt else flow).run()
    assert (run.ran, total(run)) == (["large", "sum"], 11)
    assert run.outputs["large"].schema.names == ["n", "late"]


@pytest.mark.parametrize("damage", [Path.unlink, lambda part: part.write_bytes(b"PAR1")])
def test_a_damaged_output_is_made_again(numbers, damage):
    flow_of(numbers).run()
    damage(next((numbers.parent / "flow" / "sum").glob("part-*")))
    run = flow_of(numbers).run()
    assert (run.ran, total(run)) == (["sum"], 5)


def test_records_cached_under_older_code_are_not_stored_as_the_newer_codes(tmp_path):
    setting = {"n": 1}

    def output(dataset):
        return Workflow(tmp_path).step("a", dataset).collect()

    old, new = (mr.from_records([{"n": 0}]).map(lambda _: setting).cache() for _ in range(2))
    old.count()
    setting["n"] = 2
    assert [output(old), output(new)] == [[{"n": 1}], [{"n": 2}]]


def test_a_step_on_a_sinks_output_follows_what_is_there_now(tmp_path, engine):
    written = engine.run(mr.from_records([{"n": 1}]).sink(tmp_path / "out")).outputs[0]
    step = Workflow(tmp_path / "flow").step("a", written)
    assert step.collect() == [{"n": 1}]
    mr.from_records([{"n": 2}]).write(tmp_path / "out", overwrite=True)
    assert step.collect() == [{"n": 2}]


def test_a_resumed_run_takes_up_nothing_made_from_part_of_the_input(tmp_path):
    data = mr.from_records([{"n": 1}, {"n": 2}], splits=2)
    mended = tmp_path / "mended"
    summed = data.map(lambda r: r if r["n"] == 1 or mended.exists() else 1 / 0) | Sum("n")
    engine = mr.Engine(backend="inline", max_failed_maps=0.5)
    assert engine.run(summed, checkpoint=tmp_path).missing
    mended.touch()
    run = engine.run(summed, checkpoint=tmp_path)
    assert (run.outputs[0].collect(), run.missing) == ([{"sum": 3}], [])
    assert run.stages[0].tasks_resumed == 1


def test_a_checkpoint_serves_only_the_plan_that_left_it(tmp_path, engine, caplog):
    def run(n, by):
        dataset = mr.from_records([{"n": n}]).map(lambda record: {"n": record["n"] * by})
        done = engine.run(dataset, checkpoint=tmp_path)
        return done.outputs[0].collect()[0]["n"], done.stages[0].tasks_resumed

    assert [run(1, 1), run(1, 1), run(2, 1), run(2, 3)] == [(1, 0), (1, 1), (2, 0), (6, 0)]
    assert caplog.text.count("starts afresh") == 2


def test_a_limit_resumes_though_a_later_task_finished_first(tmp_path, engine):
    data = mr.from_records([{"n": n} for n in range(3)], splits=3)
    engine.run(data, checkpoint=tmp_path)  # journals all three tasks of the first stage
    (tmp_path / "run.json").unlink()  # so that the journal is taken for the next plan's
    assert engine.run(data.limit(1), checkpoint=tmp_path).outputs[0].collect() == [{"n": 0}]


def test_cancelling_a_run_ends_the_runs_inside_it(engine):
    cancel, seen = threading.Event(), []
    inner = mr.from_records([{"n": n} for n in range(3)], splits=3)
    inner = inner.map(lambda record: cancel.set() or seen.append(record) or record)
    with pytest.raises(mr.Error, match="cancelled"):
        engine.run(plan.defer(lambda: mr.from_records(inner)), cancel=cancel)
    assert len(seen) == 1


def test_cancelling_ends_an_inline_task_part_way_and_gives_no_partial_result():
    cancel = threading.Event()

    def on_and_on(record):
        cancel.set()
        for _ in range(1000):
            time.sleep(0.01)
            yield record

    engine = mr.Engine(backend="inline", max_failed_maps=1)
    with pytest.raises(mr.Error, match="cancelled"):
        engine.run(mr.from_records([{"n": 1}]).flat_map(on_and_on), cancel=cancel)


def test_a_failed_step_stops_only_what_depends_on_it(numbers):
    flow = flow_of(numbers)
    broken = flow.step("broken", mr.read(numbers).map(lambda record: 1 / 0))
    flow.step("after", broken | Sum("n"))
    with pytest.raises(mr.JobError, match="did not finish: broken, after"):
        flow.run()
    assert flow_of(numbers).run().ran == []


def test_independent_steps_run_side_by_side(tmp_path):
    def meet(record):
        (tmp_path / record["me"]).mkdir(exist_ok=True)
        while not (tmp_path / record["you"]).exists():
            time.sleep(0.02)
        return record

    flow = Workflow(tmp_path / "flow")
    for me, you in "ab", "ba":
        flow.step(me, mr.from_records([{"me": me, "you": you}]).map(meet))
    with mr.Engine(2, timeout=60, attempts=1):
        assert flow.run().ran == ["a", "b"]


@pytest.mark.parametrize(("priority", "winner"), [(0, "idle"), (1, "busy")])
def test_a_free_worker_goes_by_priority_and_then_to_the_run_with_fewest(priority, winner):
    slots, priorities = Slots(), {"busy": priority, "idle": 0}

    def take(run):
        return slots.take(run, 2, priorities[run], lambda: None)

    assert [take("busy"), take("busy"), take("busy"), take("idle")] == [True, True, False, False]
    slots.give_back("busy")
    assert [run for run in priorities if take(run)] == [winner]


def test_two_runs_on_one_folder_take_turns(numbers):
    runs = []
    threads = [threading.Thread(target=lambda: runs.append(flow_of(numbers).run())) for _ in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(len(run.ran) for run in runs) == [0, 3]
    assert list(map(total, runs)) == [5, 5]


@pytest.mark.parametrize("name", ["", "../x", "a/b", ".steps", "LARGE"])
def test_a_step_name_is_one_new_folder(numbers, name):
    with pytest.raises(ValueError, match="step"):
        flow_of(numbers).step(name, mr.read(numbers))


KILLED_ONCE = """
    import contextlib, json, os, sys, mrcore as mr
    from mrpatterns.meta import Workflow
    folder, phase = sys.argv[1:]

    class Sums(mr.Job):
        partitions = 4

        def visit(self, now, chosen):
            mr.increment("calls", now)
            if now == phase and chosen:
                with contextlib.suppress(FileExistsError):
                    os.mkdir(folder + "/killed")
                    os.kill(os.getppid(), 9)
                    os._exit(1)

        def map(self, record):
            self.visit("map", record["n"] == 25)
            yield record["n"] % 4, record["n"]

        def partition(self, key, n):
            return key

        def reduce(self, key, values):
            self.visit("reduce", key == 3)
            yield {"sum": sum(values)}

    flow = Workflow(folder + "/flow")
    numbers = mr.from_records([{"n": n} for n in range(40)], splits=4)
    flow.step("sums", numbers | Sums(), version=1)
    with mr.Engine(1):
        done = flow.run()
    resumed = [(s.tasks_resumed, len(s.attempts)) for r in done.runs.values() for s in r.stages]
    counters = [run.counters["calls"] for run in done.runs.values()]
    print(json.dumps([done.outputs["sums"].collect(), resumed, counters]))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("phase", "resumed"), [("map", [[2, 2], [0, 4]]), ("reduce", [[4, 0], [3, 1]])]
)
def test_a_killed_driver_resumes_from_its_last_committed_task(tmp_path, phase, resumed):
    command = [sys.executable, "-c", textwrap.dedent(KILLED_ONCE), tmp_path, phase]
    killed, second, third = (subprocess.run(command, capture_output=True) for _ in range(3))
    sums = [{"sum": sum(range(key, 40, 4))} for key in range(4)]
    assert killed.returncode == -9
    assert json.loads(second.stdout) == [sums, resumed, [{"map": 40, "reduce": 4}]]
    assert json.loads(third.stdout) == [sums, [], []]
    assert not os.listdir(tmp_path / "flow" / ".work")


def test_a_folder_of_format_version_1_opens(tmp_path):
    shutil.copytree(FIXTURE / "flow", tmp_path / "flow")
    assert mr.read(tmp_path / "flow" / "sum").collect() == [{"sum": 5}]
    flow = Workflow(tmp_path / "flow")
    flow.step("sum", mr.from_records([{"n": 7}]) | Sum("n"))
    assert total(flow.run()) == 7


def ten(path):
    mr.from_records([{"n": n} for n in range(10)]).write(path, overwrite=True)


def larger_half(folder, name="posts", source="posts", **options):
    flow = Workflow(folder)
    flow.step(name, mr.read(folder / source) | Filter(field("n") > 4), **options)
    return flow


@pytest.mark.parametrize("first_release", [False, True])
def test_a_step_does_not_replace_a_dataset_that_it_did_not_make(tmp_path, first_release):
    ten(tmp_path / "posts")
    if first_release:
        (tmp_path / ".lock").touch()
    with pytest.raises(mr.Error, match="did not make"):
        larger_half(tmp_path).run()
    assert mr.read(tmp_path / "posts").count() == 10


def test_a_step_does_not_replace_what_has_since_been_written_over_its_output(tmp_path):
    ten(tmp_path / "posts")
    larger_half(tmp_path, "half").run()
    ten(tmp_path / "half")
    with pytest.raises(mr.Error, match="did not make"):
        larger_half(tmp_path, "half").run()
    assert mr.read(tmp_path / "half").count() == 10
    shutil.rmtree(tmp_path / "half")
    assert larger_half(tmp_path, "half").run().ran == ["half"]


def test_a_copy_of_a_workflows_folder_is_its_own(tmp_path):
    ten(tmp_path / "a" / "posts")
    larger_half(tmp_path / "a", "half").run()
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert larger_half(tmp_path / "b", "half").run().outputs["half"].count() == 5


def test_an_output_that_the_first_release_kept_no_state_for_is_set_aside(tmp_path):
    ten(tmp_path / "posts")
    ten(tmp_path / "half")
    (tmp_path / ".lock").touch()
    for version in 1, 2:
        assert larger_half(tmp_path, "half", version=version).run().outputs["half"].count() == 5
    (kept,) = tmp_path.glob(".replaced/*/half")
    assert mr.read(kept).count() == 10


def test_a_journal_that_names_no_plan_does_not_answer_for_another(tmp_path):
    shutil.copytree(FIXTURE / "checkpoint", tmp_path / "checkpoint")
    engine = mr.Engine(backend="inline", split_size=100)
    run = engine.run(mr.from_records([{"n": 8}]), checkpoint=tmp_path / "checkpoint")
    assert (run.outputs[0].collect(), run.stages[0].tasks_resumed) == ([{"n": 8}], 0)


def test_a_streaming_step_always_reruns(tmp_path):
    flow = Workflow(tmp_path)
    flow.step("copied", mr.from_records([{"line": "a"}]) | mr.Streaming("cat"))
    assert flow.run().ran == flow.run().ran == ["copied"]
