"""Pickles of single values, which stay small where a value's class cannot be imported."""

from __future__ import annotations

import contextlib
import io
import pickle
from collections import defaultdict
from functools import cached_property
from typing import Any

from mrcore.errors import Error

_BY_NAME = b"L"
"""Begins a pickle that only names the owner's classes. An ordinary one begins with byte 128."""


class Pickling:
    """`dumps` and `loads` for processes that all have the same `owner`, such as a job.

    A class from a script or a notebook travels with the owner, so a value need only name it.
    Otherwise every value would carry the code of its class.
    """

    def __init__(self, owner: object) -> None:
        self._owner = owner
        self._not_importable: set[type] = set()

    def dumps(self, value: Any) -> bytes:
        if type(value) not in self._not_importable:
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
                data = pickle.dumps(value, 5)
                if b"__main__" not in data:  # another process has another main module
                    return data
            self._not_importable.add(type(value))
        file = io.BytesIO()
        file.write(_BY_NAME)
        try:
            self._pickler(file, 5).dump(value)
        except (pickle.PicklingError, TypeError) as error:
            raise Error(f"A value must be one that can be pickled: {error}.") from None
        return file.getvalue()

    def loads(self, data: bytes) -> Any:
        if not data.startswith(_BY_NAME):
            return pickle.loads(data)
        return self._unpickler(io.BytesIO(data[1:])).load()

    @cached_property
    def _classes(self) -> dict[str, type]:
        """The classes that pickling the owner meets, but for any two that share a name."""
        import cloudpickle

        found: dict[str, set[type]] = defaultdict(set)

        class Finder(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, item: Any) -> Any:
                if isinstance(item, type):
                    found[f"{item.__module__}.{item.__qualname__}"].add(item)
                return super().reducer_override(item)

        # An owner that cannot be pickled is only ever used in one process.
        with contextlib.suppress(pickle.PicklingError, TypeError):
            Finder(io.BytesIO(), 5).dump(self._owner)
        return {name: kinds.pop() for name, kinds in found.items() if len(kinds) == 1}

    @cached_property
    def _pickler(self) -> type[pickle.Pickler]:
        import cloudpickle

        names = {id(kind): name for name, kind in self._classes.items()}

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, item: Any) -> str | None:
                return names.get(id(item))

        return Pickler

    @cached_property
    def _unpickler(self) -> type[pickle.Unpickler]:
        classes = self._classes

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, name: str) -> type:
                return classes[name]

        return Unpickler
