"""Skipping the splits in which no record can pass a filter, by what their source knows of them."""

from __future__ import annotations

import functools
import itertools
import operator
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Flags, batch_of, concat, numbers
from mrcore.arrays.expressions import Expression
from mrcore.arrays.expressions.tree import Call, Field
from mrcore.arrays.values.casts import cast_or_null
from mrcore.arrays.values.compare import COMPARISONS
from mrcore.engine.source import Combined, Source

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_MOST_MEMBERS = 64
"""An `isin` of more constants than this is not compared with ranges."""


def needed(
    source: Source, splits: Sequence[Any], conditions: Sequence[Expression]
) -> list[tuple[Any, bool]]:
    """Each split without the members that the conditions rule out, and whether none is left."""
    conditions = [condition for condition in conditions if condition.infallible]
    if not conditions:
        return [(split, False) for split in splits]
    members = [split.members if isinstance(split, Combined) else [split] for split in splits]
    passes = iter(_may_pass(source, list(itertools.chain(*members)), conditions))
    found = []
    for split, of_split in zip(splits, members, strict=True):
        kept = tuple(member for member in of_split if next(passes))
        found.append((Combined(kept) if kept and isinstance(split, Combined) else split, not kept))
    return found


class _Known(NamedTuple):
    """What a source knows of some splits: a record of constants, and two ends, for each."""

    splits: int
    constants: Batch | None
    ranges: Mapping[str, pa.Array]


def _may_pass(source: Source, splits: Sequence[Any], conditions: Sequence[Expression]) -> Flags:
    """Splits of which the same things are known are tested together, as one batch."""
    names = sorted({name for condition in conditions for name in condition.fields or ()})
    alike: dict[Hashable, list[Any]] = defaultdict(list)
    for at, split in enumerate(splits):
        given = source.value_ranges(split, names)
        ranges = {name: _typed(ends, name, source.schema) for name, ends in given.items()}
        constants = source.constants(split)
        fields = None if constants is None else tuple(constants.schema)
        kinds = frozenset((name, ends.type) for name, ends in ranges.items())
        alike[fields, kinds].append((at, constants, ranges))
    passes = np.ones(len(splits), np.bool_)
    for group in alike.values():
        places, records, each = zip(*group, strict=True)
        ranges = {name: pa.concat_arrays([one[name] for one in each]) for name in each[0]}
        known = _Known(len(group), None if records[0] is None else concat(records), ranges)
        for condition in conditions:
            passes[list(places)] &= _may_hold(condition, known)
    return passes


def _typed(ends: Any, name: str, schema: pa.Schema | None) -> pa.Array:
    """A range in its field's type, where that type decides what a constant beside it means."""
    ends = ends if isinstance(ends, pa.Array) else pa.array(ends)
    kind = schema.field(name).type if schema is not None and name in schema.names else ends.type
    decides = pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    return cast_or_null(ends, kind) if decides else ends


def _may_hold(condition: Expression, known: _Known) -> Flags:
    """For each split: False only if the condition is sure to hold for no record."""
    constants, unknown = known.constants, np.ones(known.splits, np.bool_)
    if constants is not None and set(condition.fields or ()) <= set(constants.schema.names):
        return numbers(condition.mask(constants))
    if not isinstance(condition, Call):
        return unknown
    symbol, first, last = condition.operator, condition.operands[0], condition.operands[-1]
    if symbol == "&":
        return _may_hold(first, known) & _may_hold(last, known)
    if symbol == "|":
        return _may_hold(first, known) | _may_hold(last, known)
    if symbol in COMPARISONS and last.fields == frozenset():
        return _may_compare(first, symbol, last, known)
    if symbol in COMPARISONS and first.fields == frozenset():
        return _may_compare(last, _MIRRORED[symbol], first, known)
    if symbol == "may_match" and isinstance(first, Field):
        keys, ends = condition.settings[0], known.ranges.get(first.name)
        return unknown if keys is None or ends is None else keys.may_overlap(ends)
    if symbol == "isin":
        values = condition.settings[0].values
        if len(values) <= _MOST_MEMBERS and None not in values:
            each = (_may_compare(first, "==", value, known) for value in values)
            return functools.reduce(operator.or_, each, ~unknown)
    return unknown


def _may_compare(field: Any, symbol: str, constant: Any, known: _Known) -> Flags:
    """Whether `field symbol constant` may hold for a value within the field's range."""
    ends = known.ranges.get(field.name) if isinstance(field, Field) else None
    floats = ends is not None and pa.types.is_floating(ends.type)
    # A range leaves out NaN, which differs from everything.
    if ends is None or pa.types.is_nested(ends.type) or (floats and symbol == "!="):
        return np.ones(known.splits, np.bool_)
    batch = batch_of({field.name: ends})
    no_bound = numbers(ends.is_null(nan_is_null=True))

    def at_either_end(comparison: Expression) -> Flags:
        holds: Flags = numbers(comparison.mask(batch)) | no_bound
        either: Flags = holds[::2] | holds[1::2]
        return either

    if symbol == "==":
        return at_either_end(field <= constant) & at_either_end(field >= constant)
    compare, _ = COMPARISONS[symbol]
    return at_either_end(compare(field, constant))
