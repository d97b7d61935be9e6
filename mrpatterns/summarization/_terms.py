"""Finding the terms of texts, for `WordCount` and `InvertedIndex`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._common import check_regex

Terms = str | re.Pattern[str] | Callable[[str], Iterable[str]] | None


def check_terms(terms: Terms) -> None:
    if isinstance(terms, str | re.Pattern):
        if check_regex("terms", terms).groups > 1:
            raise ValueError("terms may capture one group at most. Write the others as (?:...).")
    elif terms is not None and not callable(terms):
        raise TypeError(f"terms takes a regular expression or a function, not {terms!r}.")


def find_terms(batch: Batch, field: str, terms: Terms) -> plan.texts.Terms:
    texts = batch[field].cast(pa.string()) if batch[field].type == pa.null() else batch[field]
    if terms is None and pa.types.is_list(texts.type):
        return plan.texts.items(texts)
    if texts.type != pa.string():
        raise mr.Error(f"Field {field!r} is {texts.type}, not text. Use `field(...).cast(str)`.")
    if terms is None:
        return plan.texts.words(texts)
    find = terms if callable(terms) else re.compile(terms).findall
    found = [_listed(None if text is None else find(text)) for text in texts.to_pylist()]
    try:
        return plan.texts.items(pa.array(found, pa.list_(pa.string())))
    except pa.ArrowTypeError as error:
        raise mr.Error(f"Each term from the terms function must be text. {error}.") from None


def _listed(found: Iterable[str] | None) -> list[str]:
    if type(found) is list:
        return found
    if isinstance(found, str) or not isinstance(found, Iterable | None):
        raise mr.Error(f"The terms function must return a list of terms, not {found!r}.")
    return [] if found is None else list(found)
