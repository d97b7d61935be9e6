"""A digest of all that decides a plan's records: its inputs, its arguments and its code.

The user's functions and classes are digested whole, with every value that they refer to. A
library's are digested by name and release, which is enough only for those in `trusted`.
"""

from __future__ import annotations

import builtins
import contextlib
import copyreg
import dataclasses
import datetime
import dis
import functools
import hashlib
import inspect
import itertools
import os
import re
import sys
import sysconfig
import time
import types
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mrcore.engine.plan.nodes import Node
from mrcore.engine.plan.outputs import Output
from mrcore.engine.source import Source
from mrcore.resume import trusted
from mrcore.stores.storage import Location

_OURS = ("mrcore", "mrpatterns")
"""This distribution, which is digested whole, from its files, wherever it is installed."""

_STANDARD = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib"))
_COMPILED = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_SCALARS = (type(None), bool, int, float, complex, str, type(...))
_NOT_RECORDS = {"token", "sources", "like"}
"""The fields of a node that do not decide its records."""
_BOOKKEEPING = {
    *("__dict__", "__weakref__", "_abc_impl", "__slotnames__"),
    *("__firstlineno__", "__classdictcell__"),
    *("__annotations__", "__annotations_cache__", "__annotate__", "__annotate_func__"),
}
"""What Python keeps in a class for itself. The annotations are digested apart."""
_CODE = [
    name
    for name in dir(types.CodeType)
    if name.startswith("co_") and not re.search("file|line|lnotab|positions|branches", name)
]
"""All of compiled code but where it stands, so that a line added above it changes nothing."""


