"""The methods of an expression: a table from each name to a function of Arrow columns."""

from __future__ import annotations

import functools
import operator
import re
from collections.abc import Callable, Iterable, Set
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from mrcore.arrays.expressions import constants, conversions, items, numeric, text, times
from mrcore.arrays.kernels import texts
from mrcore.arrays.types import as_type

if TYPE_CHECKING:
    from mrcore.arrays.expressions.tree import Expression


class Method(NamedTuple):
    function: Callable[..., pa.Array]
    """Takes a column for the expression and for each operand, then the settings."""

    infallible: bool = True
    """False if some value of a valid type makes the function raise."""


METHODS = {
    "is_null": Method(operator.methodcaller("is_null")),
    "is_not_null": Method(operator.methodcaller("is_valid")),
    "fill_null": Method(conversions.fill_null),
    "isin": Method(constants.isin),
    "cast": Method(conversions.cast, infallible=False),
    "length": Method(items.length),
    "contains": Method(items.contains),
    "round": Method(numeric.rounded, infallible=False),
    "floor": Method(numeric.floor, infallible=False),
    "ceil": Method(numeric.ceil, infallible=False),
    "log": Method(numeric.log, infallible=False),
    "exp": Method(numeric.exp, infallible=False),
    "sqrt": Method(numeric.sqrt, infallible=False),
    "lower": Method(text.lower),
    "upper": Method(text.upper),
    "strip": Method(text.strip),
    "split": Method(text.split),
    "replace": Method(text.replace),
    "startswith": Method(text.startswith),
    "endswith": Method(text.endswith),
    "matches": Method(text.matches),
    "extract": Method(text.extract),
    "findall": Method(text.findall),
    "sub": Method(text.sub),
    "year": Method(functools.partial(times.part, "year")),
    "month": Method(functools.partial(times.part, "month")),
    "day": Method(functools.partial(times.part, "day")),
    "weekday": Method(functools.partial(times.part, "day_of_week")),
    "hour": Method(functools.partial(times.part, "hour")),
    "minute": Method(functools.partial(times.part, "minute")),
    "date": Method(times.date),
    "truncate": Method(times.truncate, infallible=False),
    "strftime": Method(times.strftime, infallible=False),
    "strptime": Method(times.strptime, infallible=False),
}


