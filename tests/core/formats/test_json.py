import gzip
import json
import math
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrcore.errors import InputError
from mrcore.formats.files.splits import MAX_DEPTH, MAX_RECORD
from tests.core.formats.reading import read

any_size = pytest.mark.parametrize("size", [1, 20, 1 << 20])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.jsonl"


@any_size
def test_fields_and_types_are_settled_over_all_records(path, size):
    text = (
        '\ufeff{"a":1,"s":{"x":[]}}\r\n\n  \n{"a":2.5,"s":{"x":[1],"y":"2024-01-02"}}\n{"z":true}'
    )
    found = read(path, text, split=size)
    assert found.records == [
        {"a": 1.0, "s": {"x": [], "y": None}, "z": None},
        {"a": 2.5, "s": {"x": [1], "y": "2024-01-02"}, "z": None},
        {"a": None, "s": None, "z": True},
    ]
    assert found.schema.field("a").type == pa.float64()


@any_size
def test_a_conflict_names_the_field_the_place_and_the_way_out(path, size):
    text = '{"s":{"x":1}}\n{"s":{"x":2}}\n{"s":{"x":"two"}}\n'
    with pytest.raises(InputError, match=r"(line 3|byte 28): field 's.x' is int64.*'s': str"):
        read(path, text, split=size, on_error="skip")
    found = read(path, split=size, types={"s": str})
    assert found.column("s") == ['{"x":1}', '{"x":2}', '{"x":"two"}']


@any_size
def test_big_integers_are_never_bent(path, size):
    big = 12345678901234567890123
    found = read(path, f'{{"a":1,"b":{2**63 - 1}}}\n{{"a":{big},"c":[{-big}]}}', split=size)
    assert found.records == [
        {"a": 1, "b": 2**63 - 1, "c": None},
        {"a": big, "b": None, "c": [-big]},
    ]
    for value in 2**53 + 1, big:
        with pytest.raises(InputError, match=f"'{value}' in field 'a' cannot be read as double"):
            read(path, f'{{"a":0.5}}\n{{"a":{value}}}\n', split=size)
    assert read(path, types={"a": str}).column("a") == ["0.5", str(big)]
    assert read(path, types={"a": float}).column("a") == [0.5, float(big)]
    with pytest.raises(InputError, match="cannot be read as decimal"):
        read(path, f'{{"a":{10**40}}}')


def test_nan_and_infinity_are_read_as_python_writes_them(path):
    nan, low, high = read(path, '{"a":NaN}\n{"a":-Infinity}\n{"a":1e300}').column("a")
    assert math.isnan(nan)
    assert (low, high) == (-math.inf, 1e300)


@any_size
def test_types_turn_text_into_values_at_any_depth(path, size):
    text = '{"t":"2024-01-02T03:04:05","n":"7","d":["2024-01-02"],"m":1.10,"x":1}\n{"n":8.0}'
    types = {"t": datetime, "n": int, "d": [date], "m": pa.decimal128(5, 2), "absent": str}
    first = {"t": datetime(2024, 1, 2, 3, 4, 5), "n": 7, "d": [date(2024, 1, 2)]}
    first |= {"m": Decimal("1.10"), "x": 1, "absent": None}
    found = read(path, text, split=size, types=types)
    assert found.records == [first, dict.fromkeys(first) | {"n": 8}]


def test_a_declared_timestamp_is_in_utc_and_loses_no_digit(path):
    times = ["03:00:00Z", "04:30:00.000+01:30", "03:00:00.0000000", "03:00:00.0000001"]
    text = "\n".join(f'{{"t":"2024-01-02T{time}"}}' for time in times)
    found = read(path, text, types={"t": datetime}, on_error="skip")
    assert found.column("t") == [datetime(2024, 1, 2, 3)] * 3 + [None]


def test_a_job_on_declared_fields_needs_no_survey(path):
    found = read(path, '{"a":1,"b":1}\n{"a":2,"b":"x"}', types={"a": int}, fields=["a"])
    assert found.records == [{"a": 1}, {"a": 2}]
    assert read(path, fields=[]).records == [{}, {}]


