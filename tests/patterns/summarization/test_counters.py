from collections import Counter

import pytest
from hypothesis import given

import mrcore as mr
from mrpatterns.stackexchange import Site, us_state
from mrpatterns.summarization import Counters
from tests.patterns.summarization.reference import BY, mixed, tables
from tests.support import SAMPLE, engines


@given(tables(), BY, engines())
def test_records_pass_unchanged_and_each_is_counted_once(records, by, engine):
    def name(record):
        keys = [record[field] for field in by or ""]
        return ", ".join("null" if key is None else str(key) for key in keys) or "records"

    run = engine.run(mr.from_records(records) | Counters(by=by, group="seen"))
    assert run.outputs[0].collect() == records
    assert run.counters.get("seen", {}) == Counter(map(name, records))


def test_users_by_state_with_no_shuffle(inline):
    users = Site(SAMPLE).users
    states = users.with_fields(state=lambda user: us_state(user["Location"]))
    run = inline.run((states | Counters(by="state")).select("Id"))
    assert run.counters["state"] == Counter(us_state(user["Location"]) or "null" for user in users)
    assert len(run.counters["state"]) > 5
    assert [(stage.reduces, stage.records_shuffled) for stage in run.stages] == [(False, 0)]


def test_a_later_filter_does_not_change_the_counts(inline):
    counted = mr.from_records([{"x": 1}, {"x": 2}]) | Counters(by="x")
    assert inline.run(counted.filter(mr.field("x") == 1)).counters["x"] == {"1": 1, "2": 1}


def test_equal_keys_share_a_counter(inline):
    run = inline.run(mixed([1, 0], [1.0, -0.0, 0.5]) | Counters(by="x"))
    assert run.counters["x"] == {"0": 2, "0.5": 1, "1": 2}


@pytest.mark.parametrize("splits", [1, 4])
def test_too_many_counters_is_an_error_that_points_to_count(splits):
    with pytest.raises(mr.Error, match="the Count pattern"):
        (mr.from_records([{"x": x} for x in range(200)], splits) | Counters(by="x")).collect()
