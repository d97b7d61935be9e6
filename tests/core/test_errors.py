"""What a failure shows: the user's own lines, what they were given, and what to write instead."""

import json
import pickle
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns.meta import Iterate, Workflow
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import Count

POSTS = [{"Id": n, "Owner": n % 2, "Score": n, "Title": None} for n in range(1, 7)]


@pytest.fixture(autouse=True)
def engine(monkeypatch):
    monkeypatch.delenv("MRPATTERNS_TRACEBACK", raising=False)
    with mr.Engine(backend="inline", attempts=1, partitions=1) as engine:
        yield engine


def posts():
    return mr.from_records(POSTS, splits=1)


class Scores(mr.Job):
    def map(self, post):
        yield post["Owner"], post["Score"]

    def reduce(self, owner, scores):
        yield {"owner": owner, "total": sum(scores)}


def job(**methods):
    return type("Scores", (Scores,), methods)()


def shown(action):
    """All that Python prints for the error."""
    with pytest.raises(Exception) as caught:
        action()
    return "".join(traceback.format_exception(caught.value))


def failure(pattern, data=None):
    return shown(lambda: pattern(data or posts()).collect())


SCRIPT = """\
import mrcore as mr

class Scores(mr.Job):
    def map(self, post):
        yield "é", post["Scroe"]

if __name__ == "__main__":
    (mr.from_records([{"Id": 1, "Score": 5}], splits=1) | Scores()).collect()
"""


def test_a_script_shows_only_its_own_lines(tmp_path):
    (script := tmp_path / "job.py").write_text(SCRIPT, encoding="utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, encoding="utf-8")
    before, _, message = done.stderr.partition("JobError: ")
    assert before.count("File ") == 1 and f'File "{script}", line 8' in before
    assert message.splitlines()[:-1] == [
        "Scores.map raised KeyError: 'Scroe'. Did you mean 'Score'?",
        f'  File "{script}", line 5, in Scores.map',
        '    yield "é", post["Scroe"]',
        "               ^^^^^^^^^^^^^",
        "  Record: {'Id': 1, 'Score': 5}",
    ]
    assert message.splitlines()[-1].startswith("  Task 0 of stage 1")


def test_our_frames_are_shown_when_asked_for(monkeypatch):
    broken = job(map=lambda self, post: 1 / 0)
    assert "scheduler.py" not in failure(broken) and "mapper.py" not in failure(broken)
    monkeypatch.setenv("MRPATTERNS_TRACEBACK", "1")
    assert "scheduler.py" in failure(broken) and "mapper.py" in failure(broken)


def in_a_workflow(folder):
    flow = Workflow(folder)
    flow.step("broken", posts().map(lambda post: 1 / 0))
    flow.run()


@pytest.mark.parametrize(
    "action",
    [
        lambda folder: list(posts().map(lambda post: 1 / 0)),
        lambda folder: posts().filter(lambda post: 1 / 0).write(folder / "out"),
        lambda folder: posts().map_batches(lambda batch: 1 / 0).schema,
        lambda folder: posts() | Count(by="Scroe"),
        lambda folder: (posts() | Iterate(lambda data: 1 / 0, rounds=2)).count(),
        lambda folder: mr.trace(job(map=lambda self, post: 1 / 0), posts()),
        lambda folder: posts() | Scores,
        lambda folder: posts().limit(-1),
        lambda folder: mr.read(folder / "absent.csv"),
        lambda folder: Site(folder / "absent"),
        in_a_workflow,
    ],
)
def test_no_way_of_running_shows_our_frames(action, tmp_path):
    text = shown(lambda: action(tmp_path))
    files = {line.split('"')[1] for line in text.splitlines() if line.startswith('  File "')}
    assert files == {__file__}


def test_a_fault_that_may_be_ours_keeps_our_frames(monkeypatch):
    monkeypatch.setattr("mrcore.engine.run.scheduler.Scheduler._launch", None)
    assert "scheduler.py" in failure(Scores())


def test_helpers_and_earlier_exceptions_are_shown_but_not_the_standard_library():
    def parse(post):
        try:
            return json.loads("{")
        except ValueError as error:
            raise RuntimeError("no body") from error

    text = failure(lambda data: data.map(lambda post: parse(post)))
    assert "<lambda> raised RuntimeError: no body" in text and ", in parse" in text
    assert "This followed JSONDecodeError" in text and 'json.loads("{")' in text
    assert "decoder.py" not in text


def test_a_deep_stack_and_a_wide_record_stay_short():
    def ping(post):
        return pong(post)

    def pong(post):
        return post["last"] and ping(post)

    wide = mr.from_records([{f"f{n}": "long " * 1000 for n in range(50)} | {"last": 1}])
    with pytest.raises(mr.JobError) as caught:
        wide.map(lambda post: pong(post)).collect()
    assert "more calls" in str(caught.value) and len(str(caught.value).splitlines()) < 32
    (line,) = (line for line in str(caught.value).splitlines() if "Record:" in line)
    assert len(line) < 200 and line.endswith("more}")
    assert len(pickle.loads(pickle.dumps(caught.value)).record) == 51


@pytest.mark.parametrize("method", ["combine", "reduce", "group_key", "sort_key", "partition"])
def test_a_method_of_keys_shows_its_key(method):
    text = failure(job(**{method: lambda self, key, *rest: [][key] if key else 0 / 0}))
    assert "\n  Key: " in text and "Record:" not in text


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda post: post["score"], "KeyError: 'score'. Did you mean 'Score'?"),
        (lambda post: post["Body"], "The record's fields are 'Id', 'Owner', 'Score', 'Title'."),
        (lambda post: {}[str(post["Id"])], "KeyError: '1'\n"),
        (lambda post: post.Score, "A record is a dict, so write ['Score'] and not .Score."),
        (lambda post: post["Title"].split(), "'Title' is null."),
        (lambda post: post["Title"] + 1, "Record: {'Title': None, 'Id': 1,"),
        (lambda post: "".spilt(), "Did you mean 'split'?"),
        (lambda post: psot, "Did you mean 'post'?"),  # noqa: F821
    ],
)
def test_a_misspelt_name_or_a_null_is_pointed_out(function, said):
    assert said in failure(lambda data: data.map(function))
    assert said in failure(lambda data: data.with_fields(new=function))


