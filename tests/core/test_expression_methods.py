"""The methods on times, numbers and text, indexing and `when`, each held to plain Python."""

import datetime as dt
import functools
import math
import pickle
import re
from decimal import Decimal
from zoneinfo import ZoneInfo

import cloudpickle
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore import Error, Expression, field, when
from mrcore.arrays.expressions.methods import METHODS
from tests.core.test_expression import values
from tests.support import engines

a, b = field("a"), field("b")
MOMENTS = st.datetimes(dt.datetime(1700, 1, 1), dt.datetime(2200, 1, 1))
TEXTS = st.text("abAßİé😀 \n\x1c\xa0,.1", max_size=6)
FLOATS = st.floats() | st.integers(-9999, 9999).map(lambda n: n / 1000) | st.just(2.675)
INTEGERS = st.integers(-999, 999) | st.integers(-(2**63), 2**63 - 1)
DECIMALS = st.decimals("-9.99", "9.99", places=2)
NUMBERS = {pa.float64(): FLOATS, pa.int64(): INTEGERS, pa.decimal128(3, 2): DECIMALS}


def some(items):
    return st.lists(st.none() | items | items, max_size=6)


def check(expression, function, given, kind, same=lambda x, y: x == y or (x != x and y != y)):
    """The expression gives what the function does, or raises where that does."""
    batch = pa.record_batch({"a": pa.array([*given[:1], *given], kind)})[len(given[:1]) :]
    try:
        expected = [None if value is None else function(value) for value in given]
        if any(type(value) is int and not -(2**63) <= value < 2**63 for value in expected):
            raise OverflowError
    except (ValueError, ArithmeticError):
        assert not expression.infallible
        with pytest.raises(mr.Error, match="In field"):
            expression.evaluate(batch)
        return
    result = expression.evaluate(batch)
    result.validate(full=True)
    for mine, theirs in zip(result.to_pylist(), expected, strict=True):
        assert type(mine) is type(theirs)
        assert mine is None or same(mine, theirs), (mine, theirs)
    assert result.type == expression.evaluate(batch[:0]).type


@settings(max_examples=200)
@given(st.data(), st.sampled_from(list(NUMBERS)), st.integers(-4, 4) | st.integers(-24, 24))
def test_round_is_pythons(data, kind, digits):
    check(a.round(digits), lambda x: round(x, digits), data.draw(some(NUMBERS[kind])), kind)


def test_round_goes_by_the_stored_value_and_not_by_its_product():
    near_halves = [n / 1000 for n in range(5, 9999, 10)]
    assert values(round(a, 2), a=near_halves) == [round(x, 2) for x in near_halves]
    assert values(a.round(1), a=[Decimal("9.99")]) == [10]


@pytest.mark.parametrize("name", ["floor", "ceil", "log", "exp", "sqrt"])
@given(st.data(), st.sampled_from(list(NUMBERS)))
def test_functions_of_numbers_are_those_of_math(name, data, kind):
    def close(x, y):
        return x == pytest.approx(y, rel=1e-15, abs=0, nan_ok=True) if type(x) is float else x == y

    for number in data.draw(some(NUMBERS[kind])):
        check(getattr(a, name)(), getattr(math, name), [number], kind, close)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *[(name, ()) for name in ["upper", "lower", "strip", "split"]],
        *[("strip", (characters,)) for characters in ["", "aé😀"]],
        *[("split", (separator,)) for separator in [" ", ".", "ab"]],
        *[("replace", (old, r"\1")) for old in ["", ".", "é"]],
        *[(name, (end,)) for name in ["startswith", "endswith"] for end in ["", "é", ("a", " ")]],
    ],
)
@settings(max_examples=25)
@given(some(TEXTS))
def test_methods_of_text_are_those_of_str(name, arguments, texts):
    function = getattr(str, name)
    check(getattr(a, name)(*arguments), lambda x: function(x, *arguments), texts, pa.string())


