"""What a run tells of itself, as text, in Jupyter and as a page."""

import datetime
import logging
import re
from collections import Counter, namedtuple

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import mrcore as mr
from mrcore import plan
from mrcore.engine.run.history import AttemptReport, StageReport
from mrcore.inspect.attempts import attempts_of
from mrcore.inspect.timeline import MOST_ROWS, Timeline
from mrpatterns.joins import ReduceSideJoin, SkewJoin
from mrpatterns.meta import Iterate
from mrpatterns.organization import RowNumber, TotalOrderSort, Window
from mrpatterns.summarization import Count
from tests.patterns.test_phases import EXAMPLES, inputs_of


class ByUser(mr.Job):
    def map(self, record):
        mr.increment("calls", "map")
        yield record["user"], record["n"]

    def reduce(self, user, values):
        return ({"user": user, "n": n} for n in values)


def skewed(hot="bob", others=str):
    """Three records in five are one user's."""
    users = (hot if n % 5 < 3 else others(n) for n in range(500))
    return mr.from_records(({"user": user, "n": n} for n, user in enumerate(users)), splits=4)


def run_on(dataset, **settings):
    return mr.Engine(backend="inline", **settings).run(dataset)


def views(run):
    return str(run), html.fromstring(run._repr_html_()).text_content()


def says(run, pattern):
    return all(re.search(pattern, view) for view in views(run))


def labels(run):
    return [bar.text.strip() for bar in html.fromstring(run._repr_html_()).find_class("mr-bar")]


# Attempts


def test_each_attempt_has_a_label_and_each_mishap_a_sentence():
    faults = [mr.Fault("raise", task=2), mr.Fault("lose", task=1), mr.Fault("kill", stage=2)]
    run = run_on(skewed() | ByUser(), partitions=1, faults=faults)
    expected = ["1.0", "1.1#1 output lost", "1.2#1 failed", "1.2#2", "1.3"]
    expected += ["2.0#1 input lost", "1.1#2", "2.0#2 failed", "2.0#3"]
    assert [label for label in labels(run) if "…" not in label] == expected
    assert re.findall(r"\[(\d.*?) *\]", str(run)) == expected
    for sentence in [
        r"Attempt 1 at task 2 of stage 1 failed after .*: a Fault made it raise.*Attempt 2 won\.",
        r"Attempt 1 at task 1 of stage 1 was committed, .*output was lost\. Attempt 2 won\.",
        r"Attempt 1 at task 0 of stage 2 could not .*: the output of task 1 of stage 1 was gone",
    ]:
        assert says(run, sentence)


def test_a_users_error_is_told_and_a_task_that_was_left_out_has_no_winner(tmp_path):
    for name in "01":
        (tmp_path / f"{name}.txt").write_text(name)
    inverses = mr.read(tmp_path).map(lambda record: {"x": 1 / int(record["line"])})
    run = run_on(inverses, attempts=2, max_failed_maps=0.5, split_size=1)
    assert says(run, r"Attempt 2 at task 0 .* raised ZeroDivisionError.*No attempt won")
    assert says(run, r"INCOMPLETE, with 1 split left out: \S+0\.txt")


def test_a_copy_and_its_original_are_in_two_lanes():
    attempts = [
        AttemptReport(0, 0, 1, "failed", error="boom"),
        AttemptReport(0, 1, 4, "stopped"),
        AttemptReport(0, 2, 2.5, "declined", speculative=True),
        AttemptReport(0, 3, 4, "committed", speculative=True),
    ]
    run = mr.Run([], {}, [StageReport("map", 1, attempts=attempts)])
    lanes = [line for line in str(run).splitlines() if line.startswith("worker")]
    assert [re.findall(r"\[(.+?) *\]", lane) for lane in lanes] == [
        ["1.0#1 failed", "1.0#2 stopped"],
        ["1.0#3 copy"],
    ]
    assert says(run, r"Attempt 2 at task 0 of stage 1 was stopped after 3.00 s\. Attempt 3 won")
    assert says(run, "Attempt 3 at task 0 of stage 1, a speculative copy, won after 1.00 s")
    assert says(run, "The slowest was task 0 of stage 1: 3.00 s")


def test_a_worker_keeps_its_lane():
    times = [("a", 0, 1), ("b", 0, 2), ("a", 3, 4), ("b", 5, 6)]
    attempts = [AttemptReport(n, *t, "committed", worker=w) for n, (w, *t) in enumerate(times)]
    bars = Timeline(attempts_of([StageReport("map", 4, attempts=attempts)]), 80).bars
    assert {bar.label: bar.lane for bar in bars} == {"1.0": 0, "1.1": 1, "1.2": 0, "1.3": 1}


