"""Finding the terms of texts, for `WordCount` and `InvertedIndex`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore.plan import Batch, array, numbers
from mrpatterns._common import check_regex
from mrpatterns.summarization._values import Numbers

Terms = str | re.Pattern[str] | Callable[[str], Iterable[str]] | None

_WORD = re.compile(r"\w+")
_SPACED = bytes(b if b > 127 or _WORD.match(chr(b)) else ord(" ") for b in range(256)).lower()
"""For `bytes.translate`: ASCII letters to lower case, and ASCII outside words to spaces."""


def check_terms(terms: Terms) -> None:
    if isinstance(terms, str | re.Pattern):
        if check_regex("terms", terms).groups > 1:
            raise ValueError("terms may capture one group at most. Write the others as (?:...).")
    elif terms is not None and not callable(terms):
        raise TypeError(f"terms takes a regular expression or a function, not {terms!r}.")


def find_terms(batch: Batch, field: str, terms: Terms) -> tuple[Numbers, Numbers, pa.Array]:
    """The row and the code of each occurrence, and the distinct terms that the codes stand for."""
    texts = batch[field].cast(pa.string()) if batch[field].type == pa.null() else batch[field]
    if terms is None and pa.types.is_list(texts.type):
        lists = texts
    elif texts.type != pa.string():
        raise mr.Error(f"Field {field!r} is {texts.type}, not text. Use `field(...).cast(str)`.")
    elif terms is None:
        lists = _words(texts)
    else:
        find = terms if callable(terms) else re.compile(terms).findall
        found = [_listed(None if text is None else find(text)) for text in texts.to_pylist()]
        try:
            lists = pa.array(found, pa.list_(pa.string()))
        except pa.ArrowTypeError as error:
            raise mr.Error(f"Each term from the terms function must be text. {error}.") from None
    sizes = np.where(numbers(lists.is_valid()), numbers(pc.list_value_length(lists)), 0)
    coded = lists.flatten().cast(pa.string()).dictionary_encode(null_encoding="encode")
    codes, distinct = numbers(coded.indices), coded.dictionary
    real = (numbers(distinct.is_valid()) & (numbers(pc.binary_length(distinct)) > 0))[codes]
    return np.repeat(np.arange(len(lists)), sizes)[real], codes[real], distinct


def _listed(found: Iterable[str] | None) -> list[str]:
    if type(found) is list:
        return found
    if isinstance(found, str) or not isinstance(found, Iterable | None):
        raise mr.Error(f"The terms function must return a list of terms, not {found!r}.")
    return [] if found is None else list(found)


def _words(texts: pa.Array) -> pa.Array:
    r"""What `\w+` finds in Python, in lower case. Only text beyond ASCII has to go through it."""
    beyond = numbers(texts.is_valid()) & ~numbers(pc.string_is_ascii(texts))
    if beyond.any():
        mask = array(beyond)
        spaced = [" ".join(_WORD.findall(text)).lower() for text in texts.filter(mask).to_pylist()]
        texts = pc.replace_with_mask(texts, mask, pa.array(spaced, pa.string()))
    valid, offsets, data = pa.concat_arrays([texts]).buffers()  # a copy, without a slice's rest
    buffers = [valid, offsets, pa.py_buffer(bytes(data or b"").translate(_SPACED))]
    return pc.ascii_split_whitespace(pa.Array.from_buffers(pa.string(), len(texts), buffers))
