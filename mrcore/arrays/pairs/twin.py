"""What `_pairs.c` does, in plain Python. It runs where the C was not compiled.

A packed value is a tag of one byte, then its contents:

| Tag | Value | Contents |
|---|---|---|
| 128 to 255 | An integer from 0 to 127 | None |
| `N`, `T`, `F` | None, True, False | None |
| `i`, `q`, `d` | An integer of 4 or 8 bytes, a float | Its bytes |
| `s`, `b`, `D`, `W` | Text, bytes, a date, a datetime with no zone | A length, and so many bytes |
| `(`, `[`, `S`, `{`, `C` | A tuple, a list, a set, a dict, a Counter | A length, and the items |
| `0` to `3` | A defaultdict of int, float, list or set | A length, and the items |
| `P` | Any other value, or one with another inside | A length, and its pickle |

A length is one byte, or 255 and then four bytes. Offsets and counts are arrays of int32.
"""

from __future__ import annotations

import datetime
import io
import itertools
import struct
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FrameType, GeneratorType
from typing import Any, Protocol, Self

ToBytes = Callable[[Any], bytes]
Loads = Callable[[bytes], Any]

Piece = tuple[bytes, bytes, bytes]
"""Packed keys, packed values, and where each key's values end. The first bound has no key: the
values before it belong to the last key of an earlier piece."""

_SMALL, _LONG_LENGTH = 128, 255
_DEEPEST, _LARGEST = 16, 1 << 20
"""Past these, a value may hold itself, or one list many times over. Pickle copes with both."""
_HEAD_COST, _ROW_COST = 8, 56
"""What a value, and a row, take in the C's buffer besides their own bytes."""

_CONSTANTS = {b"N": None, b"T": True, b"F": False}
_CONTAINERS: dict[type, bytes] = {tuple: b"(", list: b"[", set: b"S", dict: b"{", Counter: b"C"}
_FACTORIES = [int, float, list, set]


class Watcher(Protocol):
    """Is told of progress, and of anything unusual, in a user's function. Any method may raise."""

    def tick(self, calls: int) -> None:
        """The function is making progress, and was called so many more times."""

    def iterator(self, results: Any) -> Iterator[Any]:
        """What to take from results that are no generator and no list."""

    def unusual(self, result: Any) -> Any:
        """What to take for a result that is not of the usual type."""

    def returned(self, value: Any) -> None:
        """A generator has returned a value."""

    def stopped(self) -> None:
        """The function has raised `StopIteration`. This must raise something else."""

    def another_loop(self, earlier: tuple[CodeType, int], frame: FrameType, ran_out: bool) -> None:
        """A loop over a key's values begins in `frame`, and one began at `earlier` before."""

    def too_late(self) -> None:
        """A key's values are read after the next key has come."""


