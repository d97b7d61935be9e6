import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.filtering import TopK, top_k
from tests.patterns.filtering import data
from tests.patterns.filtering.data import by_group, forms, numbers, run, site, sql, tables, values
from tests.support import SITES, comparable, engines


@pytest.mark.parametrize("most_combined", [100, -1])
@given(tables(), st.integers(0, 5), st.sampled_from([[], ["b"], ["a"]]), st.booleans(), st.data())
def test_each_group_gives_its_best_and_ties_go_to_the_earlier(
    most_combined, records, k, by, smallest, drawn
):
    with pytest.MonkeyPatch.context() as patch, drawn.draw(engines()):
        patch.setattr(top_k, "MOST_COMBINED", most_combined)
        best = (drawn.draw(forms())(records) | TopK(k, "a", by=by, smallest=smallest)).collect()
    expected = by_group(data.ranked(records, ["a"], [not smallest]), by)
    assert by_group(best, by) == {key: group[:k] for key, group in expected.items() if k}


@pytest.mark.parametrize("name", SITES)
def test_it_matches_duckdb(name):
    posts = site(name).posts
    query = "SELECT Id FROM posts ORDER BY Score DESC, place LIMIT 100"
    assert values(posts | TopK(100, "Score"), "Id") == sql(name, query)
    query = """SELECT Id FROM posts
        QUALIFY row_number() OVER (PARTITION BY OwnerUserId ORDER BY ViewCount, place) <= 2"""
    least = posts | TopK(2, "ViewCount", by="OwnerUserId", smallest=True)
    assert sorted(values(least, "Id")) == sorted(sql(name, query))


@pytest.mark.parametrize("memory", [None, "6KB"])
def test_each_mapper_sends_k_records_a_group(memory):
    dataset = mr.from_records(({"n": n, "group": n % 3} for n in range(5000)), splits=5)
    mappers, _ = run(dataset | TopK(4, "n", by="group"), memory=memory).stages
    assert mappers.records_shuffled == 5 * 3 * 4


@pytest.mark.parametrize("k", [90_000, 150_000, 10**30])
def test_k_may_exceed_memory_and_the_input(k):
    finished = run(numbers(200_000) | TopK(k, "n"), memory="300KB")
    assert np.array_equal(values(finished.outputs[0]), np.arange(200_000)[::-1][: min(k, 10**6)])


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="k must be a whole number"):
        TopK("Score", 10)
    with pytest.raises(ValueError, match="at least 0"):
        TopK(-1, "Score")
    with pytest.raises(TypeError, match="one flag for all"):
        TopK(1, ["Score", "Id"], smallest=[False, True])
    with pytest.raises(mr.Error, match="Did you mean 'n'"):
        (numbers(3).map(dict) | TopK(1, "N")).collect()


@given(tables(), st.integers(1, 4), st.booleans(), engines())
def test_later_fields_break_ties(records, k, smallest, engine):
    with engine:
        best = (mr.from_records(records) | TopK(k, ["b", "a"], smallest=smallest)).collect()
    assert comparable(best) == comparable(data.ranked(records, ["b", "a"], [not smallest] * 2)[:k])
