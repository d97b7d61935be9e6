"""The usual slips in a `Job`, each with what to write instead."""

from __future__ import annotations

import dis
import inspect
import itertools
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any, Self

from mrcore.engine.attempt import current
from mrcore.errors import Error
from mrcore.tracebacks import owner_of, point_at

if TYPE_CHECKING:
    from mrcore.api.job import Job

log = logging.getLogger("mrcore")

_AS_LIST = "Start with `values = list(values)`"
_OTHER_NAMES = {
    "setup": ["mapper_init", "reducer_init", "setUp"],
    "combine": ["combiner", "Combine"],
    "reduce": ["reducer", "Reduce"],
    "teardown": ["mapper_final", "reducer_final", "cleanup", "tearDown"],
}
"""What mrjob, Hadoop or a slip of the hand calls each optional method."""

_BUILDS_A_RESULT = ("BUILD_TUPLE", "BUILD_MAP", "BUILD_CONST_KEY_MAP")
_LEAVES_A_LOOP = ("SWAP", "POP_TOP", "POP_ITER")


class Values(itertools.chain[Any]):
    """A key's values, which come only once. Each is fetched at the speed of `chain`."""

    __slots__ = ("reader",)
    reader: Reader

    def __iter__(self) -> Self:
        reader, caller = self.reader, sys._getframe(1)
        if reader.ran_out and _is_second_loop(caller, reader.looped_by):
            reader.read_twice = True
            current().note(reader.warning())
        reader.looped_by = caller.f_code
        return self


class Reader:
    """A job's `reduce` or `combine`, and how it has read its values."""

    def __init__(self, job: Job, method: str) -> None:
        self.name = f"{type(job).__name__}.{method}"
        self.ran_out = self.read_twice = False
        self.looped_by: CodeType | None = None
        """The function that last began a loop over this key's values."""

    def values(self, runs: Iterator[Iterable[Any]]) -> Values:
        """The next key's values. Whatever yields the runs sets `ran_out` after the last."""
        self.ran_out = self.read_twice = False
        self.looped_by = None
        values: Values = Values.from_iterable(runs)  # type: ignore[assignment]
        values.reader = self
        return values

    def warning(self) -> str:
        return (
            f"{self.name} read a key's values twice, and got none the second time: they come only "
            f"once. {_AS_LIST} to read them again."
        )

    def explain(self, error: Exception) -> None:
        """Note on an error what it may have to do with the values. A failed task cannot warn."""
        if self.read_twice:
            error.add_note(self.warning())
        elif re.search(r"'Values'|holds a Values\b", str(error)):
            error.add_note(f"The values come one at a time, and are not a list. {_AS_LIST}.")


def warn_of_lost_code(job: Job, defines: Callable[[Job, str], bool]) -> None:
    """For what a run would pass over in silence: a misnamed method, or a generator's `return`."""
    kind = type(job)
    for method, names in _OTHER_NAMES.items():
        for name in names:
            if callable(getattr(kind, name, None)) and not defines(job, method):
                message = "%s.%s is never called by the engine. Did you mean to name it %s?"
                log.warning(message, kind.__name__, name, method)
    for method in "map", "combine", "reduce":
        if line := _line_of_lost_return(getattr(job, method)):
            message = "%s.%s yields, so what it returns on line %s is lost. Yield that too."
            log.warning(message, kind.__name__, method, line)


def _line_of_lost_return(function: Any) -> int | None:
    """Where a generator returns a tuple or a dict that is written out, if it does."""
    code = getattr(function, "__code__", None)
    if code is None or not code.co_flags & inspect.CO_GENERATOR:
        return None
    steps = (step for step in dis.get_instructions(code) if step.opname not in _LEAVES_A_LOOP)
    for before, step in itertools.pairwise(steps):
        if step.opname in ("RETURN_VALUE", "RETURN_CONST") and step.positions:
            maker = step if step.opname == "RETURN_CONST" else before
            is_constant = maker.opname.endswith("_CONST") and isinstance(maker.argval, tuple)
            if (is_constant or maker.opname in _BUILDS_A_RESULT) and maker.argval:
                return step.positions.lineno
    return None


def check_pair(job: Job, item: Any, results: Any = None) -> None:
    """Raise if what a mapper yields is no pair. `results` is what it came from, if known."""
    if isinstance(item, tuple | list) and len(item) == 2:
        return
    rule = f"{type(job).__name__}.map must yield (key, value) pairs"
    if _is_pair(results):
        raise Error(f"{rule}, not return one. Write `yield key, value`.")
    raise Error(f"{rule}, not {item!r:.100}.")


