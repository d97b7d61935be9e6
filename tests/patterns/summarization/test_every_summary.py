"""What holds for all the summaries alike."""

import random
import re
from dataclasses import replace

import pyarrow as pa
import pytest

import mrcore as mr
from mrcore.testing import check_combiner
from mrpatterns import summarization as s
from tests.patterns.summarization.reference import is_nan, roughly

NUMERIC = [
    s.Sum("x"),
    s.Average("x"),
    s.Variance("x"),
    s.Variance("x", method="chan"),
    s.Variance("x", method="two-pass"),
    s.Covariance("x", "x"),
    s.Median("x"),
    s.Quantiles("x", [0.1, 0.9]),
]
AGGREGATORS = [s.Count(), s.MinMaxCount("x"), *NUMERIC]
TEXTUAL = [s.WordCount("text"), s.InvertedIndex("text", id="x")]


def each(patterns):
    return pytest.mark.parametrize("pattern", patterns, ids=lambda p: type(p).__name__)


@each([*(replace(p, by="k") for p in AGGREGATORS), s.Summarize({"n": s.Count()}, by="k"), *TEXTUAL])
def test_combining_cuts_the_records_shuffled(pattern, inline):
    records = [{"k": i % 2, "x": i % 5, "text": "pale ale"} for i in range(1000)]
    mappers, _ = inline.run(mr.from_records(records, 4) | pattern).stages
    runs = 5 if getattr(pattern, "within", ()) else 1
    assert (mappers.records_in, mappers.records_shuffled) == (1000, 4 * 2 * runs)


@pytest.mark.slow
@each(AGGREGATORS)
def test_the_combiner_is_lawful(pattern):
    check_combiner(pattern, [{"x": x} for x in (None, 1, 2, 7, -40)], examples=20)


@each(AGGREGATORS)
@pytest.mark.parametrize("values", [[None, 1, 2, 7, -40, 900], [None, 0.0, 0.1, -2.5, 1e3]])
def test_the_combiner_is_lawful_on_a_thousand_examples_at_once(pattern, values):
    """Each key is an example: a few values, which the splits and spills cut at random places."""
    draw = random.Random(0)
    records = [
        {"k": block * 50 + draw.randrange(50), "x": draw.choice(values)}
        for block in range(20)
        for _ in range(400)
    ]
    summary = replace(pattern, by="k")
    whole = (mr.from_records(records, splits=1) | summary).collect()
    assert len(whole) > 990
    for splits, memory in (37, None), (3, "20KB"):
        with mr.Engine(backend="inline", memory=memory):
            parts = (mr.from_records(records, splits) | summary).collect()
        assert parts == roughly(whole)


@each(AGGREGATORS[1:])
def test_no_values_give_a_count_of_zero_and_nulls(pattern):
    typed = pa.table({"x": pa.array([None], pa.duration("ns"))})
    for dataset in mr.from_records([]), mr.from_records([{"x": None}]), mr.from_arrow(typed):
        [record] = dataset | pattern
        assert record == {name: 0 if name == "count" else None for name in record} != {}


@each(NUMERIC)
def test_nan_is_a_value_and_not_a_null(pattern):
    [record] = mr.from_records([{"x": float("nan")}] * 2, 2) | pattern
    assert record.pop("count", 2) == 2
    assert all(map(is_nan, record.get("quantiles", record.values())))


@each(NUMERIC)
def test_text_is_an_error_that_names_the_field(pattern):
    with pytest.raises(mr.Error, match="'x' is string, not a number"):
        mr.from_records([{"x": "1"}]) | pattern


@each([*AGGREGATORS[1:], *TEXTUAL, s.Counters(by="x"), s.Summarize({"n": s.Count()}, by="x")])
def test_a_misspelt_field_is_an_error(pattern):
    records = mr.from_records([{"X": 1, "Text": "ale"}])
    for dataset in records, records.map(dict):
        with pytest.raises(mr.Error, match="Did you mean"):
            (dataset | pattern).collect()


@each(AGGREGATORS)
def test_keys_may_be_named_like_the_state(pattern):
    keys = dict.fromkeys(["value", "weight", "high", "like", "origin", "xx"], "key")
    [plain] = mr.from_records([{"x": 3}]) | pattern
    assert list(mr.from_records([{"x": 3, **keys}]) | replace(pattern, by=list(keys))) == [
        keys | plain
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda: s.Sum(mr.field("x")),
        lambda: s.Count(by=["k", "k"]),
        lambda: s.Variance("x", method="welford"),
        lambda: s.Variance("x", ddof=-1),
        lambda: s.Covariance("x", "y", weight=2),
        lambda: s.Quantiles("x", [50]),
        lambda: s.Quantiles("x", []),
        lambda: s.Summarize({}),
        lambda: s.Summarize({"n": s.Count}),
        lambda: s.Summarize({"n": s.Count(by="k")}),
        lambda: s.InvertedIndex("x", terms="("),
        lambda: s.InvertedIndex("x", terms="(a)(b)"),
        lambda: s.WordCount("x", terms=["ale"]),
        lambda: s.WordCount("x", terms=re.compile(b"ale")),
        lambda: s.Counters(by=["x", "x"]),
        lambda: s.Counters(by="x", group="mrcore"),
    ],
)
def test_bad_arguments_are_refused_at_once(make):
    with pytest.raises((TypeError, ValueError)):
        make()
