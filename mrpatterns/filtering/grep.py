"""The records whose text matches a regular expression."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batches, Task
from mrpatterns._common import check_regex


@dataclass(frozen=True)
class Grep(mr.Pattern):
    r"""The records in whose text field `re.search` finds the regex, in their order.

    Null matches nothing. Flags go in the regex, as `(?i)`, or come with a compiled one.

    >>> posts = mr.from_records([{"Title": "Dry hops"}, {"Title": "Shops"}, {"Title": None}])
    >>> (posts | Grep("Title", r"\bhops?\b")).collect()
    [{'Title': 'Dry hops'}]

    Cost: mappers only. Nothing is shuffled or held.

    SQL: `SELECT * FROM posts WHERE regexp_matches(Title, '\bhops?\b')`

    Pig: `FILTER posts BY Title MATCHES '.*\\bhops?\\b.*'`
    """

    field: str
    regex: str | re.Pattern[str]

    def __post_init__(self) -> None:
        plan.field_names([self.field])
        check_regex("regex", self.regex)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        return plan.map_partitions(
            self.map,
            dataset,
            name=f"Grep({self.field}, {self.regex!r})",
            python=not self._is_literal(),  # `re` holds the GIL, so it needs processes
            infer=True,
            reads=[self.field],
            passes=True,
            filters=[0],
        )

    def map(self, task: Task, batches: Batches) -> Batches:
        for batch in batches:
            texts = batch[self.field]
            if pa.types.is_null(texts.type):
                yield batch[:0]
            elif pa.types.is_string(texts.type):
                yield batch.filter(self._matches(texts))
            else:
                raise mr.Error(f"Grep needs text, and field {self.field!r} is {texts.type}.")

    def _matches(self, texts: pa.Array) -> pa.Array:
        # Arrow's regexes differ from Python's (its \w is ASCII), so it only gets plain words.
        if self._is_literal():
            return pc.match_substring_regex(texts, self.regex)  # faster than `match_substring`
        search = re.compile(self.regex).search
        found = [text is not None and search(text) is not None for text in texts.to_pylist()]
        return plan.array(np.array(found, np.bool_))

    def _is_literal(self) -> bool:
        return isinstance(self.regex, str) and bool(re.fullmatch(r"[\w ]+", self.regex))
