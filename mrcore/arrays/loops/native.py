"""The C loops behind the interface of their twins. Importing this fails if they were not built."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

import mrcore.arrays.loops._loops as _loops
from mrcore.arrays.batches import (
    Flags,
    Indices,
    Numbers,
    Parts,
    Words,
    array,
    binary,
    numbers,
    text_buffers,
)
from mrcore.arrays.long_integers import KIND, apply, from_short, from_words, words_of

_LARGEST_COLUMN = _NOT_PLAIN = 2**31 - 1


def hash_words(words: Words, seed: int, halves: int) -> Words:
    hashes = _new(halves * len(words), np.uint64)
    _loops.hash_words(_flat(words), hashes, seed)
    return hashes.reshape(halves, len(words))


def hash_texts(texts: pa.Array, seed: int, halves: int) -> Words:
    hashes = _new(halves * len(texts), np.uint64)
    _loops.hash_texts(*text_buffers(texts), hashes, seed)
    return hashes.reshape(halves, len(texts))


def add_hashes(hashes: Words, more: Words) -> None:
    _loops.add_hashes(_flat(more), hashes)


class Numbering:
    def __init__(self) -> None:
        self._table, self._firsts = _loops.new_table(), _new(0)

    @property
    def nbytes(self) -> int:
        return _loops.table_size(self._table)

    def words(self, words: Indices, column: pa.Array) -> tuple[Indices, Indices]:
        return self._run(_loops.number_words, len(words), _flat(words), _validity(column))

    def texts(self, texts: pa.Array) -> tuple[Indices, Indices]:
        return self._run(_loops.number_texts, len(texts), *text_buffers(texts), _validity(texts))

    def entries(self, indices: pa.Array, words: Indices) -> tuple[Indices, Indices]:
        arrays = np.require(numbers(indices), np.int32, ["A"]), _validity(indices), _flat(words)
        return self._run(_loops.number_entries, len(indices), *arrays)

    def pairs(self, left: Indices, right: Indices) -> tuple[Indices, Indices]:
        return self._run(_loops.number_pairs, len(left), _flat(left), _flat(right))

    def _run(self, loop: Any, length: int, *arrays: Any) -> tuple[Indices, Indices]:
        if len(self._firsts) < length:
            self._firsts = _new(2 * length)
        ids = _new(length)
        return ids, self._firsts[: loop(self._table, *arrays, ids, self._firsts)].copy()


def index_words(words: Indices) -> tuple[Any, Numbers, int]:
    ids = _new(len(words), np.int32)
    low, high = (int(words.min()), int(words.max())) if len(words) else (0, 0)
    if high - low < 4 * len(words) + (1 << 18):  # a slot for each takes little more room
        slots = _new(high - low + 1, np.int32)
        return (slots, low), ids, _loops.fill_range(_flat(words), slots, ids, low)
    # An index that the cache holds is kept nearly empty, since a collision costs more than room.
    size = max(min(8 * len(words), 1 << 20), 3 * len(words) // 2)
    slots, distinct = _new(1 << size.bit_length(), np.int32), _new(len(words))
    count = _loops.fill_hashed(_flat(words), slots, distinct, ids)
    return (slots, distinct[:count]), ids, count


def find_words(index: Any, words: Indices) -> Indices:
    (slots, low_or_distinct), ids = index, _new(len(words))
    if isinstance(low_or_distinct, int):
        _loops.find_in_range(slots, _flat(words), ids, low_or_distinct)
    else:
        _loops.find_hashed(slots, low_or_distinct, _flat(words), ids)
    return ids


def combine_digits(
    a: Numbers, b: Numbers, factors: tuple[int, int], multiply: bool
) -> tuple[Numbers, int, int]:
    count = len(b) if len(a) == 1 else len(a)
    results, sizes = _new(2 * count), np.zeros(2, np.uint64)
    shapes = np.array([a.shape[1], factors[0], b.shape[1], factors[1]], np.int64)
    _loops.combine_digits(_flat(a), _flat(b), shapes, results, sizes, multiply)
    return results.reshape(count, 2), int(sizes[0]), int(sizes[1])


def set_bits(bits: Numbers, words: Indices, low: int) -> None:
    _loops.set_bits(_flat(words), bits, low)


def get_bits(bits: Numbers, words: Indices, low: int) -> Flags:
    found = _new(len(words), np.bool_)
    _loops.get_bits(bits, _flat(words), found, low)
    return found


def count_values(parts: Parts, groups: int) -> Indices:
    counts = np.zeros(groups, np.int64)
    for values, ids in parts:
        if values.null_count < len(values):
            _loops.count_values(_flat(ids), b"", _validity(values), counts)
    return counts


def add_integers(parts: Parts, groups: int) -> Numbers:
    def add_all(excess: Any) -> Indices | None:
        sums = np.zeros(groups, np.int64)
        for values, ids in parts:
            width = values.type.byte_width // 8
            if not _loops.add_integers(*_to_fold(values, ids), sums, excess, width):
                return None
        return sums

    if (sums := add_all(bytearray())) is not None:
        return sums[:, None]
    long_sums = np.zeros((groups, 4), np.int64)
    rest = add_all(long_sums)
    assert rest is not None
    return words_of(apply("add", from_words(long_sums, KIND), from_short(rest)))


def add_floats(parts: Parts, groups: int) -> Numbers:
    states = np.zeros((groups, 2))
    for values, ids in parts:
        _loops.add_floats(*_to_fold(values, ids), states)
    return _with_lost(states)


def extremes(parts: Parts, groups: int, greatest: bool) -> Numbers:
    if pa.types.is_floating(parts[0][0].type):
        loop, worst = _loops.extreme_floats, -np.inf if greatest else np.nan
    else:
        loop, worst = _loops.extreme_integers, -(2**63) if greatest else 2**63 - 1
    found = np.full(groups, worst)
    for values, ids in parts:
        loop(*_to_fold(values, ids), found, greatest)
    return found


def moments(fields: Sequence[Parts], groups: int) -> tuple[Indices, Indices, Numbers, Numbers]:
    centers = np.zeros((len(fields), groups, 4), np.int64)
    are_floats = [pa.types.is_floating(parts[0][0].type) for parts in fields]
    for parts, states, flag in zip(fields, centers, are_floats, strict=True):
        for values, ids in parts:
            _loops.add_offsets(*_to_fold(values, ids), states, flag)
    counts = centers[0, :, 1].copy()
    origins, sums = centers[..., 0] * (counts > 0), _with_lost(centers[..., 2:].view(np.float64))
    x_means, *y_means = np.stack([origins, (sums / np.maximum(counts, 1)).view(np.int64)], axis=2)
    products, flags = np.zeros((groups, 2 * len(fields) - 1, 2)), are_floats[0] + 2 * are_floats[-1]
    for (x, ids), (y, _) in zip(fields[0], fields[-1], strict=True):
        others = (_flat(numbers(y)), *y_means) if y_means else (b"", b"")
        _loops.add_products(*_to_fold(x, ids), products, x_means, *others, flags)
    return counts, origins, sums, _with_lost(products).T


def kth_least(ids: Indices, words: Words, groups: int, k: int) -> Words:
    heaps = np.full((groups, k), np.iinfo(np.uint64).max, np.uint64)
    _loops.keep_least(_flat(ids), _flat(words), b"", heaps, k)
    return heaps[:, 0].copy()


def select_ranks(parts: Parts, counts: Sequence[Indices], ranks: Indices) -> Numbers:
    sizes, are_floats = np.zeros(len(ranks), np.int64), pa.types.is_floating(parts[0][0].type)
    for _, ids in parts:
        _loops.count_values(_flat(ids), b"", b"", sizes)
    places, items = np.cumsum(sizes) - sizes, _new(2 * int(sizes.sum()))
    for (values, ids), each in zip(parts, counts, strict=True):
        arrays = map(_flat, (ids, numbers(values), each))
        _loops.place_items(*arrays, places, items, are_floats)
    _loops.select_ranks(items, places, found := ranks.copy(), are_floats)
    return found.view(np.float64) if are_floats else found


def order_by_group(ids: Indices, groups: int) -> tuple[Indices, Indices]:
    rows, ends = _new(len(ids)), _new(groups)
    _loops.order_by_group(_flat(ids), rows, ends)
    return rows, ends


def match_sorted(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    firsts, counts = _new(len(left)), _new(len(left))
    _loops.match_sorted(_flat(left), _flat(right), firsts, counts)
    return firsts, counts


def take_words(words: Numbers, rows: Indices) -> Numbers:
    taken = _new(len(rows), words.dtype)
    _loops.take_words(_flat(words), _flat(rows), taken)
    return taken


def take_texts(texts: pa.Array, rows: Indices) -> pa.Array:
    old_offsets, old_data = text_buffers(texts)
    starts, offsets = _new(len(rows), np.int32), _new(len(rows) + 1, np.int32)
    size = _loops.place_texts(old_offsets, _flat(rows), starts, offsets)
    if size > _LARGEST_COLUMN:
        return texts.take(array(rows))  # for Arrow's error
    data = pa.allocate_buffer(size)
    _loops.copy_texts(old_data, starts, offsets, data)
    return pa.Array.from_buffers(texts.type, len(rows), [None, pa.py_buffer(offsets), data])


def same_texts(texts: pa.Array, others: pa.Array, rows: Indices) -> Flags:
    same = _new(len(texts), np.bool_)
    _loops.same_texts(*text_buffers(texts), *text_buffers(others), _flat(rows), same)
    return same


def float_words(floats: Numbers) -> Indices:
    words = _new(len(floats))
    _loops.float_words(_flat(floats), words)
    return words


def text_prefixes(texts: pa.Array) -> Words:
    prefixes = _new(len(texts), np.uint64)
    _loops.text_prefixes(*text_buffers(texts), prefixes)
    return prefixes


def find_literal(texts: pa.Array, literal: bytes) -> Flags:
    found = _new(len(texts), np.bool_)
    _loops.find_literal(*text_buffers(texts), literal, found)
    return found


def split_words(texts: pa.Array) -> tuple[Indices, pa.Array]:
    old_offsets, old_data = text_buffers(texts)
    size = int(old_offsets[-1] - old_offsets[0])
    counts, data = _new(len(texts)), _new(size + 1, np.uint8)
    offsets = _new(size // 2 + len(texts) + 3, np.int32)
    words = _loops.split_words(old_offsets, old_data, counts, offsets, data)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return counts, pa.Array.from_buffers(pa.string(), words, buffers)


def cut_texts(texts: pa.Array, delimiter: bytes, count: int) -> pa.Array:
    old_offsets, old_data = text_buffers(texts)
    offsets = _new(len(texts) * count + 1, np.int32)
    data = _new(int(old_offsets[-1] - old_offsets[0]) + 8, np.uint8)
    _loops.cut_texts(old_offsets, old_data, delimiter, offsets, data, count)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(texts.type, len(texts) * count, buffers)


def count_byte(data: bytes, byte: int) -> int:
    return _loops.find_byte(data, _new(0), byte)


def find_byte(data: bytes, byte: int) -> Indices:
    places = _new(len(data) // 32)
    count = _loops.find_byte(data, places, byte)
    if count > len(places):
        _loops.find_byte(data, places := _new(count), byte)
    return places[:count]


def csv_columns(
    data: bytes, delimiter: bytes, quote: bytes, width: int, wanted: Sequence[int]
) -> list[pa.Array] | None:
    ends = _new(len(data) + 128, np.int32)
    if (rows := _loops.find_cell_ends(data, delimiter + quote, ends, width)) == _NOT_PLAIN:
        return None
    spans, sizes = _new(2 * rows * len(wanted), np.int32), _new(len(wanted))
    _loops.find_cells(data, ends[: rows * width], np.array(wanted, np.int32), spans, sizes, width)
    columns = zip(spans.reshape(len(wanted), rows, 2), sizes.tolist(), strict=True)
    return [_copied(data, each, size, quote) for each, size in columns]


def plain_numbers(texts: pa.Array) -> tuple[pa.Array, int, int, int] | None:
    values, digits = _new(len(texts)), _new(2)
    valid = texts.is_valid() if texts.null_count else None
    present = b"" if valid is None else numbers(valid)
    if (sure := _loops.read_numbers(*text_buffers(texts), present, values, digits)) == _NOT_PLAIN:
        return None
    whole, scale = digits.tolist()
    buffers = [None if valid is None else valid.buffers()[1], pa.py_buffer(values)]
    kind = pa.float64() if scale else pa.int64()
    return pa.Array.from_buffers(kind, len(texts), buffers), whole, scale, sure


def json_columns(records: pa.Array, keys: Sequence[str], kinds: str) -> list[pa.Array] | None:
    """The text of some keys' values in JSON objects. A blank record is no row.

    A key's kind is s for a string, i for an integer, f for any number, or b for true or false.
    None unless all is plain: valid JSON up to 16 deep, with no escape in a record's own keys or in
    a wanted value, and each wanted key at most once, of its kind or null.

    It has no twin to run in its place: without C, the JSON reader uses Arrow's parser.
    """
    offsets, data = text_buffers(records)
    names = binary([key.encode() for key in keys])
    spans = _new(2 * len(records) * len(keys), np.int32).reshape(len(keys), len(records), 2)
    rows = _loops.find_members(offsets, data, *text_buffers(names), kinds.encode(), spans)
    if rows == _NOT_PLAIN:
        return None
    sizes = (spans[:, :rows, 1] - spans[:, :rows, 0]).sum(axis=1).tolist()
    return [_copied(data, spans[at, :rows], size, b'"') for at, size in enumerate(sizes)]


def _copied(data: Any, spans: Numbers, size: int, quote: bytes) -> pa.Array:
    """The text in these spans of the data, which hold `size` bytes, as a column."""
    text = pa.allocate_buffer(size)
    offsets, present = _new(len(spans) + 1, np.int32), _new(len(spans), np.bool_)
    _loops.copy_spans(data, spans, offsets, text, present, ord(quote) if quote else -1)
    validity = None if present.all() else array(present).buffers()[1]
    return pa.Array.from_buffers(pa.string(), len(spans), [validity, pa.py_buffer(offsets), text])


def _to_fold(values: pa.Array, ids: Indices) -> tuple[Any, Any, Any]:
    """The group numbers, the values' words and their validity."""
    words = words_of(values) if pa.types.is_decimal(values.type) else numbers(values)
    return _flat(ids), _flat(words), _validity(values)


@np.errstate(all="ignore")
def _with_lost(states: Numbers) -> Numbers:
    """Sums of floats, from states that are each a sum and what rounding took from it."""
    sums, lost = states[..., 0], states[..., 1]
    return np.where(np.isfinite(lost), sums + lost, sums)


def _validity(column: pa.Array) -> Any:
    """A bitmap that starts at the column's first value. Empty if there is no null."""
    if not column.null_count:
        return b""
    return column.is_valid().buffers()[1] if column.offset else column.buffers()[0]


def _new(length: int, kind: Any = np.int64) -> Numbers:
    """An array to fill. Arrow's pool reuses its pages, where NumPy would ask the system anew."""
    if length < 1 << 13:
        return np.empty(length, kind)
    return np.frombuffer(pa.allocate_buffer(length * np.dtype(kind).itemsize), kind)


def _flat(values: Numbers) -> Numbers:
    if values.itemsize != 8:
        raise TypeError(f"The loops take numbers of 64 bits, not {values.dtype}.")
    usable = values.flags.c_contiguous and values.flags.aligned
    return values if usable else values.copy()
