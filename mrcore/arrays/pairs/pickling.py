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
        self._first_way: dict[type, int] = {}

    def dumps(self, value: Any) -> bytes:
        """Tries the three picklers from the quickest on, and remembers which one a class needs."""
        for way in range(self._first_way.get(type(value), 0), 2):
            try:
                data = self._by_name(self._pickler, value) if way else pickle.dumps(value, 5)
                if b"__main__" not in data:  # another process has another main module
                    return data
            except (pickle.PicklingError, AttributeError, TypeError):
                pass
            self._first_way[type(value)] = way + 1
        try:
            return self._by_name(self._cloud_pickler, value)
        except (pickle.PicklingError, TypeError) as error:
            raise Error(f"A value must be one that can be pickled: {error}.") from None

    @staticmethod
    def _by_name(pickler: type[pickle.Pickler], value: Any) -> bytes:
        file = io.BytesIO()
        pickler(file, 5).dump(value)
        return _BY_NAME + file.getvalue()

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
                    module = item.__module__.replace("__main__", "")
                    found[f"{module}.{item.__qualname__}"].add(item)
                return super().reducer_override(item)

        # An owner that cannot be pickled is only ever used in one process.
        with contextlib.suppress(pickle.PicklingError, TypeError):
            Finder(io.BytesIO(), 5).dump(self._owner)
        return {name: kinds.pop() for name, kinds in found.items() if len(kinds) == 1}

    @cached_property
    def _pickler(self) -> type[pickle.Pickler]:
        return self._naming_classes(pickle.Pickler)

    @cached_property
    def _cloud_pickler(self) -> type[pickle.Pickler]:
        """For a value that holds code, such as a lambda."""
        import cloudpickle

        return self._naming_classes(cloudpickle.Pickler)

    def _naming_classes(self, base: Any) -> type[pickle.Pickler]:
        names = {id(kind): name for name, kind in self._classes.items()}

        class Pickler(base):  # type: ignore[misc]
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
