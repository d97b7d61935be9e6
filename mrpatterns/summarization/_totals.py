"""A total that cannot wrap: the state of `Sum` and `Average`.

It is `high * 2**32 + low`. Floats and decimals are all in `low`. Where batches of integers meet
batches of floats, both halves become floats, and still stand for the same total.
"""

from __future__ import annotations

import pyarrow as pa

from mrcore.plan import Groups, array
from mrpatterns.summarization._values import Numbers, filled, halves, is_time, only, present


def start(values: pa.Array) -> dict[str, pa.Array]:
    """The total of each value alone. A time counts as the duration since 1970."""
    if not is_time(values) and not pa.types.is_integer(values.type):
        return {"high": pa.nulls(len(values)), "low": values}
    kind = pa.duration(values.type.unit) if is_time(values) else pa.int64()
    return _state(*halves(filled(values)), present(values), kind)


def merge(groups: Groups) -> dict[str, pa.Array]:
    high, low = groups.sum("high"), groups.sum("low")
    if not is_whole(low):
        return {"high": high, "low": low}
    carry, rest = halves(filled(low))
    return _state(filled(high) + carry, rest, present(low), low.type)


def is_whole(low: pa.Array) -> bool:
    return is_time(low) or bool(pa.types.is_integer(low.type))


def as_floats(high: pa.Array, low: pa.Array) -> Numbers:
    return filled(high) * 2.0**32 + filled(low)


def _state(high: Numbers, low: Numbers, valid: Numbers, kind: pa.DataType) -> dict[str, pa.Array]:
    return {"high": array(high).view(kind), "low": only(valid, array(low).view(kind))}
