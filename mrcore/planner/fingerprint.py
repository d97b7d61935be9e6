"""A digest of all that decides a plan's records: its inputs, its arguments and its code.

It errs toward change. What it cannot see into, it doubts, and then there is no digest.
"""

from __future__ import annotations

import contextlib
import copyreg
import dataclasses
import dis
import functools
import hashlib
import itertools
import os
import re
import stat
import sys
import sysconfig
import time
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mrcore.base.source import Source
from mrcore.base.storage import Location
from mrcore.planner.nodes import Node
from mrcore.planner.outputs import Output

OUTSIDE = re.compile(
    r"f?open|read(_\w+)?|scan_\w+|load(txt)?|genfromtxt|fromfile|listdir|scandir|iterdir|r?glob"
    r"|walk|\w*File(IO)?|Site|memmap|memory_map|time_ns|localtime|gmtime"
    r"|exists|is_?(file|dir)|stat|getsize|getmtime|connect|urlopen|requests|httpx|subprocess|system"
    r"|popen|sql|input|argv|now|utcnow|today|eval|exec|globals|__import__|import_module"
)
"""Names by which the user's code reaches what no digest covers: files, networks and the clock."""

_OURS = ("mrcore", "mrpatterns")
"""This distribution, which is digested whole, from its files, wherever it is installed."""

_INSTALLED = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib"))
_COMPILED = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_NOT_RECORDS = {"token", "size", "like"}
_NOT_CODE = {"__doc__", "__dict__", "__weakref__", "_abc_impl", "__annotations__", "__slotnames__"}


class Doubt(Exception):
    """Something may have changed, and there is no telling."""


def digest(value: Any) -> str:
    """Raises `Doubt`. An object's `__fingerprint__()` stands for it, and None is doubt."""
    try:
        return _Digests().of((sys.version, _ours(), value)).hex()
    except RecursionError:
        raise Doubt("it is nested too deeply") from None


class _Digests:
    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, bytes]] = {}

    def of(self, value: Any) -> bytes:
        if value is None or type(value) in (bool, int, float, complex, type(...)):
            return repr(value).encode() + b";"
        if id(value) not in self._known:
            # What refers back to a value gets its place in the walk. Holding it keeps its id.
            self._known[id(value)] = value, b"@%d;" % len(self._known)
            total = hashlib.sha256(type(value).__qualname__.encode())
            if isinstance(value, bytes | bytearray | memoryview):
                total.update(value)
            elif type(value) is str:
                total.update(repr((value, *_named_by(value))).encode())
            elif type(value) in (set, frozenset):
                total.update(b"".join(sorted(map(self.of, value))))
            else:
                total.update(b"".join([self.of(part) for part in _parts(value)]))
            self._known[id(value)] = value, total.digest()
        return self._known[id(value)][1]


def _parts(value: Any) -> Any:
    """The values that make a value what it is."""
    if _reaches_outside(value):
        raise Doubt(f"it uses `{value.__name__}`, so it may read anything")
    if type(value) in (list, tuple):
        return value
    if type(value) in (dict, types.MappingProxyType):
        return list(value.items())
    if isinstance(value, type):
        return [value.__qualname__, *_class(value)]
    if isinstance(value, types.ModuleType):
        own = [item for item in vars(value).items() if not item[0].startswith("__")]
        return _library(value.__name__) or [vars(value).get("__file__"), own]
    if isinstance(value, types.FunctionType):
        return list(_function(value))
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames,
                value.co_exceptiontable, value.co_flags, value.co_argcount]  # fmt: skip
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if hasattr(type(value), "__fingerprint__"):
        if (stand_in := value.__fingerprint__()) is None:
            raise Doubt(f"a {type(value).__name__} depends on things outside the plan")
        return [type(value), stand_in]
    if isinstance(value, Node):
        fields = [field.name for field in dataclasses.fields(value)]
        return [getattr(value, name) for name in fields if name not in _NOT_RECORDS]
    if isinstance(value, Output):
        return [[file.location.name for file in value.files()], value.schema]
    if isinstance(value, Location):  # as it is now, which may not be as it was in the plan
        return [str(value), *(value.stat() if value.exists() else ())]
    if isinstance(value, Source):
        if (version := value.version()) is None:
            raise Doubt(f"{value} cannot tell whether it has changed")
        return [version, *_pickled(value)]
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, classmethod | staticmethod | functools._lru_cache_wrapper):
        return [value.__wrapped__]
    return _pickled(value)


