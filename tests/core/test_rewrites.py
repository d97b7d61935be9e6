import pytest

import mrcore as mr
from mrcore import field, plan
from mrpatterns.summarization import MinMaxCount


@pytest.fixture
def posts():
    return mr.from_records([{"Id": n, "Body": "x" * 99, "Tags": ["a", "b"]} for n in range(20)])


def test_a_filter_moves_ahead_of_an_explode_and_a_shuffle(posts):
    late = plan.shuffle(posts.explode("Tags"), "Tags").filter(field("Id") < 3).select("Id")
    text = late.explain()
    assert text.index("filter(") < text.index("explode(") < text.index("shuffle")
    assert "reads Id, Tags from" in text
    assert mr.Engine(backend="inline").run(late).stages[0].records_shuffled == 6


def test_a_filter_that_can_fail_stays_behind_the_one_that_guards_it(posts):
    guarded = posts.filter(field("Id") != 0).filter(6 // field("Id") == 3)
    assert [record["Id"] for record in guarded] == [2]


def test_a_python_function_gets_every_field_unless_select_comes_first(posts):
    assert "reads Id, Body, Tags from" in posts.map(dict).select("Id").explain()
    assert "reads Id from" in posts.select("Id").map(dict).explain()


def test_a_map_after_a_shuffle_joins_its_reducer(posts):
    summary = (posts | MinMaxCount("Id")).with_fields(span=field("max") - field("min"))
    assert "MinMaxCount.reduce → with_fields(span) → store" in summary.explain()
    assert len(mr.Engine(backend="inline").run(summary).stages) == 2
