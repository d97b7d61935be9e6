import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import plan
from mrpatterns.filtering import Distinct
from tests.patterns.filtering.data import by_group, forms, run, shuffled, site, sql, tables, values
from tests.support import SITES, comparable, engines


@given(tables(), st.sampled_from([["a"], ["b", "a"], None]), forms(), engines())
def test_the_first_record_of_each_key_is_kept(records, fields, form, engine):
    records = records if fields else [{"a": r["a"], "b": r["b"]} for r in records]
    with engine:
        kept = (form(records) | Distinct(fields)).collect()
    by = fields or ["a", "b"]
    assert by_group(kept, by) == {key: group[:1] for key, group in by_group(records, by).items()}


@given(engines())
def test_whole_records_are_equal_whichever_batch_typed_them(engine):
    records = [{"a": 1}, {"b": [2], "a": 1}, {"a": 1.0, "b": None}, {"a": 1, "b": [2.0]}, {"a": 3}]
    dataset = mr.from_records([{"at": at} for at in range(5)], splits=5)
    with engine:
        kept = (dataset.map(lambda record: records[record["at"]]) | Distinct()).collect()
    expected = [{"a": 1, "b": None}, {"a": 1, "b": [2]}, {"a": 3, "b": None}]
    assert len(kept) == 3 and set(comparable(kept)) == set(comparable(expected))


def test_records_that_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(plan, "hash_keys", lambda batch, by: np.zeros((2, len(batch)), np.uint64))
    dataset = mr.from_records(({"n": n} for n in [3, 1, 3, 2, 1]), splits=2)
    assert values(dataset | Distinct()) == [3, 1, 2]


def test_a_later_select_does_not_change_what_is_compared():
    dataset = mr.from_records([{"n": 1, "m": 1}, {"n": 1, "m": 2}])
    assert values((dataset | Distinct()).select("n")) == [1, 1]


@pytest.mark.parametrize("name", SITES)
def test_it_matches_duckdb(name):
    comments = site(name).comments
    query = "SELECT arg_min(Id, place) FROM comments GROUP BY UserId"
    assert sorted(values(comments | Distinct("UserId"), "Id")) == sorted(sql(name, query))
    pairs = comments.select("PostId", "UserId") | Distinct()
    query = "SELECT PostId FROM (SELECT DISTINCT PostId, UserId FROM comments)"
    assert sorted(values(pairs, "PostId")) == sorted(sql(name, query))


@pytest.mark.parametrize("fields", ["n", None])
def test_each_mapper_sends_one_record_a_key(fields):
    dataset = mr.from_records(({"n": n % 7} for n in range(1000)), splits=4)
    assert shuffled(run(dataset | Distinct(fields))) == 4 * 7


def test_no_fields_is_refused():
    with pytest.raises(ValueError, match="at least one field"):
        Distinct([])
