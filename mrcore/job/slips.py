"""The usual slips in a `Job`, each with what to write instead."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from mrcore.errors import Error
from mrcore.hints import catalog_hint
from mrcore.job.purity import loses_its_result, uses_argument, with_inner_code
from mrcore.tracebacks import point_at

METHODS = {
    "setup": ["mapperinit", "reducerinit", "combinerinit", "initialize"],
    "map": ["mapper"],
    "combine": ["combiner"],
    "partition": ["partitioner", "getpartition"],
    "group_key": [],
    "sort_key": [],
    "reduce": ["reducer"],
    "teardown": ["mapperfinal", "reducerfinal", "combinerfinal", "cleanup"],
}
"""Each method, and what mrjob or Hadoop calls it, in lower case and with no underscore."""


def names_and_texts(classes: list[type]) -> tuple[set[str], set[str]]:
    """The names and strings in the classes' methods, and in same-module functions they call."""
    members = [member for kind in classes for member in vars(kind).values()]
    names = {"cls"} if any(isinstance(member, classmethod) for member in members) else set()
    texts: set[str] = set()
    waiting = [getattr(member, "__func__", getattr(member, "fget", member)) for member in members]
    seen = set()
    while waiting:
        if not inspect.isfunction(function := waiting.pop()) or function in seen:
            continue
        seen.add(function)
        waiting.append(inspect.unwrap(function))
        for code in with_inner_code(function.__code__):
            names.update(code.co_names, set(code.co_freevars) - {"__class__"})  # added by `super`
            texts.update(constant for constant in code.co_consts if isinstance(constant, str))
            called = filter(inspect.isfunction, map(function.__globals__.get, code.co_names))
            waiting += [each for each in called if each.__module__ == function.__module__]
    return names, texts


def check_methods(job: Any, classes: list[type], used: set[str], missing: list[str]) -> None:
    """Raise for a method that nothing calls, if it is named like one that the job lacks."""
    kind = type(job).__name__
    for owner in classes:
        for name, member in vars(owner).items():
            is_method = inspect.isfunction(member) or isinstance(member, staticmethod | classmethod)
            if not is_method or name in used or name in METHODS or name.startswith("_"):
                continue
            if (meant := _meant_by(name)) in missing:
                raise Error(
                    f"{kind}.{name} is never called by the engine. Did you mean to name it "
                    f"{meant}? If not, begin its name with an underscore.{_if_for_mrjob(job)}"
                )
    if "map" in missing:
        raise TypeError(f"{kind} needs a method `map(self, record)` that yields keys and values.")
    for name in "map", "combine", "group_key", "sort_key", "reduce":
        if name not in missing:
            check_gives_something(getattr(job, name), f"{kind}.{name}")
    if inspect.ismethod(job.map) and _required_arguments(job.map) == 2:
        raise Error(
            f"{kind}.map gets one record, and no key. Write `def map(self, record)`. A record is "
            'a dict of fields, and a line of a text file is `record["line"]`.' + _if_for_mrjob(job)
        )


def check_gives_something(function: Any, name: str) -> None:
    if loses_its_result(function):
        raise Error(f"{name} never returns or yields what it works out. Is a `return` missing?")


def _if_for_mrjob(job: Any) -> str:
    """A hint for a job whose mapper takes a key and a value, as mrjob's do."""
    mapper = getattr(job, "mapper", job.map)
    is_like_mrjob = inspect.ismethod(mapper) and _required_arguments(mapper) == 2
    return f" {hint}" if is_like_mrjob and (hint := catalog_hint("written for mrjob")) else ""


def _meant_by(name: str) -> str | None:
    plain = name.lower().replace("_", "")
    for method, other_names in METHODS.items():
        names = [method.replace("_", ""), *other_names]
        # A longer name, such as `setup_db`, is not a slip of the hand.
        as_long = [other for other in names if abs(len(other) - len(plain)) <= 1]
        if difflib.get_close_matches(plain, as_long, cutoff=0.8):
            return method
    return None


