"""Taking a Python value as it is now: as a copy, or as a pickle that any worker can load."""

from __future__ import annotations

import datetime
import decimal
import functools
import io
import itertools
import pickle
import sys
import uuid
import weakref
from collections import Counter, defaultdict
from typing import Any

from mrcore.errors import Error

ATOMS = frozenset(
    {type(None), bool, int, float, str, bytes, decimal.Decimal, uuid.UUID}
    | {datetime.date, datetime.datetime, datetime.time, datetime.timedelta}
)
"""The common types whose values cannot change."""


class Frozen(bytes):
    """A value that has been pickled already."""


def snapshot(value: Any, name: str) -> Any:
    """The value of a field, safe from later changes. Copying is quicker, where that is enough."""
    kind, only_atoms = type(value), ATOMS.issuperset
    if kind in ATOMS:
        return value
    if kind is list or kind is tuple:
        if only_atoms(map(type, value)):
            return value[:]
        are_tuples = set(map(type, value)) == {tuple}
        if are_tuples and only_atoms(map(type, itertools.chain.from_iterable(value))):
            return value[:]
    is_dict = kind in (dict, Counter, defaultdict)
    if is_dict and only_atoms(map(type, value)) and only_atoms(map(type, value.values())):
        return value.copy()
    return Frozen(pickled(value, name))


def thawed(values: list[Any]) -> list[Any]:
    """The values that some snapshots stand for."""
    return [pickle.loads(value) if type(value) is Frozen else value for value in values]


def pickled(value: Any, name: str) -> bytes:
    """`dumps` for the value of a field."""
    try:
        return value if type(value) is Frozen else dumps(value)
    except (pickle.PicklingError, TypeError, RecursionError) as error:
        raise Error(
            f"Field {name!r} holds a {type(value).__name__}, which cannot be pickled: {error}. "
            "Give the field plain data instead, such as a list or text."
        ) from None


def all_pickled(values: list[Any], name: str) -> list[bytes]:
    """`pickled` for each value. Numbers and text need none of its checks."""
    if set(map(type, values)) <= {bool, int, float, str}:
        return list(map(pickle.dumps, values))
    return [pickled(value, name) for value in values]


def dumps(value: Any) -> bytes:
    """As `pickle.dumps`, but also for lambdas, and for the classes of a script or a notebook."""
    try:
        data = pickle.dumps(value, 5)
        if b"__main__" not in data:  # another process has another main module
            return data
    except (pickle.PicklingError, AttributeError):
        pass
    import cloudpickle

    pickler = _pickler_of_values(cloudpickle)(file := io.BytesIO(), 5)
    pickler.dump(value)
    return file.getvalue()


_definitions: weakref.WeakKeyDictionary[type, tuple[str, bytes]] = weakref.WeakKeyDictionary()
"""For each class that cannot be imported: the id by which cloudpickle knows it, and its pickle."""


@functools.cache
def _pickler_of_values(cloudpickle: Any) -> Any:
    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            # Left to itself, cloudpickle would take a class apart and rebuild it for each value.
            if not isinstance(value, type) or _can_be_imported(value):
                return super().reducer_override(value)
            if value not in _definitions:
                class_id = cloudpickle.cloudpickle._get_or_create_tracker_id(value)
                _definitions[value] = class_id, cloudpickle.dumps(value)
            return _known_class, _definitions[value]

    return Pickler


def _can_be_imported(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    return kind.__module__ != "__main__" and getattr(module, kind.__qualname__, None) is kind


def _known_class(class_id: str, definition: bytes) -> Any:
    from cloudpickle.cloudpickle import _DYNAMIC_CLASS_TRACKER_BY_ID

    known = _DYNAMIC_CLASS_TRACKER_BY_ID.get(class_id)
    return pickle.loads(definition) if known is None else known
