"""What a script becomes: its patterns, its scans, and the same output on any engine."""

import logging
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns import pig
from mrpatterns.pig.physical import evaluation, formats
from tests.patterns.pig import recorded
from tests.patterns.pig.conftest import POSTS

JOIN = "others = FOREACH posts GENERATE *; a = JOIN posts BY user, others BY user"
GROUPS = "a = FOREACH (GROUP posts BY user)"
PATTERNS = {
    "a = FILTER posts BY score > 1;": ["Filter"],
    "a = DISTINCT posts;": ["Distinct"],
    "a = SAMPLE posts 0.5;": ["Sample"],
    "SPLIT posts INTO a IF score > 1, b OTHERWISE;": ["Binning"],
    "a = ORDER posts BY score;": ["TotalOrderSort"],
    "a = LIMIT (ORDER posts BY score DESC, user) 2;": ["TopK"],
    "a = RANK posts BY score;": ["Window(Rank)"],
    f"{JOIN};": ["ReduceSideJoin"],
    f"{JOIN} USING 'replicated';": ["ReplicatedJoin"],
    f"{JOIN} USING 'skewed';": ["SkewJoin"],
    f"{JOIN} USING 'bloom';": ["BloomJoin"],
    f"{JOIN} USING 'merge';": ["CompositeJoin"],
    "others = posts; a = CROSS posts, others;": ["CartesianProduct"],
    f"{GROUPS} GENERATE COUNT_STAR(posts), AVG(posts.score);": ["Summarize(Count, Average)"],
    f"{GROUPS} {{ b = FILTER posts BY score > 1; GENERATE SUM(b.score); }}": ["Summarize(Sum)"],
    f"{GROUPS} {{ b = DISTINCT posts.score; GENERATE COUNT(b); }}": ["Summarize(CountDistinct)"],
    f"{GROUPS} GENERATE posts, SUM(posts.score);": ["Collect"],
}


@pytest.mark.parametrize(("statements", "patterns"), PATTERNS.items())
def test_a_run_says_which_patterns_the_statements_became(run, caplog, statements, patterns):
    with caplog.at_level(logging.INFO, "mrpatterns.pig"):
        run(f"{statements}\nDUMP a;")
    assert [message.partition("  ->  ")[2] for message in caplog.messages] == patterns
    assert all(message.startswith("line 2: ") for message in caplog.messages)


def test_explain_shows_the_patterns_and_the_stages_and_runs_nothing(run):
    Path("posts.tsv").write_text("ann\t0\n")
    lines = run(f"ASSERT posts BY score > 0;\n{GROUPS} GENERATE SUM(posts.score);\nEXPLAIN a;")
    assert lines[0].startswith("line 3: ")
    assert lines[0].endswith("Summarize(Sum)")
    assert "  - sends its records to 1 reducer, through a combiner" in lines


def test_illustrate_follows_records_through_the_phases(run):
    lines = run(f"{GROUPS} GENERATE group, SUM(posts.score) AS total; ILLUSTRATE a;")
    assert any(line.split()[0] == "combine" for line in lines)
    output = [line.split() for line in lines[lines.index("output") + 1 :]]
    assert sorted(output) == [["ann", "7"], ["bo", "1"], ["group", "total"]]


def test_stores_in_a_row_share_one_scan(folder, cli):
    stores = "STORE a INTO 'a'; STORE b INTO 'b'; STORE posts INTO 'all';"
    statements = f"{GROUPS} GENERATE COUNT(posts); b = FILTER posts BY score > 1; {stores}"
    report = cli("pig", "--counters", "-e", POSTS + statements).err
    assert re.findall(r"MAP_INPUT_RECORDS=(\d+)", report) == ["3"]
    assert Path("b/part-00000").read_text() == "ann\t5\nann\t2\n"


def test_ordinary_statements_start_no_python_for_each_record(folder):
    script = """
    lines = LOAD 'posts.tsv' AS (text:chararray, score:int);
    kept = FILTER lines BY text MATCHES 'a.*' AND score % 2 == 1;
    words = FOREACH kept GENERATE FLATTEN(TOKENIZE(LOWER(text))) AS word, score / 2.0 AS half;
    sums = FOREACH (GROUP words BY SUBSTRING(word, 0, 1)) GENERATE group, AVG(words.half);
    dated = FOREACH lines GENERATE ToDate(text, 'yyyy');"""
    relations = pig._planned(script, {}).context.relations
    by_record = {name for name, r in relations.items() if any(t.needs_python for t in r.terms())}
    assert by_record == {"dated"}


@pytest.mark.slow
@pytest.mark.parametrize("script", recorded.SCRIPTS, ids=lambda path: path.stem)
def test_many_small_tasks_give_the_same_output(script, tmp_path):
    ours = recorded.ours(script, tmp_path, split_size=100, partitions=3)
    expected = recorded.expected(script)
    for name in "as_csv", "stdout":  # a header for each part, and a DUMP has no order
        if name in expected:
            ours[name], expected[name] = set(ours[name]), set(expected[name])
    assert ours == expected


@pytest.mark.slow
def test_python_on_a_large_input_runs_in_processes(tmp_path, monkeypatch):
    for module in evaluation, formats:
        monkeypatch.setattr(module, "is_large", lambda dataset: True)
    script = recorded.OWN / "udfs.pig"
    ours = recorded.ours(script, tmp_path, backend="local", workers=1)
    assert ours == recorded.expected(script)


def test_a_long_script_does_not_overflow_the_stack(run):
    steps = "posts = FOREACH posts GENERATE user, score + 1 AS score;\n" * 400
    assert run(steps + "DUMP posts;") == ["(ann,405)", "(bo,401)", "(ann,402)"]


def test_random_draws_follow_the_seed_and_not_the_engine(run):
    Path("posts.tsv").write_text("ann\t1\n" * 200)
    script = "a = FOREACH posts GENERATE RANDOM(); DUMP a;"
    draws = run(script)
    numbers = [float(line.strip("()")) for line in draws]
    assert len(set(numbers)) == 200
    assert 0 <= min(numbers) < 0.1 < 0.9 < max(numbers) < 1
    with mr.Engine(backend="inline", split_size=300):
        assert run(script) == draws
    assert run("SET mrpatterns.seed 7; " + script) != draws


def test_each_alias_is_a_dataset_in_the_librarys_types(folder):
    script = """
    posts = LOAD '$input' AS (user:chararray, score:int);
    raw = LOAD '$input';
    rich = FOREACH (GROUP posts BY user) GENERATE group, posts.score, ToDate(0L) AS at, ['k'#1];
    STORE posts INTO 'out';"""
    found = pig.relations(script, {"input": folder / "posts.tsv"})
    assert found["raw"].collect()[0] == {"fields": [b"ann", b"5"]}
    ann = found["rich"].collect()[0]
    assert list(ann) == ["group", "$1", "at", "$3"]
    assert ann["$1"] == [{"score": 5}, {"score": 2}]
    assert ann["at"] == datetime(1970, 1, 1, tzinfo=UTC)
    assert dict(ann["$3"]) == {"k": 1}
    assert not Path("out").exists()


def test_a_join_and_distinct_take_one_instant_in_two_zones_for_one_key(run):
    script = """
    noon = FOREACH posts
        GENERATE ToDate(score > 1 ? '2024-05-01T14:00+02:00' : '2024-05-01T12') AS at;
    once = DISTINCT noon;
    both = JOIN once BY at, noon BY at;
    shown = FOREACH both GENERATE GetHour(once::at), GetHour(noon::at);
    DUMP shown;"""
    assert run(script) == ["(14,14)", "(14,12)", "(14,14)"]