class Fingerprint:
    """The digest of a value, and the reasons why an equal digest may still hide a change.

    With `vouched`, the user answers for their code and all that it reads besides datasets.
    An object with a method `__fingerprint__()` is digested as what that returns.
    """

    def __init__(self, value: Any, vouched: bool = False, inside: tuple[Any, ...] = ()) -> None:
        self.vouched, self._inside = vouched, inside
        self.doubts: list[str] = []
        self.has_stored_results = False  # whose digest is new each time that they are computed
        self.arguments: dict[str, list[str]] = {}
        """By name, the digests of the plain values that the plan's functions and objects hold."""
        # Digests by id. Holding each value keeps its id from going to another.
        self._known = {id(owner): (owner, b"") for owner in inside}
        self._attributes: set[str] = set()  # all that the user's code looks up, on any object
        self._texts: set[str] = set()  # the constants in it
        self._libraries: dict[str, Any] = {}  # the modules and classes that it may look them up on
        digests = [self._digest((sys.version, time.tzname, _our_release(), value))]
        used: set[tuple[str, str]] = set()
        while new := set(itertools.product(self._libraries, self._attributes)) - used:
            used |= new
            digests += [self._member(library, attribute) for library, attribute in sorted(new)]
        named = self._attributes | (self._texts if "numpy" in self._libraries else set())
        for clock in sorted(trusted.CLOCKS & named):
            self._doubt(f"it uses `{clock}`, which may be the clock")
        for attribute in sorted(trusted.REFLECTION & self._attributes):
            self._doubt(f"it uses `{attribute}`, which can reach code that the step does not name")
        self.digest = hashlib.sha256(b"".join(digests)).hexdigest()

    def _doubt(self, reason: str) -> None:
        if not self.vouched:
            self.doubts.append(reason)

    def _note_arguments(self, owner: str, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if not name.startswith("__") and _is_plain(value):
                self.arguments.setdefault(f"{owner}.{name}", []).append(self._digest(value).hex())

    def _undoubted(self, owner: Any, value: Any) -> str:
        """A digest without its doubts, for an owner that has a version or a `__fingerprint__`."""
        inner = Fingerprint(value, self.vouched, (*self._inside, owner))
        for name, digests in inner.arguments.items():
            self.arguments.setdefault(name, []).extend(digests)
        return inner.digest

    def _member(self, library: str, attribute: str) -> bytes:
        """A module counts only by the members that the code may use."""
        owner = self._libraries[library]
        if attribute in trusted.methods_that_read(owner):
            self._doubt(f"it uses {library}.{attribute}")
        elif isinstance(owner, types.ModuleType) and hasattr(owner, attribute):
            return self._digest(getattr(owner, attribute))
        return b""

    def _digest(self, root: Any) -> bytes:
        """Depth first, on a stack of its own, since a plan may be deeper than Python's."""
        stack: list[tuple[Any, Any, Iterator[Any]]] = [(None, hashlib.sha256(), iter([root]))]
        while True:
            value, total, parts = stack[-1]
            for part in parts:
                if type(part) in _SCALARS:
                    total.update(repr(part).encode() + b";")
                elif type(part) in (bytes, bytearray, memoryview):
                    total.update(hashlib.sha256(part).digest())
                elif id(part) in self._known:
                    total.update(self._known[id(part)][1])
                else:
                    # A value that holds itself is known there by its depth on the stack.
                    self._known[id(part)] = part, b"@%d;" % len(stack)
                    start = hashlib.sha256(type(part).__qualname__.encode())
                    stack.append((part, start, iter(self._parts(part))))
                    break
            else:
                stack.pop()
                if not stack:
                    return bytes(total.digest())
                self._known[id(value)] = value, total.digest()
                stack[-1][1].update(total.digest())

    def _parts(self, value: Any) -> Any:
        """The values to digest in place of this one: its items, its code or its state."""
        if type(value) in (list, tuple):
            return value
        if type(value) in (dict, types.MappingProxyType):
            return [part for item in value.items() for part in item]
        if type(value) in (set, frozenset):
            return sorted(map(self._digest, value))
        if value is os.environ or value is os.getenv:
            return sorted(os.environ.items())
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, types.ModuleType):
            self._libraries[value.__name__] = value
            return [value.__name__, None if _is_library(value.__name__) else _source(vars(value))]
        if isinstance(value, types.CodeType):
            return [getattr(value, name) for name in _CODE]
        if isinstance(value, types.MethodType):
            self._attributes.add(getattr(value, "__name__", ""))
            return [value.__func__, value.__self__]
        if isinstance(value, types.BuiltinFunctionType) and not value.__module__:  # a method
            self._attributes.add(value.__name__)
            return [value.__qualname__, value.__self__]
        if isinstance(value, types.BuiltinFunctionType) or trusted.is_on_arrays(value):
            return self._library(getattr(value, "__module__", "numpy"), value.__name__, value)
        if isinstance(value, property):
            return [type(value), value.fget, value.fset, value.fdel]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, classmethod | staticmethod | functools._lru_cache_wrapper):
            return [value.__wrapped__]
        return self._object(value)

    def _object(self, value: Any) -> list[Any]:
        if hasattr(type(value), "__fingerprint__"):
            if (stand_in := value.__fingerprint__()) is not None:
                return [self._undoubted(value, type(value)), stand_in]
            self._doubt(f"a {type(value).__name__} depends on things outside the plan")
        if isinstance(value, Node):
            names = [field.name for field in dataclasses.fields(value)]
            return [getattr(value, name) for name in names if name not in _NOT_RECORDS]
        if isinstance(value, Output):
            self.has_stored_results = True
            return [[file.location.name for file in value.files()], value.schema]
        if isinstance(value, Location):  # as it is now, which may not be as it was in the plan
            return [str(value), *(value.stat() if value.exists() else ())]
        if isinstance(value, Source):  # its version answers for what its code reads
            if (version := value.version()) is None:
                self.doubts.append(f"{value} has no version to tell whether it has changed")
            return [version, self._undoubted(value, self._state(value))]
        return self._state(value)

    def _state(self, value: Any) -> list[Any]:
        """What pickle would keep of an object."""
        if not type(value).__module__.startswith("mrcore"):
            attributes = getattr(value, "__dict__", {})
            if isinstance(value, functools.partial):
                attributes = {"args": value.args, **value.keywords}
            self._note_arguments(type(value).__qualname__, attributes)
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:
            self._doubt(f"it holds a {type(value).__name__}, which cannot be looked into")
            return [type(value)]
        if isinstance(reduced, str):  # a constant or a compiled function, which goes by its name
            module = getattr(value, "__module__", None) or type(value).__module__
            return self._library(module, reduced, value)
        maker, *state = (list(part) if isinstance(part, Iterator) else part for part in reduced)
        return [type(value), getattr(maker, "__qualname__", None), *state]

    def _library(self, module: str, name: str, value: Any) -> list[Any]:
        if not trusted.is_trusted(full_name := trusted.full_name(module, name), value):
            self._doubt(f"it uses {full_name}")
        elif isinstance(value, type):
            self._libraries[full_name] = value
        return [module, name, _release(module)]

    def _class(self, kind: type) -> list[Any]:
        # A class that was made on the fly can claim any module.
        home = vars(sys.modules.get(kind.__module__, sys)).get(kind.__qualname__.partition(".")[0])
        if kind.__flags__ & _COMPILED or (home is not None and _is_library(kind.__module__)):
            return self._library(kind.__module__, kind.__qualname__, kind)
        if self.vouched:
            return [kind.__qualname__]
        members = {name: each for name, each in vars(kind).items() if name not in _BOOKKEEPING}
        return [kind.__qualname__, type(kind), kind.__bases__, members, _annotations(kind)]

    def _function(self, function: types.FunctionType) -> list[Any]:
        code, module = function.__code__, function.__globals__.get("__name__", "")
        held = [function.__defaults__, function.__kwdefaults__]
        variables = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # a variable that has no value yet
                variables[name] = cell.cell_contents
        held += variables.values()
        if _is_library(module) and code.co_filename != "<string>":
            return [*self._library(module, code.co_qualname, function), code, held]
        held += self._referred_to(code, function.__globals__)
        variables |= {name: function.__globals__.get(name) for name in _names_in(code)}
        self._note_arguments(function.__qualname__, variables | {"defaults": held[:2]})
        if self.vouched:
            followed = [each for each in held if isinstance(each, types.FunctionType)]
            datasets = [each for each in held if hasattr(type(each), "__fingerprint__")]
            return [function.__qualname__, followed, datasets]
        described = [function.__name__, function.__qualname__, function.__doc__, vars(function)]
        return [code, held, described, _annotations(function), _source(function.__globals__)]

    def _referred_to(self, code: types.CodeType, names: dict[str, Any]) -> Iterator[Any]:
        """The globals, built-ins and modules that the code uses, and the code inside it."""
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for at, step in enumerate(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield names.get(step.argval, getattr(builtins, step.argval, None))
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
                self._attributes.add(step.argval)
            elif step.opname == "IMPORT_NAME":
                level, members = steps[at - 2].argval, steps[at - 1].argval
                try:
                    yield __import__(step.argval, names, None, members, level)
                except Exception:
                    self._doubt(f"{code.co_qualname} imports {step.argval or 'a sibling'}")
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                yield from self._referred_to(constant, names)
            elif isinstance(constant, str):
                self._texts.add(constant)


def _names_in(code: types.CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return [*code.co_names, *itertools.chain.from_iterable(map(_names_in, inner))]


def _is_plain(value: Any, depth: int = 3) -> bool:
    """Whether a value is only data, such as a day or a list of ids."""
    if type(value) in (list, tuple, set, frozenset, dict):
        items = value.items() if type(value) is dict else value
        return depth > 0 and all(_is_plain(item, depth - 1) for item in items)
    return type(value) in (*_SCALARS, bytes, datetime.date, datetime.datetime, type(Path()))


def _annotations(owner: Any) -> dict[str, Any]:
    """From Python 3.14 they are worked out when asked for, and may name what is not defined."""
    if sys.version_info >= (3, 14):
        import annotationlib

        try:
            return annotationlib.get_annotations(owner)
        except Exception:
            return annotationlib.get_annotations(owner, format=annotationlib.Format.STRING)
    return inspect.get_annotations(owner)


def _source(names: dict[str, Any]) -> bytes | None:
    """The file of one of the user's modules, which is what a worker imports it from."""
    if names.get("__name__") != "__main__":
        with contextlib.suppress(OSError, TypeError, KeyError):
            return Path(names["__file__"]).read_bytes()
    return None


def _is_library(name: str) -> bool:
    """Whether a module is Python's, ours or installed, and so not the user's own code."""
    module = sys.modules.get(name)
    if module is None or name == "__main__":
        return False
    if name.partition(".")[0] in _OURS:
        return True
    if (file := getattr(module, "__file__", None)) is None:
        return name in sys.builtin_module_names
    return file.startswith(_STANDARD) or bool(re.search(r"[/\\](site|dist)-packages[/\\]", file))


def _release(module: str) -> str:
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return ""  # that of Python, which is digested once
    return str(getattr(sys.modules.get(package), "__version__", ""))


@functools.cache
def _our_release() -> bytes:
    paths = (path for name in _OURS for path in (Path(__file__).parents[2] / name).rglob("*"))
    files = sorted(path for path in paths if path.suffix in (".py", ".so", ".pyd"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
