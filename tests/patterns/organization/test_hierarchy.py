import json

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import mrcore as mr
from mrcore import plan
from mrpatterns.filtering import Filter
from mrpatterns.organization import Hierarchy
from tests.patterns.filtering import data
from tests.patterns.filtering.data import forms, numbers, ranked, run, site, sql
from tests.support import SITES, comparable, engines, key_order


@st.composite
def families(draw):
    """Parents and children whose keys are alike, and whose field `at` has different types."""
    keys = st.sampled_from(draw(st.sampled_from(data.COLUMNS)))
    pairs = st.lists(st.tuples(keys, st.sampled_from([None, 1, 2])), max_size=20)
    parents = [{"a": a, "b": b, "at": at} for at, (a, b) in enumerate(draw(pairs))]
    return parents, [{"x": x, "y": y, "at": str(at)} for at, (x, y) in enumerate(draw(pairs))]


@given(families(), st.integers(1, 2), st.sampled_from([None, False, True]), forms(), engines())
def test_it_equals_a_nested_loop(family, width, descending, form, engine):
    def belongs(child, parent):
        pairs = [(parent["a"], child["x"]), (parent["b"], child["y"])][:width]
        return all(a is not None and key_order(a) == key_order(x) for a, x in pairs)

    parents, children = family
    order = {} if descending is None else {"order_by": "y", "descending": descending}
    nest = Hierarchy("kids", ["a", "b"][:width], ["x", "y"][:width], **order)
    finished = engine.run(nest(form(parents), form(children)))
    children = ranked(children, ["y"], [descending]) if order else children
    expected = [p | {"kids": [c for c in children if belongs(c, p)]} for p in parents]
    result = sorted(finished.outputs[0].collect(), key=lambda parent: parent["at"])
    assert comparable(result) == comparable(expected)
    orphans = sum(not any(belongs(child, parent) for parent in parents) for child in children)
    assert finished.counters["Hierarchy"] == {"orphaned kids": orphans}


@given(engines())
def test_children_may_differ_in_their_fields(engine):
    kinds = [{"n": 0, "a": 1}, {"b": ["x"], "n": 0}, {"a": 2.5, "n": 0}, {"a": 4}]
    children = mr.from_records(({"at": n} for n in range(4)), 4).map(lambda r: kinds[r["at"]])
    with engine:
        (parent,) = Hierarchy("kids", "n", "n")(numbers(1), children).collect()
    assert parent["kids"] == [{"a": None, "b": None} | kind for kind in kinds[:3]]


def threads(name):
    posts, comments = site(name).posts, site(name).comments
    posts = Hierarchy("comments", "Id", "PostId", order_by="CreationDate")(posts, comments)
    questions, answers = (posts | Filter(mr.field("PostTypeId") == kind) for kind in (1, 2))
    return Hierarchy("answers", "Id", "ParentId", order_by="CreationDate")(questions, answers)


def from_xml(path):
    def record(element):
        return {**element.attrib, **{field.tag: list(map(record, field)) for field in element}}

    return list(map(record, etree.parse(path).getroot()))


READERS = {
    "xml": from_xml,
    "jsonl": lambda path: list(map(json.loads, path.read_text().splitlines())),
    "parquet": lambda path: pq.ParquetFile(path).read().to_pylist(),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SITES if name != "economics-2012"])
def test_threads_have_the_counts_that_stack_exchange_computed(name, tmp_path):
    nested = threads(name)
    mr.Engine.current().run(*(nested.sink(tmp_path / f"threads.{kind}") for kind in READERS))
    ids = sql(name, "SELECT Id FROM posts WHERE PostTypeId = 1 ORDER BY Id")
    for kind, read in READERS.items():
        questions = read(tmp_path / f"threads.{kind}")
        assert sorted(int(question["Id"]) for question in questions) == ids
        for question in questions:
            assert len(question["answers"]) == int(question["AnswerCount"])
            posts = [question, *question["answers"]]
            assert all(len(post["comments"]) == int(post["CommentCount"]) for post in posts)
            for children in [question["answers"], *(post["comments"] for post in posts)]:
                dates = [child["CreationDate"] for child in children]
                assert dates == sorted(dates)


@pytest.mark.parametrize("name", SITES)
def test_it_matches_duckdb(name):
    nest = Hierarchy("comments", "Id", "PostId", order_by="Score", descending=True)
    posts = nest(site(name).posts.select("Id"), site(name).comments.select("Id", "PostId", "Score"))
    query = """SELECT [p.Id] || ARRAY(SELECT c.Id FROM comments c WHERE c.PostId = p.Id
        ORDER BY c.Score DESC NULLS LAST, c.place) FROM posts p ORDER BY p.Id"""
    lists = [[post["Id"], *(comment["Id"] for comment in post["comments"])] for post in posts]
    assert sorted(lists) == sql(name, query)


def test_many_parents_of_one_key_come_in_small_batches():
    def sizes(task, batches):
        yield plan.batch_of({"size": np.array([len(batch["kids"].flatten()) for batch in batches])})

    nested = Hierarchy("kids", "key", "key")(*[numbers(1000, key=np.zeros(1000))] * 2)
    found = data.values(run(plan.map_partitions(sizes, nested)).outputs[0], "size")
    assert sum(found) == 1000 * 1000 and max(found) < 10_000


@pytest.mark.parametrize(
    ("known", "message"),
    [(True, "can never be equal"), (False, "'n' is int64 and key 'parent' is string")],
)
def test_text_never_matches_numbers(known, message):
    children = mr.from_records([{"parent": "1"}])
    with pytest.raises(mr.Error, match=message):
        Hierarchy("kids", "n", "parent")(
            numbers(3), children if known else children.map(dict)
        ).count()


def test_mistakes_are_named():
    with pytest.raises(mr.Error, match="have a field 'n'"):
        Hierarchy("n", "n", "n")(numbers(1), numbers(1))
    with pytest.raises(mr.Error, match="Did you mean 'n'"):
        Hierarchy("kids", "n", "N")(numbers(1), numbers(1).map(dict)).collect()
    with pytest.raises(ValueError, match="equally many"):
        Hierarchy("kids", ["a", "b"], "a")
    with pytest.raises(ValueError, match="needs order_by"):
        Hierarchy("kids", "a", "a", descending=True)
