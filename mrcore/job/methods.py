"""Calling a `Job`'s methods, and what to say when one gives the wrong kind of thing.

`Calls` runs the loop, and turns to these classes only for what is out of the ordinary.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any, NoReturn

from mrcore.arrays.pairs import loops
from mrcore.arrays.pairs.pickling import Pickling
from mrcore.arrays.values.python_keys import sort_code
from mrcore.engine.attempt import current
from mrcore.engine.plan.steps import Task
from mrcore.errors import Error, blame
from mrcore.job import slips
from mrcore.job.second_loops import Loops, loops_just_once
from mrcore.tracebacks import point_at

if TYPE_CHECKING:
    from mrcore.arrays.pairs.twin import Calls, Groups, Piece

Pair = tuple[Any, Any]

_AS_LIST = "Start with `values = list(values)`"


class Method:
    """A method that yields. This is the `Watcher` of `arrays/pairs/twin.py`."""

    usual: type | None = None
    noun = "values"
    spread = True

    def __init__(self, job: Any, method: str) -> None:
        self.job, self.function = job, getattr(job, method)
        self.name = f"{type(job).__name__}.{method}"
        self._loops = Loops()
        self._returned: Any = None
        """The latest result that was no generator and no list."""

    @contextlib.contextmanager
    def calls(self, items: Iterable[Any]) -> Iterator[Calls]:
        """All that the method yields for the items. An error shows the item, and the line."""
        calls = loops.Calls(self.function, items, self.spread, self.usual, self)
        try:
            yield calls
        except Exception as error:
            self.explain(error, calls)
            raise

    def explain(self, error: Exception, calls: Calls) -> None:
        if calls.item is not None:
            point_at(error, self.function, calls.results)

    def tick(self, calls: int) -> None:
        current().tick()

    def iterator(self, results: Any) -> Iterator[Any]:
        self._returned = results
        is_one_thing = isinstance(results, str | bytes | dict) or not slips.is_iterable(results)
        if not is_one_thing:
            return iter(results)  # type: ignore[no-any-return]
        if self.noun == "values" or isinstance(results, dict) or results:
            self.refuse_return(results)
        return iter(())

    def refuse_return(self, results: Any) -> NoReturn:
        raise Error(
            f"{self.name} must yield its {self.noun}, not return one. It returned {results!r:.100}."
        )

    def unusual(self, result: Any) -> Any:
        if self.usual is tuple:
            return slips.as_pair(self.name, result, self._returned)
        return slips.as_record(self.name, result, self._returned)

    def returned(self, value: Any) -> None:
        only_stops = isinstance(value, bool) or (isinstance(value, Sized) and not len(value))
        if not only_stops:
            raise Error(
                f"{self.name} yields, so what it returns is lost: {value!r:.100}. Yield that too, "
                "and stop with a bare `return`."
            )

    def stopped(self) -> NoReturn:
        raise RuntimeError(f"{self.name} raised StopIteration")

    def another_loop(self, earlier: tuple[CodeType, int], frame: FrameType, ran_out: bool) -> None:
        if self._loops.is_slip(earlier, frame, ran_out):
            raise Error(
                f"{self.name} reads a key's values twice, but they come only once. "
                f"{_AS_LIST} to read them again."
            )

    def too_late(self) -> NoReturn:
        raise Error(
            f"{self.name} kept a key's values for later, but they come only while it has that "
            f"key. {_AS_LIST} to keep them."
        )


class Map(Method):
    usual, noun, spread = tuple, "(key, value) pairs", False

    def __init__(self, job: Any, task: Task) -> None:
        super().__init__(job, "map")
        self._meter = current().meter(task)

    def tick(self, calls: int) -> None:
        self._meter.tick(calls)

    def sort_code(self, key: Any) -> bytes:
        slips.check_key(self.name, key)
        return sort_code(key)

    def explain(self, error: Exception, calls: Calls) -> None:
        super().explain(error, calls)
        if calls.item is not None:
            blame(error, calls.item)


class Teardown(Method):
    def __init__(self, job: Any, phase: str) -> None:
        super().__init__(job, "teardown")
        self.usual, self.noun = (tuple, Map.noun) if phase == "map" else (dict, Reduce.noun)

    def unusual(self, result: Any) -> Any:
        if isinstance(result, Mapping) == (self.usual is dict):
            return super().unusual(result)
        task, phase = ("reducer", "map") if self.usual is dict else ("mapper", "reduce")
        raise Error(
            f"{self.name} also runs at the end of each {task}, where it must yield {self.noun}, "
            f'not {result!r:.100}. Yield that only `if self.phase == "{phase}"`.'
        )


class _OfValues(Method):
    """A method that is given a key and its values."""

    @cached_property
    def _may_loop_twice(self) -> bool:
        return not loops_just_once(self.function)

    def groups(self, pieces: Iterable[Piece], pickling: Pickling) -> Groups:
        """The keys and values to call the method with."""
        return loops.Groups(pieces, pickling.loads, self, self._may_loop_twice)

    def explain(self, error: Exception, calls: Calls) -> None:
        if calls.running:
            point_at(error, self.function, calls.results)
            blame(error, calls.item[0], "Key")
        if re.search(r"'(mrcore\.)?Values'|holds a Values\b", str(error)):
            error.add_note(f"The values come one at a time, and are not a list. {_AS_LIST}.")


class Combine(_OfValues):
    def __init__(self, job: Any) -> None:
        super().__init__(job, "combine")

    def check(self, before: Pair, after: Pair) -> None:
        """Compare a value of the latest key with one that was yielded for it."""
        try:
            slips.check_combined(self.job, *before, self._returned, after[1])
        except Error as error:
            raise point_at(error, self.function) from None

    def explain(self, error: Exception, calls: Calls) -> None:
        super().explain(error, calls)
        if calls.item is not None:  # such as a value that cannot be pickled
            point_at(error, self.function, calls.results)


class Reduce(_OfValues):
    usual, noun = dict, "records"

    def __init__(self, job: Any, task: Task, has_combiner: bool) -> None:
        super().__init__(job, "reduce")
        self._meter, self._has_combiner = current().meter(task), has_combiner

    def tick(self, calls: int) -> None:
        self._meter.tick(calls)

    def explain(self, error: Exception, calls: Calls) -> None:
        super().explain(error, calls)
        if self._has_combiner and calls.running and isinstance(error, TypeError | ValueError):
            error.add_note(
                f"The values are those that {type(self.job).__name__}.combine yielded. It must "
                "yield values like the mapper's, and not records as a reducer does."
            )


def each_key(method: Callable[..., Any], keys: Sequence[Any]) -> list[Any]:
    """What a method, such as `group_key`, returns for each key."""
    results: list[Any] = []
    try:
        for key in keys:
            results.append(method(key))
    except Exception as error:
        blame(error, keys[len(results)], "Key")
        point_at(error, getattr(method, "func", method))
        raise
    return results
