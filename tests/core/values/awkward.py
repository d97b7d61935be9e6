"""Types, and values of each that are at its edges or that Arrow and Python treat differently."""

import datetime as dt
import math
import os
from decimal import Context, Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa

SEED = os.environ.get("MRPATTERNS_SEED", "0")
EXACT = Context(prec=400)
OSLO = ZoneInfo("Europe/Oslo")

_WHOLE = [0, 1, -1, 2, 7, -7, 100, 127, -128, 255, 2**24 + 1, 2**31, 2**53, 2**53 + 1]
_WHOLE += [2**63 - 1, -(2**63), 2**63, 2**64 - 1]
_FRACTIONS = ["0.1", "0.35", "19.99", "-19.99", "7.3", "0.125", "2.5", "-0.5", "0.000001", "1e-18"]
_FLOATS = [*map(float, _WHOLE + _FRACTIONS), -0.0, math.nan, -math.nan, math.inf, -math.inf]
_FLOATS += [0.1 + 0.2, 1e30]
_MOMENTS = [
    dt.datetime(1970, 1, 1),
    dt.datetime(1969, 12, 31, 23, 59, 59),
    dt.datetime(2024, 2, 29),
    dt.datetime(2024, 2, 29, 12, 30, 1, 500),
    dt.datetime(2024, 10, 27, 0, 30),  # in UTC, these two are 02:30 in Oslo
    dt.datetime(2024, 10, 27, 1, 30),
    dt.datetime(2045, 7, 31, 22),
    dt.datetime(1700, 1, 1),
    dt.datetime(9000, 7, 1),
]
_TEXTS = ["", "a", "É ß", "0", "1", "+22", " 12 ", "-0", "1_000", "٣", "0x10", "0xFFFFFFFFFFFFFFFF"]
_TEXTS += ["19.99", "1.0", "1e3", "1e999", "1e-999", "nan", "-inf", "1 000", "true", "9" * 20]
_TEXTS += [str(2**128 + 1), "2024-02-29", "2023-02-29", "2024-05-06T07:08:09Z"]
_TEXTS += ["2024-05-06 07:08:09.5", "2024-05-06T00:00+02:00", "9000-01-01"]


def _integers(kind):
    limits = np.iinfo(str(kind))
    edges = [n for n in _WHOLE if limits.min <= n <= limits.max]
    return edges, lambda r: r.randint(limits.min, limits.max) >> r.randrange(limits.bits)


def _decimals(kind):
    def from_digits(digits):
        return Decimal(digits).scaleb(-kind.scale, EXACT)

    top = 10**kind.precision - 1
    scaled = [Decimal(value).scaleb(kind.scale, EXACT) for value in _WHOLE + _FRACTIONS]
    edges = [int(n) for n in scaled if n == int(n) and abs(int(n)) <= top] + [top, -top, 1]

    def other(random):
        return from_digits(random.randint(-top, top) // 10 ** random.randrange(kind.precision))

    return list(map(from_digits, edges)), other


def _moments(kind):
    def in_type(moment):
        moment = moment.replace(microsecond=0) if kind.unit == "s" else moment
        return moment.replace(tzinfo=dt.UTC) if kind.tz else moment

    edges = [moment for moment in _MOMENTS if kind.unit != "ns" or moment.year < 2262]
    return list(map(in_type, edges)), lambda random: in_type(_moment(random))


def _moment(random):
    return dt.datetime(1800, 1, 1) + dt.timedelta(random.uniform(0, 146_000))


def _float(random):
    return round(random.uniform(-1, 1) * 10 ** random.randrange(20), random.randrange(18))


def _durations(*seconds):
    return [dt.timedelta(seconds=n) for n in (0, 1, -7, 3600, 86_400, *seconds)]


TYPES = {
    pa.bool_(): ([True, False], lambda r: r.random() < 0.5),
    **{kind: _integers(kind) for kind in (pa.int8(), pa.uint32(), pa.int64(), pa.uint64())},
    pa.float32(): (_FLOATS, _float),
    pa.float64(): ([*_FLOATS, 1e300, 5e-324], _float),
    **{
        kind: _decimals(kind)
        for kind in (
            pa.decimal32(5, 3),
            pa.decimal64(15, 2),
            pa.decimal128(20, 0),
            pa.decimal128(38, 4),
            pa.decimal128(38, 18),
            pa.decimal256(76, 30),
        )
    },
    pa.string(): (_TEXTS, lambda r: "".join(r.choices("112-.e ", k=4))),
    pa.date32(): ([moment.date() for moment in _MOMENTS], lambda r: _moment(r).date()),
    **{
        kind: _moments(kind)
        for kind in (
            pa.timestamp("s"),
            pa.timestamp("us"),
            pa.timestamp("ns"),
            pa.timestamp("s", "UTC"),
            pa.timestamp("us", "Europe/Oslo"),
        )
    },
    pa.duration("s"): (_durations(), lambda r: dt.timedelta(seconds=r.randint(-(10**8), 10**8))),
    pa.duration("us"): (_durations(0.5, 1e-6), lambda r: dt.timedelta(r.uniform(-99, 99))),
}
"""For each type, its awkward values and a function that draws another."""


def edges(kind):
    """The awkward values as Python gets them back, with times that have a zone in UTC."""
    return plain_values(column(TYPES[kind][0], kind))


def some(kind, random, count=6):
    return plain_values(column([TYPES[kind][1](random) for _ in range(count)], kind))


def column(values, kind):
    """An array that does not start where its buffers do."""
    return pa.array([None, *values], kind, from_pandas=False)[1:]


def plain_values(array):
    def plain(value):
        if hasattr(value, "to_pytimedelta"):
            return value.to_pytimedelta()
        if not isinstance(value, dt.datetime):
            return value
        value = value.to_pydatetime() if hasattr(value, "to_pydatetime") else value
        return value.astimezone(dt.UTC) if value.tzinfo else value

    array.validate(full=True)
    return list(map(plain, array.to_pylist()))
