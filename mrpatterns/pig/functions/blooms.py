"""BuildBloom and Bloom, on the catalog's `BloomFilter`."""

from __future__ import annotations

import base64
import functools
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.terms.core import Call, Term, by_value
from mrpatterns.pig.values.types import BOOLEAN, BYTEARRAY

if TYPE_CHECKING:
    from mrpatterns.filtering import BloomFilter


def build(name: str, terms: Sequence[Term], *settings: str) -> Term:
    """A filter of a bag's tuples, as one line to STORE. Pig's choice of hash is ignored."""
    from mrpatterns.filtering import BloomFilter

    try:
        if len(settings) == 4:
            new = functools.partial(BloomFilter, bits=int(settings[2]), hashes=int(settings[3]))
        else:
            _, capacity, error_rate = settings
            new = functools.partial(BloomFilter, int(capacity), float(error_rate))
        new()
    except ValueError:
        example = "DEFINE b BuildBloom('jenkins', '100', '0.01')"
        raise Mistake(f"DEFINE it first, as in {example}.") from None

    def saved(bag: list[tuple[Any, ...]]) -> bytes:
        bloom = new()
        for key in bag:
            bloom.add(key)
        with tempfile.TemporaryDirectory() as folder:
            bloom.save(path := Path(folder, "filter"))
            return base64.b64encode(path.read_bytes())

    return by_value(name, saved, BYTEARRAY, *terms)


def test(line: Term, keys: Sequence[Term]) -> Term:
    """Whether the filter that `build` made may have a key."""
    return Call("Bloom", _test, BOOLEAN, line, *keys)


def _test(lines: pa.Array, *keys: pa.Array) -> pa.Array:
    if not len(lines) or lines.null_count:
        return pa.nulls(len(lines), pa.bool_())
    batch = plan.batch_of({str(at): key for at, key in enumerate(keys)})
    return plan.array(_loaded(lines[0].as_py()).contains_batch(batch, batch.schema.names))


@functools.lru_cache(4)
def _loaded(line: bytes) -> BloomFilter:
    from mrpatterns.filtering import BloomFilter

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "filter")).write_bytes(base64.b64decode(line))
        return BloomFilter.load(path)
