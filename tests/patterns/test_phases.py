"""A pattern's `map`, `combine` and `reduce` are what really runs, so a subclass can change them."""

import dataclasses
import inspect

import numpy as np
import pytest

import mrcore as mr
from mrcore import plan
from mrpatterns import filtering, joins, organization, summarization

PHASES = {"map", "combine", "reduce"}
ENGINE = mr.Engine(backend="inline", partitions=2)
POSTS = mr.from_records(
    ({"Id": n, "user": n % 3, "score": n % 5, "text": "pale ale" + " " * n} for n in range(30)),
    splits=3,
)
USERS = mr.from_records([{"user": 0}, {"user": 0}, {"user": 1}], splits=2)
BLOOM = filtering.BloomFilter(10)
OF_A_FIELD = "ApproxCountDistinct Average Collect CountDistinct Median MinMaxCount Sum Variance"

EXAMPLES = [
    *(getattr(summarization, name)("score", by="user") for name in OF_A_FIELD.split()),
    summarization.ApproxQuantiles("score", [0.5]),
    summarization.Quantiles("score", [0.5]),
    summarization.Count(by="user"),
    summarization.Counters(by="user"),
    summarization.Covariance("Id", "score"),
    summarization.InvertedIndex("text"),
    summarization.Summarize({"posts": summarization.Count()}, by="user"),
    summarization.Pivot("score", summarization.Count(), by="user"),
    summarization.WordCount("text"),
    filtering.BloomFiltering("user", BLOOM),
    filtering.Distinct(),
    filtering.Distinct("user"),
    filtering.Grep("text", "ale"),
    filtering.NearDistinct("text"),
    filtering.Sample(n=2),
    filtering.TopK(2, "score"),
    organization.Binning({"good": mr.field("score") > 2}),
    organization.ConnectedComponents("user", "score"),
    organization.Hierarchy("users", "user", "user"),
    organization.Shuffle(),
    organization.Split({"a": 0.5, "b": 0.5}, "user"),
    organization.Window({"n": organization.RowNumber()}, by="user"),
    organization.Window({"n": organization.RowNumber()}, order_by="score"),
    joins.AsOfJoin("user"),
    joins.BloomJoin("user", how="semi"),
    joins.CartesianProduct(),
    joins.CompositeJoin("user"),
    joins.ReduceSideJoin("user", how="semi"),
    joins.ReplicatedJoin("user"),
    joins.SkewJoin("user", how="semi"),
]
ONLY_SOME_PHASES = [
    (filtering.Sample(0.5), {"map"}),
    (filtering.Sample(0.5, weight="score"), {"map"}),
    (filtering.Sample(0.5, by="user"), {"map", "reduce"}),
    (joins.ReduceSideJoin("user", how="full"), {"map", "reduce"}),
]


def phases_of(kind):
    return {phase for phase in PHASES if hasattr(kind, phase)}


def with_overrides(pattern, overrides):
    kind = type(f"My{type(pattern).__name__}", (type(pattern),), overrides)
    fields = dataclasses.fields(pattern)
    return kind(**{field.name: getattr(pattern, field.name) for field in fields})


def inputs_of(pattern):
    inputs = [POSTS, USERS][: len(inspect.signature(pattern.expand).parameters)]
    if isinstance(pattern, joins.CompositeJoin):
        inputs = [side | joins.Bucket("user", 2) for side in inputs]
    return inputs


def result_of(pattern):
    return ENGINE.run(pattern(*inputs_of(pattern))).outputs[0].collect()


def test_every_pattern_with_a_phase_has_an_example():
    modules = filtering, joins, organization, summarization
    kinds = [getattr(module, name) for module in modules for name in module.__all__]
    patterns = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, mr.Pattern)]
    assert set(filter(phases_of, patterns)) == set(map(type, EXAMPLES))


@pytest.mark.parametrize(
    ("pattern", "phases"),
    [*((pattern, phases_of(pattern)) for pattern in EXAMPLES), *ONLY_SOME_PHASES],
    ids=lambda value: type(value).__name__,
)
def test_a_subclasss_phases_are_called(pattern, phases):
    def counting(phase):
        def method(self, *arguments, **options):
            called.add(phase)
            return getattr(type(pattern), phase)(self, *arguments, **options)

        return method

    called = set()
    subclass = with_overrides(pattern, {phase: counting(phase) for phase in phases_of(pattern)})
    assert result_of(subclass) == result_of(pattern)
    assert called == phases


def test_a_word_count_with_its_own_reducer():
    class CommonWords(summarization.WordCount):
        def reduce(self, groups):
            counts = super().reduce(groups)
            return counts.filter(plan.array(plan.numbers(counts["count"]) > 1))

    texts = mr.from_records([{"text": "pale ale"}, {"text": "ale"}], splits=2)
    assert (texts | CommonWords("text")).collect() == [{"word": "ale", "count": 2}]


def test_a_join_whose_mapper_drops_a_key_of_one_side():
    class WithoutUserZero(joins.ReduceSideJoin):
        def map(self, tag, batch):
            return super().map(tag, batch) & np.where(tag, plan.numbers(batch["user"]) != 0, True)

    assert {post["user"] for post in result_of(WithoutUserZero("user"))} == {1}


def test_a_skew_join_spreads_a_key_over_the_reducers_of_the_engine_that_runs_it():
    votes = mr.from_records({"user": 1} for _ in range(900))
    run = mr.Engine(backend="inline", partitions=3).run(joins.SkewJoin("user")(votes, USERS))
    assert max(run.stages[-1].loads) < 400
