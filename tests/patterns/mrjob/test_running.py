"""Running an MRJob: the command, drivers, refusals, errors and traces."""

import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns.mrjob import MRJob, MRStep, jobconf_from_env, step
from mrpatterns.mrjob.code_checks import is_plain_combiner, may_share_state
from tests.patterns.mrjob import inputs, jobs

SCRIPT = """
import sys
from mrjob.job import MRJob
from mrjob.protocol import PickleProtocol
from helper import words_in

class Tally:
    n = 1

class Words(MRJob):
    INTERNAL_PROTOCOL = PickleProtocol
    FILES = ["stop.txt"]

    def mapper_init(self):
        self.stop = open("stop.txt").read().split()
        print("ready")

    def mapper(self, _, line):
        self.increment_counter("seen", "lines")
        yield from ((word, Tally()) for word in words_in(line) if word not in self.stop)

    def reducer(self, word, tallies):
        yield word, sum(tally.n for tally in tallies)

if __name__ == "__main__":
    Words.run()
"""
DRIVER = """
from job import Words
job = Words(["-r", "local", "--no-conf", "poem.txt"])
with job.make_runner() as runner:
    runner.run()
    print(dict(job.parse_output(runner.cat_output()))["hops"], runner.counters())
"""
COMMAND = "-m", "mrpatterns", "mrjob"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    inputs.fill(tmp_path)
    monkeypatch.chdir(tmp_path)
    for name, text in [
        ("job.py", SCRIPT),
        ("driver.py", DRIVER),
        ("helper.py", "words_in = str.split"),
        ("stop.txt", "the"),
    ]:
        (tmp_path / "side" / name).write_text(text)


def python(*arguments, status=0):
    done = subprocess.run([sys.executable, *arguments], input=b"the ale ale", capture_output=True)
    assert done.returncode == status, done.stderr.decode()
    return done.stdout.decode(), done.stderr.decode()


def output(kind, *arguments):
    job = kind(["-q", *arguments]).sandbox()
    job.execute()
    return job.stdout.getvalue()


@pytest.mark.slow
def test_the_command_runs_a_script_that_imports_mrjob_in_worker_processes():
    out, err = python(*COMMAND, "side/job.py", "-r", "local", "--no-conf")
    assert out == '"ale"\t2\n'
    assert "ready\n" in err
    assert "Counters: 1\n\tseen\n\t\tlines=1\n" in err


@pytest.mark.slow
def test_a_driver_imports_its_job_and_so_do_the_workers():
    out, _ = python(*COMMAND, "side/driver.py")
    assert out == "3 [{'seen': {'lines': 5}}]\n"


def test_a_script_that_imports_ours_runs_itself():
    Path("side/job.py").write_text(SCRIPT.replace("from mrjob.", "from mrpatterns.mrjob."))
    assert python("side/job.py", "-q", "--no-conf") == ('"ale"\t2\n', "ready\n")


def test_a_module_that_is_left_out_is_refused_at_the_scripts_line():
    Path("cloud.py").write_text("import os\nfrom mrjob.emr import EMRJobRunner")
    _, err = python(*COMMAND, "cloud.py", status=1)
    assert "mrjob.emr.EMRJobRunner is not supported" in err
    assert 'cloud.py", line 2' in err


def test_the_output_folder_gets_one_part_in_place_of_the_old_ones():
    Path("earlier/notes").write_text("mine")
    Path("earlier/part-00000").chmod(0o600)
    parts = {part.name: part.read_bytes() for part in Path("earlier").glob("part-*")}
    assert output(jobs.OutputAsInput, "earlier/part-*", "-o", "earlier") == b""
    kept, *names = sorted(os.listdir("earlier"))
    assert names == ["_SUCCESS", "notes", "part-00000"]
    assert {part.name: part.read_bytes() for part in Path("earlier", kept).iterdir()} == parts
    assert Path("earlier/part-00000").stat().st_mode & 0o777 == 0o600
    assert Path("earlier/part-00000").read_bytes() == b'"a"\t6\n"b"\t3\n'


