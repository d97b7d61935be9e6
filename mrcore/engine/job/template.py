"""A `Job` as it was when it joined a plan. Each attempt at a task gets its own copy."""

from __future__ import annotations

import contextlib
import copy
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

from mrcore.arrays.pairs.pickling import Pickling
from mrcore.engine.job import slips


@dataclass(frozen=True)
class Template:
    job: Any
    class_attributes: list[tuple[type, str, Any]]
    """The data of the job's own classes: each owner, name and value."""
    methods: frozenset[str]
    """The methods that the job has written for itself."""
    types: pa.Schema | None
    has_reducers: bool
    names_its_class: bool
    """Whether its code may reach class attributes otherwise than through `self`."""

    @classmethod
    def of(cls, job: Any, base: type, types: pa.Schema | None) -> Template:
        """`base` is the class `Job`, which lives above the engine."""
        classes = [kind for kind in type(job).__mro__ if kind not in base.__mro__]
        methods = frozenset(
            name
            for name in slips.METHODS
            if getattr(getattr(job, name), "__func__", None) is not getattr(base, name)
        )
        names = slips.names_in_code(classes)
        slips.check_methods(job, classes, names, sorted(set(slips.METHODS) - methods))
        copied: dict[int, Any] = {}  # shared, so that two names for one object stay so
        try:
            own = copy.deepcopy(job, copied)
        except TypeError as error:
            raise TypeError(
                f"{type(job).__name__} cannot be copied for each task: {error}. "
                "Open files, locks and connections in `setup`."
            ) from None
        ways_in = {"type", "__class__", "cls", *(kind.__name__ for kind in classes)}
        attributes = list(_class_attributes(classes, copied))
        return cls(own, attributes, methods, types, job.partitions != 0, bool(names & ways_in))

    def defines(self, method: str) -> bool:
        return method in self.methods

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "pickling"}

    @cached_property
    def pickling(self) -> Pickling:
        return Pickling(self.job)

    @contextlib.contextmanager
    def attempt(self, phase: str) -> Iterator[Any]:
        """A copy of the job that has been set up, and shares no attribute with any other."""
        copied: dict[int, Any] = {}
        job = copy.deepcopy(self.job, copied)
        if not hasattr(type(job), "phase"):
            vars(job).setdefault("phase", phase)
        with contextlib.ExitStack() as undo:
            for owner, name, value in self.class_attributes:
                own = copy.deepcopy(value, copied)
                if self.names_its_class:  # as in `Words.counts[word] += 1`
                    undo.callback(setattr, owner, name, vars(owner).get(name, value))
                    setattr(owner, name, own)
                elif next(kind for kind in type(job).__mro__ if name in vars(kind)) is owner:
                    vars(job).setdefault(name, own)
            slips.check_setup(job, job.setup())
            yield job


def _class_attributes(
    classes: list[type], copied: dict[int, Any]
) -> Iterator[tuple[type, str, Any]]:
    """Copies of what is data. What cannot be copied, such as a lock or a module, stays shared."""
    for owner in classes:
        for name, value in vars(owner).items():
            is_pythons = name.startswith("_abc_") or (name.startswith("__") and name.endswith("__"))
            is_code = inspect.isclass(value) or hasattr(type(value), "__get__")
            if not (is_pythons or is_code or type(value) is object):
                with contextlib.suppress(TypeError, RuntimeError, copy.Error):
                    yield owner, name, copy.deepcopy(value, copied)
