import pytest
from lxml import html

import mrcore as mr
from mrcore import plan
from mrcore.engine.run.history import StageReport
from mrpatterns.joins import Join, ReduceSideJoin
from mrpatterns.summarization import Count
from tests.core.inspect.examples import Words, lines


def look(element):
    return dict(declaration.split(":") for declaration in element.get("style").split(";"))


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


def test_the_inputs_of_a_join_stand_side_by_side_with_no_help_from_styles():
    page = html.fromstring(ReduceSideJoin("line")(lines("a"), lines("b")).explain()._repr_html_())
    (table,) = page.xpath("//table")
    assert [cell.findtext("div") for cell in table.xpath("tr/td")] == [
        "merge from stage 1",
        "merge from stage 2",
    ]
    assert table.getnext().text.startswith("reduce-side join")


def test_the_plan_of_a_small_join_reads_its_right_side_once_as_the_run_does():
    joined = Join("line")(lines("a", "b"), lines("b").with_fields(n=mr.field("line").length()))
    run = mr.Engine(backend="inline").run(joined)
    assert len(joined.explain().stages) == len(run.stages) == 2
    assert "load from stage 1" in joined.explain()


def test_a_run_reports_its_stages_counters_and_loads():
    run = mr.Engine(backend="inline", partitions=2).run(lines("a bb c d") | Words())
    title, _, mappers, reducers = repr(run).splitlines()[:4]
    counter = repr(run).split("\n\n")[-1].splitlines()[1]
    assert f"{plan.format_size(run.stages[0].bytes_shuffled)} shuffled" in title
    assert (mappers.split()[:4], reducers.split()[:3]) == (["1", "1", "1", "4"], ["2", "2", "4"])
    assert counter.split() == ["words", "distinct", "4"]
    page = html.fromstring(run._repr_html_())
    rows = page.xpath("//table[tr/th = 'reducer']/tr[td]")
    assert [row.xpath("td/text()") for row in rows] == [["0", "1"], ["1", "3"]]
    short, long = (float(look(row.find("td/span"))["width"][:-2]) for row in rows)
    assert long == pytest.approx(3 * short, 0.01)


def test_the_loads_of_many_reducers_show_the_busiest_of_each_few():
    loads = [900 if reducer == 57 else 1 for reducer in range(100)]
    run = mr.Run([], {}, [StageReport("reduce", 100, reduces=True, loads=loads)])
    rows = html.fromstring(run._repr_html_()).xpath("//table[tr/th = 'reducers']/tr[td]")
    assert len(rows) == 15 and rows[8].xpath("td/text()") == ["56-62", "900"]


def test_a_run_with_nothing_to_do_has_a_report(engine):
    run = engine.run(engine.run(lines("a")).outputs[0])
    assert repr(run) == "Run: 0 stages, 0 B shuffled, 0.00 s"
    assert "0 stages" in run._repr_html_()
