"""Skipping the splits in which no record can pass a filter, by what their source knows of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, batch_of
from mrcore.arrays.expressions import Expression
from mrcore.arrays.expressions.tree import Call, Field
from mrcore.arrays.values.casts import cast_or_null
from mrcore.arrays.values.compare import COMPARISONS
from mrcore.engine.source import Combined, Source

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_MOST_MEMBERS = 64
"""An `isin` of more constants than this is not compared with ranges."""


def needed(source: Source, split: Any, conditions: Sequence[Expression]) -> tuple[Any, bool]:
    """The split without the members that the conditions rule out, and whether that is all of it."""
    conditions = [condition for condition in conditions if condition.infallible]
    if not conditions:
        return split, False
    if not isinstance(split, Combined):
        return split, not _may_pass(source, split, conditions)
    kept = tuple(member for member in split.members if _may_pass(source, member, conditions))
    return (Combined(kept), False) if kept else (split, True)


def _may_pass(source: Source, split: Any, conditions: Sequence[Expression]) -> bool:
    names = sorted({name for condition in conditions for name in condition.fields or ()})
    given = source.value_ranges(split, names)
    ranges = {name: _typed(ends, name, source.schema) for name, ends in given.items()}
    constants = source.constants(split)
    return all(_may_hold(condition, constants, ranges) for condition in conditions)


def _typed(ends: Any, name: str, schema: pa.Schema | None) -> pa.Array:
    """A range in its field's type, where that type decides what a constant beside it means."""
    ends = ends if isinstance(ends, pa.Array) else pa.array(ends)
    kind = schema.field(name).type if schema is not None and name in schema.names else ends.type
    decides = pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    return cast_or_null(ends, kind) if decides else ends


def _may_hold(
    condition: Expression, constants: Batch | None, ranges: Mapping[str, pa.Array]
) -> bool:
    """False only if the condition is sure to hold for no record."""
    if constants is not None and set(condition.fields or ()) <= set(constants.schema.names):
        return bool(condition.mask(constants).true_count)
    if not isinstance(condition, Call):
        return True
    symbol = condition.operator
    if symbol in ("&", "|"):
        each = (_may_hold(operand, constants, ranges) for operand in condition.operands)
        return all(each) if symbol == "&" else any(each)
    if symbol in COMPARISONS:
        left, right = condition.operands
        if right.fields == frozenset():
            return _may_compare(left, symbol, right, ranges)
        if left.fields == frozenset():
            return _may_compare(right, _MIRRORED[symbol], left, ranges)
    if symbol == "may_match" and isinstance(key := condition.operands[0], Field):
        keys, ends = condition.settings[0], ranges.get(key.name)
        return keys is None or ends is None or bool(keys.may_overlap(ends))
    if symbol == "isin":
        values = condition.settings[0].values
        if len(values) <= _MOST_MEMBERS and None not in values:
            return any(_may_compare(condition.operands[0], "==", v, ranges) for v in values)
    return True


def _may_compare(field: Any, symbol: str, constant: Any, ranges: Mapping[str, pa.Array]) -> bool:
    """Whether `field symbol constant` may hold for a value within the field's range."""
    ends = ranges.get(field.name) if isinstance(field, Field) else None
    if ends is None or ends.null_count or pa.types.is_nested(ends.type):
        return True
    batch = batch_of({field.name: ends})
    if pa.types.is_floating(ends.type) and (symbol == "!=" or ends.is_nan().true_count):
        return True  # a range leaves out NaN, which differs from everything

    def at_either_end(comparison: Expression) -> bool:
        return bool(comparison.mask(batch).true_count)

    if symbol == "==":
        return at_either_end(field <= constant) and at_either_end(field >= constant)
    compare, _ = COMPARISONS[symbol]
    return at_either_end(compare(field, constant))
