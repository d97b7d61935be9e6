"""The binary protocol of Hadoop Pipes: commands go down to a program, and its answers come up.

A message is a code and then its fields. A number is one of Hadoop's variable-length integers, and
a string is its length and then its bytes.
"""

from __future__ import annotations

import base64
import hmac
import os
from collections import Counter
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import binary
from mrcore.formats.files.splits import MAX_RECORD
from mrcore.plan import format_size, numbers
from mrcore.streaming.lines import constant, joined, pieces

VERSION = 0
NO_PARTITION = -1


class Down(IntEnum):
    START = 0
    SET_JOB_CONF = 1
    SET_INPUT_TYPES = 2
    RUN_MAP = 3
    MAP_ITEM = 4
    RUN_REDUCE = 5
    REDUCE_KEY = 6
    REDUCE_VALUE = 7
    CLOSE = 8
    AUTHENTICATE = 10


OUTPUT, PARTITIONED_OUTPUT, STATUS, PROGRESS, DONE = 50, 51, 52, 53, 54
REGISTER_COUNTER, INCREMENT_COUNTER, AUTHENTICATED = 55, 56, 57


class Nonsense(Exception):
    """A program broke the protocol. The text completes "The program sent ..."."""


def encode(*fields: int | str | bytes) -> bytes:
    """Strings, and numbers that are not negative.

    >>> encode(7, "ale", 300).hex(" ")
    '07 03 61 6c 65 8e 01 2c'
    """
    parts = []
    for field in fields:
        if not isinstance(field, int):
            text = os.fsencode(field)
            parts += [encode(len(text)), text]
        elif field < 128:
            parts.append(bytes([field]))
        else:
            size = (field.bit_length() + 7) // 8
            parts += [bytes([0x90 - size]), field.to_bytes(size)]
    return b"".join(parts)


def digest(secret: bytes, text: bytes) -> bytes:
    """The proof that one side knows the secret."""
    return base64.b64encode(hmac.digest(secret, text, "sha1"))


def map_items(keys: pa.Array, values: pa.Array) -> pa.Array:
    return joined(encode(Down.MAP_ITEM), _strings(keys), _strings(values))


def reduce_items(keys: pa.Array, values: pa.Array, is_first: pa.Array) -> pa.Array:
    """A message for each value, after one for its key if it is the key's first value."""
    of_keys = pc.if_else(is_first, joined(encode(Down.REDUCE_KEY), _strings(keys)), constant(b""))
    return joined(of_keys, encode(Down.REDUCE_VALUE), _strings(values))


def long_writables(digits: pa.Array) -> pa.Array:
    """Each number as Java serializes it: eight bytes, the highest first."""
    data = numbers(digits.cast(pa.int64())).astype(">i8").view(np.uint8)
    starts = np.arange(0, len(data), 8)
    return pieces(data, starts, starts + 8)


def _strings(texts: pa.Array) -> pa.Array:
    """Each text after its length. Only the distinct lengths are encoded one by one."""
    lengths = pc.binary_length(texts).dictionary_encode()
    prefixes = binary([encode(length) for length in lengths.dictionary.to_pylist()])
    return joined(prefixes.take(lengths.indices), texts)


class Emitted(NamedTuple):
    keys: pa.Array
    values: pa.Array
    partitions: Any
    """What the program's partitioner chose for each pair, or `NO_PARTITION`."""


class Uplink:
    """Reads what a program sends, in chunks that may end anywhere."""

    def __init__(self, reducers: int) -> None:
        self.status = b""
        self.counters = Counter[tuple[str, str]]()
        self.is_done = False
        self._reducers = reducers
        self._counter_names: dict[int, tuple[str, str]] = {}
        self._data = bytearray()
        self._at = 0
        self._pairs: list[int] = []
        """Five numbers for each pair: its partition, and the bounds of its key and its value."""

    @property
    def size(self) -> int:
        """The bytes of whole messages that have been read since the last `take`."""
        return self._at

    def feed(self, chunk: bytes) -> None:
        self._data += chunk
        start = self._at
        try:
            while not self.is_done:
                start = self._at
                self._message()
        except IndexError:  # the rest of this message has not come yet
            self._at = start

    def take(self) -> Emitted:
        """The pairs that have been read since the last call."""
        pairs = np.array(self._pairs, np.int64).reshape(-1, 5)
        partitions, key_starts, key_stops, value_starts, value_stops = pairs.T
        data = np.frombuffer(self._data[: self._at], np.uint8)
        del self._data[: self._at]
        self._at, self._pairs = 0, []
        keys, values = pieces(data, key_starts, key_stops), pieces(data, value_starts, value_stops)
        return Emitted(keys, values, partitions.astype(np.int32))

    def _message(self) -> None:
        """Nothing is changed but the position, until the whole message has been read."""
        code = self._number()
        if code == OUTPUT:
            self._pairs += (NO_PARTITION, *self._string(), *self._string())
        elif code == PARTITIONED_OUTPUT:
            if not 0 <= (partition := self._number()) < self._reducers:
                raise Nonsense(f"a pair to partition {partition}, of {self._reducers} partitions")
            self._pairs += (partition, *self._string(), *self._string())
        elif code == INCREMENT_COUNTER:
            counter, amount = self._number(), self._number()
            if counter not in self._counter_names:
                raise Nonsense(f"an amount for counter {counter}, which it has not registered")
            self.counters[self._counter_names[counter]] += amount
        elif code == REGISTER_COUNTER:
            counter, group, name = self._number(), self._bytes(), self._bytes()
            names = group.decode(errors="replace"), name.decode(errors="replace")
            self._counter_names[counter] = names
            self.counters[names] += 0
        elif code == STATUS:
            self.status = self._bytes()
        elif code == PROGRESS:
            self._skip(4)  # a float, for the share of the input that has been read
        elif code == DONE:
            self.is_done = True
        else:
            raise Nonsense(f"a message with the unknown code {code}")

    def _number(self) -> int:
        first = self._data[self._at]
        self._at += 1
        if first < 0x80:
            return first
        if first >= 0x90:
            return first - 0x100
        # The first byte gives the sign, and the number of bytes that follow.
        start, stop = self._skip(8 - first % 8)
        magnitude = int.from_bytes(self._data[start:stop])
        return ~magnitude if first < 0x88 else magnitude

    def _string(self) -> tuple[int, int]:
        if not 0 <= (size := self._number()) <= MAX_RECORD:
            raise Nonsense(f"a string of {size:,} bytes. The limit is {format_size(MAX_RECORD)}")
        return self._skip(size)

    def _bytes(self) -> bytes:
        start, stop = self._string()
        return bytes(self._data[start:stop])

    def _skip(self, size: int) -> tuple[int, int]:
        """Pass over some bytes, and return their bounds."""
        start = self._at
        self._at += size
        if self._at > len(self._data):
            raise IndexError
        return start, self._at
