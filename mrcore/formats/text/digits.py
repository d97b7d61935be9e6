"""Whether floats hold a field's numbers and, if they would round one, which decimal does."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, numbers, unpacked
from mrcore.arrays.values.parsing import arrow_cast_or_null


@dataclass
class Digits:
    """The most digits that a field's numbers have before the point, and after it.

    >>> digits = Digits()
    >>> digits.add(pa.array(["731000000000000417.25", "5e-3"]))
    >>> str(digits.decimal())
    'decimal128(38, 3)'
    """

    whole: int = 0
    scale: int = 0
    finite: bool = True

    def add(self, texts: pa.Array) -> None:
        """Take in numbers that are written as Python's `float` reads them."""
        texts = texts.drop_null()
        data, bounds = unpacked(texts)
        if len(data) and data.max() > ord("9"):
            lettered = pc.match_substring_regex(texts, "[a-zA-Z]")
            self._add_powers(texts.filter(lettered))
            data, bounds = unpacked(texts.filter(pc.invert(lettered)))
        starts, ends = bounds[:-1], bounds[1:]
        points = np.flatnonzero(data == ord("."))
        if len(points) < len(ends):  # an integer has its point at its end
            found, points = points, ends.copy()
            points[ends.searchsorted(found, "right")] = found
        self._widen(points - starts, ends - points - 1)

    def _add_powers(self, texts: pa.Array) -> None:
        parts = pc.extract_regex(texts, r"(?P<a>\d*)\.?(?P<b>\d*)[eE]\+?(?P<power>-?\d{1,9})$")
        self.finite &= not parts.null_count
        whole, fraction, power = parts.drop_null().flatten()
        shift = numbers(power.cast(pa.int64()))
        before, after = (numbers(pc.binary_length(part)) for part in (whole, fraction))
        self._widen(before + shift, after - shift)

    def _widen(self, whole: npt.NDArray[np.integer], scale: npt.NDArray[np.integer]) -> None:
        self.whole = max(self.whole, int(whole.max(initial=0)))
        self.scale = max(self.scale, int(scale.max(initial=0)))

    def merge(self, other: Digits) -> None:
        self.whole, self.scale = max(self.whole, other.whole), max(self.scale, other.scale)
        self.finite &= other.finite

    def decimal(self) -> pa.DataType | None:
        """The type that holds all the numbers exactly, if there is one."""
        if not self.finite or self.whole + self.scale > 76:
            return None
        narrow = self.whole + self.scale <= 38
        return pa.decimal128(38, self.scale) if narrow else pa.decimal256(76, self.scale)


def first_rounded(texts: pa.Array) -> str | None:
    """The first number that has digits which its float lacks, and so may equal another number.

    A float holds any 15 digits. More are harmless if they are how that very float is printed, and
    a number with an exponent is taken to be a float.

    >>> first_rounded(pa.array(["0.30000000000000004", "0.10000000000000001"]))
    >>> first_rounded(pa.array(["1.5", "0.100000000000000001"]))
    '0.100000000000000001'
    """
    if not len(texts := texts.filter(array(np.diff(unpacked(texts)[1]) > 16))):
        return None
    texts = texts.filter(
        pc.not_equal(texts, arrow_cast_or_null(texts, pa.float64()).cast("string"))
    )
    texts = texts.filter(pc.match_substring_regex(texts, r"^[^eE]*[1-9](\D?\d){15}[^eE]*$"))
    for text in texts.to_pylist():
        value = float(text)
        digits = _digits_of(text).strip("0")
        as_long = _digits_of(f"{value:.{len(digits) - 1}e}")
        if digits not in (as_long, _digits_of(repr(value)).strip("0")):
            return str(text)
    return None


def _digits_of(number: str) -> str:
    """Without the sign, the point and the exponent."""
    return number.lstrip("+-").partition("e")[0].replace(".", "")