def test_white_space_is_what_python_takes_it_for():
    texts = [f"{chr(code)}x{chr(code)}y" for code in range(0x3001)]
    assert values(a.split(), a=texts) == [text.split() for text in texts]
    assert values(a.strip(), a=texts) == [text.strip() for text in texts]


@given(some(TEXTS), st.sampled_from(["a", "é|b", r"\w$", r"(?i)A\s", r"(?<=a)\b", re.compile(".")]))
def test_matches_is_a_search(texts, regex):
    check(a.matches(regex), lambda x: bool(re.search(regex, x)), texts, pa.string())


@given(some(TEXTS), st.sampled_from([0, 1, 2, "rest"]))
def test_extract_gives_a_group_or_null(texts, group):
    regex = r"(\w)(?P<rest>\W+)?"

    def extract(text):
        return (match := re.search(regex, text)) and match[group]

    check(a.extract(regex, group), extract, texts, pa.string())


def start_of(unit, moment):
    if unit == "week":
        return start_of("day", moment - dt.timedelta(moment.weekday()))
    if unit == "quarter":
        return start_of("month", moment).replace(month=(moment.month - 1) // 3 * 3 + 1)
    least = {"year": 1, "month": 1, "day": 1, "hour": 0, "minute": 0, "second": 0, "microsecond": 0}
    finer = list(least)[list(least).index(unit) + 1 :]
    return moment.replace(**{name: least[name] for name in finer})


UNITS = st.sampled_from(["year", "quarter", "month", "week", "day", "hour", "minute", "second"])
FORMATS = ["%Y-%m", "%a %d %b %y", "%Y-%m-%dT%H:%M:%S", "%I%p 100%% é", "%S.%f", "%G-W%V%z", ""]


@given(some(MOMENTS), UNITS, st.sampled_from(FORMATS), st.sampled_from(["us", "ns"]))
def test_methods_of_times_are_those_of_datetime(moments, unit, format, precision):
    kind = pa.timestamp(precision)
    check(a.day(), lambda x: x.day, moments, kind)
    check(a.minute(), lambda x: x.minute, moments, kind)
    check(a.weekday(), lambda x: x.weekday(), moments, kind)
    check(a.strftime(format), lambda x: x.strftime(format), moments, kind)
    truncated = a.truncate(unit).cast("timestamp")
    check(truncated, lambda x: start_of(unit, x), moments, kind)
    check(a.minute(), lambda x: x.minute, [x and x.time() for x in moments], pa.time64(precision))
    days = [moment and moment.date() for moment in moments]
    midnight = dt.time()
    check(a.strftime(format), lambda x: x.strftime(format), days, pa.date32())
    first_day = lambda x: start_of(unit, dt.datetime.combine(x, midnight)).date()  # noqa: E731
    check(a.truncate(unit), first_day, days, pa.date32())


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kolkata", "America/Sao_Paulo"])
@pytest.mark.parametrize("unit", ["month", "day", "hour"])
def test_times_with_a_zone_are_on_its_clock_even_as_it_changes(zone, unit):
    start = dt.datetime(2018, 11, 4, tzinfo=dt.UTC)
    moments = [start + dt.timedelta(minutes=40 * n) for n in range(20)]
    local = [moment.astimezone(ZoneInfo(zone)) for moment in moments]
    column = pa.array(moments, pa.timestamp("us", zone))
    starts = [moment.timestamp() for moment in values(a.truncate(unit), a=column)]
    assert starts == [start_of(unit, moment).timestamp() for moment in local]
    for format in "%d %H:%M", "%H %z":
        assert values(a.strftime(format), a=column) == [x.strftime(format) for x in local]


@given(
    some(MOMENTS),
    st.sampled_from(["%d/%m/%Y", "%Y%m%d %H:%M:%S", "%b %y", "%Y-%m-%d %H:%M:%S.%f%z"]),
    st.sampled_from([str, lambda text: text.lstrip("0"), lambda text: text + " "]),
)
def test_strptime_is_pythons(moments, format, bend):
    zone = dt.timezone(dt.timedelta(hours=2))
    texts = [moment and bend(moment.replace(tzinfo=zone).strftime(format)) for moment in moments]
    check(a.strptime(format), lambda x: dt.datetime.strptime(x, format), texts, pa.string())


@pytest.mark.parametrize("text", ["2023-02-30 00", "2023-02-01 24", "0000-01-01 00", ""])
def test_strptime_refuses_a_time_that_never_was(text):
    with pytest.raises(mr.Error, match="strptime"):
        values(a.strptime("%Y-%m-%d %H"), a=["2023-02-01 00", text])


BOUNDS = st.none() | st.integers(-7, 7) | st.sampled_from([-(2**62), 2**62])
SEQUENCES = {pa.string(): TEXTS, pa.list_(pa.int64()): some(st.integers(0, 9))}


@settings(max_examples=150)
@given(st.data(), st.sampled_from(list(SEQUENCES)), BOUNDS, BOUNDS, st.sampled_from([None, 2, -1]))
def test_indexes_and_slices_are_pythons_but_out_of_range_is_null(data, kind, start, stop, step):
    given, index = data.draw(some(SEQUENCES[kind])), start or 0
    check(a[start:stop:step], lambda x: x[start:stop:step], given, kind)
    check(a[index], lambda x: x[index] if -len(x) <= index < len(x) else None, given, kind)


@given(some(st.dictionaries(st.sampled_from("xyz"), st.none() | st.integers(0, 9))))
def test_structs_and_maps_are_indexed_by_name(dicts):
    struct = pa.struct([(name, pa.int64()) for name in "xyz"])
    mapping = pa.map_(pa.string(), pa.int64())
    for kind in struct, mapping:
        check(a["y"], lambda x: x.get("y"), dicts, kind)
    check(a.length(), len, dicts, mapping)
    check(a.contains("y"), lambda x: "y" in x, dicts, mapping)


def test_an_index_or_an_affix_can_come_from_a_field():
    assert values(a[b], a=[[5, 6]] * 4, b=[0, -1, 2, None]) == [5, 6, None, None]
    assert values(a[b], a=["xy"] * 4, b=[0, -1, 2, None]) == ["x", "y", None, None]
    maps = pa.array([{1: "x"}] * 3, pa.map_(pa.int8(), pa.string()))
    assert values(a[b], a=maps, b=[1, 2, None]) == ["x", None, None]
    assert values(a.startswith(b), a=["xy"] * 3, b=["x", "y", None]) == [True, False, None]


@given(st.lists(st.tuples(*[st.none() | st.integers(-3, 3)] * 2), min_size=1), engines())
def test_when_takes_the_first_case_that_holds_and_works_out_no_other(pairs, engine):
    def reference(x, y):
        if y is not None and y != 0:
            return None if x is None else x / y
        if x is not None and x > 0:
            return math.sqrt(x)
        return -1

    table = pa.table(list(zip(*pairs, strict=True)), names=["a", "b"])
    guarded = when(b != 0, a / b).when(a > 0, a.sqrt()).otherwise(-1)
    with engine:
        result = mr.from_arrow(table).with_fields(c=guarded, d=when(a > 0, "up")).collect()
    assert [record["c"] for record in result] == [reference(*pair) for pair in pairs]
    assert [record["d"] for record in result] == ["up" if (x or 0) > 0 else None for x, _ in pairs]


def test_when_takes_record_functions_and_iso_text_beside_times():
    assert values(when(lambda r: r["a"], lambda r: 6 // r["a"]), a=[0, 2]) == [None, 3]
    day = dt.datetime(2020, 1, 1)
    clipped = when(a < "2020-01-01", "2020-01-01").otherwise(a)
    assert values(clipped, a=[dt.datetime(1999, 1, 1), day]) == [day, day]
    assert values(when(a > 0, b).renamed({"a": "b", "b": "a"}), a=[5], b=[1]) == [5]


TEXT_FORMS = {
    "user.id + Tags.length()": 9,
    "Tags[-1].upper()[:2]": "HO",
    "user['name'].split()[1].replace('o', '0')": "L0velace",
    "user.name.extract(r'(?P<x>\\w{2})', group='x')": "Ad",
    "user.name.startswith(('B', 'A')) and user.name.matches('ce$')": True,
    "'big' if user.id > 9 else 'mid' if user.id > 5 else 'small'": "mid",
    "when(user.id > 9, 1).when(Tags[5] is None, -2).otherwise(3)": -2,
    "round(log(user.id), 1) + floor(sqrt(user.id))": 3.9,
    "(-user.id).round(digits=-1)": -10,
    "day.strptime('%d/%m/%Y').truncate('week').strftime('%a {%d}')": "Mon {29}",
}


@pytest.mark.parametrize(("text", "expected"), TEXT_FORMS.items())
def test_each_is_read_from_text_and_survives_its_repr_and_a_pickle(text, expected):
    record = {"user": [{"id": 7, "name": "Ada Lovelace"}], "Tags": [["ale", "hops"]]}
    parsed = mr.Expression.parse(text)
    for copy in parsed, mr.Expression.parse(repr(parsed)), pickle.loads(cloudpickle.dumps(parsed)):
        assert repr(copy) == repr(parsed)
        assert values(copy, **record, day=["31/01/2024"]) == [expected]


ARGUMENTS = {
    "findall": ("(a)(b)",),
    "sub": ("a", "b"),
    "replace": ("x", "y"),
    "truncate": ("day",),
    **dict.fromkeys(["startswith", "endswith", "matches", "extract"], ("(x)",)),
    **dict.fromkeys(["strftime", "strptime"], ("%Y%m%d",)),
}
TYPED = sorted(set(METHODS) - {"is_null", "is_not_null", "fill_null", "isin", "cast", "contains"})
EXPRESSIONS = [getattr(a, name)(*ARGUMENTS.get(name, ())) for name in TYPED] + [a[0], a["x"], a[1:]]


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=repr)
def test_nulls_give_nulls_and_a_wrong_type_is_named_even_with_no_records(expression):
    assert values(expression, a=[None, None]) == [None, None]
    with pytest.raises(mr.Error, match=re.escape(repr(expression)) + ".*interval"):
        values(expression, a=pa.array([], pa.month_day_nano_interval()))


def test_a_workflow_can_tell_every_expression_from_the_others():
    records = mr.from_records([{"a": None}])
    others = [a[2:], a.round(1), a.matches(re.compile("x")), a.isin([1]), when(a, 1), when(a, 2)]
    digests = [mr.plan.fingerprint(records.with_fields(b=e)) for e in [*EXPRESSIONS, *others]]
    assert None not in digests and len(set(digests)) == len(digests)


def test_mistakes_say_what_to_write():
    for mistake, advice in [
        (lambda: a.truncate("months"), "one of year, quarter"),
        (lambda: a.extract("x+"), "group=0"),
        (lambda: a.matches("("), "not a regular expression"),
        (lambda: a.strptime("%Y-%m-%d %H:%m"), "twice"),
        (lambda: a.split(""), "cannot be empty"),
        (lambda: a.replace(b, "x"), "constant text"),
        (lambda: list(a), "not iterable"),
        (lambda: values(a["ID"], a=[{"id": 1}]), "Did you mean 'id'"),
        (lambda: values(mr.Expression.parse("a.year"), a=[dt.date.min]), r"write year\(\)"),
        (lambda: values(when(a > 1, "x").otherwise(0), a=[1]), "not string and int64"),
    ]:
        with pytest.raises((TypeError, ValueError, mr.Error), match=advice):
            mistake()


def test_a_regex_runs_in_a_process_and_still_shows_its_type_in_the_plan():
    found = a.extract(r"(\d+)")
    assert found.python and found.fields == {"a"}
    dataset = mr.from_records([{"a": "x1"}]).with_fields(b=found.cast(int))
    assert repr(dataset) == "Dataset(a, b)"


@pytest.mark.parametrize("on_instance", [False, True])
def test_a_subclass_may_say_that_it_can_fail(on_instance):
    members = {"fields": frozenset(), "evaluate": None, "renamed": None}
    assert type("Safe", (mr.Expression,), members)().infallible
    risky = type("Risky", (mr.Expression,), members | {"infallible": on_instance})()
    if on_instance:
        risky.infallible = False
    for expression in risky, risky > 1, when(a > 0, risky):
        assert not expression.infallible


REGEXES = ["a", "a*", r"\b", "^|$", "(a)(b)?", r"(\w+) ", "(?i)É", "(?<=a)b", "(?P<x>a|ab)"]


@given(st.lists(st.none() | st.text("ab é\n", max_size=6), max_size=5), st.sampled_from(REGEXES))
def test_sub_and_findall_are_those_of_re(texts, regex):
    def by_re(function):
        return [None if text is None else function(text) for text in texts]

    def in_lists(text):
        return [list(m) if isinstance(m, tuple) else m for m in re.findall(regex, text)]

    column = pa.array(["", *texts], pa.string())[1:]
    assert values(Expression.parse(repr(a.findall(regex))), a=column) == by_re(in_lists)
    for new in "", r"{\g<0>}\n", lambda match: match[0].upper():
        expected = by_re(functools.partial(re.sub, regex, new))
        assert values(a.sub(regex, new), a=column) == expected


@pytest.mark.parametrize("new", [r"\2", r"\g<name>", r"\q"])
def test_a_bad_replacement_is_refused_before_any_work(new):
    with pytest.raises(ValueError, match="cannot replace a match of"):
        a.sub("(a)", new)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("str", "x.lower()"),
        ("isNotNull", "Did you mean is_not_null?"),
        ("between", "(x >= low) & (x <= high)"),
        ("regexp_replace", "x.sub(regex, replacement)"),
        ("alias", "with_fields(name=x)"),
        ("mean", "mrpatterns.summarization"),
        ("zfill", "a function of the record. The methods are is_null,"),
    ],
)
def test_a_method_that_expressions_lack_says_what_to_write(name, advice):
    with pytest.raises(AttributeError, match=re.escape(advice)):
        getattr(a, name)
    with pytest.raises(ValueError, match=re.escape(advice)):
        Expression.parse(f"a.{name}()")


