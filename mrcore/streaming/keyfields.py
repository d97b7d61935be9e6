"""Hadoop's partitioners and its key-field comparator, on whole columns of keys."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import binary, unpacked
from mrcore.plan import array, numbers
from mrcore.streaming.lines import Bytes, Places, constant, pieces

Hashes = npt.NDArray[np.uint32]

_SPEC = re.compile(r"-k(\d{1,9})(?:\.(\d{1,9}))?([nr]*)(?:,(\d{1,9})(?:\.(\d{1,9}))?([nr]*))?")
_NUMBER = r"^(?P<minus>-?)0*(?P<whole>[0-9]*)(?:\.(?P<fraction>[0-9]*[1-9]))?"


@dataclass(frozen=True)
class KeySpec:
    """A part of a key: `-k field.char,last_field.last_char`. A last of 0 means to the end."""

    field: int = 1
    char: int = 1
    last_field: int = 0
    last_char: int = 0
    numeric: bool = False
    reverse: bool = False


def parse_specs(options: str) -> tuple[KeySpec, ...]:
    """The specs in options such as `-k2,2nr -k1`. A bare -n or -r is for those with neither."""
    specs, shared = [], ""
    for word in re.sub(r"-k\s+", "-k", options).split():
        if word in ("-n", "-r", "-nr"):
            shared += word
            continue
        if not (match := _SPEC.fullmatch(word)) or not int(match[1]) or not int(match[2] or 1):
            raise ValueError(f"{word!r} is not -n, -r, -nr or -k f[.c][nr][,f[.c][nr]].")
        places = int(match[1]), int(match[2] or 1), int(match[4] or 0), int(match[5] or 0)
        specs.append((KeySpec(*places), match[3] + (match[6] or "")))
    if shared and not specs:
        specs = [(KeySpec(), "")]
    return tuple(
        replace(spec, numeric="n" in (flags or shared), reverse="r" in (flags or shared))
        for spec, flags in specs
    )


@dataclass(frozen=True)
class KeyFields:
    """The parts of each key that `specs` name. `separator` divides a key into fields."""

    specs: Sequence[KeySpec]
    separator: bytes

    def ranges(self, data: Bytes, bounds: Places) -> Iterator[tuple[Places, Places, Any]]:
        """For each spec: where it starts and stops in each key, and whether the key has it."""
        bounds = bounds.astype(np.int64)  # a key spec may point far past the end
        starts, stops, width = bounds[:-1], bounds[1:], len(self.separator)
        found = np.flatnonzero(data[: max(len(data) - width + 1, 0)] == self.separator[0])
        for index, byte in enumerate(self.separator[1:], 1):
            found = found[data[found + index] == byte]
        first = np.searchsorted(found, starts)
        fields = 1 + np.maximum(np.searchsorted(found, stops - width, side="right") - first, 0)
        found = np.append(found, 0)

        def end_of(field: int) -> Places:
            separators = found[np.minimum(first + field - 1, len(found) - 1)]
            # With a separator of several bytes, Hadoop misplaces each later field by this much.
            # Jobs depend on Hadoop's order and partitions, so the same fault is kept here.
            return np.where(field < fields, separators, stops) + (field - 1) * (width - 1)

        def start_of(field: int) -> Places:
            return starts if field == 1 else end_of(field - 1) + width

        for spec in self.specs:
            start, stop = start_of(spec.field) + spec.char - 1, stops
            present = (spec.field <= fields) & (start < stops)
            if last := spec.last_field:
                stop = start_of(last) + spec.last_char if spec.last_char else end_of(last)
                stop = np.where(last <= fields, np.minimum(stop, stops), stops)
            start = np.where(present, start, stops)
            yield start, np.maximum(start, stop), present

    def hashes(self, keys: pa.Array) -> Hashes:
        """As `KeyFieldBasedPartitioner`, which sees each key as a Java string."""
        data, bounds = unpacked(keys)
        hashes = np.zeros(len(keys), np.uint32)
        if not self.specs and data.max(initial=0) > 127:  # Hadoop then uses String.hashCode
            data, bounds = _recoded(keys, "utf-16-le")
            return _Polynomial(data.view("<u2")).extend(hashes, bounds[:-1] // 2, bounds[1:] // 2)
        if not is_utf8(keys):
            data, bounds = _recoded(keys, "utf-8")
        polynomial = _Polynomial(data.view(np.int8))
        for start, stop, _ in replace(self, specs=self.specs or [KeySpec()]).ranges(data, bounds):
            hashes = polynomial.extend(hashes, start, stop)
        return hashes

    def sort_columns(self, keys: pa.Array) -> Iterator[tuple[pa.Array, bool]]:
        """Columns that sort as `KeyFieldBasedComparator` does, and whether each descends."""
        data, bounds = unpacked(keys)
        for spec, (start, stop, present) in zip(self.specs, self.ranges(data, bounds), strict=True):
            text = pieces(data, start, stop)
            yield array(present.view(np.int8)), spec.reverse
            columns = _as_numbers(text) if spec.numeric else [(text, False)]
            for column, descends in columns:
                yield column, descends != spec.reverse


def text_hashes(keys: pa.Array) -> Hashes:
    """As `Text.hashCode`, which Hadoop's default partitioner uses."""
    data, bounds = unpacked(keys)
    ones = np.ones(len(keys), np.uint32)
    return _Polynomial(data.view(np.int8)).extend(ones, bounds[:-1], bounds[1:])