def test_a_record_that_is_taken_for_a_line_is_pointed_out():
    lines = mr.from_records([{"n": 1, "line": "to be"}])
    assert "as in ['line'].split" in failure(job(map=lambda self, line: line.split()), lines)


def test_every_null_that_the_code_names_is_pointed_out():
    blank = lambda data: data.with_fields(Body=mr.field("Title"))  # noqa: E731
    text = failure(lambda data: blank(data).map(lambda post: post["Title"] + post["Body"]))
    assert "'Title' and 'Body' are null." in text


def test_a_misspelt_field_of_a_reducers_value_is_pointed_out():
    def reduce(self, owner, posts):
        for post in posts:
            yield {"score": post["Scroe"]}

    whole = job(map=lambda self, post: [(0, post)], reduce=reduce)
    assert "Did you mean 'Score'?" in failure(whole)


def as_in_mrjob(self, key, values):
    yield key, sum(values)


def test_a_reducer_that_yields_a_pair_is_told_to_yield_a_record():
    text = failure(job(reduce=as_in_mrjob))
    assert "Scores.reduce must yield records, not (0, 12)" in text
    assert 'yield {"key": key, "total": total}' in text and "    yield key, sum(values)" in text


def test_a_combiner_that_yields_its_key_is_told_to_yield_the_value():
    text = failure(job(combine=as_in_mrjob))
    assert "Write `yield total`, not `yield key, total`" in text
    assert "def as_in_mrjob" in text
    assert "`yield total`" in failure(job(combine=lambda self, key, values: (key, sum(values))))
    of_pairs = job(
        map=lambda self, post: [(1, (post["Score"], 1))],
        combine=lambda self, key, values: [(key, tuple(map(sum, zip(*values, strict=True))))],
    )
    assert "`yield total`" in failure(of_pairs)


@pytest.mark.parametrize(
    ("value", "combine"),
    [
        (1, lambda self, key, values: [(sum(values), 0)]),
        ((6, 1), lambda self, key, values: [(key, sum(n for _, n in values))]),
    ],
)
def test_a_combiner_may_yield_a_pair_that_happens_to_begin_with_the_key(value, combine):
    legal = job(map=lambda self, post: [(6, value)], combine=combine, reduce=mr.Job.reduce)
    assert (posts() | legal).collect()[0]["value"][0] == 6


@pytest.mark.parametrize("method", ["combine", "reduce"])
def test_a_method_that_returns_its_total_is_told_to_yield(method):
    text = failure(job(**{method: lambda self, key, values: sum(values)}))
    assert f"Scores.{method} must yield its" in text and "lambda self, key, values" in text


def test_a_method_that_returns_a_pair_is_told_to_yield():
    assert "Write `yield key, value`" in failure(job(map=lambda self, post: (post["Id"], 1)))
    text = failure(job(reduce=lambda self, key, values: (key, sum(values))))
    assert "not return (0, 12)" in text and 'yield {"key": key, "total": total}' in text


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("reducer", "reduce"),
        ("Reduce", "reduce"),
        ("combiner", "combine"),
        ("mapper_init", "setup"),
        ("mapper_final", "teardown"),
        ("cleanup", "teardown"),
        ("tear_down", "teardown"),
        ("mapper", "map"),
        ("reduec", "reduce"),
        ("partitioner", "partition"),
        ("groupKey", "group_key"),
    ],
)
def test_a_misnamed_method_is_an_error(name, meant):
    posts() | job(**{name: as_in_mrjob, meant: Scores.map})
    text = failure(job(**{name: as_in_mrjob, meant: getattr(mr.Job, meant)}))
    assert f"Scores.{name} is never called" in text and f"name it {meant}?" in text


