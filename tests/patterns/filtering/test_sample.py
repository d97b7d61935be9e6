import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.filtering import Sample
from mrpatterns.organization import Shuffle
from tests.patterns.filtering import data
from tests.patterns.filtering.data import by_group, forms, numbers, run, shuffled, tables, values
from tests.support import comparable, engines

SIZES = st.sampled_from(
    [{"fraction": f} for f in (0, 0.3, 0.6, 1)] + [{"n": n} for n in (0, 3, 30)]
)


def assert_near(counts, expected):
    """Pearson's statistic is within four deviations of what chance gives."""
    statistic = ((np.array(counts) - expected) ** 2 / expected).sum()
    assert statistic < len(counts) + 4 * math.sqrt(2 * len(counts))


@given(tables(), SIZES, st.sampled_from([[], ["a"]]), st.data())
def test_a_seed_gives_the_same_records_however_it_is_run(records, size, by, drawn):
    options = {"key": st.sampled_from([None, "b"]), "weight": st.sampled_from([None, "at"])}
    sample = Sample(**size, by=by, seed=5, **drawn.draw(st.fixed_dictionaries(options)))
    expected = (mr.from_records(records) | sample).collect()
    with drawn.draw(engines()):
        result = (drawn.draw(forms())(records) | sample).collect()
    assert by_group(result, by) == by_group(expected, by)
    assert len(set(comparable(result)) & set(comparable(records))) == len(result)


@given(tables(), SIZES, forms(), engines())
def test_each_stratum_gives_n_records_or_its_share(records, size, form, engine):
    with engine:
        sampled = by_group((form(records) | Sample(**size, by="a")).collect(), ["a"])
    for key, group in by_group(records, ["a"]).items():
        share = min(size["n"], len(group)) if "n" in size else size["fraction"] * len(group)
        assert math.floor(share) <= len(sampled.get(key, [])) <= math.ceil(share)


def test_three_can_be_drawn_from_ten_splits_of_one():
    dataset = mr.from_records(({"n": n} for n in range(10)), splits=10)
    assert len(set(values(dataset | Sample(n=3)))) == 3


def test_a_fraction_is_uniform_in_order_and_unshuffled():
    finished = run(numbers(100_000) | Sample(0.1), split_size=8000)
    kept = np.array(values(finished.outputs[0]))
    assert shuffled(finished) == 0 and (np.diff(kept) > 0).all()
    assert abs(len(kept) - 10_000) < 4 * math.sqrt(9000)
    assert_near(np.bincount(kept // 1000), 100)
    assert_near(np.bincount(kept % 1000), 10)  # the place within a split


def test_n_is_uniform_and_each_mapper_sends_n():
    finished = run(numbers(100_000) | Sample(n=5000), split_size=200_000)
    kept = np.array(values(finished.outputs[0]))
    assert len(set(kept)) == 5000 and shuffled(finished) == 4 * 5000
    assert_near(np.bincount(kept // 1000), 50)


def test_every_subset_is_equally_likely():
    rows = np.arange(25_000)
    kept = numbers(25_000, trial=rows // 5) | Sample(n=2, by="trial")
    pairs = np.sort(np.reshape(values(kept), (-1, 2)) % 5)
    counts = Counter(map(tuple, pairs))
    assert len(counts) == 10
    assert_near(list(counts.values()), 500)


def test_small_strata_are_rounded_without_bias():
    kept = numbers(30_000, group=np.arange(30_000) // 3) | Sample(0.1, by="group")
    assert abs(kept.count() - 3000) < 4 * math.sqrt(10_000 * 0.3 * 0.7)


def test_a_stratum_may_exceed_memory():
    dataset = numbers(20_000, group=np.arange(20_000) % 2)
    result = run(dataset | Sample(0.25, by="group"), memory="30KB", partitions=1).outputs[0]
    assert values(result, "group") == [0] * 2500 + [1] * 2500


@pytest.mark.parametrize("scale", [1, 1e-310, 1e300])
@pytest.mark.parametrize("size", [{"n": 1, "by": "trial"}, {"fraction": 0.2}])
def test_chances_follow_the_weights(size, scale):
    rows = np.arange(50_000)
    dataset = numbers(50_000, trial=rows // 5, weight=rows % 5 * scale)
    counts = np.bincount(np.array(values(dataset | Sample(**size, weight="weight"))) % 5)
    assert counts[0] == 0
    assert_near(counts[1:], np.array([1000, 2000, 3000, 4000]))


def test_null_weights_are_never_drawn():
    assert values(numbers(3, weight=[None, 2, 0]) | Sample(n=3, weight="weight")) == [1]


def test_seeds_and_patterns_draw_independently():
    first, second = (set(values(numbers(4000) | Sample(0.5, seed=seed))) for seed in (0, 2**32))
    front = set(values(numbers(4000) | Shuffle())[:2000])
    assert 880 < len(first & second) < 1120 and 880 < len(first & front) < 1120


def test_tables_sampled_by_key_still_join():
    site = data.site("ai-2016")
    posts = set(values(site.posts | Sample(0.3, key="Id"), "Id"))
    comments = values(site.comments | Sample(0.3, key="PostId"), "PostId")
    assert comments == [post for post in values(site.comments, "PostId") if post in posts] != []
    assert 0.25 < len(posts) / site.posts.count() < 0.35


def test_a_function_before_it_runs_once_a_record():
    def counted(record):
        mr.increment("test", "calls")
        return record

    finished = run(numbers(50).map(counted) | Sample(0.5, weight="n"))
    assert finished.counters["test"] == {"calls": 50}


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf, "2"])
def test_a_bad_weight_is_an_error(weight):
    with pytest.raises(mr.Error, match=r"Weights must be .* 'w'|'w' is string, not a number"):
        (mr.from_records([{"w": weight}]) | Sample(n=1, weight="w")).collect()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fraction": 0.5, "n": 1},
        {"fraction": 10},
        {"fraction": math.nan},
        {"n": -1},
        {"n": 0.5},
    ],
)
def test_a_bad_size_is_refused(options):
    with pytest.raises((ValueError, TypeError), match=r"fraction|n must"):
        Sample(**options)
