import pytest
from lxml import html

import mrcore as mr
from mrcore import plan
from mrcore.inspect import report
from mrcore.runtime.report import AttemptReport, StageReport
from mrpatterns.joins import ReduceSideJoin
from mrpatterns.summarization import Count
from tests.core.inspect.examples import Words, lines


def test_a_plan_is_text_that_names_where_each_input_comes_from():
    text = ReduceSideJoin("line")(lines("a") | Count(by="line"), lines("b")).explain()
    assert isinstance(text, str)
    assert [stage.after for stage in text.stages] == [(), (), (1,), (2, 3)]
    assert "merge from stage 3 + merge from stage 2 → reduce-side join" in text
    assert "sends its records to 1 reducer, through a combiner" in text


def test_what_is_planned_later_waits_for_all_that_it_is_planned_from():
    data = lines("a")
    text = plan.defer(lambda *_: data, lines("b") | Count(), lines("c"), like=data).explain()
    assert [stage.after for stage in text.stages] == [(), (), (1,), (2, 3)]
    said = ["planned from its result" in " ".join(stage.notes) for stage in text.stages]
    assert said == [False, True, True, False]
    assert "cannot be shown yet" in plan.defer(lambda same: same, data).explain()


def test_the_picture_of_a_plan_has_each_step_once_and_stages_in_columns():
    page = html.fromstring((lines("a").rename({"line": "x → y"}) | Count()).explain()._repr_html_())
    steps = [[s.text for s in level.find_class("mr-step")] for level in page.find_class("mr-level")]
    assert steps == [
        ["read records in memory", "rename(x → y)", "Count.map", "shuffle"],
        ["merge from stage 1", "Count.reduce", "store"],
    ]


def test_a_run_reports_its_stages_counters_and_loads():
    run = mr.Engine(backend="inline", partitions=2).run(lines("a bb c d") | Words())
    title, _, mappers, reducers, _, counter = repr(run).splitlines()
    assert f"{plan.format_size(run.stages[0].bytes_shuffled)} shuffled" in title
    assert (mappers.split()[:4], reducers.split()[:3]) == (["1", "1", "1", "4"], ["2", "2", "4"])
    assert counter.split() == ["words", "distinct", "4"]
    page = html.fromstring(run._repr_html_())
    bars = page.xpath("//rect[starts-with(title, 'reducer')]")
    assert [bar.text_content() for bar in bars] == ["reducer 0: 1 record", "reducer 1: 3 records"]
    assert float(bars[1].get("height")) == pytest.approx(3 * float(bars[0].get("height")), 0.01)


def test_the_timeline_tells_attempts_apart_and_keeps_those_that_overlap_in_lanes():
    attempts = [
        AttemptReport(0, 0, 1, "failed"),
        AttemptReport(0, 1, 4, "stopped"),
        AttemptReport(0, 3, 4, "committed", speculative=True),
    ]
    run = mr.Run([], {}, [StageReport("map", 1, attempts=attempts)], ["a.csv:0-9"])
    failed, stopped, copy = html.fromstring(run._repr_html_()).xpath("//rect[title]")
    assert len({bar.get("fill") for bar in (failed, stopped, copy)}) == 3
    assert copy.get("stroke-dasharray") and not stopped.get("stroke-dasharray")
    assert failed.get("y") == stopped.get("y") != copy.get("y")
    assert "attempts: 1 failed, 1 stopped, 1 speculative" in repr(run)
    assert "INCOMPLETE, with 1 split left out: a.csv:0-9" in repr(run)


def test_a_crowded_timeline_keeps_its_failures():
    attempts = [AttemptReport(n, n, n + 1, "committed") for n in range(report.MOST_BARS + 1)]
    attempts[7].outcome = "failed"
    page = html.fromstring(mr.Run([], {}, [StageReport("map", 1, attempts=attempts)])._repr_html_())
    assert [title.split(":")[0] for title in page.xpath("//rect/title/text()")] == [
        "all tasks",
        "task 7",
    ]


def test_a_run_with_nothing_to_do_has_a_report(engine):
    run = engine.run(engine.run(lines("a")).outputs[0])
    assert repr(run) == "Run: 0 stages, 0 B shuffled, 0.00 s"
    assert "0 stages" in run._repr_html_()
