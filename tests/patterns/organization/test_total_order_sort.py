import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.engine.run.driver import Driver
from mrpatterns.filtering import Filter, Sample
from mrpatterns.organization import Binning, Hierarchy, Shuffle, TotalOrderSort, total_order_sort
from mrpatterns.stackexchange import Site
from tests.patterns.filtering.data import forms, numbers, ranked, run, site, sql, tables, values
from tests.support import SAMPLE, SITES, comparable, engines

ROWS = np.arange(100_000)
RANDOM = np.random.default_rng(0).permutation(100_000)


@given(tables(40), st.lists(st.booleans(), min_size=1, max_size=2), forms(), engines())
def test_it_is_a_stable_sort(records, descending, form, engine):
    fields = ["a", "b"][: len(descending)]
    with engine:
        result = (form(records) | TotalOrderSort(fields, descending=descending)).collect()
    assert comparable(result) == comparable(ranked(records, fields, descending))


@pytest.mark.parametrize("name", SITES)
def test_it_matches_duckdb(name):
    posts = site(name).posts
    query = "SELECT Id FROM posts ORDER BY Score DESC, place"
    assert values(posts | TotalOrderSort("Score", descending=True), "Id") == sql(name, query)
    query = "SELECT Id FROM posts ORDER BY LastEditDate DESC NULLS LAST, Title NULLS LAST, place"
    ordered = posts | TotalOrderSort(["LastEditDate", "Title"], descending=[True, False])
    assert values(ordered, "Id") == sql(name, query)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(
    "keys", [np.where(RANDOM % 2, 50_000, RANDOM), ROWS * 0, ROWS], ids=["half", "all", "sorted"]
)
def test_reducers_stay_balanced_whatever_the_ties(keys, descending):
    ordered = numbers(100_000, key=keys) | TotalOrderSort("key", descending=descending)
    finished = run(ordered, partitions=16, split_size="400KB")
    loads = finished.stages[-1].loads
    assert len(loads) == 16 and max(loads) < 1.1 * 100_000 / 16
    expected = np.argsort(-keys if descending else keys, kind="stable")
    assert np.array_equal(values(finished.outputs[0]), expected)


def test_the_sample_is_bounded_and_fair_to_uneven_splits(monkeypatch):
    monkeypatch.setattr(total_order_sort, "SAMPLE", 4000)
    small = mr.from_records(({"n": -n} for n in range(1500)), splits=3)
    finished = run(numbers(100_000).union(small) | TotalOrderSort("n"), partitions=8)
    assert sum(stage.records_out for stage in finished.stages[:-1]) <= 4000
    assert max(finished.stages[-1].loads) < 1.4 * 101_500 / 8


def test_part_files_are_in_order(tmp_path):
    (numbers(999) | TotalOrderSort("n", descending=True)).write(tmp_path / "sorted")
    parts = [values(mr.read(path)) for path in sorted(tmp_path.glob("sorted/part-*"))]
    assert len(parts) == 3 and min(map(len, parts)) > 330
    assert [n for part in parts for n in part] == list(range(998, -1, -1))


def test_a_function_before_it_runs_once_a_record():
    def counted(record):
        mr.increment("test", "calls")
        return record

    assert run(numbers(50).map(counted) | TotalOrderSort("n")).counters["test"] == {"calls": 50}


@pytest.mark.parametrize(
    "pattern",
    [
        TotalOrderSort("Score"),
        Shuffle(),
        Sample(n=5),
        Binning({"good": mr.field("Score") > 0}),
        lambda posts: Hierarchy("answers", "Id", "ParentId")(posts, posts.select("ParentId")),
    ],
)
def test_working_fields_send_no_source_looking_for_them(pattern, monkeypatch):
    monkeypatch.setattr(Driver, "infer", lambda *_: pytest.fail("it looked for more fields"))
    result = pattern(Site(SAMPLE).posts).select("Id")
    assert "Body" not in str(result.explain()) and result.count() > 0


def test_a_later_filter_keeps_the_order():
    result = numbers(100) | TotalOrderSort("n", descending=True) | Filter(mr.field("n") < 3)
    assert values(result) == [2, 1, 0]


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="1 flags for 2 fields"):
        TotalOrderSort(["a", "b"], descending=[True])
    with pytest.raises(TypeError, match="descending is"):
        TotalOrderSort("a", descending="no")
    with pytest.raises(ValueError, match="at least one field"):
        TotalOrderSort([])
    with pytest.raises(mr.Error, match="Did you mean 'n'"):
        numbers(3) | TotalOrderSort("N")