def test_a_field_used_in_the_with_fields_that_makes_it_says_what_to_write(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"a": 1}\n')
    known = mr.from_records([{"a": 1}])
    advice = re.escape(".with_fields(twice=...).with_fields(more=...)")
    with mr.Engine(backend="inline"):
        for records in known, known.map(dict), mr.read(tmp_path / "a.jsonl"):
            with pytest.raises(Error, match=advice):
                records.with_fields(twice=a * 2, more=field("twice") + 1).collect()
            with pytest.raises(Error, match="There is no field 'twice'"):
                records.with_fields(twice=field("twice") + 1).collect()
            assert records.with_fields(a=a * 2, b=a).collect() == [{"a": 2, "b": 1}]


@pytest.mark.parametrize("place", [0, 1, 2, -1, -2, 3])
def test_an_item_of_a_mixed_tuple_has_the_type_of_its_own_place(place):
    given = [(1, "08", 0.5), (2, "7", 2.0)]
    expected = [each[place] if place < 3 else None for each in given]
    table = pa.table({"a": [dict(zip("012", each, strict=True)) for each in given]})
    with mr.Engine(backend="inline"):
        for source in mr.from_arrow(table), mr.from_records([{"a": each} for each in given]):
            found = source.with_fields(item=a[place]).collect()
            assert repr([record["item"] for record in found]) == repr(expected)
    batch = table.to_batches()[0]
    assert a[place].evaluate(batch[:0]).type == a[place].evaluate(batch).type


@pytest.mark.parametrize("places", [[0, 1], [1, 1], [None, None]])
def test_a_mixed_tuple_refuses_an_index_that_may_vary(places):
    with pytest.raises(Error, match="only a constant index"):
        values(a[b], a=[{"0": 1, "1": "x"}] * 2, b=pa.array(places, pa.int64()))