@given(st.lists(st.tuples(st.floats(0, 5), st.floats(0, 5), st.booleans()), min_size=1))
def test_bars_hold_their_labels_and_keep_the_order_of_time(drawn):
    attempts = [
        AttemptReport(task, start, start + seconds, "committed" if won else "failed")
        for task, (start, seconds, won) in enumerate(sorted(drawn))
    ]
    bars = Timeline(attempts_of([StageReport("map", len(drawn), attempts=attempts)]), 80).bars
    assert sum(len(bar.attempts) for bar in bars) == len(attempts)
    for bar in bars:
        assert bar.right - bar.left > len(bar.label)
        assert all(bar.right <= other.left for other in bars if bar.end <= other.start)


def test_a_crowded_timeline_joins_ordinary_attempts_and_keeps_its_failures():
    attempts = [AttemptReport(n, n, n + 1, "committed") for n in range(3000)]
    attempts[7].outcome = "failed"
    run = mr.Run([], {}, [StageReport("map", 3000, attempts=attempts)])
    assert labels(run) == ["stage 1 ×7", "1.7#1 failed", "stage 1 ×2,992"]


def test_forty_reducers_each_have_a_label():
    run = run_on(skewed() | ByUser(), partitions=40)
    assert {f"2.{task}" for task in range(40)} <= set(labels(run))
    assert str(run).count("worker 0") <= MOST_ROWS


def test_only_a_saved_page_tells_of_very_many_failures(tmp_path):
    attempts = [AttemptReport(n, n, n + 1, "failed") for n in range(150)]
    run = mr.Run([], {}, [StageReport("map", 150, attempts=attempts)])
    run.save(tmp_path / "run.html")
    assert says(run, "a page with 50 more")
    assert len(html.parse(tmp_path / "run.html").getroot().find_class("mr-mishap")) == 150


# Hot keys

HOT = r'The hot key "bob" has 60% of its stage\'s records, 300 of 500'
BY_USER = [ByUser(), Window({"place": RowNumber()}, by="user", order_by="n")]


@pytest.mark.parametrize("memory", ["512MB", 2000])
@pytest.mark.parametrize("partitions", [1, 3, 40])
@pytest.mark.parametrize("pattern", BY_USER, ids=["job", "pattern"])
def test_the_hot_key_is_named_with_its_share(pattern, partitions, memory):
    run = run_on(skewed() | pattern, partitions=partitions, memory=memory)
    loads = run.stages[-1].loads
    assert says(run, rf"{HOT}\. They went to task {loads.index(max(loads))} of stage 2")


@given(st.lists(st.integers(0, 4), min_size=1, max_size=60), st.sampled_from([60, 200, 10**6]))
def test_the_largest_key_is_exact_wherever_batches_end(keys, memory):
    shuffled = plan.shuffle(mr.from_records({"key": key} for key in keys), "key")
    (attempt,) = run_on(shuffled, partitions=1, memory=memory).stages[-1].attempts
    (largest,), counts = attempt.activity.largest_keys, Counter(keys)
    assert largest.records == counts[largest.key] == max(counts.values())
    assert largest.keys == len(counts)


@pytest.mark.parametrize("hot", [0, 3, 59_990, 60_000, 70_001, 99_999])
@pytest.mark.parametrize("memory", ["512MB", "24MB"])
def test_a_long_key_among_large_batches_is_counted_exactly(hot, memory):
    table = pa.table({"key": np.append(np.arange(100_000), np.full(20_000, hot))})
    run = run_on(plan.shuffle(mr.from_arrow(table), "key"), memory=memory)
    assert f"The hot key {hot} has 17% of its stage's records, 20,001 of 120,000" in str(run)


Place = namedtuple("Place", "x y")


@pytest.mark.parametrize(
    ("key", "others", "text"),
    [
        (None, str, "null"),
        (-1, int, "-1"),
        (("a", 1), lambda n: ("b", n), r"\(a, 1\)"),
        (Place(1, 2), lambda n: Place(n, n), r"\(1, 2\)"),
        (datetime.date(2024, 5, 6), lambda n: datetime.date.fromordinal(n), "2024-05-06"),
    ],
)
def test_a_hot_key_is_shown_as_it_was_yielded(key, others, text):
    assert says(run_on(skewed(key, others) | ByUser()), f"The hot key {text} has 60%")


