import datetime as dt
import operator
import pickle
import subprocess
import sys
from decimal import Decimal

import cloudpickle
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrcore.arrays.expressions import Expression, as_expression, field
from mrcore.engine.attempt import Attempt
from mrcore.errors import Error

a, b = field("a"), field("b")
EDGES = [0, 1, -1, 2**53 + 1, 2**63 - 1, -(2**63)]
VALUES = {
    pa.int64(): st.integers(-9, 9) | st.sampled_from(EDGES) | st.integers(-(2**63), 2**63 - 1),
    pa.int8(): st.integers(-128, 127),
    pa.float64(): st.floats() | st.sampled_from([0.0, -0.0, 0.5, -2.0, 2.0**53]),
    pa.float32(): st.floats(width=32),
    pa.bool_(): st.booleans(),
    pa.string(): st.text("aAİΣß😀 ", max_size=3),
    pa.timestamp("us"): st.datetimes(dt.datetime(1900, 1, 1), dt.datetime(2100, 1, 1)),
    pa.date32(): st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)),
    pa.duration("us"): st.timedeltas(dt.timedelta(-9999), dt.timedelta(9999)),
}
NUMBERS, (TEXT, TIME, DATE, DURATION) = list(VALUES)[:5], list(VALUES)[5:]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv]
ARITHMETIC += [operator.mod]


def values(expression, **columns):
    return expression.evaluate(pa.record_batch(columns)).to_pylist()


def pairs(data, left, right):
    """A batch of two columns with nulls, which does not start where its buffers do."""
    row = st.tuples(st.none() | VALUES[left] | VALUES[left], st.none() | VALUES[right])
    rows = [(None, None), *data.draw(st.lists(row, max_size=4))]
    columns = [pa.array(c, k) for c, k in zip(zip(*rows, strict=True), (left, right), strict=True)]
    return pa.record_batch(columns, names=["a", "b"]).slice(1)


def assert_as_python(expression, function, batch):
    rows = [(row["a"], row["b"]) for row in batch.to_pylist()]
    try:
        expected = [None if None in row else function(*row) for row in rows]
        if any(type(value) is int and not -(2**63) <= value < 2**63 for value in expected):
            raise OverflowError
        if any(isinstance(value, complex) for value in expected):
            raise OverflowError
    except ArithmeticError:
        assert not expression.infallible
        with pytest.raises(Error, match="In field"):
            expression.evaluate(batch)
    else:
        result = expression.evaluate(batch)
        assert repr(result.to_pylist()) == repr(expected)
        assert result.type == expression.evaluate(batch.slice(0, 0)).type


@pytest.mark.parametrize("op", COMPARISONS + ARITHMETIC)
@settings(max_examples=120)
@given(st.data(), st.sampled_from(NUMBERS), st.sampled_from(NUMBERS))
def test_operators_on_numbers_are_pythons(op, data, left, right):
    assert_as_python(op(a, b), op, pairs(data, left, right))


@given(st.data(), st.sampled_from(NUMBERS), st.integers(0, 70) | st.floats(-3, 3, width=32))
def test_powers_are_pythons(data, kind, power):
    assert_as_python(a**power, lambda x, _: x**power, pairs_of_one(data, kind))


def pairs_of_one(data, kind):
    column = pairs(data, kind, kind).column(0)
    return pa.record_batch({"a": column, "b": column})


@given(
    st.data(),
    st.sampled_from(
        [(op, kind, kind) for op in COMPARISONS for kind in (TEXT, TIME, DATE, DURATION)]
        + [(op, DURATION, DURATION) for op in ARITHMETIC if op is not operator.mul]
        + [(op, kind, DURATION) for op in ARITHMETIC[:2] for kind in (TIME, DATE)]
        + [(operator.sub, TIME, TIME), (operator.sub, DATE, DATE), (operator.add, TEXT, TEXT)]
        + [(operator.add, DURATION, TIME), (operator.mul, TEXT, pa.int8())]
        + [(op, DURATION, pa.int8()) for op in ARITHMETIC[2:5]]
    ),
)
@settings(max_examples=300)
def test_operators_on_text_and_times_are_pythons(data, case):
    op, left, right = case
    assert_as_python(op(a, b), op, pairs(data, left, right))


@pytest.mark.parametrize(
    ("expression", "function", "kind"),
    [
        (a.length(), len, TEXT),
        (a.lower(), str.lower, TEXT),
        (a.contains("a"), lambda x: "a" in x, TEXT),
        (a.contains(""), lambda x: True, TEXT),
        (a.year(), lambda x: x.year, TIME),
        (a.month(), lambda x: x.month, DATE),
        (a.hour(), lambda x: x.hour, TIME),
        (a.date(), lambda x: x.date(), TIME),
        (a.cast(str), str, pa.float64()),
        (a.cast(float), float, pa.int64()),
        (a.isin([0, 2**53]), lambda x: x in (0, 2**53), pa.float64()),
        (a.isin([1.0, 2.0**53]), lambda x: x in (1, 2**53), pa.int64()),
        (a.isin([1, 300]), lambda x: x == 1, pa.int8()),
        (a.isin({"a", ""}), lambda x: x in ("a", ""), TEXT),
        (a.isin([]), lambda x: False, TEXT),
        (7 - a, lambda x: 7 - x, pa.int8()),
    ],
)
@settings(max_examples=30)
@given(data=st.data())
def test_methods_are_pythons(expression, function, kind, data):
    assert_as_python(expression, lambda x, _: function(x), pairs_of_one(data, kind))


