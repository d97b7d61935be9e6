"""The `aggregate` reducer: a key such as `LongValueSum:hops` names what to do with its values."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal

from mrcore.errors import Error


def aggregate(pairs: Iterable[tuple[bytes, bytes]]) -> Iterator[tuple[bytes, bytes]]:
    """The name and the report of each run of equal keys.

    >>> list(aggregate([(b"LongValueSum:a", b"2"), (b"LongValueSum:a", b"3")]))
    [(b'a', b'5')]
    """
    for key, run in itertools.groupby(pairs, operator.itemgetter(0)):
        kind, colon, name = key.partition(b":")
        function = _BY_NAME.get(kind.lower())
        if not colon or function is None:
            raise Error(
                f"The aggregate reducer takes keys such as LongValueSum:name, not {key[:200]!r}. "
                f"Its functions are: {', '.join(_FUNCTIONS)}."
            )
        try:
            report = function(map(operator.itemgetter(1), run))
        except ValueError as error:
            raise Error(f"The key {key[:200]!r} has a value that is no number: {error}") from None
        yield name, report if isinstance(report, bytes) else str(report).encode()


def _java_double(number: float) -> str:
    """A float as Java prints it.

    >>> [_java_double(number) for number in (3.0, 1e7, -0.00025)]
    ['3.0', '1.0E7', '-2.5E-4']
    """
    if not math.isfinite(number):
        return repr(number).replace("nan", "NaN").replace("inf", "Infinity")
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, _, exponent = f"{Decimal(repr(number)).normalize():E}".partition("E")
    return f"{digits}E{int(exponent)}" if "." in digits else f"{digits}.0E{int(exponent)}"


def _total(numbers: Iterable[float]) -> float:
    """Left to right, as Java adds. Python's `sum` corrects for rounding."""
    return functools.reduce(operator.add, numbers, 0.0)


def _as_java_sorts(text: bytes) -> bytes:
    return text.decode(errors="replace").encode("utf-16-be")


def _histogram(values: Iterable[bytes]) -> str:
    """How many distinct values, then the least, median, greatest, mean and deviation of counts."""
    seen = Counter[bytes]()
    for value in values:
        item, tab, count = value.rpartition(b"\t")
        seen[item if tab else value] += int(count) if tab else 1
    counts = sorted(seen.values())
    mean = sum(counts) / len(counts)
    deviation = math.sqrt(_total((count - mean) * (count - mean) for count in counts) / len(counts))
    figures = len(counts), counts[0], counts[len(counts) // 2], counts[-1]
    return "\t".join([*map(str, figures), _java_double(mean), _java_double(deviation)])


_FUNCTIONS: dict[str, Callable[[Iterable[bytes]], bytes | str | int]] = {
    "LongValueSum": lambda values: sum(map(int, values)),
    "LongValueMax": lambda values: max(map(int, values)),
    "LongValueMin": lambda values: min(map(int, values)),
    "DoubleValueSum": lambda values: _java_double(_total(map(float, values))),
    "StringValueMax": lambda values: max(values, key=_as_java_sorts),
    "StringValueMin": lambda values: min(values, key=_as_java_sorts),
    "UniqValueCount": lambda values: len(set(values)),
    "ValueHistogram": _histogram,
}
_BY_NAME = {name.lower().encode(): function for name, function in _FUNCTIONS.items()}
