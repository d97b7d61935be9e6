"""Protocols: how a key and a value become a line of bytes, and back."""

from __future__ import annotations

import ast
import json
import pickle
from typing import Any

Pair = tuple[Any, Any]


class _Json:
    def encode(self, item: Any) -> bytes:
        return json.dumps(item).encode()

    def decode(self, data: bytes) -> Any:
        return json.loads(data.decode())


class _Pickle:
    """A pickle's tabs and line breaks are escaped."""

    def encode(self, item: Any) -> bytes:
        return pickle.dumps(item).decode("latin-1").encode("unicode_escape")

    def decode(self, data: bytes) -> Any:
        return pickle.loads(data.decode("unicode_escape").encode("latin-1"))


class _Repr:
    def encode(self, item: Any) -> bytes:
        return repr(item).encode()

    def decode(self, data: bytes) -> Any:
        return ast.literal_eval(data.decode())


class _KeyAndValue:
    _codec: _Json | _Pickle | _Repr

    def read(self, line: bytes) -> Pair:
        key, value = line.split(b"\t", 1)
        return self._codec.decode(key), self._codec.decode(value)

    def write(self, key: Any, value: Any) -> bytes:
        return self._codec.encode(key) + b"\t" + self._codec.encode(value)


class _ValueOnly:
    _codec: _Json | _Pickle | _Repr

    def read(self, line: bytes) -> Pair:
        return None, self._codec.decode(line)

    def write(self, key: Any, value: Any) -> bytes:
        return self._codec.encode(value)


class JSONProtocol(_KeyAndValue):
    """The key and the value as JSON, with a tab between. A tuple is read back as a list."""

    _codec = _Json()


class JSONValueProtocol(_ValueOnly):
    """The value as JSON. The key is dropped, and read as None."""

    _codec = _Json()


class PickleProtocol(_KeyAndValue):
    """The key and the value as pickles. Reading a pickle can run code, so trust its source."""

    _codec = _Pickle()


class PickleValueProtocol(_ValueOnly):
    """The value as a pickle. The key is dropped, and read as None."""

    _codec = _Pickle()


class ReprProtocol(_KeyAndValue):
    """The key and the value as Python's literals, so a tuple stays one."""

    _codec = _Repr()


class ReprValueProtocol(_ValueOnly):
    """The value as a Python literal. The key is dropped, and read as None."""

    _codec = _Repr()


class BytesProtocol:
    """The bytes before and after the first tab. With no tab, the value is None."""

    def read(self, line: bytes) -> Pair:
        key, tab, value = line.partition(b"\t")
        return key, value if tab else None

    def write(self, key: Any, value: Any) -> bytes:
        return b"\t".join([part for part in (key, value) if part is not None])


class BytesValueProtocol:
    """The line's bytes are the value. The key is dropped, and read as None."""

    def read(self, line: bytes) -> Pair:
        return None, line

    def write(self, key: Any, value: bytes) -> bytes:
        return value


class TextProtocol:
    """The text before and after the first tab. With no tab, the value is None."""

    def read(self, line: bytes) -> Pair:
        key, tab, value = _text(line).partition("\t")
        return key, value if tab else None

    def write(self, key: Any, value: Any) -> bytes:
        return b"\t".join([part.encode() for part in (key, value) if part is not None])


class TextValueProtocol:
    """The line's text is the value. The key is dropped, and read as None."""

    def read(self, line: bytes) -> Pair:
        return None, _text(line)

    def write(self, key: Any, value: str) -> bytes:
        return value.encode()


def _text(line: bytes) -> str:
    """As in mrjob, a line that is not UTF-8 is taken for Latin-1."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("latin-1")


RawProtocol, RawValueProtocol = TextProtocol, TextValueProtocol
StandardJSONProtocol, StandardJSONValueProtocol = JSONProtocol, JSONValueProtocol