class Calls:
    """All that a function yields, for each item. With `spread`, an item is several arguments.

    `usual` is the type of its results, or None for any. A usual tuple is a pair.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        items: Iterable[Any],
        spread: bool,
        usual: type | None,
        watcher: Watcher,
    ) -> None:
        self._function, self._items, self._spread = function, iter(items), spread
        self._usual, self._watcher = usual, watcher
        self.item: Any = None
        self.results: Any = None
        """The item of the call that is under way, and what that call returned."""
        self.running = False
        """After an exception, whether it came from the function or from a check of its results."""
        self._all = itertools.chain.from_iterable(self._each_call())

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return next(self._all)

    def _each_call(self) -> Iterator[Iterator[Any]]:
        for item in self._items:
            self.item = item
            self._watcher.tick(1)
            self.running = True
            try:
                self.results = self._function(*(item if self._spread else [item]))
            except StopIteration:
                self._watcher.stopped()
            if type(self.results) in (GeneratorType, list):
                yield self._checked(iter(self.results))
            else:
                yield self._checked(self._watcher.iterator(self.results))
            self.item, self.results, self.running = None, None, False

    def _checked(self, results: Iterator[Any]) -> Iterator[Any]:
        while True:
            self.running = True
            try:
                result = next(results)
            except StopIteration as end:
                returned = end.value
                break
            kind: Any = type(result)
            is_usual = kind is self._usual and (kind is not tuple or len(result) == 2)
            if self._usual and not is_usual:
                result = self._watcher.unusual(result)
            self._watcher.tick(0)
            self.running = False
            yield result
        if returned is not None:
            self._watcher.returned(returned)


class Buffer:
    """A mapper's pairs, as rows: a key's sort code, the packed key, and a run of packed values.

    A key gets a further row once its run has `run_limit` bytes.
    """

    def __init__(self, limit: int, run_limit: int, sort_code: ToBytes, dumps: ToBytes) -> None:
        self._limit, self._run_limit = limit, run_limit
        self._sort_code, self._dumps = sort_code, dumps
        self._clear()

    def _clear(self) -> None:
        self._latest_row: dict[bytes, int] = {}
        self._codes: list[bytes] = []
        self._keys: list[bytes] = []
        self._runs: list[bytearray] = []
        self._counts: list[int] = []
        self._size = 0

    def fill(self, pairs: Iterator[tuple[Any, Any]]) -> bool:
        """Take pairs until the buffer holds `limit` bytes. False if they ended before that."""
        for key, value in pairs:
            code, packed = self._sort_code(key), _pack(value, self._dumps)
            row = self._latest_row.get(code)
            if row is None or len(self._runs[row]) >= self._run_limit:
                self._keys.append(_pack(key, self._dumps))
                row = self._latest_row[code] = len(self._codes)
                self._codes.append(code)
                self._runs.append(bytearray())
                self._counts.append(0)
                self._size += len(code) + len(self._keys[row]) + _ROW_COST
            self._runs[row] += packed
            self._counts[row] += 1
            self._size += len(packed) + _HEAD_COST
            if self._size >= self._limit:
                return True
        return False

    def empty(self) -> tuple[bytes, ...]:
        """The offsets and data of the codes, of the keys and of the runs, and then the counts."""
        columns = *_column(self._codes), *_column(self._keys), *_column(self._runs)
        counts = _integers(self._counts)
        self._clear()
        return *columns, counts


class Groups:
    """Each key of some pieces, with its `Values`. `watches_loops` costs time in each loop."""

    def __init__(
        self, pieces: Iterable[Piece], loads: Loads, watcher: Watcher, watches_loops: bool
    ) -> None:
        self._watches_loops = watches_loops
        self._pieces, self._loads, self._watcher = iter(pieces), loads, watcher
        self._keys = self._values = io.BytesIO()
        self._bounds: Iterator[int] = iter(())
        self._keys_end = self._values_end = 0
        self._key_number = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[Any, Values]:
        self._key_number += 1
        while not self._has_another_key():
            self._next_piece()
        self._values.seek(self._values_end)
        self._values_end = next(self._bounds)
        return _unpack(self._keys, self._loads), Values(self)

    def _has_another_key(self) -> bool:
        return self._keys.tell() < self._keys_end

    def _next_piece(self) -> None:
        keys, values, bounds = next(self._pieces)
        self._keys, self._values = io.BytesIO(keys), io.BytesIO(values)
        self._bounds = iter(array("i", bounds))
        self._keys_end, self._values_end = len(keys), next(self._bounds)

    def _next_value(self) -> Any:
        while self._values.tell() == self._values_end:
            if self._has_another_key():
                raise StopIteration
            self._next_piece()
        return _unpack(self._values, self._loads)


class Values:
    """A key's values, which come only once, and are unpacked as they are asked for."""

    def __init__(self, groups: Groups) -> None:
        self._groups, self._key_number = groups, groups._key_number
        self._loop: tuple[CodeType, int] | None = None
        """Where the latest loop over these values began."""
        self._ran_out = self._read_in_loop = False

    def __iter__(self) -> Self:
        if not self._groups._watches_loops:
            return self
        frame = sys._getframe(1)
        loop = frame.f_code, frame.f_lasti
        # Some built-in functions ask for the iterator twice before they read.
        if self._loop and (self._read_in_loop or self._ran_out or loop != self._loop):
            self._groups._watcher.another_loop(self._loop, frame, self._ran_out)
        if not self._ran_out:
            self._loop, self._read_in_loop = loop, False
        return self

    def __next__(self) -> Any:
        if self._ran_out:
            raise StopIteration
        if self._key_number != self._groups._key_number:
            self._groups._watcher.too_late()
        self._read_in_loop = True
        try:
            return self._groups._next_value()
        except StopIteration:
            self._ran_out = True
            raise

    def __reduce__(self) -> str:
        raise TypeError("cannot pickle 'Values' object")


def code_each(keys: list[Any], sort_code: ToBytes) -> tuple[bytes, bytes]:
    """The offsets and data of the keys' sort codes."""
    return _column([sort_code(key) for key in keys])


def pack_each(values: list[Any], dumps: ToBytes) -> tuple[bytes, bytes]:
    """The offsets and data of the packed values."""
    return _column([_pack(value, dumps) for value in values])


def pack_runs(calls: Calls, dumps: ToBytes) -> tuple[bytes, bytes, bytes]:
    """The offsets and data of a run for each call, and how many values each run has."""
    runs = [[_pack(value, dumps) for value in results] for results in calls._each_call()]
    return *_column([b"".join(run) for run in runs]), _integers(map(len, runs))