@any_size
def test_an_unreadable_value_is_an_error_or_a_counted_null(path, size):
    text = '{"a":[1]}\n\n{"a":[2,1.5]}\n{"a":3}\n'
    with pytest.raises(InputError, match=r"line 3: '1.5' in field 'a' cannot be read as int64"):
        read(path, text[:-8], block=size, types={"a": [int]})
    found = read(path, text, split=size, types={"a": [int]}, on_error="skip")
    assert (found.column("a"), found.counters) == ([[1], [2, None], None], {"UNREADABLE_VALUES": 2})


@any_size
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"a":', "not JSON"),
        (b'{"a":1}{"a":1}', "not JSON"),
        (b'{"a":1,"b":[tru]}', "not JSON"),
        (b"null", "not an object"),
        (b'{"a":1,"a":1}', "key 'a' twice"),
        (b'{"b":' + b"[" * MAX_DEPTH + b"]" * MAX_DEPTH + b"}", "32 deep"),
    ],
)
def test_a_malformed_line_is_an_error_or_is_counted_once(path, size, line, cause):
    with pytest.raises(InputError, match=f"a.jsonl, line 2: .*{cause}"):
        read(path, b'{"a":1}\n' + line + b'\n{"a":2}\n', block=size)
    found = read(path, split=size, on_error="skip")
    assert (found.records, found.counters) == ([{"a": 1}, {"a": 2}], {"MALFORMED_RECORDS": 1})


def test_nesting_is_read_up_to_the_limit_and_refused_far_past_it(path):
    text = '{"a":' * MAX_DEPTH + "1" + "}" * MAX_DEPTH
    assert read(path, text).records == [json.loads(text)]
    with pytest.raises(InputError, match="32 deep"):
        read(path, '{"a":' * 100_000 + "1" + "}" * 100_000)


def test_keys_that_are_data_are_refused_before_they_fill_memory(path):
    with pytest.raises(InputError, match="over 5,000 different fields"):
        read(path, "".join(f'{{"k{n}":1}}\n' for n in range(100_000)))


def test_an_array_in_a_file_of_lines_names_the_format(path):
    with pytest.raises(InputError, match='format="json"'):
        read(path, '[\n{"a":1}\n]')


texts = st.text(st.sampled_from('[]{},"\\\n é'))
records = st.fixed_dictionaries({"t": texts, "l": st.lists(st.fixed_dictionaries({"u": texts}))})


@given(st.lists(records, max_size=4), st.sampled_from([None, 1]), st.integers(1, 60), st.booleans())
def test_an_array_or_a_run_of_objects_streams_in_blocks_of_any_size(
    folder, expected, indent, block, array
):
    parts = [expected] if array else expected
    text = "\ufeff \n" + "\n".join(json.dumps(part, indent=indent) for part in parts)
    assert read(folder / "a.json.gz", gzip.compress(text.encode()), block=block).records == expected


def test_an_array_cut_at_any_byte_is_an_error(tmp_path):
    text = '[{"a":"]"},\n {"a":"b"}]'
    for end in range(1, len(text)):
        with pytest.raises(InputError, match="cut short"):
            read(tmp_path / "a.json", text[:end])
        found = read(tmp_path / "a.json", on_error="skip")
        assert (len(found.records), found.counters) == (
            text[:end].count("}"),
            {"MALFORMED_RECORDS": 1},
        )


@any_size
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"a":1},\n\n 2]', "line 3: a record is '2', not an object"),
        ('[{"a":1}\n{"a":2}]', "line 1: this is not JSON"),
        ('[{"a":1}]\n[{"a":2}]', "line 2: there is more after the end"),
        ("// note\n[]", "begins with '// n"),
        ("[]".encode("utf-16"), "encoding="),
    ],
)
def test_a_bad_array_names_the_cause(tmp_path, size, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.json", text, block=size)


def test_a_record_over_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="over the limit"):
        read(tmp_path / "a.json", b'[{"a":"' + b"x" * MAX_RECORD + b'"}]')