def _reaches_outside(value: Any) -> bool:
    """Whether it is a library's function or class of that kind, whatever the code calls it."""
    if not isinstance(value, types.FunctionType | types.BuiltinFunctionType | type):
        return False
    named = value is time.time or OUTSIDE.fullmatch(value.__name__)
    return bool(named and _library(value.__module__)) and not value.__module__.startswith(_OURS)


def _pickled(value: Any) -> list[Any]:
    """What pickle would keep of an object."""
    if value is os.environ:
        return []  # the variables that matter are those that the code names: see `_named_by`
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:
        raise Doubt(f"it holds a {type(value).__name__}, which cannot be looked into") from None
    if isinstance(parts, str):  # a function in a compiled library
        return [parts, _library(getattr(value, "__module__", None) or type(value).__module__)]
    return [list(part) if isinstance(part, Iterator) else part for part in parts]


def _class(kind: type) -> list[Any]:
    # A class that was made on the fly can claim any module.
    home = vars(sys.modules.get(kind.__module__, sys)).get(kind.__qualname__.partition(".")[0])
    if (home is not None or kind.__flags__ & _COMPILED) and (library := _library(kind.__module__)):
        return library
    own = [item for item in vars(kind).items() if item[0] not in _NOT_CODE]
    return [kind.__bases__, [item for item in own if not item[0].startswith("__dataclass_")]]


def _function(function: types.FunctionType) -> Iterator[Any]:
    yield function.__code__, function.__defaults__, function.__kwdefaults__
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # a variable that has no value yet
            yield cell.cell_contents
    if library := _library(function.__globals__.get("__name__")):
        yield library
        return
    yield vars(function)
    if function.__module__ != "__main__":  # a worker imports it, from the file as it is by then
        yield function.__globals__.get("__file__")
    for code in _codes(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for before, step in itertools.pairwise(steps):
            name = step.argval
            named = step.opcode in dis.hasname and not step.opname.startswith("STORE")
            if named and (OUTSIDE.fullmatch(name) or name == before.argval == "time"):
                raise Doubt(f"{function.__qualname__} uses `{name}`, so it may read anything")
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in function.__globals__:
                yield function.__globals__[name]
            elif step.opname == "IMPORT_NAME":
                try:
                    # The names after `from ... import` may be modules that are not yet loaded.
                    yield __import__(name, fromlist=before.argval)
                except Exception:
                    raise Doubt(f"{function.__qualname__} imports {name or 'a sibling'}") from None


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _library(name: str | None) -> list[Any] | None:
    """What identifies the release of an installed module. None for the user's own code."""
    module = sys.modules.get(name or "")
    if module is None or name == "__main__":
        return None
    top = module.__name__.partition(".")[0]
    file = getattr(module, "__file__", None)
    if file is None:
        return None if hasattr(module, "__path__") else [name]
    if top in _OURS:
        return [name]
    installed = file.startswith(_INSTALLED) or re.search(r"[/\\](site|dist)-packages[/\\]", file)
    return [name, file, getattr(sys.modules.get(top), "__file__", None)] if installed else None


def _named_by(text: str) -> Iterator[Any]:
    """Text may name an environment variable or a file, and then their state counts too."""
    if len(text) < 1000 and text.isprintable():
        if text in os.environ:
            yield os.environ[text]
        with contextlib.suppress(OSError):
            if stat.S_ISREG((found := os.stat(text)).st_mode):
                yield found.st_size, found.st_mtime_ns, found.st_ino


@functools.cache
def _ours() -> bytes:
    paths = (path for name in _OURS for path in (Path(__file__).parents[2] / name).rglob("*"))
    files = sorted(path for path in paths if path.suffix in (".py", ".so", ".pyd"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
