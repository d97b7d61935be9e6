"""The type of a field whose values are all text, as in CSV and XML.

Inference sorts the values by shape. What shapes a field has, over all of the input, gives its type.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Numbers, array, numbers, present, unpacked
from mrcore.arrays.loops import loops
from mrcore.arrays.values.parsing import SPACES, Notation, by_formats, is_filled, matches, parse
from mrcore.errors import InputError
from mrcore.formats.files.names import NULL_WORDS, stray_message
from mrcore.formats.text.cells import without_usual_nulls
from mrcore.formats.text.digits import Digits, first_rounded
from mrcore.formats.text.locations import Locate, Place

_HEAD, _WHOLE = r"[-−]?[1-9]\d{0,2}", r"[-−]?(0|[1-9]\d*)"
_POWER = r"[eE]([+-]?([0-2]?\d\d?|30[0-8])|-3\d\d)"
_ISO = r"\d{4}-\d\d-\d\d"
_CLOCK = r"[T ]\d\d:\d\d"
_ZONE = r"(Z|[+-]\d\d(:?\d\d)?)"
_TIME = r"( \d\d?:\d\d(:\d\d)?( [AP]M)?)?"
_LOW, _HIGH, _YEAR = "(0?[1-9]|1[0-2])", r"(1[3-9]|2\d|3[01])", r"[12]\d{3}"
_MONTHS = (
    "Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(tember)?"
    "|Oct(ober)?|Nov(ember)?|Dec(ember)?"
)
_MONTH = f"({_MONTHS}|{_MONTHS.upper()})"


def _fraction(mark: str, group: str) -> str:
    return rf"({_WHOLE}|-?|{_HEAD}([{group} \xa0{chr(0x202F)}'’]\d{{3}})+)[{mark}]\d+({_POWER})?"


# A value has the first shape that it matches. Where two overlap, a field that has the later shape
# gets the same type with the earlier one as without it.
_SHAPES = {
    "integer": rf"[-−]?(0|[1-9]\d{{0,14}})|{_HEAD}([\xa0{chr(0x202F)}'’]\d{{3}}){{1,4}}",
    "long": r"-?[1-9]\d{15,18}",  # which a float may not hold
    "code": r"-?(0\d+|\d{20,})",
    "1.234": rf"{_HEAD}\.\d{{3}}",
    "1,234": rf"{_HEAD},\d{{3}}",
    "1.234.567": rf"{_HEAD}(\.\d{{3}}){{2,4}}",
    "1,234,567": rf"{_HEAD}(,\d{{3}}){{2,4}}",
    "point": _fraction(".", ","),
    "comma": _fraction(",", "."),
    "float": rf"{_WHOLE}{_POWER}|nan|NaN|[+-]?(inf|Inf|INF|Infinity)",
    "boolean": "true|false|True|False|TRUE|FALSE",
    "date": _ISO,
    "time": rf"{_ISO}{_CLOCK}(:\d\d(\.\d{{1,6}})?)?",
    "fine time": rf"{_ISO}{_CLOCK}:\d\d\.\d{{7,9}}",
    "zoned": rf"{_ISO}{_CLOCK}(:\d\d(\.\d{{1,6}})?)?{_ZONE}",
    "fine zoned": rf"{_ISO}{_CLOCK}:\d\d\.\d{{7,9}}{_ZONE}",
    "named": rf"({_YEAR}[/.]{_LOW}[/.]\d\d?|\d\d?[ -]{_MONTH}[ -]{_YEAR}|{_MONTH} \d\d?,? {_YEAR})"
    + _TIME,
    "day first": rf"{_HIGH}[/.-]{_LOW}[/.-]{_YEAR}{_TIME}",
    "month first": rf"{_LOW}[/.-]{_HIGH}[/.-]{_YEAR}{_TIME}",
    "either first": rf"{_LOW}[/.-]{_LOW}[/.-]{_YEAR}{_TIME}",
    "short year": rf"(\d\d?/\d\d?/|[0-3]\d\.[01]\d\.|\d\d?-{_MONTH}-)\d\d{_TIME}",
    "null": NULL_WORDS,
}
_ANY_SHAPE = "|".join(_SHAPES.values())
_NAMED_SHAPES = "|".join(f"(?P<s{index}>{shape})" for index, shape in enumerate(_SHAPES.values()))
_NUMBERS = {
    "integer",
    "long",
    "1.234",
    "1,234",
    "1.234.567",
    "1,234,567",
    "point",
    "comma",
    "float",
}
_ORDERED = {"day first", "month first", "either first", "short year"}
_DATES = {"date", "time", "fine time", "named", *_ORDERED}
_ZONED = {"zoned", "fine zoned"}

SERIAL = r"[1-5]\d{4}([.,]\d+)?"
"""A time from 1927 to 2064 as a spreadsheet holds it: the days since 1899-12-30."""
RESAVE = "Format the column as dates in the spreadsheet and save it again"
_DATE_WORDS = {"date", "datetime", "timestamp", "dob", "birthday", "birthdate", "datum", "fecha"}
_DATE_NAMES = r"day|when|(creat|updat|modifi)ed( at| on)?"

_MAY_START_A_VALUE = np.zeros(256, bool)
_MAY_START_A_VALUE[list(b"0123456789+-.,tTfFnNiIJMASOD#\\" + "−".encode()[:1])] = True
_STARTS_A_WORD = ~_MAY_START_A_VALUE
_STARTS_A_WORD[[space.encode()[0] for space in SPACES]] = False


@dataclass(frozen=True)
class Reading:
    """How a field is read."""

    kind: pa.DataType
    notation: Notation = Notation()  # noqa: RUF009
    doubt: InputError | None = None
    """Why the type is probably wrong. This stops a job that sums, sorts or compares the field."""
    refusal: InputError | None = None
    """Why the field cannot be read at all. This stops any job that uses it."""


@dataclass
class Shapes:
    """How many of a field's values have each shape, and the first of each with its place."""

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, tuple[str, Place]] = field(default_factory=dict)
    present: bool = False
    timed: bool = False
    formatted: bool = True
    """Whether every value fits the user's `date_format`."""
    serial: bool = True
    """Whether every value could be a spreadsheet's number for a date."""
    digits: Digits = field(default_factory=Digits)
    rounded: tuple[str, Place] | None = None
    """The first number that a float would round."""

    def add(self, column: pa.Array, formats: tuple[str, ...], place: Locate) -> pa.Array:
        """Take in more values. Returns them as numbers if they plainly are, or else as text."""
        if column.null_count == len(column):
            return column
        self.present = True
        has_nulls = "null" in self.first and "text" not in self.first
        texts = without_usual_nulls(column) if has_nulls else column
        if not formats and texts.null_count < len(texts) and (plain := loops.plain_numbers(texts)):
            values, whole, scale, sure_point = plain
            if scale and sure_point == len(column):
                self._sort_by_shape(column, formats, place)
            else:  # beside a sure decimal point, integers and the likes of 1.234 change nothing
                self._count_plain(texts, values, sure_point if scale else None, place)
                self.digits.merge(Digits(whole, scale))
            return values
        self._sort_by_shape(column, formats, place)
        return column

    def _count_plain(
        self, texts: pa.Array, values: pa.Array, point: int | None, place: Locate
    ) -> None:
        """`point` is a row with a decimal point, if they are not all integers."""
        shape = "integer" if point is None else "point"
        if shape not in self.first or self.serial:
            row = int(present(texts).argmax()) if texts.null_count else 0
            first = texts[row].as_py()
            if (own := _shape_of(first)) not in self.first:
                self.first[own] = first, place(row)
            if point is not None and shape not in self.first:
                self.first[shape] = texts[point].as_py(), place(point)
            self.serial &= bool(re.fullmatch(SERIAL, first)) and _are_serial(values)
        self.counts[shape] += len(texts) - texts.null_count

    def _sort_by_shape(self, column: pa.Array, formats: tuple[str, ...], place: Locate) -> None:
        data, bounds = unpacked(column)
        if "text" in self.first and _are_words(data, bounds, column.null_count):
            self.counts["text"] += len(column) - column.null_count
            return
        trimmed = pc.utf8_trim(column, SPACES)
        filled = is_filled(trimmed)
        left = trimmed if pc.all(filled, skip_nulls=False).as_py() else trimmed.filter(filled)
        if (formats and self.formatted) or self.serial:
            self._check_dates(left, formats)

        def place_of(text: pa.Scalar) -> Place:
            return place(pc.indices_nonzero(pc.equal(trimmed, text))[0].as_py())

        while len(left):
            value = left[0].as_py()
            shape = _shape_of(value)
            alike = _alike(left, shape)
            if shape in _DATES or (formats and self.formatted):
                self.timed = self.timed or pc.any(pc.match_substring(left, ":")).as_py()
            if shape == "long" and parse(left.filter(alike), pa.int64(), Notation()).null_count:
                shape = "code"
            if shape not in self.first:
                self.first[shape] = value[:60], place_of(left[0])
            if shape in _NUMBERS:
                written = left.filter(alike)
                self.digits.add(plain := _without_separators(written, shape))
                if (
                    shape in ("point", "comma")
                    and not self.rounded
                    and (at := first_rounded(plain))
                ):
                    text = written[plain.index(at).as_py()]
                    self.rounded = text.as_py()[:60], place_of(text)
            self.counts[shape] += alike.true_count
            left = left.filter(pc.invert(alike))

    def _check_dates(self, texts: pa.Array, formats: tuple[str, ...]) -> None:
        for part in texts[:1], texts:  # the first value most often settles it
            if self.serial:
                self.serial = not matches(part, f"{SERIAL}|{NULL_WORDS}").false_count
            if formats and self.formatted:
                dates = part.filter(pc.invert(matches(part, NULL_WORDS)))
                self.formatted = not by_formats(dates, formats, _stamp(formats)).null_count

    def merge(self, later: Shapes) -> None:
        self.digits.merge(later.digits)
        self.rounded = self.rounded or later.rounded
        self.counts += later.counts
        self.first = later.first | self.first
        self.present |= later.present
        self.timed |= later.timed
        self.formatted &= later.formatted
        self.serial &= later.serial

    def reading(
        self, name: str, given: Notation, semicolons: bool = False, nulls: bool = False
    ) -> Reading:
        """The type that holds every value. Raises where two readings give different values.

        Between `semicolons` a comma is likely to be a decimal mark, and a point is not sure to be.
        `nulls` says that the format has that option.
        """
        shapes = set(self.counts) - {"null"}
        if not shapes:
            return Reading(pa.string() if self.present else pa.null())
        if given.dates and self.formatted:
            timed = self.timed or re.search("%[HIT]", "".join(given.dates))
            return Reading(_stamp(given.dates) if timed else pa.date32(), given)
        if shapes == {"boolean"}:
            return Reading(pa.bool_())
        if shapes <= _NUMBERS and (found := self._number(name, given.decimal, semicolons)):
            return replace(found, doubt=found.doubt or self._serial_doubt(name))
        unit = "ns" if shapes & {"fine time", "fine zoned"} else "us"
        if shapes <= _ZONED:
            return Reading(pa.timestamp(unit, "UTC"))
        if shapes <= _DATES:
            notation = Notation(dates=given.dates or self._order(name))
            return Reading(pa.timestamp(unit) if self.timed else pa.date32(), notation)
        return Reading(pa.string(), doubt=self.stray_cell(name, nulls))

    def _number(self, name: str, mark: str | None, semicolons: bool) -> Reading | None:
        shapes = set(self.counts)
        points, commas = shapes & {"point", "1,234,567"}, shapes & {"comma", "1.234.567"}
        if mark is None:
            if (points and commas) or commas == {"1.234.567"}:  # as in an IP address
                return None
            unsure = {"1.234", "1,234"} if semicolons else {"1,234", "comma"}
            if not points and not (commas and semicolons) and (unsure := unsure & shapes):
                advice = 'Pass decimal="," or decimal="." to say which is the decimal mark'
                raise self._error(name, max(unsure), "can be read in two ways", advice)
            mark = "," if commas else "."
        elif against := commas if mark == "." else points:
            advice = f"Check decimal={mark!r}"
            raise self._error(name, max(against), "has another decimal mark", advice)
        notation = Notation(decimal=mark)
        if not shapes & {"point", "comma", "float", f"1{mark}234"}:
            return Reading(pa.int64(), notation)
        if not (long := self.rounded or self.first.get("long")):
            return Reading(pa.float64(), notation)
        if decimal := self.digits.decimal():
            return Reading(decimal, notation)
        value, place = long
        cause = (
            f"field {name!r} is text, as a float would round {value!r} and no decimal holds all of "
            "its numbers"
        )
        advice = f"Pass types={{{name!r}: float}} to accept the rounding."
        return Reading(pa.string(), doubt=place.error(cause, advice))

    def _order(self, name: str) -> tuple[str, ...]:
        """The formats of dates such as 31/01/2024, if a value proves which comes first."""
        shapes = _ORDERED & set(self.counts)
        proof = shapes - {"either first"}
        if proof in ({"day first"}, {"month first"}):
            order = ["%d", "%m", "%Y"] if "day first" in proof else ["%m", "%d", "%Y"]
            return tuple(mark.join(order) for mark in "/.-")
        if not shapes:
            return ()
        shape = max(shapes)
        value = self.first[shape][0]
        mark = re.sub(r"\d", "", value)[0]
        month = "%b" if re.match(r"\d+-[A-Z]", value) else "%m"
        year = "%y" if shape == "short year" else "%Y"
        orders = [("%d", month, year)]
        if month == "%m":
            orders.append((month, "%d", year))
        if year == "%y":
            orders.append((year, month, "%d"))
        advice = "Pass " + " or ".join(f'date_format="{mark.join(order)}"' for order in orders)
        cause = "is a date whose day, month and year cannot be told apart for sure"
        raise self._error(name, shape, cause, advice)

    def _error(self, name: str, shape: str, cause: str, advice: str) -> InputError:
        value, place = self.first[shape]
        advice += f", or types={{{name!r}: str}} to keep the text."
        return place.error(f"{value!r} in field {name!r} {cause}", advice)

    def _serial_doubt(self, name: str) -> InputError | None:
        """For numbers that both their size and their field's name show to be dates."""
        words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
        dated = _DATE_WORDS.intersection(words) or re.fullmatch(_DATE_NAMES, " ".join(words))
        if not (self.serial and dated):
            return None
        value, place = next(first for shape, first in self.first.items() if shape != "null")
        cause = (
            f"field {name!r} is read as numbers, but {value!r} looks like a spreadsheet's serial "
            "number for a date"
        )
        return place.error(cause, f"{RESAVE}, or pass types={{{name!r}: float}} if it is a number.")

    def stray_cell(self, name: str, nulls: bool = False) -> InputError | None:
        """For a field that is text only because of a minority of its values."""
        shapes = [shape for shape in self.first if shape != "null"]
        total = self.counts.total() - self.counts["null"]
        if "code" in shapes or shapes in ([], ["1.234.567"]):  # such as postcodes and addresses
            return None
        for what, family in ("numbers", _NUMBERS), ("dates", _DATES), ("dates", _ZONED):
            if 2 * sum(self.counts[shape] for shape in family) >= total:
                odd = [shape for shape in shapes if shape not in family]
                value, place = self.first[min(odd or shapes)]
                cause, advice = stray_message(name, what, value)
                if nulls:
                    advice += f" If it means no value, pass nulls=[{value!r}]."
                return place.error(cause, advice)
        return None