def _required_arguments(method: Any) -> int:
    parameters = inspect.signature(method, follow_wrapped=False).parameters.values()
    return sum(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters)


def check_setup(job: Any, result: Any) -> None:
    if inspect.isgenerator(result):
        message = "cannot yield, and never runs if it does. Yield from `teardown` instead."
        raise point_at(Error(f"{type(job).__name__}.setup {message}"), job.setup)


def as_pair(method: str, item: Any, returned: Any) -> tuple[Any, Any]:
    """What a mapper has yielded, as a tuple. `returned` is what that may have come from."""
    if isinstance(item, tuple | list) and len(item) == 2:
        return item[0], item[1]
    rule = f"{method} must yield (key, value) pairs"
    if _is_pair(returned) and any(item is part for part in returned):
        raise Error(f"{rule}, not return one. Write `yield key, value`.")
    raise Error(f"{rule}, not {item!r:.100}.")


def as_record(method: str, item: Any, returned: Any) -> Mapping[str, Any]:
    """What a reducer has yielded, if it is a record."""
    if isinstance(item, Mapping):
        return item
    given = f"return {returned!r:.100}" if _is_pair(returned) else f"{item!r:.100}"
    has_key = _is_pair(item) or _is_pair(returned)
    example = '{"key": key, "total": total}' if has_key else '{"value": value}'
    raise Error(
        f"{method} must yield records, not {given}. A record must be a dict of fields, as in "
        f"`yield {example}`."
    )


def check_key(method: str, key: Any) -> None:
    """Raise for a key that could not be looked up in a dict."""
    try:
        hash(key)
    except TypeError:
        part = _unhashable_part(key)
        items = {"dict": "sorted(….items())", "set": "sorted(…)"}.get(type(part).__name__, "…")
        raise Error(
            f"{method} yields the key {key!r:.100}, but a {type(part).__name__} cannot be "
            f"{'a key' if part is key else 'in a key'}. Use a tuple: tuple({items})."
        ) from None


def check_combined(job: Any, key: Any, given: Any, results: Any, made: Any) -> None:
    """Raise if a combiner has `made` something else than a value like the one it was `given`."""
    name = f"{type(job).__name__}.combine"
    if any(_is_key_and_value(job, key, given, each) for each in (made, results)):
        raise Error(
            f"{name} must yield only values, since the key stays the same. "
            "Write `yield total`, not `yield key, total`."
        )
    if job.combine == job.reduce and not isinstance(given, Mapping) and isinstance(made, Mapping):
        raise Error(
            f"{name} cannot be the reducer, which yields records. Write a `combine` that yields "
            "values like the mapper's, as in `yield sum(values)`."
        )
    if _is_one_value(results, given):
        raise Error(f"{name} must yield its values, not return one. It returned {results!r:.100}.")


def _is_one_value(results: Any, given: Any) -> bool:
    """Whether a combiner has returned a tuple like those that came in, as `return total, count`."""
    if type(results) is not tuple or type(given) is not tuple or len(results) != len(given):
        return False
    return len(given) > 1 and not any(isinstance(item, tuple | list) for item in results)


def _is_key_and_value(job: Any, key: Any, given: Any, made: Any) -> bool:
    """Whether a combiner has paired its value with the key.

    A value may well be a pair, such as a total and a count, whose total happens to be the key.
    But then it is shaped like the values that came in, or the combiner never looks at its key.
    """
    if not (_nested_pairs(made) > _nested_pairs(given) and _is_same_key(made[0], key)):
        return False
    code = getattr(job.combine, "__code__", None)
    return code is not None and code.co_argcount >= 3 and uses_argument(code, 1)


def _is_same_key(one: Any, other: Any) -> bool:
    return type(one) is type(other) and one == other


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


def is_iterable(value: Any) -> bool:
    """NumPy's scalars have `__getitem__`, but cannot be looped over."""
    has_items = hasattr(type(value), "__getitem__") and hasattr(type(value), "__len__")
    return isinstance(value, Iterable) or has_items