def test_a_key_that_python_cannot_hold_does_not_fail_the_job():
    far = pa.table({"when": pa.array([2**60] * 20, pa.timestamp("us"))})
    assert says(run_on(plan.shuffle(mr.from_arrow(far), "when")), "The hot key .* has 100%")


def test_a_streaming_job_has_its_hot_key():
    lines = skewed().map(lambda record: {"line": f"{record['user']}\t{record['n']}"})
    assert says(run_on(lines | mr.Streaming("cat", "cat")), HOT)


def test_a_joins_hot_key_counts_both_sides_and_a_skew_join_has_none():
    users = mr.from_records([{"user": "bob"}] * 2)
    assert says(run_on(ReduceSideJoin("user")(skewed(), users), partitions=8), "302 of 502")
    assert "hot key" not in str(run_on(SkewJoin("user")(skewed(), users), partitions=4)).replace(
        "spread hot keys", ""
    )


@pytest.mark.parametrize("partitions", [1, 4, 40])
def test_no_key_is_hot_among_equals_or_after_a_combiner(partitions):
    even = mr.from_records({"user": n % 5, "n": n} for n in range(500))
    for dataset in even | ByUser(), skewed() | Count(by="user"):
        assert "hot key" not in str(run_on(dataset, partitions=partitions))


def test_a_key_that_a_sort_divides_evenly_is_not_hot():
    assert "hot key" not in str(run_on(skewed() | TotalOrderSort("user"), partitions=4))


# Loops


def test_a_key_that_is_hot_in_every_round_is_told_of_once():
    run = run_on(skewed() | Iterate(ByUser(), rounds=12), partitions=3)
    assert says(run, rf"{HOT}\. They went to task \d of stage \d+ \(round 1\).* hot in 12 rounds")
    assert str(run).count("hot key") == 1


def test_two_loops_keep_their_own_rounds():
    def add_one(numbers):
        return numbers.with_fields(n=mr.field("n") + 1)

    twice = mr.from_records([{"n": 0}]) | Iterate(add_one, rounds=10) | Iterate(add_one, rounds=3)
    run = run_on(twice, faults=[mr.Fault("raise", stage=13)])
    rows = re.findall(r"(?m)^ *rounds? ([\d-]+) .* stages? ([\d-]+)\b", str(run))
    assert [rounds for rounds, _ in rows] == [*"1234", "5-7", "8", "9", "10", *"123"]
    assert rows[-2] == ("2", "13") and says(run, r"task 0 of stage 13 \(round 2\) failed")
    assert says(run, "13 rounds in 2 loops") and run.outputs[0].collect() == [{"n": 13}]


# The rest


def test_spills_merges_and_counters_are_shown():
    roomy, tight = (run_on(skewed() | BY_USER[1], memory=memory) for memory in ("1MB", 3000))
    assert says(roomy, "Nothing was spilled") and says(roomy, r"MAP_INPUT_RECORDS\s*500")
    spilled = tight.counters["mrcore"]["SPILLED_RECORDS"]
    assert says(tight, rf"wrote \d+ spills of {spilled:,} records in all, and made \d+ merge")
    assert "spills  merges" in str(tight) and "spills  merges" not in str(roomy)


@pytest.mark.parametrize(
    "pattern", [*EXAMPLES, TotalOrderSort("user")], ids=lambda pattern: type(pattern).__name__
)
def test_no_view_shows_a_working_fields_inner_name(pattern):
    inputs = inputs_of(pattern)
    dataset = pattern(*inputs)
    shown = [run_on(dataset, partitions=2), dataset.explain(), mr.trace(pattern, *inputs)]
    assert not any(plan.temporary("") in repr(view) + view._repr_html_() for view in shown)


def test_a_saved_page_replaces_only_a_page(tmp_path):
    run = run_on(skewed() | ByUser())
    for _ in range(2):
        run.save(tmp_path / "new" / "run.html")
    page = html.parse(tmp_path / "new" / "run.html").getroot()
    assert re.search(HOT, page.text_content()) and page.xpath("//@src | //@href") == []
    (tmp_path / "posts.csv").write_text("Id")
    with pytest.raises(ValueError, match=r"Give an \.html file"):
        run.save(tmp_path / "posts.csv")
    assert (tmp_path / "posts.csv").read_text() == "Id"


def test_a_fault_that_meets_no_task_says_so(caplog):
    with caplog.at_level(logging.WARNING):
        run_on(skewed(), faults=[mr.Fault("kill", stage=1, task=3), mr.Fault("kill", stage=2)])
    (message,) = caplog.messages
    assert "stage=2, task=0) did not happen" in message
