"""A step is skipped only if it is known to be unchanged, or its user vouches for it."""

import dataclasses
import sys

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
import pytest

import mrcore as mr
from mrcore import field, plan
from mrpatterns import filtering, joins, organization, summarization
from mrpatterns.meta import Workflow
from mrpatterns.stackexchange import Site
from tests.support import SAMPLE


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


CODE = {
    "the function": "def scale(n): return n * {}",
    "a global": "FACTOR = {}\ndef scale(n): return n * FACTOR",
    "a helper": "def factor(): return {}\ndef scale(n): return n * factor()",
    "a default": "def scale(n, by={}): return n * by",
    "a closure": "def times(by): return lambda n: n * by\nscale = times({})",
    "a class": "class A:\n by = {}\nclass B(A):\n pass\ndef scale(n): return n * B().by",
    "a cached helper": "import functools\n@functools.cache\ndef scale(n): return n * {}",
    "an array": "import numpy\nBY = numpy.array([{}])\ndef scale(n): return n * int(BY[0])",
    "a function's name": "def by_{0}(): pass\nFS = [by_{0}]\n"
    "def scale(n): return n * int(FS[0].__name__[-1])",
    "a docstring": "def by(): '{}'\ndef scale(n): return n * int(by.__doc__)",
    "a setter": "class C:\n @property\n def a(s): return s.b\n @a.setter\n"
    " def a(s, v): s.b = v * {}\ndef scale(n):\n c = C(); c.a = n; return c.a",
    "a field's type": "import dataclasses as d\n@d.dataclass\nclass C:\n a: {}\n"
    "def scale(n): return n * d.fields(C)[0].type",
    "a metaclass": "class M(type):\n def by(c): return {}\nclass C(metaclass=M): pass\n"
    "def scale(n): return n * C.by()",
    "an object like a path": "class C:\n by = {}\n def __fspath__(s): return 'x'\nc = C()\n"
    "def scale(n): return n * c.by",
    "a variable with a computed name": "import os\nos.environ['BY'] = '{}'\n"
    "def scale(n): return n * int(os.getenv('by'.upper()))",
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
        "import pyarrow.dataset as ds\ndef f(r): return ds.dataset('t').to_table()",
        "def f(r):\n import pyarrow\n return pyarrow.input_stream('t')",
        "import numpy\ndef get(m): return m.fromregex('t')\ndef f(r): return get(numpy)",
        "import numpy\ndef f(r): return getattr(numpy, 'lo' + 'ad')('t')",
        "import linecache\ndef f(r): return linecache.getline('t', 1)",
        "import pathlib\nP = pathlib.Path('t')\ndef f(r): return P.owner()",
        "from datetime import datetime\nclock = datetime.now\ndef f(r): return clock()",
        "import datetime\ndef f(r): return datetime.date.today()",
        "def f(r): return r['day'].today()",
        "def f(r): return type(r['time']).now()",
        "import numpy\ndef f(r): return numpy.array('now', 'M8[s]')",
        "import pyarrow.compute as pc\ndef f(r): return pc.random(1)",
        "import random\ndef f(r): return random.random()",
        "import sys\ndef f(r): return next(sys.stdin)",
        "from mrpatterns.filtering import BloomFilter as B\ndef f(r): return B.load('t')",
        "from mrpatterns.stackexchange import Site\ndef f(r): return Site('t')",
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


def run_step(folder, dataset, **options):
    flow = Workflow(folder)
    flow.step("step", dataset, **options)
    done = flow.run()
    return bool(done.ran), [record["n"] for record in done.outputs["step"]]


def mapped(code):
    exec(code, space := {})
    return mr.from_records([{"n": 1}]).map(space["f"])


def test_a_table_that_a_library_reads_is_never_stale(tmp_path, caplog):
    table = pa.table({"n": [1]})
    pyarrow.parquet.write_to_dataset(table, tmp_path / "table")
    held = pyarrow.dataset.dataset(tmp_path / "table")
    counted = mr.from_records([{"n": 0}]).map(lambda record: {"n": held.count_rows()})
    assert run_step(tmp_path / "flow", counted) == (True, [1])
    pyarrow.parquet.write_table(pa.concat_tables([table, table]), held.files[0])
    assert run_step(tmp_path / "flow", counted)[0]
    assert "Step 'step' may have changed" in caplog.text
    assert "FileSystemDataset" in caplog.text and "version=" in caplog.text


@pytest.mark.parametrize(
    "code",
    [
        "import math, re, json\nW = re.compile('a')\ndef f(r): return W.sub(json.dumps(math.e))",
        "import collections, hashlib\ndef f(r): return collections.Counter(hashlib.md5(r))",
        "import numpy as np\ndef f(r): return np.log(np.array(r).sum()) + np.mean(np.zeros(2))",
        "import pyarrow as pa, pyarrow.compute as pc\nT = pa.table({'a': [1]})\n"
        "def f(r): return pc.add(pa.array(r, pa.int64()), T)",
        "import datetime, decimal\nD = datetime.date(2020, 1, 2), decimal.Decimal(1)\n"
        "def f(r): return datetime.datetime.fromisoformat(r), D",
        "import enum, typing\nclass E(enum.Enum):\n A = 1\n"
        "class P(typing.NamedTuple):\n x: int | None\ndef f(r): return P(E.A)",
        "import logging, mrcore as mr\nlog = logging.getLogger('x')\n"
        "def f(r): log.info(mr.increment('a', 'b'))",
        "from mrpatterns.stackexchange import us_state\ndef f(r): return us_state(r)",
        "S = {'a', 'b', ('c', 1)}\nL = [S]\nL.append(L)\ndef f(r): return f(sorted(L))",
    ],
)
def test_ordinary_code_is_known_to_be_unchanged(code):
    assert plan.fingerprint(mapped(code)) == plan.fingerprint(mapped("\n" + code)) is not None


def test_an_annotation_may_name_what_is_not_defined():
    """From Python 3.14, it needs no quotes for that."""
    kind = "Post" if sys.version_info >= (3, 14) else "'Post'"
    code = f"class C:\n a: {kind}\ndef f(r: {kind}): return C"
    assert plan.fingerprint(mapped(code)) == plan.fingerprint(mapped(code)) is not None


def test_the_catalogs_patterns_are_known_to_be_unchanged():
    def study():
        site = Site(SAMPLE)
        posts = site.posts | filtering.Filter(field("Score") > 1) | filtering.Sample(0.5, seed=1)
        joined = joins.Join("OwnerUserId", "Id")(posts, site.users) | filtering.TopK(5, "Score")
        median = joined | summarization.Median("Score", by="Reputation") | filtering.Distinct()
        return (median | organization.TotalOrderSort("Reputation")).limit(3)

    assert plan.fingerprint(study()) == plan.fingerprint(study()) is not None


def test_a_plan_deeper_than_pythons_stack_has_a_fingerprint():
    def deep(last):
        dataset = mr.from_records([{"n": last}])
        for _ in range(sys.getrecursionlimit()):
            dataset = dataset.select("n")
        return plan.fingerprint(dataset)

    assert None is not deep(1) == deep(1) != deep(2)


def test_a_version_stands_for_the_code_and_what_it_reads(tmp_path):
    def run(text, version, comment=""):
        (tmp_path / "n.txt").write_text(text)
        code = f"def f(r):\n {comment!r}\n return {{'n': open({str(tmp_path / 'n.txt')!r}).read()}}"
        return run_step(tmp_path / "flow", mapped(code), version=version)

    assert run("old", 1) == (True, ["old"])
    assert run("new", 1) == run("new", 1, "edited") == (False, ["old"])
    assert run("new", 2) == (True, ["new"])


def test_a_version_does_not_stand_for_datasets_or_arguments(tmp_path):
    def run(n, least, other):
        extra = mr.from_records([{"n": other}])
        records = mr.from_records([{"n": n}]) | filtering.Filter(field("n") > least)
        return run_step(tmp_path, plan.defer(lambda a: a.union(extra), records), version="1")

    assert [run(1, 0, 7), run(1, 0, 7)] == [(True, [1, 7]), (False, [1, 7])]
    assert [run(2, 0, 7), run(2, 5, 7), run(2, 5, 8)] == [(True, [2, 7]), (True, [7]), (True, [8])]


@dataclasses.dataclass(eq=False)
class Lines(mr.Source):
    path: str
    stamp: str | None
    schema = pa.schema({"n": pa.string()})

    def splits(self, size):
        return [0]

    def read(self, split, fields):
        with open(self.path) as file:
            yield pa.record_batch({"n": file.readlines()})

    def version(self):
        return self.stamp


@pytest.mark.parametrize("version", [None, "1"])
def test_a_source_answers_for_its_own_reading_by_its_version(tmp_path, version):
    (tmp_path / "n.txt").write_text("a")

    def ran(stamp):
        source = Lines(str(tmp_path / "n.txt"), stamp)
        return run_step(tmp_path / "flow", mr.read(source), version=version)[0]

    assert list(map(ran, ["a", "a", "b", None, None])) == [True, False, True, True, True]