def test_a_helper_that_the_job_calls_may_have_any_name():
    class Tidy(Scores):
        def cleanup(self, score):
            return abs(score)

        def setup_db(self):
            pass

        def map(self, post):
            yield from ((0, self.cleanup(score)) for score in [-post["Score"]])

    assert (posts() | Tidy()).collect() == [{"owner": 0, "total": 21}]


def test_a_map_that_takes_a_key_is_told_that_it_gets_a_record():
    assert "def map(self, record)" in failure(job(map=lambda self, key, line: [(line, 1)]))
    assert "needs a method `map" in failure(type("Empty", (mr.Job,), {})())


def test_a_setup_that_yields_is_an_error():
    def setup(self):
        yield 0, 1

    assert "Scores.setup cannot yield" in failure(job(setup=setup))


@pytest.mark.parametrize("method", ["map", "combine", "reduce", "group_key", "teardown"])
def test_a_stray_stop_iteration_does_not_end_the_task_early(method):
    assert "StopIteration" in failure(job(**{method: lambda *_: next(iter(()))}))


def test_a_partitioner_out_of_range_is_named_with_its_key():
    text = failure(job(partition=lambda self, key, n: key + 5))
    assert "Scores.partition gives 6 for the key 1" in text and "% n" in text


def test_a_reducer_that_is_also_the_combiner_is_pointed_out():
    assert "Scores.combine cannot be the reducer" in failure(job(combine=Scores.reduce))
    copied = job(combine=lambda self, owner, scores: [{"total": sum(scores)}])
    assert "Scores.combine yielded" in failure(copied)


def test_a_combiner_that_returns_its_pair_is_told_to_yield():
    def means(combine):
        return job(
            map=lambda self, post: [(0, (post["Score"], 1))], combine=combine, reduce=mr.Job.reduce
        )

    assert "must yield its values, not return one" in failure(means(lambda *_: (21, 6)))
    assert (posts() | means(lambda *_: ((20, 5), (1, 1)))).count() == 2


@pytest.mark.parametrize("method", ["map", "combine", "reduce", "teardown"])
@pytest.mark.parametrize("result", [("none", 0), {"total": 0}, 0])
def test_what_a_generator_returns_is_not_lost_in_silence(method, result):
    def returns(result):
        def generator(self, *arguments):
            yield from ()
            return result

        return job(**{method: generator})

    assert f"Scores.{method} yields, so what it returns is lost" in failure(returns(result))
    (posts() | returns(())).collect()


@pytest.mark.parametrize("method", ["map", "combine", "reduce", "group_key", "partition"])
def test_a_method_with_too_few_arguments_is_shown(method):
    def forgetful(self):
        yield 1

    text = failure(job(**{method: forgetful}))
    assert "def forgetful(self):" in text and "where in the library" not in text


def test_a_teardown_that_yields_a_pair_in_a_reducer_is_shown():
    def teardown(self):
        yield 0, 100

    text = failure(job(teardown=teardown))
    assert "teardown also runs at the end of each reducer" in text and "    yield 0, 100" in text


def test_a_null_among_a_keys_values_is_pointed_out():
    assert "its values, may be null" in failure(job(map=lambda self, post: [(0, post["Title"])]))


def test_a_record_that_cannot_be_stored_shows_the_function_that_made_it():
    def not_a_record(post):
        return post["Id"]

    def reduce(self, key, values):
        yield {"scores": values}

    text = failure(lambda data: data.map(not_a_record).map(lambda post: post))
    assert "must be a dict" in text and "def not_a_record" in text
    text = failure(job(reduce=reduce))
    assert "def reduce(self, key, values)" in text and text.count("list(values)") == 1


@pytest.mark.parametrize("key", [[1, 2], (1, [2]), {1}])
@pytest.mark.parametrize("after", [0, 9000])
def test_a_list_as_a_key_is_told_to_be_a_tuple(key, after):
    def map(self, post):
        yield from ((n, 1) for n in range(after))
        yield key, 1

    text = failure(job(map=map))
    assert f"Scores.map yields the key {key}" in text and "Use a tuple" in text
    assert "yield key, 1" in text


def test_the_values_are_said_to_be_no_list():
    assert "list(values)" in failure(job(reduce=lambda self, key, values: [{"n": len(values)}]))


def test_a_source_line_keeps_no_password():
    text = failure(lambda data: data.map(lambda post: Path("s3://ann:secret@host/a") / 1))
    assert "s3://***@host" in text.partition("JobError: ")[2]
    assert "secret" not in text.partition("JobError: ")[2]