class Methods:
    """`METHODS` as methods of `Expression`. Each checks its arguments when it is called."""

    def _method(
        self,
        name: str,
        *settings: Any,
        operand: tuple[Any, ...] = (),
        python: bool = False,
        strict: bool = True,
    ) -> Expression:
        """A call of `METHODS[name]`. Settings are fixed, and an operand may vary by record."""
        raise NotImplementedError

    def apply(self, function: Callable[[pa.Array], Any]) -> Expression:
        raise NotImplementedError

    def is_null(self) -> Expression:
        """Whether the value is absent. NaN is not null."""
        return self._method("is_null")

    def is_not_null(self) -> Expression:
        """Whether there is a value."""
        return self._method("is_not_null")

    def fill_null(self, value: Any) -> Expression:
        """This value where there is one, else the given constant or expression."""
        return self._method("fill_null", operand=(value,))

    def isin(self, values: Iterable[Any]) -> Expression:
        """Whether the value equals one of these constants. Null matches only if None is one."""
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise TypeError(f"isin takes a list of constants, not {values!r}.")
        if isinstance(values, pa.Array | pa.ChunkedArray):
            values = values.to_pylist()
        listed = list(map(constants.python_constant, values))
        for example in {type(value): value for value in listed}.values():
            constants.check_constant(example)
        if isinstance(values, Set):
            listed.sort(key=repr)  # a set's order differs between processes
        return self._method("isin", constants.Members(listed))

    def cast(self, kind: Any, *, strict: bool = True) -> Expression:
        """The value as another type: `int`, `float`, `str`, `"timestamp"` or any Arrow type.

        A value that does not fit is an error, or null with `strict=False`.
        """
        target = as_type(kind)
        # "timestamp" names no unit, and so cannot say what a number counts.
        names_a_unit = isinstance(kind, pa.DataType) or "[" in str(kind)
        if getattr(target, "unit", "") and not names_a_unit:
            target = str(target).partition("[")[0]
        return self._method("cast", target, strict=strict)

    def length(self) -> Expression:
        """The number of characters in text, or of items in a list or a map."""
        return self._method("length")

    def contains(self, item: Any) -> Expression:
        """Whether text holds this text, a list this item, or a map this key."""
        return self._method("contains", operand=(item,))

    def round(self, digits: int = 0) -> Expression:
        """As Python's `round(value, digits)`: a half goes to the even digit."""
        if not isinstance(digits, int | np.integer):
            raise TypeError(f"round takes a whole number of digits, not {digits!r}.")
        return self._method("round", int(digits))

    def floor(self) -> Expression:
        """The greatest integer that is not above the value."""
        return self._method("floor")

    def ceil(self) -> Expression:
        """The least integer that is not below the value."""
        return self._method("ceil")

    def log(self) -> Expression:
        """The natural logarithm. Of zero or less, it is an error."""
        return self._method("log")

    def exp(self) -> Expression:
        """e to the power of the value."""
        return self._method("exp")

    def sqrt(self) -> Expression:
        """The square root. Of a negative number, it is an error."""
        return self._method("sqrt")

    def lower(self) -> Expression:
        """The text in lower case."""
        return self._method("lower")

    def upper(self) -> Expression:
        """The text in upper case."""
        return self._method("upper")

    def strip(self, characters: str | None = None) -> Expression:
        """The text without white space, or these characters, at its ends."""
        if characters is None:
            return self._method("strip")
        return self._method("strip", _text("strip", characters))

    def split(self, separator: str | None = None) -> Expression:
        """A list of the pieces between separators. With none, of the words between white space."""
        if separator is None:
            return self._method("split")
        if not _text("split", separator):
            raise ValueError("The separator of split cannot be empty.")
        return self._method("split", separator)

    def replace(self, old: str, new: str) -> Expression:
        """The text with every `old` replaced by `new`. Neither is a regex."""
        return self._method("replace", _text("replace", old), _text("replace", new))

    def startswith(self, prefix: Any) -> Expression:
        """Whether the text starts with this text, or with any in a tuple."""
        return self._any_of("startswith", prefix)

    def endswith(self, suffix: Any) -> Expression:
        """Whether the text ends with this text, or with any in a tuple."""
        return self._any_of("endswith", suffix)

    def _any_of(self, name: str, given: Any) -> Expression:
        choices = given if isinstance(given, tuple | list) and given else [given]
        return functools.reduce(operator.or_, [self._method(name, operand=(c,)) for c in choices])

    def matches(self, regex: str | re.Pattern[str]) -> Expression:
        """Whether `re.search` finds the regex anywhere in the text."""
        return self._method("matches", regex, python=texts.needs_python(_compiled(regex)))

    def extract(self, regex: str | re.Pattern[str], group: int | str = 1) -> Expression:
        """A group of the regex's first match, or null if there is none. 0 is the whole match."""
        compiled = _compiled(regex)
        if group not in range(compiled.groups + 1) and group not in compiled.groupindex:
            raise ValueError(
                f"The regex {compiled.pattern!r} has no group {group!r}. Put brackets round the "
                "part that you want, or give group=0 for the whole match."
            )
        return self._method("extract", regex, group, python=True)

    def findall(self, regex: str | re.Pattern[str]) -> Expression:
        """A list of the matches, as `re.findall` gives: of their groups, if the regex has any."""
        _compiled(regex)
        return self._method("findall", regex, python=True)

    def sub(
        self, regex: str | re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
    ) -> Expression:
        r"""The text with each match replaced, as by `re.sub`. `\1` stands for the first group."""
        compiled = _compiled(regex)
        if callable(replacement):
            return self.apply(functools.partial(text.sub, regex=regex, replacement=replacement))
        try:
            compiled.sub(_text("sub", replacement), "")
        except (re.error, IndexError) as error:
            raise ValueError(
                f"{replacement!r} cannot replace a match of {compiled.pattern!r}: {error}."
            ) from None
        return self._method("sub", regex, replacement, python=True)

    def year(self) -> Expression:
        """The year of a timestamp or date."""
        return self._method("year")

    def month(self) -> Expression:
        """The month of the year, from 1."""
        return self._method("month")

    def day(self) -> Expression:
        """The day of the month, from 1."""
        return self._method("day")

    def weekday(self) -> Expression:
        """The day of the week. Monday is 0."""
        return self._method("weekday")

    def hour(self) -> Expression:
        """The hour of the day, from 0 to 23."""
        return self._method("hour")

    def minute(self) -> Expression:
        """The minute of the hour."""
        return self._method("minute")

    def date(self) -> Expression:
        """The date of a timestamp."""
        return self._method("date")

    def truncate(self, unit: str) -> Expression:
        """The start of its year, quarter, month, week (a Monday), day, hour, minute or second."""
        units = times.CALENDAR_UNITS + times.CLOCK_UNITS
        if _text("truncate", unit) not in units:
            raise ValueError(f"truncate takes one of {', '.join(units)}, not {unit!r}.")
        return self._method("truncate", unit)

    def strftime(self, format: str) -> Expression:
        """A timestamp or date as text, in a format of Python's such as `"%Y-%m"`."""
        return self._method("strftime", _text("strftime", format))

    def strptime(self, format: str, *, strict: bool = True) -> Expression:
        """Text as a timestamp, by a format of Python's.

        Text that does not fit is an error, or null with `strict=False`.
        """
        used = re.findall("%[^%]", _text("strptime", format).replace("%%", ""))
        if len(set(used)) < len(used):
            raise ValueError(f"The format {format!r} gives one part of the time twice.")
        return self._method("strptime", format, strict=strict)


def _text(method: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{method} takes constant text, in quotes, not {value!r}.")
    return value


def _compiled(regex: Any) -> re.Pattern[str]:
    if not isinstance(regex.pattern if isinstance(regex, re.Pattern) else regex, str):
        raise TypeError(f"A regex must be constant text, in quotes, not {regex!r}.")
    try:
        return re.compile(regex)
    except re.error as error:
        raise ValueError(f"{regex!r} is not a regular expression: {error}.") from None