def test_signs_and_casts_never_wrap():
    assert values(-a, a=pa.array([-128], pa.int8())) == values(abs(a), a=[-128]) == [128]
    assert values(a.cast(int), a=[2.7, -2.7]) == [2, -2]
    assert values(a // -1, a=[1 - 2**63]) == [2**63 - 1]
    for expression, value in [(-a, -(2**63)), (a // -1, -(2**63)), (a.cast(int), 1e30)]:
        with pytest.raises(Error):
            values(expression, a=[value])
    with pytest.raises(Error, match="Cast it to float"):
        values(a**-1, a=[2])


def test_decimals_stay_exact():
    prices = [Decimal("0.10"), Decimal("2.50")]
    assert values(a * 3 + a, a=prices) == [Decimal("0.40"), Decimal("10.00")]
    assert values(a > 1.5, a=prices) == values(a >= 1, a=prices) == [False, True]


def test_logic_is_sqls():
    x, y = [True] * 3 + [False] * 3 + [None] * 3, [True, False, None] * 3
    assert values(a & b, a=x, b=y) == [True, False, None, False, False, False, None, False, None]
    assert values(a | b, a=x, b=y) == [True, True, True, True, False, None, True, None, None]
    assert (~a).mask(pa.record_batch({"a": y})).to_pylist() == [False, True, False] * 3


@given(st.lists(st.none() | st.lists(st.sampled_from(["a", "ab", None]))))
def test_lists_have_a_length_and_contain_whole_items(lists):
    column = pa.array([["a"], *lists], pa.list_(pa.string())).slice(1)
    assert values(a.contains("a"), a=column) == [x if x is None else "a" in x for x in lists]
    assert values(a.length(), a=column) == [x if x is None else len(x) for x in lists]
    assert values(a == ["a"], a=column) == [x if x is None else x == ["a"] for x in lists]


def test_a_field_can_be_looked_for_in_another():
    assert values(a.contains(b), a=["ab", "ab", "c"], b=["b", "c", None]) == [True, False, None]
    assert values(a.contains(b), a=[[1], [1], [1]], b=[1.0, 2, None]) == [True, False, None]


@pytest.mark.parametrize("kind", [TIME, pa.timestamp("ms"), pa.timestamp("ns", "UTC"), DATE])
def test_times_compare_with_iso_text(kind):
    days = pa.array([dt.datetime(2019, 12, 31), dt.datetime(2020, 1, 1), None]).cast(kind)
    for test in a >= "2020-01-01", a == "2020-01-01T01:00+01:00", a.isin(["2020-01-01"]):
        assert values(test, a=days) == [False, True, None]
    assert values(a < "9999-01-01", a=days) == [True, True, None]
    assert values(a.fill_null("2021-01-01").year(), a=days) == [2019, 2020, 2021]
    with pytest.raises(Error, match="'01/02/2020' is not an ISO date"):
        values(a > "01/02/2020", a=days[:0])


def test_nulls_can_be_found_and_filled():
    assert values(a.is_null(), a=[float("nan"), None]) == [False, True]
    assert values(a.is_not_null(), a=[0, None]) == [True, False]
    assert values(a.fill_null(0.5), a=[1, None]) == [1.0, 0.5]
    assert values(a.fill_null([]), a=[["x"], None]) == [["x"], []]
    assert values(a.fill_null(b), a=[None, None], b=["x", None]) == ["x", None]
    assert values(a.isin([1, None]), a=[1, 2, None]) == [True, False, True]


@pytest.mark.parametrize(
    "expression",
    [
        a + 1,
        -a,
        a > "x",
        ~a,
        a.length(),
        a.lower(),
        a.contains(1),
        a.date(),
        a.cast([str]),
        a.isin([1]),
        a.hour(),
        a.fill_null(None),
        a & a,
    ],
    ids=repr,
)
def test_a_column_of_only_nulls_gives_nulls(expression):
    assert values(expression, a=[None, None]) == [None, None]


@pytest.mark.parametrize(
    "expression",
    [
        a + b,
        a == b,
        b % b,
        b - b,
        -b,
        a & a,
        a.lower(),
        a.length(),
        b.year(),
        a.contains(1),
        b.contains(1),
        a.fill_null("x"),
        a.isin(["1"]),
        b.isin([1]),
    ],
    ids=repr,
)
def test_a_mismatch_names_the_expression_even_with_no_records(expression):
    with pytest.raises(Error) as caught:
        expression.evaluate(pa.record_batch({"a": [1], "b": ["x"]}).slice(0, 0))
    assert repr(expression) in str(caught.value)


def test_mistakes_show_the_right_spelling():
    for mistake, advice in [
        (lambda: operator.eq(a, None), r"field\('a'\).is_null\(\)"),
        (lambda: operator.ne(a, None), r"is_not_null\(\)"),
        (lambda: a > 1 and b > 1, "Write &"),
        (lambda: 1 < a < 3, "Write &"),
        (lambda: "x" in a, r"contains\('x'\)"),
        (lambda: a.isin("abc"), "list of constants"),
        (lambda: a + object(), "not a value"),
    ]:
        with pytest.raises(TypeError, match=advice):
            mistake()
    with pytest.raises(Error, match="Did you mean 'Score'"):
        values(field("score"), Score=[1])
    with pytest.raises(Error, match="must be true or false"):
        a.mask(pa.record_batch({"a": [1]}))


def test_the_planner_is_told_what_an_expression_needs():
    def facts(expression):
        return expression.fields, expression.python, expression.infallible

    assert facts((a > 1) | b.lower().contains("x")) == ({"a", "b"}, False, True)
    assert facts(a / b > 1) == ({"a", "b"}, False, False)
    assert facts(a.apply(pc.sqrt) > 1) == ({"a"}, True, False)
    assert facts((a > 1) & len) == (None, True, False)
    assert facts(as_expression(3)) == (set(), False, True)


def test_renaming_swaps_fields_even_under_a_function():
    for expression in a - b, as_expression(lambda r: r["a"] - r["b"]):
        assert values(expression.renamed({"a": "b", "b": "a"}), a=[1], b=[5]) == [4]
        assert values(expression.renamed({"a": "x"}).renamed({"x": "y"}), y=[1], b=[5]) == [-4]


def test_a_record_function_ticks_is_truthy_and_reports_its_record():
    batch, attempt, ticks = pa.record_batch({"a": [2, 0, None]}), Attempt(), []
    attempt.tick = lambda: ticks.append(1)
    with attempt.running():
        assert as_expression(lambda r: r["a"]).mask(batch).to_pylist() == [True, False, False]
    assert ticks and attempt.passed() == 3
    with pytest.raises(ZeroDivisionError) as caught:
        (as_expression(lambda r: 1 / r["a"]) + 1).evaluate(batch)
    assert caught.value.mr_record == {"a": 0}


def test_apply_takes_any_array_of_the_right_length():
    for function in pc.sqrt, np.sqrt, lambda column: [x**0.5 for x in column.to_pylist()]:
        assert values(a.apply(function), a=[4, 9]) == [2.0, 3.0]
    with pytest.raises(Error, match="as long as"):
        values(a.apply(pc.unique), a=[1, 1])


@pytest.mark.parametrize(
    "expression",
    [
        (a + 1) * -b,
        ~(a > 1) | a.isin({3, 1}),
        (-2) ** a,
        abs(a - 1).cast(str).contains("{}"),
        (a / 2).fill_null(b + 1),
        np.int64(2) * a,
        a.cast(str).isin(["{0}"]),
    ],
    ids=repr,
)
def test_an_expression_survives_its_repr_and_a_pickle(expression):
    expected = values(expression, a=[3, None], b=[1, 2])
    for copy in Expression.parse(repr(expression)), pickle.loads(cloudpickle.dumps(expression)):
        assert repr(copy) == repr(expression)
        assert values(copy, a=[3, None], b=[1, 2]) == expected


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        (' a > 5 and b.contains("ale")', (a > 5) & b.contains("ale")),
        ("1 < a <= 3 or not b", ((as_expression(1) < a) & (a <= 3)) | ~b),
        ("a not in (1, -2) and 'x' in b", ~a.isin([1, -2]) & b.contains("x")),
        ("a is None or b is not None", a.is_null() | b.is_not_null()),
        ("len(field('x y')) // µ.cast(int)", field("x y").length() // field("µ").cast(int)),
    ],
)
def test_text_is_read_as_python_reads_it(text, expression):
    assert repr(Expression.parse(text)) == repr(expression)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a = 1",
        "a == None",
        "a is 1",
        "a.apply(b)",
        "open('x')",
        "a.__class__",
        "a[b:]",
        "a.round(1, 2)",
        "a.round(**b)",
        "a.otherwise(1)",
        "a.matches('(')",
        "a.evaluate(b)",
        "lambda: 1",
        "a in [b]",
        "a.cast(nope)",
        "a > " + "9" * 400,
        "-" * 9999 + "a",
    ],
    ids=lambda text: text[:20],
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="Cannot read the expression"):
        Expression.parse(text)


def test_common_conditions_do_not_import_pandas():
    script = """
import sys, numpy as np
from mrcore.arrays.batches import array, batch_of
from mrcore.arrays.expressions import Expression
n = array(np.arange(3))
batch = batch_of({"n": n, "s": n.cast("string"), "t": n.view("timestamp[us]")})
text = "n % 2 == 1 and n / 2 > 0.1 and s.lower() in ['1'] and t < '2020-01-01' and '1' in s + 'x'"
print(Expression.parse(text).mask(batch).true_count, "pandas" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 False\n"