def is_value(text: str) -> bool:
    """Whether the text is a number, a date or a flag."""
    return family_of(text) not in ("text", "null")


def family_of(text: str) -> str:
    """One of "number", "date", "boolean", "text" and "null". Empty text is "null"."""
    shape = _shape_of(text) if text else "null"
    if shape in _NUMBERS or shape == "code":
        return "number"
    return "date" if shape in _DATES or shape in _ZONED else shape


def _shape_of(text: str) -> str:
    found = re.fullmatch(_NAMED_SHAPES, text, re.ASCII)  # compiled only if it is ever needed
    return list(_SHAPES)[int(str(found.lastgroup)[1:])] if found else "text"


def _without_separators(texts: pa.Array, shape: str) -> pa.Array:
    """Numbers of one shape, as Python's `float` reads them."""
    if shape in ("comma", "1,234", "1.234.567"):
        texts = pc.replace_substring(pc.replace_substring(texts, ".", ""), ",", ".")
    data = unpacked(texts)[0]
    if data.min() < ord("-") or data.max() > ord("z"):
        texts = pc.replace_substring_regex(texts, r"[^\w.+-]", "")
    return texts


def _alike(texts: pa.Array, shape: str) -> pa.Array:
    """Which of the texts, none of them empty or null, have this shape."""
    if shape != "text":
        return matches(texts, _SHAPES[shape])
    data, bounds = unpacked(texts)
    may_be_value = _MAY_START_A_VALUE[data[bounds[:-1]]]
    if may_be_value.any():  # the pattern is slow, so it sees only these
        may_be_value[may_be_value] = numbers(matches(texts.filter(array(may_be_value)), _ANY_SHAPE))
    return array(~may_be_value)


def _are_words(data: Numbers, bounds: Numbers, nulls: int) -> bool:
    """Whether each text's first byte shows the text to be neither a value nor blank."""
    empty = np.count_nonzero(bounds[1:] == bounds[:-1])
    return bool(empty == nulls and _STARTS_A_WORD.take(data.take(bounds[:-1], mode="clip")).all())


def _are_serial(values: pa.Array) -> bool:
    ends = pc.min_max(values)
    return bool(ends["min"].as_py() >= 10_000 and ends["max"].as_py() < 60_000)


def _stamp(formats: tuple[str, ...]) -> pa.DataType:
    return pa.timestamp("us", "UTC" if any("%z" in form for form in formats) else None)
