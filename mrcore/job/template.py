"""A `Job` as it was when it joined a plan. Each attempt at a task gets its own copy."""

from __future__ import annotations

import contextlib
import copy
import inspect
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import pyarrow as pa

from mrcore.arrays.batches import Batches
from mrcore.arrays.pairs.pickling import Pickling
from mrcore.job import slips

ClassData = dict[type, dict[str, Any]]
"""For each of a job's own classes, the attributes that are data and not code."""

Item = TypeVar("Item")

_ONE_TURN_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class Template:
    job: Any
    class_data: ClassData
    methods: frozenset[str]
    """The methods that the job has written for itself."""
    types: pa.Schema | None
    has_reducers: bool
    names_its_class: bool
    """Whether the job's code may reach class attributes otherwise than through `self`."""

    @classmethod
    def of(cls, job: Any, base: type, types: pa.Schema | None) -> Template:
        """`base` is the class `Job`, which lives above the engine."""
        classes = [kind for kind in type(job).__mro__ if kind not in base.__mro__]
        methods = frozenset(
            name
            for name in slips.METHODS
            if getattr(getattr(job, name), "__func__", None) is not getattr(base, name)
        )
        names, texts = slips.names_and_texts(classes)
        slips.check_methods(job, classes, names | texts, sorted(set(slips.METHODS) - methods))
        copied: dict[int, Any] = {}  # shared, so that two names for one object stay so
        try:
            own = copy.deepcopy(job, copied)
        except TypeError as error:
            raise TypeError(
                f"{type(job).__name__} cannot be copied for each task: {error}. "
                "Open files, locks and connections in `setup`."
            ) from None
        with _ONE_TURN_AT_A_TIME:
            data = _copies({kind: _data_of(kind) for kind in classes}, copied)
        ways_in = {"type", "__class__", "cls", *(kind.__name__ for kind in classes)}
        return cls(own, data, methods, types, job.partitions != 0, bool(names & ways_in))

    def defines(self, method: str) -> bool:
        return method in self.methods

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "pickling"}

    @cached_property
    def pickling(self) -> Pickling:
        return Pickling(self.job)

    def attempt(
        self, phase: str, work: Callable[[Any, Batches], Iterator[Item]], batches: Batches
    ) -> Iterator[Item]:
        """Run `work` on the batches, with a copy of the job that has been set up."""
        copied: dict[int, Any] = {}
        job, data = copy.deepcopy(self.job, copied), _copies(self.class_data, copied)
        if not hasattr(type(job), "phase"):
            vars(job).setdefault("phase", phase)

        def results(batches: Batches) -> Iterator[Item]:
            slips.check_setup(job, job.setup())
            yield from work(job, batches)

        if self.names_its_class:
            turns = _Turns(data)
            return _around_each(turns.begin, results(turns.paused_for(batches)), turns.end)
        for owner, attributes in data.items():
            for name, value in attributes.items():
                if next((kind for kind in type(job).__mro__ if name in vars(kind)), owner) is owner:
                    vars(job).setdefault(name, value)
        return results(batches)


class _Turns:
    """Puts an attempt's class attributes on the classes, for code like `Words.total += 1`.

    Other attempts in this process share those classes: in other threads, and as the steps before
    and after this one. So the attributes are in place only while this attempt's own code runs.
    """

    def __init__(self, data: ClassData) -> None:
        self._set_aside = data
        with _ONE_TURN_AT_A_TIME:
            for owner, own in data.items():
                data[owner] = _data_of(owner) | own

    def begin(self) -> None:
        _ONE_TURN_AT_A_TIME.acquire()
        self._swap()

    def end(self) -> None:
        self._swap()
        _ONE_TURN_AT_A_TIME.release()

    def paused_for(self, batches: Batches) -> Batches:
        return _around_each(self.end, iter(batches), self.begin)

    def _swap(self) -> None:
        for owner, incoming in self._set_aside.items():
            self._set_aside[owner] = outgoing = _data_of(owner)
            for name in outgoing.keys() - incoming.keys():
                delattr(owner, name)
            for name, value in incoming.items():
                setattr(owner, name, value)


def _around_each(
    before: Callable[[], None], items: Iterator[Item], after: Callable[[], None]
) -> Iterator[Item]:
    """The items, with a call before and after each is computed."""
    while True:
        before()
        try:
            item = next(items)
        except StopIteration:
            return
        finally:
            after()
        yield item


def _data_of(owner: type) -> dict[str, Any]:
    def is_data(name: str, value: Any) -> bool:
        is_pythons = name.startswith("_abc_") or (name.startswith("__") and name.endswith("__"))
        is_code = inspect.isclass(value) or hasattr(type(value), "__get__")
        return not (is_pythons or is_code or type(value) is object)  # a bare object is a marker

    return {name: value for name, value in vars(owner).items() if is_data(name, value)}


def _copies(data: ClassData, copied: dict[int, Any]) -> ClassData:
    """Leaves out what cannot be copied, such as a lock or a module. Those stay shared."""
    copies: ClassData = {owner: {} for owner in data}
    for owner, attributes in data.items():
        for name, value in attributes.items():
            with contextlib.suppress(TypeError, RuntimeError, copy.Error):
                copies[owner][name] = copy.deepcopy(value, copied)
    return copies