def offset_hashes(keys: pa.Array) -> Hashes:
    """As `LongWritable.hashCode`, for keys that are the digits of an offset."""
    return numbers(keys.cast(pa.int64())).astype(np.uint32)


def partitions_of(hashes: Hashes, partitions: int) -> npt.NDArray[np.int32]:
    return (hashes & 0x7FFFFFFF).astype(np.int32) % np.int32(partitions)


def is_utf8(column: pa.Array) -> bool:
    try:
        column.cast(pa.string())
    except pa.ArrowInvalid:
        return False
    return True


class _Polynomial:
    """h = 31h + unit in 32 bits, over any range of the units, with no loop over them.

    31 has an inverse in 32 bits, so the running sum of unit[i] / 31^i serves every range.
    """

    def __init__(self, units: npt.NDArray[Any]) -> None:
        self.powers = self._powers(31, len(units))
        terms = self._powers(pow(31, -1, 1 << 32), len(units))
        terms[0] = 0
        terms[1:] *= units.astype(np.uint32)
        self.sums = np.cumsum(terms, dtype=np.uint32)

    @staticmethod
    def _powers(base: int, highest: int) -> Hashes:
        factors = np.full(highest + 1, base, np.uint32)
        factors[0] = 1
        return np.cumprod(factors, dtype=np.uint32)

    def extend(self, hashes: Hashes, starts: Places, stops: Places) -> Hashes:
        added = (self.sums[stops] - self.sums[starts]) * self.powers[stops]
        extended: Hashes = hashes * self.powers[stops - starts] + added
        return extended


def _recoded(keys: pa.Array, encoding: str) -> tuple[Bytes, Places]:
    """The keys as Java decodes them: one U+FFFD for each bad sequence, and for a surrogate."""
    mended = (re.sub(rb"\xed[\xa0-\xbf][\x80-\xbf]?", b"\xff", key) for key in keys.to_pylist())
    return unpacked(binary([key.decode(errors="replace").encode(encoding) for key in mended]))


def _as_numbers(text: pa.Array) -> list[tuple[pa.Array, bool]]:
    """The exact order of the decimal that each text starts with. Other text counts as 0."""
    minus, whole, fraction = pc.extract_regex(text, _NUMBER).flatten()
    nothing = constant(b"")
    digits = pc.binary_join_element_wise(whole, fraction, nothing)
    negative = numbers(pc.binary_length(minus)) > 0
    sign = np.where(negative, -1, 1) * (numbers(pc.binary_length(digits)) > 0)
    return [
        (array(sign * (1 + numbers(pc.binary_length(whole)))), False),
        (pc.if_else(array(negative), nothing, digits), False),
        (pc.if_else(array(negative), digits, nothing), True),
    ]