def check_key(job: Job, key: Any) -> None:
    """Raise for a key that cannot be looked up in a dict."""
    try:
        hash(key)
    except TypeError:
        part = _unhashable_part(key)
        items = {"dict": "sorted(….items())", "set": "sorted(…)"}.get(type(part).__name__, "…")
        raise Error(
            f"{type(job).__name__}.map yields the key {key!r:.100}, but a {type(part).__name__} "
            f"cannot be {'a key' if part is key else 'in a key'}. Use a tuple: tuple({items})."
        ) from None


def check_results(job: Job, method: str, results: Any) -> None:
    """Raise if a method has returned one thing, where it should yield any number."""
    if method == "reduce" and not isinstance(results, dict) and not results:
        return
    if isinstance(results, str | bytes | dict) or not _is_iterable(results):
        what = "values" if method == "combine" else "records"
        message = f"must yield its {what}, not return one. It returned {results!r:.100}."
        raise point_at(Error(f"{type(job).__name__}.{method} {message}"), getattr(job, method))


def check_record(job: Job, item: Any, results: Any) -> None:
    """Raise if what a reducer yields is no record."""
    if isinstance(item, Mapping):
        return
    given = f"return {results!r:.100}" if _is_pair(results) else f"{item!r:.100}"
    has_key = _is_pair(item) or _is_pair(results)
    example = '{"key": key, "total": total}' if has_key else '{"value": value}'
    error = Error(
        f"{type(job).__name__}.reduce must yield records, not {given}. A record must be a "
        f"dict of fields, as in `yield {example}`."
    )
    raise point_at(error, job.reduce, results)


def last_records(job: Job) -> Iterator[Any]:
    """What `teardown` yields in a reducer. It is easily written for the mapper alone."""
    results = job.teardown()
    for item in results or ():
        if not isinstance(item, Mapping):
            error = Error(
                f"{type(job).__name__}.teardown also runs at the end of each reducer, where it "
                f"must yield records, not {item!r:.100}. Yield pairs only of what `map` has kept."
            )
            raise point_at(error, job.teardown, results)
        yield item


def combined_with_checks(reader: Reader, job: Job, key: Any, values: list[Any]) -> list[Any]:
    """What the combiner makes of one key's values. The checks are too slow for every key."""

    def runs() -> Iterator[list[Any]]:
        yield values
        reader.ran_out = True

    results = job.combine(key, reader.values(runs()))
    check_results(job, "combine", results)
    fewer = []
    for value in results:
        if any(_is_key_and_value(job, key, values[0], each) for each in (value, results)):
            error = Error(
                f"{reader.name} must yield only values, since the key stays the same. "
                "Write `yield total`, not `yield key, total`."
            )
            raise point_at(error, job.combine, results)
        fewer.append(value)
    if _is_one_value(results, values[0]):
        message = f"must yield its values, not return one. It returned {results!r:.100}."
        raise point_at(Error(f"{reader.name} {message}"), job.combine)
    return fewer


def _is_one_value(results: Any, given: Any) -> bool:
    """Whether a combiner has returned a tuple like those that came in, as `return total, count`."""
    if type(results) is not tuple or type(given) is not tuple or len(results) != len(given):
        return False
    return len(given) > 1 and not any(isinstance(item, tuple | list) for item in results)


def _is_key_and_value(job: Job, key: Any, given: Any, made: Any) -> bool:
    """Whether a combiner has paired its value with the key.

    A value may well be a pair, such as a total and a count, whose total happens to be the key.
    But then it is shaped like the values that came in, or the combiner never looks at its key.
    """
    if not (_nested_pairs(made) > _nested_pairs(given) and made[0] is key):
        return False
    code = getattr(job.combine, "__code__", None)
    if code is None or code.co_argcount < 3:
        return False
    loads = (step.argval for step in dis.get_instructions(code) if "LOAD_FAST" in step.opname)
    name = code.co_varnames[1]
    return any(name in names if isinstance(names, tuple) else name == names for names in loads)


def _is_second_loop(caller: FrameType, looped_by: CodeType | None) -> bool:
    """Whether a loop over values that have run out is a slip. It may just be after the rest."""
    code = caller.f_code
    if looped_by is None:  # `next` took them
        return False
    if looped_by is code and owner_of(caller) != "user":  # as in `heapq.nlargest`
        return False
    return "islice" not in (*code.co_names, *code.co_freevars, *code.co_varnames)


def _is_pair(value: Any) -> bool:
    return type(value) is tuple and len(value) == 2


def _nested_pairs(value: Any) -> int:
    return 1 + _nested_pairs(value[1]) if _is_pair(value) else 0


def _unhashable_part(key: Any) -> Any:
    if not isinstance(key, tuple):
        return key
    for item in key:
        try:
            hash(item)
        except TypeError:
            return _unhashable_part(item)
    return key


def _is_iterable(value: Any) -> bool:
    return isinstance(value, Iterable) or hasattr(type(value), "__getitem__")
