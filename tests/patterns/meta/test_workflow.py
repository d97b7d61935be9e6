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
from mrcore.runtime.slots import Slots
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


CODE = {
    "the function": "def scale(n): return n * {}",
    "a global": "FACTOR = {}\ndef scale(n): return n * FACTOR",
    "a helper": "def factor(): return {}\ndef scale(n): return n * factor()",
    "a default": "def scale(n, by={}): return n * by",
    "a closure": "def times(by): return lambda n: n * by\nscale = times({})",
    "a class": "class A:\n by = {}\nclass B(A):\n pass\ndef scale(n): return n * B().by",
    "a cached helper": "import functools\n@functools.cache\ndef scale(n): return n * {}",
    "an array": "import numpy\nBY = numpy.array([{}])\ndef scale(n): return n * int(BY[0])",
    "the environment": "import os\nos.environ['BY'] = '{}'\n"
    "def scale(n): return n * int(os.environ['BY'])",
}


@pytest.mark.parametrize("changed", CODE)
def test_changed_code_reruns_and_the_same_code_does_not(tmp_path, changed, monkeypatch):
    monkeypatch.setenv("BY", "")

    def run(factor):
        space = {}
        exec(CODE[changed].format(factor) + "\ndef f(r): return {'n': scale(r['n'])}", space)
        flow = Workflow(tmp_path)
        flow.step("scaled", mr.from_records([{"n": 1}]).map(space["f"]))
        done = flow.run()
        return done.ran, done.outputs["scaled"].collect()[0]["n"]

    assert [run(2), run(2), run(3)] == [(["scaled"], 2), ([], 2), (["scaled"], 3)]


def test_code_that_reads_outside_the_plan_always_reruns(tmp_path):
    flow = Workflow(tmp_path / "flow")
    look_up = lambda record: {"n": (tmp_path / f"{record['n']}.txt").read_text()}  # noqa: E731
    output = flow.step("looked up", mr.from_records([{"n": 1}]).map(look_up))
    for text in "old", "new":
        (tmp_path / "1.txt").write_text(text)
        assert output.collect() == [{"n": text}]


@pytest.mark.parametrize(
    "code",
    [
        "from os import listdir as names\ndef f(r): return {'n': len(names('.'))}",
        "import time\ndef f(r): return {'n': time.time()}",
        "from time import time\ndef f(r): return {'n': time()}",
        "import zipfile\ndef f(r): return r or zipfile.ZipFile(r['n'])",
        "import mrcore\ndef f(r): return r or mrcore.read('folder')",
    ],
)
def test_the_outside_is_doubted_under_any_name(code):
    exec(code, space := {})
    assert plan.fingerprint(mr.from_records([{"n": 1}]).map(space["f"])) is None


def test_a_module_that_a_function_imports_from_a_package_counts(tmp_path, monkeypatch):
    (tmp_path / "own_rates").mkdir()
    monkeypatch.syspath_prepend(tmp_path)

    def convert(record):
        from own_rates import euro

        return {"n": euro.RATE}

    for rate in 2, 30:
        (tmp_path / "own_rates" / "euro.py").write_text(f"RATE = {rate}")
        flow = Workflow(tmp_path / "flow")
        assert flow.step("a", mr.from_records([{"n": 1}]).map(convert)).collect() == [{"n": rate}]
        del sys.modules["own_rates"], sys.modules["own_rates.euro"]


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
    broken = {2}
    summed = data.map(lambda r: 1 / 0 if r["n"] in broken else r) | Sum("n")
    engine = mr.Engine(backend="inline", max_failed_maps=0.5)
    assert engine.run(summed, checkpoint=tmp_path).missing
    broken.clear()
    run = engine.run(summed, checkpoint=tmp_path)
    assert (run.outputs[0].collect(), run.missing) == ([{"sum": 3}], [])


def test_a_limit_resumes_though_a_later_task_finished_first(tmp_path, engine):
    data = mr.from_records([{"n": n} for n in range(3)], splits=3)
    engine.run(data, checkpoint=tmp_path)  # journals all three tasks of the first stage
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
    flow.step("sums", mr.from_records([{"n": n} for n in range(40)], splits=4) | Sums())
    with mr.Engine(1):
        done = flow.run()
    resumed = [(s.tasks_resumed, len(s.attempts)) for r in done.runs.values() for s in r.stages]
    counters = [run.counters["calls"] for run in done.runs.values()]
    print(json.dumps([done.outputs["sums"].collect(), resumed, counters]))
"""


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


def test_a_journal_of_format_version_1_is_resumed(tmp_path):
    shutil.copytree(FIXTURE / "checkpoint", tmp_path / "checkpoint")
    engine = mr.Engine(backend="inline", split_size=100)
    run = engine.run(mr.from_records([{"n": 7}]), checkpoint=tmp_path / "checkpoint")
    assert (run.outputs[0].collect(), run.stages[0].tasks_resumed) == ([{"n": 7}], 1)


def test_a_streaming_step_always_reruns(tmp_path):
    flow = Workflow(tmp_path)
    flow.step("copied", mr.from_records([{"line": "a"}]) | mr.Streaming("cat"))
    assert flow.run().ran == flow.run().ran == ["copied"]
