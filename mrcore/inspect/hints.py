"""What to tell someone whose function of records has a misspelt name, or has met a null."""

from __future__ import annotations

from collections.abc import Iterator
from types import FrameType
from typing import Any

from mrcore.errors import near_miss

_MOST_FIELDS = 1000
"""A larger dict is no record."""


def hint(error: BaseException, frame: FrameType, record: Any) -> str:
    """A sentence on the likely cause, or none. `frame` is the last of the user's."""
    if isinstance(error, KeyError) and error.args and isinstance(error.args[0], str):
        return _missing_field(error.args[0], frame, record)
    if isinstance(error, TypeError | AttributeError) and "NoneType" in str(error):
        if getattr(error, "mr_label", "") == "Key":
            return "This key, or one of its values, may be null: `map` can leave those out."
        return _null_fields(frame, record)
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, dict) and (meant := near_miss(error.name, _names(error.obj))):
            return f"A record is a dict, so write [{meant!r}] and not .{error.name}."
        texts = [name for name in _names(record) if isinstance(record[name], str)]
        if error.obj is record and hasattr(str, error.name) and texts:
            return f"A record is a dict, so take a field first, as in [{texts[0]!r}].{error.name}."
        return _did_you_mean(error.name, dir(error.obj))
    if type(error) is NameError and error.name:
        return _did_you_mean(error.name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins])
    return ""


def fields_named(frame: FrameType, record: Any) -> list[str]:
    """The fields of a record that a function's code names."""
    return [name for name in _names(record) if name in frame.f_code.co_consts]


def _null_fields(frame: FrameType, record: Any) -> str:
    nulls = [repr(name) for name in fields_named(frame, record) if record[name] is None]
    if not nulls:
        return ""
    return f"In this record, {' and '.join(nulls)} {'is' if len(nulls) == 1 else 'are'} null."


def _missing_field(name: str, frame: FrameType, record: Any) -> str:
    for candidate in _records_in_reach(frame, record):
        if name not in candidate and (meant := _did_you_mean(name, _names(candidate))):
            return meant
    # A key that the code does not name is data, which was looked up in some other dict.
    if (names := _names(record)) and name not in names and name in frame.f_code.co_consts:
        more = ", …" if names[30:] else "."
        return f"The record's fields are {', '.join(map(repr, names[:30]))}{more}"
    return ""


def _records_in_reach(frame: FrameType, record: Any) -> Iterator[dict[Any, Any]]:
    """A reducer has no record of its own, but its values may be records."""
    return (value for value in [record, *frame.f_locals.values()] if isinstance(value, dict))


def _names(record: Any) -> list[str]:
    if not isinstance(record, dict) or len(record) > _MOST_FIELDS:
        return []
    return [name for name in record if isinstance(name, str)]


def _did_you_mean(name: str, known: list[str]) -> str:
    meant = near_miss(name, known)
    return f"Did you mean {meant!r}?" if meant and meant != name else ""
