"""The pattern: a reusable piece of a plan."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mrcore.api.dataset import Dataset, nodes_of
from mrcore.engine.attempt import current
from mrcore.tracebacks import hide_library_frames


class Pattern(ABC):  # noqa: B024
    """A way to make one dataset from others, applied as `pattern(*datasets)` or `data | pattern`.

    Write one as a frozen dataclass that checks its arguments in `__post_init__` and builds its
    result in `expand`, from dataset methods, other patterns and `mrcore.plan`.

    >>> from dataclasses import dataclass
    >>> from mrcore import field, from_records
    >>> @dataclass(frozen=True)
    ... class Double(Pattern):
    ...     name: str
    ...     def expand(self, dataset):
    ...         return dataset.with_fields(twice=field(self.name) * 2)
    >>> (from_records([{"n": 2}]) | Double("n")).collect()
    [{'n': 2, 'twice': 4}]
    """

    if TYPE_CHECKING:
        expand: Callable[..., Dataset]  # each pattern says how many datasets it takes
    else:

        @abstractmethod
        def expand(self, *datasets: Dataset) -> Dataset:
            """The plan for the result."""

        def __getattr__(self, name: str) -> Any:
            is_of_datasets = not name.startswith("_") and name in vars(Dataset)
            # A job's own `self.count` is another slip, which the usual message names.
            if is_of_datasets and not hasattr(type(self), name) and current().folder is None:
                kind = type(self).__name__
                raise AttributeError(
                    f"{kind} is a pattern, and {name} belongs to a dataset. Since a dot binds more "
                    f"tightly than |, write (dataset | {kind}(...)).{name}"
                    + ("(...)." if callable(vars(Dataset)[name]) else ".")
                )
            return object.__getattribute__(self, name)

        def __or__(self, other: object) -> Any:
            after = f" | {type(other).__name__}(...)" if isinstance(other, Pattern) else ""
            raise TypeError(
                "The left side of | must be a dataset. "
                f"Write dataset | {type(self).__name__}(...){after}."
            )

    @hide_library_frames
    def __call__(self, *datasets: Dataset) -> Dataset:
        nodes_of(datasets)
        _check_count(self, datasets)
        result = self.expand(*datasets)
        if not isinstance(result, Dataset):
            kind = type(result).__name__
            raise TypeError(f"{type(self).__name__} must make a Dataset, not a {kind}.")
        return result


def _check_count(pattern: Pattern, datasets: tuple[Dataset, ...]) -> None:
    signature = inspect.signature(pattern.expand)
    try:
        signature.bind(*datasets)
    except TypeError:
        name, inputs = type(pattern).__name__, list(signature.parameters)
        raise TypeError(
            f"{name} takes {' and '.join(inputs) or 'no dataset'}, and was given {len(datasets)}. "
            f"Write {name}(...)({', '.join(inputs)})."
        ) from None
