import math
from collections import Counter
from datetime import date, datetime

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.joins import AsOfJoin
from mrpatterns.stackexchange import Site
from tests.support import comparable, engines, key_order, site_folder

INLINE = mr.Engine(backend="inline")
TIMES = [
    [None, -3, 0, 1, 2, 2**40],
    [None, math.nan, -math.inf, -0.0, 0.0, 2.5],
    [None, "", "a", "b", "é"],
    [None, *(datetime(2020, 1, day) for day in (1, 2, 3))],
]


@st.composite
def two_sides(draw):
    times = st.sampled_from(draw(st.sampled_from(TIMES)))
    rows = st.tuples(st.sampled_from([None, "x", "y"]), st.sampled_from([1, 2]), times)
    return [
        [{"a": a, "b": b, "t": t, name: at} for at, (a, b, t) in enumerate(side)]
        for name in ("left", "right")
        for side in [draw(st.lists(rows, min_size=1, max_size=30))]
    ]


@given(two_sides(), st.sampled_from([[], ["a"], ["a", "b"]]), engines())
def test_it_equals_nested_loops(sides, by, engine):
    def joined(left):
        earlier = [
            right
            for right in sides[1]
            if all(None not in (left[name], right[name]) for name in [*by, "t"])
            and all(left[name] == right[name] for name in by)
            and key_order(right["t"]) <= key_order(left["t"])
        ]
        last = max(earlier, key=lambda right: (key_order(right["t"]), right["right"]), default={})
        clashing = {f"{name}_right": last.get(name) for name in "abt" if name not in by}
        return left | clashing | {"right": last.get("right")}

    with engine:
        found = AsOfJoin("t", by=by)(*(mr.from_records(side, splits=3) for side in sides)).collect()
    assert Counter(map(comparable, found)) == Counter(map(comparable, map(joined, sides[0])))


@pytest.mark.parametrize("site", ["sample", "ai-2016"])
def test_each_comment_meets_its_authors_latest_post_as_in_duckdb(site):
    site = Site(site_folder(site))
    with mr.Engine(backend="inline", split_size="200KB", partitions=3, memory="50KB"):
        comments = site.comments.select("Id", "UserId", "CreationDate")
        posts = site.posts.rename({"OwnerUserId": "UserId"}).select("UserId", "CreationDate")
        joined = AsOfJoin("CreationDate", by="UserId")(comments, posts)
        found = {record["Id"]: record["CreationDate_right"] for record in joined}
        comments, posts = comments.to_arrow(), posts.to_arrow()
    query = """select c.Id, p.CreationDate from comments c asof left join posts p
        on c.UserId = p.UserId and c.CreationDate >= p.CreationDate"""
    assert found == dict(duckdb.sql(query).fetchall())
    assert any(found.values()) and not all(found.values())


def test_ties_that_outgrow_memory_give_the_last_in_input_order():
    left = mr.from_arrow(pa.table({"t": np.repeat([1, 2, 3], 5000)}))
    right = mr.from_arrow(pa.table({"t": np.full(20_000, 2), "n": np.arange(20_000)}))
    with mr.Engine(backend="inline", memory="40KB", split_size="30KB"):
        found = Counter((record["t"], record["n"]) for record in AsOfJoin("t")(left, right))
    assert found == {(1, None): 5000, (2, 19_999): 5000, (3, 19_999): 5000}


def test_with_no_groups_the_reducers_share_the_work_and_look_back_over_empty_ranges():
    times = np.random.default_rng(0).permutation(100_000)
    left, right = (
        mr.from_arrow(pa.table({"t": times})),
        mr.from_records({"t": t} for t in [90_000, 7]),
    )
    run = mr.Engine(backend="inline", partitions=5).run(AsOfJoin("t")(left, right))
    expected = [None] * 7 + [7] * 89_993 + [90_000] * 10_000
    assert run.outputs[0].to_arrow()["t_right"].to_pylist() == expected
    assert max(run.stages[-1].loads) < 50_000


def test_a_later_filter_on_the_right_side_does_not_change_the_match():
    left = mr.from_records([{"t": 3}])
    right = mr.from_records([{"t": 1, "n": 1}, {"t": 2, "n": 2}])
    with INLINE:
        joined = AsOfJoin("t")(left, right)
        assert joined.filter(mr.field("n") == 1).collect() == []
        assert joined.filter(mr.field("t_right") == 1).collect() == []
        assert joined.filter(mr.field("t") == 3).select("n").collect() == [{"n": 2}]


def test_sides_may_be_empty_or_of_types_that_compare():
    days = mr.from_records([{"t": date(2020, 1, 2), "n": 1}])
    times = mr.from_records({"t": datetime(2020, 1, day, 12)} for day in (1, 2))
    with INLINE:
        assert [record["n"] for record in AsOfJoin("t")(times, days)] == [None, 1]
        assert [record["n"] for record in AsOfJoin("t")(times, days.limit(0))] == [None, None]
        assert AsOfJoin("t")(times.limit(0), days).collect() == []
        with pytest.raises(mr.Error, match="Give them one type"):
            AsOfJoin("t")(times, mr.from_records([{"t": "noon"}])).collect()
    with pytest.raises(ValueError, match="twice"):
        AsOfJoin("t", by="t")