def unpack_all(data: bytes, loads: Loads) -> list[Any]:
    reader, values = io.BytesIO(data), []
    while reader.tell() < len(data):
        values.append(_unpack(reader, loads))
    return values


def within_groups(
    code_sizes: bytes, codes: bytes, group_sizes: bytes, groups: bytes
) -> tuple[bytes, bytes]:
    """The offsets and data of codes that sort alike within each group, and are mostly shorter.

    A key is usually a tuple that begins with its group's key, and that part is then dropped.
    """
    code_reader, group_reader, shorter = io.BytesIO(codes), io.BytesIO(groups), []
    for size, group_size in zip(array("i", code_sizes), array("i", group_sizes), strict=True):
        code, start = code_reader.read(size), b"V" + group_reader.read(group_size)
        if code.startswith(start):
            shorter.append(b"\1" + code.removeprefix(start))
        else:
            shorter.append((b"\0" if code < start else b"\2") + code)
    return _column(shorter)


def _column(rows: list[bytes] | list[bytearray]) -> tuple[bytes, bytes]:
    return _integers(itertools.accumulate(map(len, rows), initial=0)), b"".join(rows)


def _integers(numbers: Iterable[int]) -> bytes:
    return array("i", numbers).tobytes()


class _NotPlain(Exception):
    """The value needs pickling."""


def _pack(value: Any, dumps: ToBytes) -> bytes:
    out = bytearray()
    try:
        _pack_plain(out, value, 0)
    except (_NotPlain, UnicodeEncodeError):
        return _sized(b"P", dumps(value))
    return bytes(out)


def _pack_plain(out: bytearray, value: Any, depth: int) -> None:
    kind = type(value)
    if depth > _DEEPEST or len(out) > _LARGEST:
        raise _NotPlain
    if value is None or kind is bool:
        out += b"N" if value is None else b"T" if value else b"F"
    elif kind is int and 0 <= value < _SMALL:
        out.append(_SMALL + value)
    elif kind is int and -(2**31) <= value < 2**31:
        out += b"i" + struct.pack("i", value)
    elif kind is int and -(2**63) <= value < 2**63:
        out += b"q" + struct.pack("q", value)
    elif kind is float:
        out += b"d" + struct.pack("d", value)
    elif kind is str:
        out += _sized(b"s", value.encode())
    elif kind is bytes:
        out += _sized(b"b", value)
    elif kind is datetime.date or (kind is datetime.datetime and value.tzinfo is None):
        _, (state,) = value.__reduce_ex__(4)
        out += _sized(b"D" if kind is datetime.date else b"W", state)
    elif kind in _CONTAINERS or (kind is defaultdict and value.default_factory in _FACTORIES):
        tag = _CONTAINERS.get(kind) or b"%d" % _FACTORIES.index(value.default_factory)
        out += _head(tag, len(value))
        for item in itertools.chain(*value.items()) if isinstance(value, dict) else value:
            _pack_plain(out, item, depth + 1)
    else:
        raise _NotPlain


def _head(tag: bytes, length: int) -> bytes:
    if length < _LONG_LENGTH:
        return tag + bytes([length])
    return tag + bytes([_LONG_LENGTH]) + struct.pack("i", length)


def _sized(tag: bytes, data: bytes) -> bytes:
    return _head(tag, len(data)) + data


def _unpack(reader: io.BytesIO, loads: Loads) -> Any:
    tag = reader.read(1)
    if tag[0] >= _SMALL:
        return tag[0] - _SMALL
    if tag in _CONSTANTS:
        return _CONSTANTS[tag]
    if tag in b"iqd":
        return struct.unpack(tag, reader.read(struct.calcsize(tag)))[0]
    (length,) = reader.read(1)
    if length == _LONG_LENGTH:
        (length,) = struct.unpack("i", reader.read(4))
    if tag in b"([S":
        items = [_unpack(reader, loads) for _ in range(length)]
        return tuple(items) if tag == b"(" else set(items) if tag == b"S" else items
    if tag in b"{C0123":
        pairs = {_unpack(reader, loads): _unpack(reader, loads) for _ in range(length)}
        if tag.isdigit():
            return defaultdict(_FACTORIES[int(tag)], pairs)
        return pairs if tag == b"{" else Counter(pairs)
    makers: dict[bytes, Callable[..., Any]] = {
        b"s": bytes.decode,
        b"b": bytes,
        b"D": datetime.date,
        b"W": datetime.datetime,
        b"P": loads,
    }
    return makers[tag](reader.read(length))
