"""How a step's pairs cross the shuffle, so that the reducer gets what mrjob would give it.

mrjob writes each pair as a line, sorts the lines by their bytes up to the first tab, and reads them
back. `AsLines` does just that. `AsJson` gives the same for the default protocol, with no lines.
"""

from __future__ import annotations

import itertools
import json
import operator
import pickle
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from json.encoder import encode_basestring_ascii as quoted
from typing import Any

from mrpatterns.mrjob.protocol import JSONProtocol, Pair

Read = Callable[[bytes], Pair]
Write = Callable[[Any, Any], bytes]
Group = tuple[Any, Iterator[Any]]

_UNCHANGED_BY_JSON = frozenset([int, float, str, bool, type(None)])
_MOST_HELD = 1 << 12
_first, _second = operator.itemgetter(0), operator.itemgetter(1)

# On a small value, `json.dumps` and `json.loads` take far longer than these two, which they call.
_encode = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    None, json.JSONEncoder().default, quoted, None, ": ", ", ", False, False, True
)
_scan = json.JSONDecoder().scan_once  # type: ignore[attr-defined]


def dumps(item: Any) -> str:
    return quoted(item) if type(item) is str else "".join(_encode(item, 0))


def is_json(method: Read | Write) -> bool:
    return type(getattr(method, "__self__", None)) is JSONProtocol


def json_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    return (f"{dumps(key)}\t{dumps(value)}" for key, value in pairs)


def lines(write: Write, pairs: Iterable[Pair]) -> Iterator[bytes]:
    """A pair that has a line break in it becomes several lines."""
    for key, value in pairs:
        yield from write(key, value).split(b"\n")


def read_json(line: str | bytes) -> Pair:
    """A line that `json_lines` wrote."""
    key, _, value = str(line).partition("\t")
    return _scan(key, 0)[0], _scan(value, 0)[0]


class AsLines:
    """The shuffle's key is what a line is sorted by, and its value is the line.

    Only reading the lines shows where a key ends, so a reducer gets all its lines as one group.
    """

    def __init__(self, write: Write, read: Read, sort_values: bool, reducers: int) -> None:
        self._write, self._read = write, read
        self._sort_values, self._reducers = sort_values, reducers

    def pack(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        return map(self.pack_line, lines(self._write, pairs))

    def pack_line(self, line: bytes) -> Pair:
        return (line + b"\n" if self._sort_values else line.partition(b"\t")[0]), line

    def group_key(self, key: bytes) -> int:
        """The reducer's number. Lines with no tab have no key, so they go to one reducer."""
        first, tab, _ = key.partition(b"\t")
        return zlib.crc32(first) % self._reducers if tab or not self._sort_values else 0

    def groups(self, _: Any, values: Iterable[bytes]) -> Iterator[Group]:
        return _equal_keys(self._read(line.rstrip(b"\r\n")) for line in values)

    def sorted_groups(self, packed: list[Pair]) -> Iterator[Group]:
        return self.groups(None, map(_second, sorted(packed, key=_first)))

    def last_groups(self) -> Iterator[Group]:
        return iter(())


class AsJson:
    """The shuffle's key is the key's JSON, and its value is what JSON would give back.

    >>> list(AsJson().pack([(("a", 1), {2: (3, 4)})]))
    [('["a", 1]', {'2': [3, 4]})]
    """

    def __init__(self, sort_values: bool = False) -> None:
        self._sort_values = sort_values
        self._held: Group | None = None

    def pack(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        if self._sort_values:
            for key, value in pairs:
                text = dumps(value)
                yield (dumps(key), text), _scan(text, 0)[0]
            return
        for key, value in pairs:
            yield (
                quoted(key) if type(key) is str else dumps(key),
                value if type(value) in _UNCHANGED_BY_JSON else _scan(dumps(value), 0)[0],
            )

    def pack_values(self, pairs: Iterable[Pair]) -> Iterator[Any]:
        for _, value in pairs:
            yield value if type(value) in _UNCHANGED_BY_JSON else _scan(dumps(value), 0)[0]

    def group_key(self, key: tuple[str, str]) -> str:
        return key[0]

    def key_of(self, text: str) -> Any:
        return _scan(text, 0)[0]

    def groups(self, text: str, values: Iterator[Any]) -> Iterator[Group]:
        """1 and 1.0 differ as JSON, but are one key if they sort side by side.

        So a key that may have such a twin is held back, with its values, until the next one comes.
        """
        key = _scan(text, 0)[0]
        if self._held and self._held[0] == key:
            self._held = self._held[0], itertools.chain(self._held[1], _set_aside(values))
            return
        yield from self.last_groups()
        if key is None or type(key) is str:
            yield key, itertools.chain(values)  # a second loop then finds nothing, as in mrjob
        else:
            self._held = key, _set_aside(values)

    def sorted_groups(self, packed: list[Pair]) -> Iterator[Group]:
        pairs = sorted(packed, key=_first)
        if self._sort_values:
            pairs = [(key[0], value) for key, value in pairs]
        return _equal_keys((self.key_of(text), value) for text, value in pairs)

    def last_groups(self) -> Iterator[Group]:
        held, self._held = self._held, None
        if held:
            yield held


def _set_aside(values: Iterator[Any]) -> Iterator[Any]:
    """The values, read now to be used later. Many are kept on disk."""
    chunk = list(itertools.islice(values, _MOST_HELD))
    if len(chunk) < _MOST_HELD:
        return iter(chunk)
    file, chunks = tempfile.TemporaryFile(), 0  # noqa: SIM115
    while chunk:
        pickle.dump(chunk, file)
        chunk, chunks = list(itertools.islice(values, _MOST_HELD)), chunks + 1
    file.seek(0)
    stored = (value for _ in range(chunks) for value in pickle.load(file))
    weakref.finalize(stored, file.close)
    return stored


def _equal_keys(pairs: Iterable[Pair]) -> Iterator[Group]:
    return ((key, map(_second, same)) for key, same in itertools.groupby(pairs, _first))