def test_a_failed_job_leaves_the_output_folder_and_the_process_as_they_were():
    before = os.getcwd(), dict(os.environ), sys.stdout, list(sys.path)
    with pytest.raises(SystemExit):
        output(jobs.FileArgument, "poem.txt", "--titles", "films.tsv", "-o", "earlier")
    assert (os.getcwd(), dict(os.environ), sys.stdout, sys.path) == before
    assert Path("earlier/part-00001").exists()


def test_keys_come_in_the_order_of_their_json():
    keys = [line.split(b"\t")[0] for line in output(jobs.KeysInOrder, "poem.txt").splitlines()]
    assert b" ".join(keys) == rb'"B" "\u00e9" "a b" "a" "b" "~" -3 10 9 [1, 2] [1] null'


@pytest.mark.parametrize(
    ("members", "arguments", "named"),
    [
        ({}, ["-r", "emr"], "runner emr is not supported"),
        ({}, ["--instance-type=big"], "--instance-type is not supported"),
        ({}, ["-c", "mrjob.conf"], "-c is not supported"),
        ({}, ["--mapper"], "--mapper is not supported"),
        ({"ARCHIVES": ["a.zip"]}, [], "ARCHIVES is not supported"),
        ({"spark": print}, [], "`spark` is not supported"),
        ({"reducer_cmd": print}, [], "reducer_cmd is not supported"),
        ({"steps": lambda _: [MRStep(mapper_pre_filter="grep a")]}, [], "mapper_pre_filter is not"),
        ({"steps": lambda _: [step.SparkStep(print)]}, [], "SparkStep is not supported"),
        ({"steps": lambda _: [step.JarStep("a.jar")]}, [], "JarStep is not supported"),
        ({"steps": lambda _: []}, [], "has no steps"),
    ],
)
def test_what_is_left_out_is_refused_by_name_before_the_run(members, arguments, named):
    with pytest.raises(ValueError, match=named):
        type("Odd", (jobs.Words,), members)(arguments).make_runner()


@pytest.mark.parametrize("name", ["absent.txt", "absent*", "cut.gz"])
def test_input_that_is_absent_or_cut_short_is_an_error(name):
    Path("cut.gz").write_bytes(inputs.FILES["packed.gz"][:-6])
    with jobs.Words([name]).make_runner() as runner, pytest.raises(mr.InputError, match=name[:3]):
        runner.run()


def divides(self, key, values):
    yield key, 1 / 0


def yields_a_set(self, key, values):
    yield key, {1}


def yields_no_pair(self, key, values):
    yield 1, 2, 3


@pytest.mark.parametrize("phase", ["mapper", "combiner", "reducer"])
@pytest.mark.parametrize(
    ("method", "line"),
    [(divides, "yield key, 1 / 0"), (yields_a_set, "yield key, {1}"), (yields_no_pair, "1, 2, 3")],
)
def test_an_error_shows_the_users_line_and_its_input(phase, method, line):
    job = type("Odd", (jobs.Words,), {phase: method})(["poem.txt"])
    with job.make_runner() as runner, pytest.raises(mr.JobError) as caught:
        runner.run()
    assert line in str(caught.value)
    assert "tasks.py" not in str(caught.value)
    assert ("the hops and" if phase == "mapper" else "Key: '") in str(caught.value)


def test_a_trace_shows_each_phase_of_each_step():
    text = repr(mr.trace(jobs.MostUsedWords([]), mr.from_records([{"line": "ale hops ale"}])))
    for part in "MostUsedWords[1].map", "combine", "MostUsedWords[2].reduce", "null":
        assert part in text
    assert b"InvertedIndex.reduce" in output(jobs.InvertedIndex, "books", "--trace")


def test_fused_steps_each_see_their_own_jobconf():
    lines = mr.from_records([{"line": "a"}])
    with mr.Engine(backend="inline"):
        (record,) = (lines | jobs.Jobconf(jobs.Jobconf.ARGS)).collect()
    assert record["line"].encode() + b"\n" == output(jobs.Jobconf, *jobs.Jobconf.ARGS, "poem.txt")


