import gzip
import json

import mrcore as mr
from mrcore import field, plan
from mrcore.inspect import peek
from mrpatterns.meta import Workflow, merge_jobs
from mrpatterns.summarization import Count, Counters
from tests.core.inspect.examples import Words, lines


def shown(dataset):
    return [
        " ".join(line.split()) for line in dataset._repr_mimebundle_()["text/plain"].splitlines()
    ]


def test_a_small_input_shows_its_records_even_after_a_shuffle():
    assert shown(lines(*"aba") | Count(by="line")) == [
        "Dataset: 2 records, 2 fields",
        "line count",
        "a 2",
        "b 1",
    ]


def test_stored_cached_and_written_results_show_their_records(engine, tmp_path):
    counts = lines("ale ale") | Words()
    cached = counts.cache()
    run = engine.run(counts, cached, counts.sink(tmp_path / "out.parquet"))
    for dataset in [*run.outputs, cached]:
        assert shown(dataset)[-1] == "ale 2"


def test_only_the_first_records_are_shown_and_the_rest_are_counted():
    text = shown(lines(*map(str, range(25))))
    assert text[2:] == [*map(str, range(10)), "… 15 more rows"]


def test_the_users_python_is_never_called():
    calls = []

    def called(record):
        calls.append(record)
        return record

    class Own(mr.Source):
        splits = read = lambda self, *arguments: called([])

    data = lines("a")
    for dataset in [
        data.map(called),
        data.with_fields(copy=called),
        mr.read(Own()),
        plan.defer(called, data),
        plan.defer(lambda: called(data)),
        plan.defer(lambda _: data.map(called), data, like=data),
    ]:
        assert shown(dataset)[-2].startswith("No preview")
    assert calls == []


def test_a_map_only_plan_shows_the_start_of_a_large_file(large):
    text = shown(large.filter(field("n") > 6).select("n"))
    assert text[1:4] == ["n", "7", "8"]
    assert text[-1].startswith("From the start of a large input")
    assert "gives no records" in shown(large.filter(field("n") > 49_000))[-2]


def test_a_shuffle_of_a_large_file_shows_only_its_fields(large, tmp_path):
    typed = mr.read(tmp_path / "numbers.csv", types={"n": int})
    text = shown(typed | Count(by="n"))
    assert text[:4] == ["Dataset: 2 fields", "field type", "n int64", "count int64"]
    assert "need a run over a large input" in text[4]


def test_only_the_start_of_a_large_compressed_file_is_read(large, tmp_path):
    path = tmp_path / "packed.csv.gz"
    path.write_bytes(gzip.compress((tmp_path / "numbers.csv").read_bytes()))
    assert shown(mr.read(path).select("n"))[1:4] == ["n", "0", "1"]


def test_large_json_shows_its_start_only_if_it_is_lines(large, tmp_path):
    records = [{"n": n} for n in range(9000)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)) + "\n{")
    (tmp_path / "a.json").write_text(json.dumps(records))
    assert shown(mr.read(tmp_path / "a.jsonl"))[1:4] == ["n", "0", "1"]
    assert "read through" in shown(mr.read(tmp_path / "a.json"))[-2]


def test_a_step_of_a_workflow_is_not_run(tmp_path):
    step = Workflow(tmp_path / "flow").step("counts", lines("a") | Count())
    assert "only as it runs" in shown(step)[-2]


def test_a_preview_fills_no_cache(engine):
    counted = (lines("a", "a") | Counters(by="line", group="seen")).cache()
    assert shown(counted)[2:] == ["a", "a"]
    assert engine.run(counted).counters["seen"] == {"a": 2}


def test_each_of_merged_jobs_shows_its_own_records():
    jobs = merge_jobs(lines(*"aab"), {"all": Count(), "each": Count(by="line")})
    assert (shown(jobs["all"])[2:], shown(jobs["each"])[2:]) == (["3"], ["a 2", "b 1"])


def test_a_slow_run_is_given_up(monkeypatch):
    monkeypatch.setattr(peek, "SECONDS", -1)
    assert "it takes over" in shown(lines("a"))[-2]


def test_bad_input_is_told_and_not_raised(tmp_path):
    (path := tmp_path / "bad.jsonl").write_text('{"a": 1}\n{"a": \n')
    assert "bad.jsonl" in shown(mr.read(path))[-2]
