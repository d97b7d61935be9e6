"""What users bring from data frames and PySpark gets a message that says what to write."""

import re
from collections import namedtuple

import pandas as pd
import polars as pl
import pytest

import mrcore as mr
from mrcore import field
from mrpatterns.summarization import Count

POSTS = mr.from_records([{"a": 1, "b": "ale hops"}])
LAZY = pl.LazyFrame({"a": [1]})


class Counting(mr.Job):
    def map(self, record):
        self.count += 1
        yield 0, 0


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: POSTS.select(["a", "b"]), "select('a', 'b')"),
        (lambda: POSTS.select(name for name in "ab"), "select(*names)"),
        (lambda: POSTS.drop(("a",)), "drop('a')"),
        (lambda: POSTS.select(field("a")), "write 'a'"),
        (lambda: POSTS.explode(["a"]), "explode('a')"),
        (lambda: POSTS.union([POSTS]), "union(*others)"),
        (lambda: mr.from_arrow(LAZY), "from_arrow(frame.collect())"),
        (lambda: Count()(LAZY), "from_arrow(frame.collect())"),
        (lambda: mr.from_arrow(pl.Series([1])), "from_arrow(series.to_frame())"),
        (lambda: mr.from_arrow([{"a": 1}]), "from_records(dicts)"),
        (lambda: mr.from_arrow("a.csv"), "read('a.csv')"),
        (lambda: mr.from_records({"a": [1]}), "pa.table(columns)"),
        (lambda: mr.from_records(pd.DataFrame({"a": [1]})), "from_arrow(table)"),
        (lambda: mr.read(pd.DataFrame({"a": [1]})), "from_arrow(table)"),
        (lambda: POSTS | Count().filter(field("count") > 1), "(dataset | Count(...)).filter(...)"),
        (lambda: POSTS | Counting().collect(), "(dataset | Counting(...)).collect(...)"),
        (lambda: (POSTS | Counting()).collect(), "no attribute 'count'"),
        (lambda: Count() | Count(), "dataset | Count(...) | Count(...)"),
        (lambda: POSTS.flatMap, "dataset.flat_map("),
        (lambda: POSTS.reduceByKey, 'Sum("value", by="key")'),
        (lambda: POSTS.take, "dataset.head("),
        (lambda: POSTS.toPandas, "dataset.to_pandas()"),
        (lambda: POSTS.map(lambda post: (post["a"], 1)).collect(), '{"key": key, "value": value}'),
        (lambda: POSTS.flat_map(lambda post: post["b"].split()).collect(), '{"value": value}'),
        (lambda: POSTS.flat_map(lambda post: post["b"]).collect(), "yields dicts"),
        (lambda: POSTS.map(lambda post: None).collect(), "`return` missing"),
        (lambda: mr.from_records([namedtuple("Post", "a")(1)]), "_asdict()"),
    ],
)
def test_the_message_says_what_to_write(slip, advice):
    errors = TypeError, AttributeError, mr.Error
    with mr.Engine(backend="inline", attempts=1), pytest.raises(errors, match=re.escape(advice)):
        slip()