def test_jobs_in_threads_each_see_their_own_input_file():
    names = [Path(f"{number}.txt").absolute() for number in range(3)]
    for name in names:
        name.write_text("ale\n" * 5000)

    class Names(jobs.Words):
        def mapper(self, _, line):
            yield os.path.basename(jobconf_from_env("map.input.file")), 1

    with ThreadPoolExecutor() as pool:
        found = list(pool.map(lambda name: output(Names, name), names))
    assert found == [b'"%d.txt"\t5000\n' % number for number in range(3)]


def test_one_line_may_give_any_number_of_pairs():
    class Many(jobs.Words):
        def mapper(self, _, line):
            return ((None, 1) for _ in range(2048))

    assert output(Many, "poem.txt") == b"null\t10240\n"


def test_a_mapper_can_be_called_by_a_test():
    job = jobs.Counters([]).sandbox(stderr=io.BytesIO())
    assert list(job.mapper(None, "ale")) == [("ale", 1)]
    assert job.stderr.getvalue().startswith(b"reporter:counter:lines; all,seen,1\n")


@pytest.mark.parametrize("name", ["mapper", "map"])
def test_a_job_written_as_for_mrjob_is_told_of_mrjob(name):
    pasted = type("Pasted", (mr.Job,), {name: jobs.Words.mapper})
    with pytest.raises(mr.Error, match=r"mrpatterns\.mrjob\.MRJob"):
        mr.from_records([{"line": "ale"}]) | pasted()


STOP, TOTAL = {"the"}, 0


class Habits(MRJob):
    seen, total = [], 0

    def looks_up(self, key, values):
        yield key, key in STOP and self.total

    def assigns_a_global(self, key, values):
        global TOTAL
        TOTAL += 1

    def fills_a_class_attribute(self, key, values):
        self.seen.append(key)

    def assigns_to_its_class(self, key, values):
        Habits.total += 1

    def assigns_through_its_type(self, key, values):
        type(self).total += 1

    def fills_another_modules_global(self, key, values):
        jobs.SEEN[key] = 1

    def changes_its_key(self, key, values):
        key = key.lower()
        yield key, sum(values)


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("looks_up", False),
        ("assigns_a_global", True),
        ("fills_a_class_attribute", True),
        ("assigns_to_its_class", True),
        ("assigns_through_its_type", True),
        ("fills_another_modules_global", True),
    ],
)
def test_a_job_that_may_share_state_is_told_apart(name, shares):
    members = {"mapper": vars(Habits)[name], "seen": [], "total": 0}
    assert may_share_state([type("One", (), members)]) is shares


def test_only_a_plain_combiner_is_left_to_the_engine():
    assert not may_share_state([jobs.Words, jobs.Combined, jobs.MostUsedWords])
    assert is_plain_combiner(jobs.MeanWithCombiner([]).combiner)
    assert not is_plain_combiner(Habits([]).changes_its_key)
    assert not is_plain_combiner(jobs.CombinerThatReadsJobconf([]).combiner)


@pytest.mark.parametrize("count", [3, 70_000])
def test_equal_numbers_are_one_key_however_many_values_they_have(count):
    class Twins(MRJob):
        def mapper(self, _, line):
            yield from ((1, n) for n in range(count))
            yield from [(1.0, count), (2, 0)]

        def reducer(self, key, values):
            yield key, list(values) == list(range(count + 1))

    job = Twins(["--no-conf", "-r", "inline"]).sandbox(stdin=io.BytesIO(b"line\n"))
    with job.make_runner() as runner:
        runner.run()
        assert b"".join(runner.cat_output()) == b"1\ttrue\n2\tfalse\n"


def test_inline_tasks_share_a_scripts_globals_as_under_mrjob():
    script = {"__name__": "__main__", "MRJob": MRJob, "seen": []}
    exec("class Noting(MRJob):\n def mapper(self, _, line): seen.append(line)", script)
    job = script["Noting"](["--no-conf", "-r", "inline"]).sandbox(stdin=io.BytesIO(b"ale\n"))
    with job.make_runner() as runner:
        runner.run()
    assert script["seen"] == ["ale"]
