"""How the user's code reaches a worker process as the driver has it.

Functions and classes of a script or a notebook are pickled whole. Those of the user's own modules
are imported, since a module may hold locks, connections or a loaded model. But the driver may have
assigned to a module or a class since importing it, so each attribute that the task's code names
travels too, and replaces the worker's if that differs.
"""

from __future__ import annotations

import contextlib
import contextvars
import dis
import functools
import hashlib
import importlib
import io
import marshal
import os
import pickle
import secrets
import sys
import sysconfig
import threading
import types
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import cloudpickle

from mrcore.arrays.pickling import ATOMS
from mrcore.stores.scratch import make_private
from mrcore.stores.storage import Location

Pass = tuple[Location, int]
"""A run's folder and the number of a pass. All the tasks of one pass get the same attributes."""

_LARGE = 1 << 20
"""The bytes above which an attribute is left in the run's folder, and not sent with each task."""

_CachedFunction = type(functools.cache(len))
_OF_FUNCTIONS = "__code__", "__defaults__", "__kwdefaults__"
_PROCESS = secrets.token_hex(8)
_LIBRARIES = tuple({sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")})


class Place(NamedTuple):
    """Where a worker finds one of the user's objects."""

    module: str
    path: str
    """The dotted name within the module, or empty for the module itself."""

    @classmethod
    def of(cls, value: Any) -> Place:
        if isinstance(value, types.ModuleType):
            return cls(value.__name__, "")
        return cls(value.__module__, value.__qualname__)

    def find(self) -> Any:
        return _find(importlib.import_module(self.module), self.path)


class Attribute(NamedTuple):
    """One attribute of a module, a class, a function or an object, as the driver has it."""

    owner: Place
    name: str
    digest: bytes
    identity: int
    """The value's `id`, so that two names for one object stay so."""
    pickled: bytes | Location


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also notes the code that it meets. Without `of_pass`, a pickle is only for comparing."""

    def __init__(self, file: io.BytesIO, of_pass: Pass | None) -> None:
        super().__init__(file)
        self.of_pass = of_pass
        self.met: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        # cloudpickle drops the names of source files, which tracebacks need.
        if isinstance(value, types.CodeType):
            return marshal.loads, (marshal.dumps(value, 2),)
        if isinstance(value, types.FunctionType | types.ModuleType | type | _CachedFunction):
            self.met.append(value)
        if isinstance(value, _CachedFunction) and not _has_a_name(value):
            version = _version_of(value, self.of_pass) if self.of_pass else None
            name = getattr(value, "__qualname__", "")  # a cached `partial` has none
            arguments = name, version, self.of_pass, value.cache_parameters()
            return _cached, arguments, value.__wrapped__, None, None, _set_function
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented and len(reduced) == 6:
            make, arguments, state, *_, set_state = reduced
            return make, arguments, (set_state, state), None, None, _fill_class
        return reduced


# On the driver


def attributes_for(met: list[Any], of_pass: Pass) -> tuple[Any, ...]:
    """The arguments of `adopt`, given the functions, classes and modules in a task's pickle."""
    attributes, code = _reachable(met, of_pass)
    cached = (each for each in code if isinstance(each, _CachedFunction))
    imported = filter(_is_imported_from_user, cached)
    versions = {Place.of(each): _version_of(each, of_pass) for each in imported}
    return (_PROCESS, os.getpid()), of_pass, attributes, versions


def changeable_globals(steps: list[Any]) -> list[tuple[dict[str, Any], str]]:
    """The scope and name of each global of a script or a notebook that the steps may change."""

    class Search(Pickler):
        def reducer_override(self, value: Any) -> Any:
            is_data = type(value).__module__.partition(".")[0] == "pyarrow"
            if is_data or hasattr(type(value), "_shares_globals"):
                return bool, ()
            return super().reducer_override(value)

    search = Search(io.BytesIO(), None)
    with contextlib.suppress(Exception):  # then no worker could run the steps either
        search.dump(steps)
    found = {}
    for function in search.met:
        scope = function.__globals__ if isinstance(function, types.FunctionType) else None
        if scope and not _can_be_imported(sys.modules.get(scope.get("__name__", ""))):
            for name, is_assigned in _globals_in(function.__code__):
                if is_assigned or _is_changeable(scope.get(name)):
                    found[id(scope), name] = scope, name
    return list(found.values())


def _globals_in(code: types.CodeType) -> Iterator[tuple[str, bool]]:
    """Each global that the code names, and whether it assigns to it there."""
    for instruction in dis.get_instructions(code):
        if instruction.opname.endswith("_GLOBAL"):
            yield instruction.argval, instruction.opname != "LOAD_GLOBAL"
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _globals_in(constant)


def _is_changeable(value: Any) -> bool:
    is_code = isinstance(value, types.ModuleType | type) or hasattr(type(value), "__get__")
    return not (is_code or type(value) in ATOMS or type(value) is object)  # the last is a marker


def _reachable(met: list[Any], of_pass: Pass) -> tuple[list[Attribute], list[Any]]:
    """The attributes that some code may read, and all the code that it may call."""
    owners: dict[Place, Any] = {}
    names: set[str] = set()
    code: dict[int, Any] = {}
    found: dict[tuple[Place, str], Attribute | None] = {}
    while met:
        for value in met:
            if id(value) not in code:
                code[id(value)] = value
                owners.update((Place.of(owner), owner) for owner in _owners_behind(value, names))
        met = []
        for place, owner in list(owners.items()):
            for name in _sent_names(owner, names):
                if (place, name) in found:
                    continue
                attribute, more = _attribute(owner, place, name, of_pass)
                found[place, name] = attribute
                met += more
                value = _own(owner, name)
                if attribute is None and _is_plain_object(value, owners.values()):
                    # The object holds a lock or the like, so its other attributes go one by one.
                    owners[Place(place.module, f"{place.path}.{name}")] = value
                    met.append(type(value))
    return list(filter(None, found.values())), list(code.values())


def _is_plain_object(value: Any, known: Iterable[Any]) -> bool:
    is_new = all(value is not other for other in known)
    is_users = _is_imported_from_user(type(value))
    return is_new and is_users and hasattr(value, "__dict__") and not _is_part_of_the_file(value)


def _owners_behind(value: Any, names: set[str]) -> Iterator[Any]:
    """The user's modules, classes and functions that code may read. Its names go into `names`."""
    if isinstance(value, types.ModuleType):
        yield from filter(_is_users, [value])
    elif isinstance(value, type):
        yield from (kind for kind in value.__mro__ if _is_imported_from_user(kind))
    elif hasattr(value, "__wrapped__") and value.__wrapped__ is not value:
        yield from _owners_behind(value.__wrapped__, names)
    if not isinstance(value, types.FunctionType):
        return
    module = sys.modules.get(value.__globals__.get("__name__", ""))
    if _is_users(module) or not _can_be_imported(module):
        used = set(_names_in(value.__code__))
        names.update(part for name in used for part in name.split("."))
        # These are the modules that it imports as it runs.
        package = value.__globals__.get("__package__")
        imported = (sys.modules.get(each) for name in used for each in (name, f"{package}.{name}"))
        yield from filter(_is_users, [module, *imported])
        if _is_imported_from_user(value):
            yield value


def _names_in(code: types.CodeType) -> Iterator[str]:
    """The globals and attributes that code may read, also through `getattr`."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str) and constant.isidentifier():
            yield constant


def _sent_names(owner: Any, names: set[str]) -> list[str]:
    if isinstance(owner, types.FunctionType):
        # The file may have been edited since the driver imported it. Other defaults than
        # constants stay the worker's own, since a copy of a marker is not that marker.
        defaults = [*(owner.__defaults__ or ()), *(owner.__kwdefaults__ or {}).values()]
        return list(_OF_FUNCTIONS) if ATOMS.issuperset(map(type, defaults)) else ["__code__"]
    if not isinstance(owner, type):
        return [name for name in list(vars(owner)) if name in names and not name.startswith("__")]
    # The engine uses a job's methods and attributes, even if the user's code never names them.
    return [
        name
        for name, value in vars(owner).items()
        if isinstance(value, types.FunctionType) or name in names or not name.startswith("_")
    ]


@functools.lru_cache(maxsize=4)
def _made_in(of_pass: Pass) -> dict[Hashable, Any]:
    """What this process has worked out once for a pass."""
    return {}


def _attribute(
    owner: Any, place: Place, name: str, of_pass: Pass
) -> tuple[Attribute | None, list[Any]]:
    """An attribute and the code within it. None if the worker must keep its own, as for a lock."""
    made = _made_in(of_pass)
    if (place, name) in made:
        return made[place, name]  # type: ignore[no-any-return]
    value, attribute = _own(owner, name), None
    methods = (getattr(value, part, None) for part in ("__func__", "fget", "func"))
    met = [*filter(None, methods)] if isinstance(value, _DESCRIPTORS) else []
    if pickled := _pickled(value, of_pass, met):
        digest = hashlib.sha256(pickled).digest()
        attribute = Attribute(place, name, digest, id(value), pickled)
        if _is_part_of_the_file(value):
            attribute = None
        elif len(pickled) > _LARGE:
            file = make_private(of_pass[0]) / f"attribute-{digest.hex()}"
            if not file.exists():
                file.write(pickled)
            attribute = attribute._replace(pickled=file)
    made[place, name] = attribute, met
    return attribute, met


_DESCRIPTORS = staticmethod, classmethod, property, functools.cached_property


def _is_part_of_the_file(value: Any) -> bool:
    """Whether a worker's own import makes a value that a copy could not stand for."""
    if isinstance(value, types.FunctionType):  # such as a lambda, which shares the module's globals
        module = sys.modules.get(value.__globals__.get("__name__", ""))
        return _can_be_imported(module) and not _has_a_name(value)
    return isinstance(value, _DESCRIPTORS) or hasattr(type(value), "__get__")


def _own(owner: Any, name: str) -> Any:
    return getattr(owner, name) if name in _OF_FUNCTIONS else vars(owner).get(name, Attribute)


def _pickled(value: Any, of_pass: Pass | None, met: list[Any] | None = None) -> bytes | None:
    pickler = Pickler(file := io.BytesIO(), of_pass)
    try:
        pickler.dump(value)
    except Exception:
        return None
    finally:
        if met is not None:
            met += pickler.met
    return file.getvalue()


_identities: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()


def _version_of(cached: Any, of_pass: Pass) -> str:
    """Changes when a cached function is defined again or cleared, or what it reads has changed."""
    if cached not in _identities:
        _identities[cached] = secrets.token_hex(8)
        cached.cache_clear = functools.partial(_clear_on_workers_too, cached)
    made, identity = _made_in(of_pass), _identities[cached]
    if identity not in made:
        made[identity] = identity  # for a function that reaches itself through a module
        met: list[Any] = []
        digest = hashlib.sha256(_pickled(cached, None, met) or b"")
        for attribute in _reachable(met, of_pass)[0]:
            digest.update(attribute.digest)
        made[identity] = identity + digest.hexdigest()
    return str(made[identity])


def _clear_on_workers_too(cached: Any) -> None:
    _CachedFunction.cache_clear(cached)
    _identities[cached] = secrets.token_hex(8)


def _is_users(module: Any) -> bool:
    """Whether a module is a Python file of the user's own: not installed, and not this library."""
    fields = getattr(module, "__dict__", {})
    path, name = fields.get("__file__"), fields.get("__name__", "")
    if not isinstance(path, str) or not path.endswith(".py") or path.startswith(_LIBRARIES):
        return False
    installed = "site-packages" in path or "dist-packages" in path
    ours = name.partition(".")[0] in ("mrcore", "mrpatterns")
    return not (installed or ours) and _can_be_imported(module)


def _can_be_imported(module: Any) -> bool:
    name = getattr(module, "__name__", "__main__")
    by_value = cloudpickle.list_registry_pickle_by_value()
    is_sent_whole = any(f"{name}.".startswith(f"{package}.") for package in by_value)
    return name not in ("__main__", "__mp_main__") and not is_sent_whole


def _has_a_name(value: Any) -> bool:
    """Whether a worker can import a function or a class by its name."""
    module = sys.modules.get(getattr(value, "__module__", ""))
    with contextlib.suppress(AttributeError):
        return _can_be_imported(module) and _find(module, value.__qualname__) is value
    return False


def _is_imported_from_user(value: Any) -> bool:
    return _is_users(sys.modules.get(value.__module__)) and _has_a_name(value)


def _find(module: Any, qualified_name: str) -> Any:
    return functools.reduce(getattr, filter(None, qualified_name.split(".")), module)


# On a worker

_lock = threading.RLock()
_in_driver = contextvars.ContextVar("in_driver", default=False)
_modified: dict[str, int | None] = {}
"""When each file of the user's that this worker has imported was last changed."""
_adopted: dict[tuple[Place, str], tuple[bytes, int, Any]] = {}
"""For each attribute: the digest and identity that the driver last sent, and the value here."""
_versions: dict[Place, str] = {}
"""The version that the driver last sent for each cached function of a module."""
_caches: dict[tuple[str, str], tuple[Any, Pass]] = {}
"""By name and version: each cached function of a script, and the last pass that used it."""


@contextlib.contextmanager
def adopt(
    driver: tuple[str, int], of_pass: Pass, attributes: list[Attribute], versions: dict[Place, str]
) -> Iterator[None]:
    """Make the user's modules what they are on the driver, for a task that runs in the block."""
    if driver == (_PROCESS, os.getpid()):  # a thread of the driver has the very same modules
        token = _in_driver.set(True)
        try:
            yield
        finally:
            _in_driver.reset(token)
        return
    with _lock:
        if "checked" not in _made_in(of_pass):
            _made_in(of_pass)["checked"] = True
            _forget_edited_modules()
        imported = len(sys.modules)
        for attribute in attributes:
            _assign(attribute, of_pass)
        for place, version in versions.items():
            if _versions.setdefault(place, version) != version:
                _versions[place] = version
                place.find().cache_clear()
    try:
        yield
    finally:
        if len(sys.modules) != imported:
            for module in filter(_is_users, list(sys.modules.values())):
                path = str(module.__file__)
                _modified.setdefault(path, _time_of(path))


def _forget_edited_modules() -> None:
    """If one has changed, import all of them again, since others may hold its names."""
    importlib.invalidate_caches()
    if any(_time_of(path) != time for path, time in list(_modified.items())):
        for name, module in list(sys.modules.items()):
            if _is_users(module):
                del sys.modules[name]
        for state in _modified, _adopted, _versions, _caches:
            state.clear()


def _time_of(path: str) -> int | None:
    return os.stat(path).st_mtime_ns if os.path.exists(path) else None


def _assign(attribute: Attribute, of_pass: Pass) -> None:
    """Only what the driver has changed is assigned, so a worker keeps what its own tasks loaded."""
    place, name, digest, identity, pickled = attribute
    if (place, name) in _adopted and _adopted[place, name][0] == digest:
        return
    try:
        owner = place.find()
    except (ImportError, AttributeError):  # if the task does use it, the task will say so
        return
    value = _own(owner, name)
    if hashlib.sha256(_pickled(value, of_pass) or b"").digest() != digest:
        same = [each[2] for each in _adopted.values() if each[:2] == (digest, identity)]
        if same:
            value = same[0]
        else:
            value = pickle.loads(pickled if isinstance(pickled, bytes) else pickled.read())
        with contextlib.suppress(AttributeError, TypeError, ValueError):  # as for an enum's member
            setattr(owner, name, value)
    _adopted[place, name] = digest, identity, value


def _fill_class(kind: type, filling: tuple[Callable[..., Any], Any]) -> None:
    """In the driver's process, unpickling finds the script's own class, which must stay as it is.

    Copies of its methods would keep the globals that the script had when they were pickled.
    """
    set_state, state = filling
    if not _in_driver.get():
        set_state(kind, state)


def _cached(name: str, version: str, of_pass: Pass, parameters: dict[str, Any]) -> Any:
    """This process's one cache for a function of a script, which each task unpickles anew."""
    with _lock:
        if (name, version) in _caches:
            cached, _ = _caches[name, version]
        else:
            for key, (_, used) in list(_caches.items()):
                if key[0] == name and used != of_pass:  # an earlier definition
                    del _caches[key]
            cached = functools.lru_cache(**parameters)(lambda *a, **k: cached.__wrapped__(*a, **k))
        _caches[name, version] = cached, of_pass
    return cached


def _set_function(cached: Any, function: Callable[..., Any]) -> None:
    """Set after the cache is made, since a recursive function refers to its own cache."""
    functools.update_wrapper(cached, function, updated=())
