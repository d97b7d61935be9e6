"""From text to typed values, exactly or not at all. Casts and the readers of text share it."""

from __future__ import annotations

import base64
import datetime
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.types import MOST_DIGITS, is_number
from mrcore.arrays.values import decimals

SPACES = " \t\r\n\xa0\u202f"
GROUPERS = " \xa0\u202f'’"
"""What separates thousands, besides the point or comma that is not the decimal mark."""

_TIMES = ["", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "T%H:%M:%S"]
_UNAMBIGUOUS = ("%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y")
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.(\d+))?S)?)?")
_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


@dataclass(frozen=True)
class Notation:
    """How a field's numbers and dates are written. ISO 8601 is always understood."""

    decimal: str | None = None
    """The decimal mark. Until it is known, it is a point and thousands are not separated."""
    dates: tuple[str, ...] = ()
    """`strptime` formats. One without a time of day may be followed by one."""


def is_filled(texts: pa.Array) -> pa.Array:
    return pc.binary_length(texts).cast(pa.bool_())


def read(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """The values as a cast reads them: numbers as Python does, and the rest as in a CSV file.

    >>> read(pa.array(["+0022", "1_000", "1.0", "0x10"]), pa.int64()).to_pylist()
    [22, 1000, None, None]
    """
    if not (is_number(kind) or pa.types.is_decimal(kind)):
        return parse(texts, kind, Notation())
    if (values := _plain_numbers(texts, kind)) is not None:
        return values
    texts = pc.utf8_trim_whitespace(texts)
    unusual = pc.match_substring_regex(texts, r"_|[^\x00-\x7f]")
    if unusual.true_count:  # underscores, and the digits of other scripts
        in_ascii = one_by_one(texts.filter(unusual).to_pylist(), _in_ascii, pa.string())
        texts = pc.replace_with_mask(texts, unusual, in_ascii)
    whole = pa.types.is_integer(kind)
    return _numbers(_matching(texts, r"[+-]?\d+" if whole else r"\S+"), kind, None)


def _in_ascii(number: str) -> str:
    float(number)  # raises unless Python takes it for a number
    return re.sub(r"\d", lambda digit: str(int(digit[0])), number).replace("_", "")


def parse(texts: pa.Array, kind: pa.DataType, notation: Notation) -> pa.Array:
    """The values, with null for each text that is blank or is not exactly of that type.

    >>> texts = pa.array(["1.234,5", " 7 ", "1.5", "", "0x10"])
    >>> parse(texts, pa.float64(), Notation(decimal=",")).to_pylist()
    [1234.5, 7.0, None, None, None]
    """
    if pa.types.is_null(kind):
        return pa.nulls(len(texts))
    if pa.types.is_binary(kind):
        return one_by_one(
            texts.to_pylist(), lambda text: base64.b64decode(text, validate=True), kind
        )
    if is_number(kind) or pa.types.is_decimal(kind):
        return _numbers(texts, kind, notation.decimal)
    texts = pc.utf8_trim(texts, SPACES)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return _moments(texts, kind, notation.dates)
    if pa.types.is_duration(kind):
        ticks = one_by_one(texts.to_pylist(), lambda text: _ticks(text, kind.unit), pa.int64())
        return ticks.view(kind)
    if pa.types.is_time(kind):
        day = pc.replace_substring_regex(texts, r"^(\d\d:)", r"1970-01-01T\1")
        moments = arrow_cast_or_null(_matching(day, "1970-01-01T.*"), pa.timestamp(kind.unit))
        return moments.cast(kind)
    if pa.types.is_boolean(kind):
        return _matching(texts, "(?i:true|false|1|0)").cast(kind)
    try:
        return arrow_cast_or_null(only(texts, is_filled(texts)), kind)
    except pa.ArrowNotImplementedError:
        raise TypeError(f"text cannot be read as {kind}") from None


def _plain_numbers(texts: pa.Array, kind: pa.DataType) -> pa.Array | None:
    """Arrow's quick reading of all the texts, or None where it fails or cannot be trusted.

    Arrow takes 0x10 for 16 and 1e999 for infinity, and wraps a decimal that is too long.
    """
    if _holds(texts, b"xX(eE" if pa.types.is_decimal(kind) else b"xX("):
        return None
    if pa.types.is_decimal(kind):
        longest = pc.max(pc.binary_length(texts)).as_py() or 0
        room = 38 if kind.bit_width <= 128 else MOST_DIGITS
        if kind.bit_width < 128 or longest + abs(kind.scale) > room:
            return None
    try:
        values = texts.cast(kind)
    except pa.ArrowInvalid:
        return None
    return None if pa.types.is_floating(kind) and pc.is_inf(values).true_count else values


def _decimals(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """Texts that are all numbers. Arrow reads those that are too short to wrap."""
    short = matches(texts, r"-?\d{0,38}(\.\d{0,38})?")
    values = decimals.rescaled(only(texts, short).cast(pa.decimal256(MOST_DIGITS, 38)), kind)
    if not short.false_count:
        return values

    def digits(text: str) -> int | None:
        number = Decimal(text)
        if not number.is_finite() or (number and abs(number.adjusted()) > 2 * MOST_DIGITS):
            return None
        numerator, denominator = number.as_integer_ratio()
        up, down = 10 ** max(kind.scale, 0), 10 ** max(-kind.scale, 0)
        whole, rest = divmod(numerator * up, denominator * down)
        return None if rest else int(whole)

    long = pc.invert(short)
    exact = decimals.from_python_digits(list(map(digits, texts.filter(long).to_pylist())), kind)
    return pc.replace_with_mask(values, long, exact)


def _numbers(texts: pa.Array, kind: pa.DataType, decimal: str | None) -> pa.Array:
    if decimal != "," and (values := _plain_numbers(texts, kind)) is not None:
        return values
    texts = pc.replace_substring(pc.utf8_trim(texts, SPACES), "−", "-")
    other_mark = {".": ",", ",": ".", None: ""}[decimal]
    group = f"[{GROUPERS}{other_mark}]"
    digits = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)"
    mark = re.escape(decimal or ".")
    number = rf"({digits}({mark}\d*)?|{mark}\d+)([eE][+-]?\d{{1,9}})?"
    texts = _matching(texts, rf"[+-]?({number}|(?i:nan|inf|infinity))")
    texts = pc.replace_substring(pc.replace_substring_regex(texts, rf"^\+|{group}", ""), ",", ".")
    if pa.types.is_decimal(kind):
        return _decimals(texts, kind)
    if pa.types.is_integer(kind):
        texts = _matching(pc.replace_substring_regex(texts, r"\.0*$", ""), r"-?0*\d{1,20}")
        return decimals.to_integers(texts.cast(pa.decimal128(38, 0)), kind)
    values = arrow_cast_or_null(texts, kind)
    overflowed = pc.and_(pc.is_inf(values), pc.match_substring_regex(texts, r"\d"))
    return only(values, pc.invert(overflowed))


def _holds(texts: pa.Array, characters: bytes) -> bool:
    """Whether any of the characters may be in any of the texts."""
    data = bytes(texts.buffers()[2] or b"")
    return any(character in data for character in characters)


def _moments(texts: pa.Array, kind: pa.DataType, formats: tuple[str, ...]) -> pa.Array:
    if not formats:
        try:
            return texts.cast(kind)
        except pa.ArrowInvalid:
            pass
    exact = kind if pa.types.is_timestamp(kind) else pa.timestamp("us")
    values = by_formats(texts, formats, exact)
    iso = _matching(only(texts, values.is_null()), r"\d{4}-\d\d-\d\d([T ]\d.*)?")
    iso = pc.replace_substring_regex(iso, r"(?:(\.\d*[1-9])|\.)0*(Z|[+-][\d:]+|)$", r"\1\2")
    zoned = pc.match_substring_regex(iso, r"[T ].*[Z+-]")
    in_utc = arrow_cast_or_null(only(iso, zoned), pa.timestamp(exact.unit, "UTC")).cast(exact)
    values = pc.coalesce(values, in_utc, arrow_cast_or_null(only(iso, pc.invert(zoned)), exact))
    values = pc.coalesce(values, by_formats(only(texts, values.is_null()), _UNAMBIGUOUS, exact))
    if exact.unit != "us" and values.null_count > texts.null_count:
        values = pc.coalesce(values, _since_1970(texts, exact))
    if pa.types.is_date(kind):
        values = only(values, pc.equal(values, pc.floor_temporal(values, unit="day")))
    return values.cast(kind)


def _since_1970(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """Unix times, for a type whose unit was chosen. A short number such as 20240131 is null."""
    digits = _DIGITS[kind.unit]
    unix = _matching(texts, rf"-?\d{{{digits + 9},{digits + 10}}}")
    return _numbers(unix, pa.int64(), None).view(kind)


def by_formats(texts: pa.Array, formats: tuple[str, ...], kind: pa.DataType) -> pa.Array:
    """Timestamps by the first format that fits each text, or null."""
    values = pa.nulls(len(texts), kind)
    for date in formats:
        for time in [""] if re.search("%[HIT]", date) else _TIMES:
            if texts.null_count == len(texts):
                return values
            found = _strptime(texts, date + time, kind)
            values, texts = pc.coalesce(values, found), only(texts, found.is_null())
    return values


def _strptime(texts: pa.Array, form: str, kind: pa.DataType) -> pa.Array:
    if kind.tz and "%z" not in form:
        return pa.nulls(len(texts), kind)
    if "%Y" in form:  # or C would take 1/2/24 for the year 24
        texts = _matching(texts, r".*\d{4}.*")
    if "%f" in form:  # which only Python knows
        found = one_by_one(
            texts.to_pylist(), lambda text: datetime.datetime.strptime(text, form), kind
        )
    else:
        found = pc.strptime(texts, format=form, unit=kind.unit, error_is_null=True)
    return found.cast(kind)


def duration_text(ticks: int, unit: str) -> str:
    """A duration in ISO 8601, which `parse` reads back.

    >>> duration_text(90_500, "ms"), duration_text(-60, "s")
    ('PT90.5S', '-PT60S')
    """
    seconds, rest = divmod(abs(ticks), 10 ** _DIGITS[unit])
    fraction = f".{rest:0{_DIGITS[unit]}}".rstrip("0.") if rest else ""
    sign = "-" if ticks < 0 else ""
    return f"{sign}PT{seconds}{fraction}S"


def _ticks(text: str, unit: str) -> int:
    """An ISO 8601 duration, or a bare number of units.

    >>> _ticks("-P1DT0.5S", "ms"), _ticks("42", "ms")
    (-86400500, 42)
    """
    match, places = _DURATION.fullmatch(text), _DIGITS[unit]
    if not match or not any(match.groups()[1:]):
        ticks = int(text)
    else:
        days, hours, minutes, seconds = (int(part or 0) for part in match.groups()[1:5])
        fraction = (match[6] or "").rstrip("0")
        if len(fraction) > places:
            raise ValueError(text)
        seconds += ((days * 24 + hours) * 60 + minutes) * 60
        ticks = int(f"{match[1]}{seconds}{fraction.ljust(places, '0')}")
    if not -(2**63) <= ticks < 2**63:
        raise ValueError(text)
    return ticks


def one_by_one(values: Iterable[Any], read: Callable[[Any], Any], kind: pa.DataType) -> pa.Array:
    """What Python's `read` makes of each value, and null where it raises ValueError."""

    def attempt(value: Any) -> Any:
        try:
            return None if value is None else read(value)
        except ValueError:
            return None

    return pa.array(map(attempt, values), kind)


def arrow_cast_or_null(values: pa.Array, kind: pa.DataType) -> pa.Array:
    """Arrow's cast is all or nothing. So halve the values until each refused one stands alone."""
    try:
        return values.cast(kind)
    except pa.ArrowInvalid:
        if (half := len(values) // 2) == 0:
            return pa.nulls(len(values), kind)
        halves = values[:half], values[half:]
        return pa.concat_arrays([arrow_cast_or_null(part, kind) for part in halves])


def matches(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def _matching(texts: pa.Array, pattern: str) -> pa.Array:
    return only(texts, matches(texts, pattern))


def only(values: pa.Array, kept: pa.Array) -> pa.Array:
    return pc.if_else(kept, values, pa.nulls(len(values), values.type))
