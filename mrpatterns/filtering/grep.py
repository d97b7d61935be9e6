"""The records whose text matches a regular expression."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._common import check_regex


@dataclass(frozen=True)
class Grep(mr.Pattern):
    r"""The records whose text matches a regular expression, in their order.

    >>> posts = mr.from_records([{"Title": "Dry hops"}, {"Title": "Shops"}, {"Title": None}])
    >>> (posts | Grep("Title", r"\bhops?\b")).collect()
    [{'Title': 'Dry hops'}]

    Args:
        field: A field of text. Null matches nothing.
        regex: What to look for anywhere in the text, as `re.search` does. Flags go in the regex, as
            `(?i)`, or come with a compiled one.

    Cost: mappers only. Nothing is shuffled or held. It is fastest with a long plain part in the
    regex, and slowest with a lookaround or a backreference, which only Python can search for.

    See also: `Filter` takes any condition, and `InvertedIndex` lists the records with each word.

    SQL: `SELECT * FROM posts WHERE regexp_matches(Title, '\bhops?\b')`

    Pig: `FILTER posts BY Title MATCHES '.*\\bhops?\\b.*'`
    """

    field: str
    regex: str | re.Pattern[str]

    def __post_init__(self) -> None:
        plan.field_names([self.field])
        check_regex("regex", self.regex)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        python = plan.texts.needs_python(re.compile(self.regex))
        name = f"Grep({self.field}, {self.regex!r})"
        return plan.keep(dataset, self.map, reads=self.field, name=name, python=python)

    def map(self, batch: Batch) -> npt.NDArray[np.bool_]:
        """Which records to emit."""
        texts = batch[self.field]
        if texts.type not in (pa.string(), pa.null()):
            raise mr.Error(f"Grep needs text, and field {self.field!r} is {texts.type}.")
        return plan.texts.search(texts.cast(pa.string()), re.compile(self.regex))
