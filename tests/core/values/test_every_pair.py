"""Every operator, method and cast, over every pair of types, held to plain Python."""

import datetime as dt
import functools
import itertools
import math
import operator
import re
from decimal import Decimal
from fractions import Fraction
from random import Random

import pyarrow as pa
import pytest

import mrcore as mr
from mrcore import field, when
from mrcore.arrays.expressions.methods import METHODS
from tests.core.values import reference
from tests.core.values.awkward import EXACT, SEED, TYPES, column, edges, plain_values, some

a, b = field("a"), field("b")
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv]
ARITHMETIC += [operator.mod, operator.pow]
REFUSED = object()


def outcome(function, row):
    try:
        return function(*row)
    except (ValueError, ArithmeticError):
        return REFUSED


def same(mine, theirs):
    if isinstance(theirs, float):
        both_nan = math.isnan(theirs) and mine != mine
        return type(mine) is float and (both_nan or mine == theirs)
    return type(mine) is type(theirs) and mine == theirs


def hold(expression, function, kinds, rows, same=same):
    """The expression agrees with the function on each row, and refuses what that refuses."""

    def evaluate(rows):
        columns = [column([row[at] for row in rows], kind) for at, kind in enumerate(kinds)]
        return expression.evaluate(pa.record_batch(columns, names=list("ab"[: len(kinds)])))

    about = f"{expression!r} on {', '.join(map(str, kinds))}"
    try:
        expected = [outcome(function, row) for row in rows]
    except TypeError:
        with pytest.raises(mr.Error, match="In "):
            print(about, evaluate([]))
        return None
    kind = evaluate([]).type
    expected = [outcome(functools.partial(stored, kind), [value]) for value in expected]
    good = [pair for pair in zip(rows, expected, strict=True) if pair[1] is not REFUSED]
    bad = [row for row, value in zip(rows, expected, strict=True) if value is REFUSED]
    # Small values take other paths when no large one shares their batch.
    for batch in good, good[:3], good[-2:]:
        result = evaluate([*(row for row, _ in batch), [None] * len(kinds)])
        assert result.type == kind, about
        ticks = any(isinstance(value, pa.Scalar) for _, value in batch)
        found = list(result) if ticks else plain_values(result)
        for mine, (row, theirs) in zip(found, batch, strict=False):
            assert same(mine, theirs), f"{about}: {row} gave {mine!r}, not {theirs!r}"
        assert not result[-1].is_valid, about
    for row in bad[:: len(bad) // 3 + 1]:
        with pytest.raises(mr.Error, match="In "):
            print(about, row, evaluate([row]))
    return bad


def stored(kind, value):
    """The value, unless the type of the result cannot hold it."""
    if isinstance(value, Decimal):
        assert pa.types.is_decimal(kind)
        return reference.fit_decimal(value, kind)
    return value


def close(mine, theirs):
    """Python's and Arrow's `pow` and `exp` may round apart."""
    return same(mine, theirs) or (type(mine) is float and math.isclose(mine, theirs, rel_tol=1e-15))


def within_calendar(op, x, y):
    """Leaves out what would take long, or be no time that Python or nanoseconds can hold."""
    if op is operator.mul and str in (type(x), type(y)):
        return all(abs(n) < 200 for n in (x, y) if type(n) is int)
    times = [value for value in (x, y) if isinstance(value, dt.date)]
    return all(1900 < time.year < 2100 for time in times)


def check_operators(left, right, rows):
    for op in COMPARISONS:
        hold(op(a, b), functools.partial(reference.compare, op), [left, right], rows)
    for op in ARITHMETIC:
        usable = [row for row in rows if within_calendar(op, *row)]
        function = functools.partial(reference.calculate, op)
        hold(op(a, b), function, [left, right], usable, close if op is operator.pow else same)


def check_constants(kind, values, constants):
    rows = [[value] for value in values]
    meant = [reference.constant(constant, kind) for constant in constants]
    for constant, y in zip(constants, meant, strict=True):
        for op in operator.eq, operator.le:
            hold(op(a, constant), functools.partial(reference.compare, op, y=y), [kind], rows)
        if pa.types.is_decimal(kind) or pa.types.is_floating(kind):
            minus = functools.partial(reference.calculate, operator.sub, y)
            hold(constant - a, minus, [kind], rows)

    def among(x):
        return True in [reference.compare(operator.eq, x, y) for y in meant]

    hold(a.isin(constants), among, [kind], rows)


def check_cast(have, kind, values):
    rows = [[value] for value in values]
    function = functools.partial(reference.cast, have=have, kind=kind)
    refused = hold(a.cast(kind), function, [have], rows)
    if refused is not None:
        lenient = a.cast(kind, strict=False).evaluate(pa.record_batch({"a": column(values, have)}))
        assert lenient.null_count == len(refused), (have, kind)


def check_choices(left, right, rows):
    """`fill_null` and `when` keep every value exactly, or else refuse."""
    for x, y in rows:
        batch = pa.record_batch({"a": column([x, None], left), "b": column([None, y], right)})
        for expression in a.fill_null(b), when(a.is_not_null(), a).otherwise(b):
            try:
                result = plain_values(expression.evaluate(batch))
            except mr.Error:
                assert left != right
                continue
            for mine, theirs in zip(result, (x, y), strict=True):
                assert mine == theirs or mine != mine, (expression, left, right, x, y)


def methods(kind):
    """The methods of numbers and times, which are those that depend on a value's exact type."""

    def number(function):
        def of(x):
            if type(x) not in reference.NUMBERS:
                raise TypeError
            return reference.in_64_bits(function(int(x) if type(x) is bool else x))

        return of

    def time(function):
        def of(x):
            if not isinstance(x, dt.date):
                raise TypeError
            return function(reference.on_clock(reference.at_midnight(x), kind))

        return of

    def rounded(x, digits):
        if isinstance(x, Decimal):
            exact = round(Fraction(x), digits)
            return EXACT.divide(exact.numerator, exact.denominator)
        return round(x, digits)

    def first_of_month(x):
        start = x.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        if pa.types.is_date(kind):
            return start.date()
        return start.astimezone(dt.UTC) if start.tzinfo else start

    for digits in -1, 0, 2:
        yield a.round(digits), number(functools.partial(rounded, digits=digits))
    for name in "floor", "ceil", "log", "exp", "sqrt":
        yield getattr(a, name)(), number(getattr(math, name))
    if not pa.types.is_duration(kind):
        yield -a, number(lambda x: x.copy_negate() if type(x) is Decimal else -x)
        yield abs(a), number(lambda x: x.copy_abs() if type(x) is Decimal else abs(x))
    for name in "year", "month", "day", "hour", "minute":
        yield getattr(a, name)(), time(operator.attrgetter(name))
    for name in "weekday", "date":
        yield getattr(a, name)(), time(operator.methodcaller(name))
    for format in "%Y-%m-%d %H:%M", "%H %z":
        yield a.strftime(format), time(operator.methodcaller("strftime", format))
    yield a.truncate("month"), time(first_of_month)
    on_text = {
        "length": ((), len),
        **{name: ((), getattr(str, name)) for name in ("lower", "upper", "strip", "split")},
        "replace": (("1", "x"), lambda x: x.replace("1", "x")),
        "contains": (("1",), lambda x: "1" in x),
        "startswith": (("1",), lambda x: x.startswith("1")),
        "endswith": (("9",), lambda x: x.endswith("9")),
        "matches": ((r"^\d",), lambda x: x[:1].isdecimal()),
        "extract": (("^(.?)",), lambda x: x[:1]),
        "findall": ((r"\d+",), lambda x: re.findall(r"\d+", x)),
        "sub": (("(1)|$", r"<\1>"), lambda x: re.sub("(1)|$", r"<\1>", x)),
        "strptime": (("%Y-%m-%d",), lambda x: dt.datetime.strptime(x, "%Y-%m-%d")),
    }
    for name, (arguments, function) in on_text.items():
        yield getattr(a, name)(*arguments), lambda x, f=function: f(str.__str__(x))


@pytest.mark.parametrize("left", TYPES, ids=str)
def test_every_operator_method_and_cast_is_pythons(left):
    random = Random(f"{SEED} {left}")
    values = edges(left) + some(left, random)
    for expression, function in methods(left):
        hold(expression, function, [left], [[value] for value in values], close)
    for right in TYPES:
        others = edges(right) + some(right, random)
        rows = list(itertools.product(values, others))
        rows = rows[:3] + random.sample(rows, min(len(rows), 60))
        check_operators(left, right, rows)
        check_choices(left, right, rows[-3:])
        check_cast(left, right, values)
        if not (pa.types.is_string(right) and pa.types.is_temporal(left)):  # that is ISO text
            check_constants(left, values, random.sample(others, 2))


def test_no_method_is_left_out():
    held = {expression.operator for expression, _ in methods(pa.int64())}
    apart = {"is_null", "is_not_null", "fill_null", "isin", "cast"}
    assert set(METHODS) - held <= apart
