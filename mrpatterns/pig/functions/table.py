"""The built-in functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrpatterns.pig.functions import (
    aggregates,
    blooms,
    containers,
    dates,
    joda,
    numbers,
    regexes,
    strings,
)
from mrpatterns.pig.functions.signatures import Function, on_batches, on_values, one_of, typed
from mrpatterns.pig.terms.core import Kernel, Literal, Term
from mrpatterns.pig.values import times
from mrpatterns.pig.values.types import (
    BIGDECIMAL,
    BIGINTEGER,
    BOOLEAN,
    CHARARRAY,
    DATETIME,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    Field,
    bag_of,
    map_of,
    tuple_of,
)

TEXTS = bag_of([Field(None, CHARARRAY)])
MATCHES = on_values("chararray chararray", BOOLEAN, regexes.matches, regexes.matches_shortcut)

_MATHEMATICS = {
    "SIN": np.sin,
    "COS": np.cos,
    "TAN": np.tan,
    "ASIN": np.arcsin,
    "ACOS": np.arccos,
    "ATAN": np.arctan,
    "SINH": np.sinh,
    "COSH": np.cosh,
    "TANH": np.tanh,
    "EXP": np.exp,
    "LOG": np.log,
    "LOG10": np.log10,
    "SQRT": np.sqrt,
    "CBRT": np.cbrt,
    "CEIL": np.ceil,
    "FLOOR": np.floor,
}
_OF_TEXT: dict[str, Kernel] = {
    "UPPER": strings.upper,
    "LOWER": strings.lower,
    "UCFIRST": partial(strings.change_first, pc.utf8_upper),
    "LCFIRST": partial(strings.change_first, pc.utf8_lower),
    "TRIM": strings.trim,
    "LTRIM": strings.trim_left,
    "RTRIM": strings.trim_right,
}
_DATE_PARTS = {
    "GetYear": "year",
    "GetMonth": "month",
    "GetDay": "day",
    "GetHour": "hour",
    "GetMinute": "minute",
    "GetSecond": "second",
    "GetMilliSecond": "millisecond",
    "GetWeek": "iso_week",
    "GetWeekYear": "iso_year",
}
_MILLISECONDS = {
    "MilliSecondsBetween": 1,
    "SecondsBetween": 1000,
    "MinutesBetween": 60_000,
    "HoursBetween": 3_600_000,
    "DaysBetween": 86_400_000,
    "WeeksBetween": 604_800_000,
}
_SPLITS = ["chararray", "chararray chararray", "chararray chararray int"]


def _arity(name: str, terms: Sequence[Term]) -> Term:
    return Literal(len(terms), INT)


def _bytes_in(column: pa.Array) -> pa.Array:
    return pc.binary_length(column).cast(pa.int64())


def _regex_extract(name: str, terms: Sequence[Term], whole: str = "false") -> Term:
    shortcut = regexes.check if whole == "true" else regexes.extract_shortcut
    extract = partial(regexes.extract, whole=whole == "true")
    return on_values("chararray chararray int", CHARARRAY, extract, shortcut)(name, terms)


def _regex_extract_all(name: str, terms: Sequence[Term], whole: str = "true") -> Term:
    extract = partial(regexes.extract_all, whole=whole == "true")
    return on_values("chararray chararray", tuple_of(), extract, regexes.check)(name, terms)


def _top(name: str, terms: Sequence[Term], order: str = "desc") -> Term:
    return typed("int int bag", partial(containers.top, order=order))(name, terms)


WITH_SETTINGS: dict[str, Callable[..., Term]] = {
    "BuildBloom": blooms.build,
    "COR": aggregates.pairwise,
    "COV": aggregates.pairwise,
    "PluckTuple": containers.pluck,
    "REGEX_EXTRACT": _regex_extract,
    "REGEX_EXTRACT_ALL": _regex_extract_all,
    "TOP": _top,
}
"""These also take the strings of a DEFINE, as in `DEFINE least TOP('asc')`."""

FUNCTIONS: dict[str, Function] = {
    **WITH_SETTINGS,
    # Summaries of a bag
    **dict.fromkeys(["COUNT", "COUNT_STAR"], aggregates.count),
    **dict.fromkeys(["SUM", "AVG", "MIN", "MAX"], aggregates.summary),
    # Numbers
    **{
        name: on_batches("double", DOUBLE, partial(numbers.mathematical, function))
        for name, function in _MATHEMATICS.items()
    },
    "ABS": one_of(
        *(on_batches(type.kind, type, pc.abs) for type in (DOUBLE, FLOAT, LONG, INT)),
        on_values("biginteger", BIGINTEGER, abs),
        on_values("bigdecimal", BIGDECIMAL, lambda number: number.copy_abs()),
    ),
    "ROUND": one_of(
        on_batches("double", LONG, partial(numbers.rounded, LONG)),
        on_batches("float", INT, partial(numbers.rounded, INT)),
    ),
    "ROUND_TO": one_of(
        *(
            on_values(f"{type} {more}", type, numbers.rounded_to)
            for type in (DOUBLE, FLOAT)
            for more in ("int", "int int")
        )
    ),
    # Text
    **{name: on_batches("chararray", CHARARRAY, f) for name, f in _OF_TEXT.items()},
    "CONCAT": strings.concat,
    "SPRINTF": strings.sprintf,
    "TOKENIZE": strings.tokenize,
    "EqualsIgnoreCase": on_batches("chararray chararray", BOOLEAN, strings.equals_ignoring_case),
    "STARTSWITH": on_values(
        "chararray chararray", BOOLEAN, str.startswith, strings.starts_with_shortcut
    ),
    "ENDSWITH": on_values("chararray chararray", BOOLEAN, str.endswith, strings.ends_with_shortcut),
    "INDEXOF": one_of(
        on_values("chararray chararray", INT, strings.index_of, strings.index_of_shortcut),
        on_values("chararray chararray int", INT, strings.index_of, strings.index_of_shortcut),
    ),
    "LAST_INDEX_OF": on_values("chararray chararray", INT, strings.last_index_of),
    "SUBSTRING": on_values(
        "chararray int int", CHARARRAY, strings.substring, strings.substring_shortcut
    ),
    "REPLACE": on_values(
        "chararray chararray chararray", CHARARRAY, regexes.replace, regexes.replace_shortcut
    ),
    "REGEX_SEARCH": on_values("chararray chararray", TEXTS, regexes.search, regexes.check),
    "STRSPLIT": one_of(
        *(on_values(each, tuple_of(), regexes.split, regexes.split_shortcut) for each in _SPLITS)
    ),
    "STRSPLITTOBAG": one_of(
        *(on_values(each, bag_of(), regexes.split_to_bag, regexes.check) for each in _SPLITS)
    ),
    # Datetimes
    **{
        name: on_batches("datetime", INT, partial(dates.part, part))
        for name, part in _DATE_PARTS.items()
    },
    **{
        name: on_batches("datetime datetime", LONG, partial(dates.between, unit))
        for name, unit in _MILLISECONDS.items()
    },
    "MonthsBetween": on_values("datetime datetime", LONG, dates.months_between),
    "YearsBetween": on_values("datetime datetime", LONG, dates.years_between),
    "AddDuration": on_values("datetime chararray", DATETIME, partial(dates.shifted, 1)),
    "SubtractDuration": on_values("datetime chararray", DATETIME, partial(dates.shifted, -1)),
    "ToDate": one_of(
        on_values("chararray", DATETIME, times.from_iso),
        on_batches("long", DATETIME, times.from_milliseconds),
        on_values("chararray chararray", DATETIME, joda.read, joda.check),
        on_values("chararray chararray chararray", DATETIME, joda.read, joda.check),
    ),
    "ToString": one_of(
        on_values("datetime", CHARARRAY, times.as_iso),
        on_values("datetime chararray", CHARARRAY, joda.written, joda.check),
    ),
    "ToMilliSeconds": on_batches("datetime", LONG, partial(dates.since_1970, 1)),
    "ToUnixTime": on_batches("datetime", LONG, partial(dates.since_1970, 1000)),
    # Tuples, bags and maps
    "TOTUPLE": containers.to_tuple,
    "TOBAG": containers.to_bag,
    "TOMAP": containers.to_map,
    **dict.fromkeys(["CubeDimensions", "RollupDimensions"], containers.dimensions),
    "ARITY": _arity,
    "SIZE": one_of(
        on_batches("bytearray", LONG, _bytes_in),
        on_batches("chararray", LONG, strings.size),
        *(on_batches(kind, LONG, containers.size) for kind in ("tuple", "bag", "map")),
        on_batches("any", LONG, containers.one),
    ),
    "IsEmpty": one_of(*(on_batches(kind, BOOLEAN, containers.is_empty) for kind in ("bag", "map"))),
    "BagToString": one_of(
        on_values("bag", CHARARRAY, containers.bag_to_string),
        on_values("bag chararray", CHARARRAY, containers.bag_to_string),
    ),
    "BagToTuple": on_values("bag", tuple_of(), containers.bag_to_tuple),
    "DIFF": typed("any any", containers.diff),
    "SUBTRACT": typed("bag bag", containers.subtract),
    "KEYSET": on_values("map", TEXTS, containers.keys),
    **dict.fromkeys(["VALUELIST", "VALUESET"], typed("map", containers.map_values)),
    "INVERSEMAP": on_values("map", map_of(), containers.inverse),
}

OF_THE_RUN = ["Bloom", "CurrentTime", "RANDOM", "UniqueID"]
"""These need more than their arguments, so `logical/calls.py` has them."""
