"""What import-linter cannot see: the modules that a job loads, and the words that `mrcore` uses."""

import ast
import importlib
import re
import subprocess
import sys

import pytest

import mrcore as mr
from tests.support import ROOT, SAMPLE

JOB_IN_MEMORY = """
import sys
import mrcore as mr
from mrpatterns.summarization import Count

class Words(mr.Job):
    def map(self, record):
        return [(word, 1) for word in record["line"].split()]
    def reduce(self, word, counts):
        yield {"word": word, "n": sum(counts)}

lines = mr.from_records([{"line": "a b a"}, {"line": "c"}], splits=2)
assert (lines | Count()).collect() == [{"count": 2}]
with mr.Engine(backend="inline"):
    assert (lines | Words() | Count(by="n")).filter(mr.field("n") == 1).count() == 1
print(*sys.modules)
"""


COUNT_OF_A_DUMP = f"""
import sys
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import Count

(Site({str(SAMPLE)!r}).posts | Count()).collect()
print(*sys.modules)
"""


def imported_by(program, *prefixes):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    modules = done.stdout.split()
    assert "mrcore.engine.run.scheduler" in modules, done.stderr
    return [name for name in modules if name.startswith(prefixes)]


def test_a_job_on_records_in_memory_imports_no_format_cluster_or_journal():
    assert imported_by(JOB_IN_MEMORY, "mrcore.formats", "mrcore.clusters", "mrcore.resume") == []


def test_a_summary_imports_nothing_that_only_joins_filters_or_functions_need():
    planning = "mrcore.engine.plan.choices", "mrcore.arrays.expressions.sieve"
    assert imported_by(COUNT_OF_A_DUMP, *planning, "mrcore.job") == []


def test_a_summary_of_a_dump_imports_no_other_reader_and_no_other_summary():
    others = "pyarrow.parquet", "mrcore.formats.csv", "mrpatterns.summarization.variance"
    assert imported_by(COUNT_OF_A_DUMP, *others) == []


CATALOGS = ["summarization", "filtering", "organization", "joins", "meta"]
PATTERNS = [
    name
    for catalog in CATALOGS
    for name in importlib.import_module(f"mrpatterns.{catalog}").__all__
]


def mentions(text, own_names=()):
    """The catalogs and patterns in a text. A name that is a plain word may begin a sentence."""
    found = re.findall(rf"mrpatterns[./](?:{'|'.join(CATALOGS)})", text)
    for name in set(PATTERNS).difference(own_names):
        if name not in text:
            continue
        if re.fullmatch("[A-Z][a-z]+", name):
            found += re.findall(rf"(?<![\w.]){name}[(`]|(?<=[a-z,|] ){name}\b", text)
        else:
            found += re.findall(rf"\b{name}\b", text)
    return found


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("use the Count pattern", True),
        (">>> data | Distinct()", True),
        ("As in `Join`.", True),
        ("TopK needs this.", True),
        ("See mrpatterns.joins.", True),
        ("Count the records. Filter them first.", False),
    ],
)
def test_a_mention_of_a_pattern_is_told_from_a_plain_word(text, named):
    assert bool(mentions(text)) == named


def test_mrcore_names_no_pattern():
    """A class of its own, such as the plan's `Shuffle` node, may share a pattern's name."""
    files = [path for path in (ROOT / "mrcore").rglob("*") if path.suffix in (".py", ".c", ".h")]
    texts = {path: path.read_text(encoding="utf-8") for path in files}
    own = {name for text in texts.values() for name in re.findall(r"(?m)^class (\w+)", text)}
    found = {}
    for path, text in texts.items():
        if path.suffix == ".py":
            strings = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant))
            text = "\n".join([*(str(node.value) for node in strings), *re.findall("# .*", text)])
        if named := mentions(text, own):
            found[str(path.relative_to(ROOT))] = named
    assert found == {}


def count_each(record):
    mr.increment("seen", record["n"])


@pytest.mark.parametrize(
    ("slip", "hint"),
    [
        (lambda data: data.merge, 'Join("key")(left, right), with Join from mrpatterns.joins'),
        (lambda data: data.groupby, 'Count(by="key")'),
        (lambda data: data.sort_values, 'TotalOrderSort("field")'),
        (lambda data: data.drop_duplicates, "Distinct()"),
        (lambda data: mr.field("n").mean, "a summary from mrpatterns.summarization"),
        (lambda data: data | len, "such as Count()"),
        (lambda data: data.select(data), 'as in Join("key")(left, right)'),
        (lambda data: mr.trace(data), "trace(Count(), posts)"),
        (lambda data: data.filter(count_each).count(), "use the Count pattern"),
    ],
)
def test_a_message_still_points_to_the_pattern_that_was_meant(slip, hint):
    engine = mr.Engine(backend="inline", max_counters=1)
    with engine, pytest.raises((AttributeError, TypeError, mr.Error), match=re.escape(hint)):
        slip(mr.from_records([{"n": 1}, {"n": 2}]))


def test_the_reading_order_has_few_files_and_they_define_what_it_names():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| \d+ \| `(\S+)` \| (.+?) \|", page)
    assert 0 < len(rows) <= 15
    for path, names in rows:
        defined = re.findall(r"(?:def|class) (\w+)", (ROOT / path).read_text(encoding="utf-8"))
        assert set(re.findall(r"`(\w+)`", names)) <= set(defined), path
