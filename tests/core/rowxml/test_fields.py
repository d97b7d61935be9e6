"""Types, declared and inferred, and the source's side of its contract with the engine."""

import pickle
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from mrcore.engine.attempt import Attempt
from mrcore.formats.files.splits import BATCH_BYTES
from tests.core.rowxml.reading import column, read, source_of

pytestmark = pytest.mark.usefixtures("scanner")
NOON = datetime(2024, 2, 29, 12)


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        (int, {"007": 7, " +5 ": 5, "&#49;": 1, str(-(2**63)): -(2**63)}, [2**63, "1.0", "-", "٣"]),
        (bool, {"True": True, "false": False, "1": True, " ": None}, ["yes", "2"]),
        (float, {"0.1": 0.1, " -2e3 ": -2000.0, "": None}, ["1,5"]),
        (
            datetime,
            {
                "2024-02-29 12:00": NOON,
                "2024-02-29T14:30:00+02:30": NOON,
                "1969-12-31T23:59:59.9990000Z": datetime(1969, 12, 31, 23, 59, 59, 999000),
            },
            ["2023-02-29", "01/02/2024", "2024-02-29T24:00", "2024-02-29T12:00:00.0000001"],
        ),
        (pa.timestamp("s"), {"2024-02-29T12:00:00.000": NOON}, ["2024-02-29T12:00:00.5"]),
        (pa.timestamp("ms", "UTC"), {"2024-02-29T12:00": NOON.replace(tzinfo=UTC)}, ["x"]),
        (date, {"2024-02-29": NOON.date()}, ["2024-02-30"]),
        (pa.int8(), {"127": 127}, ["128"]),
        (pa.uint64(), {str(2**63): 2**63}, ["-1"]),
        (pa.decimal128(5, 2), {"1.10": Decimal("1.10")}, ["1.234"]),
        ([str], {"|": [], "|a b|": ["a b"]}, ["a b", "|a", "||", "&lt;a&gt;b"]),
        ([int], {"|1|2|": [1, 2]}, ["|1|x|"]),
        (bytes, {" é": " é".encode()}, ["&"]),
        (str, {" a\r\nb\tc&#xA;": " a b c\n", "": ""}, ["AT&T", "&nbsp;", "&#x110000;"]),
    ],
)
def test_a_value_has_its_declared_type_or_is_counted_as_unreadable(kind, good, bad):
    found = column([*bad, *good], kind, "skip")
    assert found["a"] == [None] * len(bad) + list(good.values())
    assert found.counters == {"UNREADABLE_VALUES": len(bad)}
    assert len(found.notes) == len(bad)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["0", "-12", "", str(2**63 - 1)], "int64"),
        (["1", "2.5", "1e-7"], "double"),
        (["True", "false"], "bool"),
        (["2024-01-01", "2024-01-01T10:00:00.5"], "timestamp[us]"),
        (["1", "007"], "string"),
        (["1", "12345678901234567890"], "string"),
        (["0.5", str(2**53 + 1)], "decimal128(38, 1)"),
        (["+4420"], "string"),
        (["12e345"], "string"),
        (["1", "true"], "string"),
        ([""], "string"),
    ],
)
def test_a_type_is_inferred_only_if_it_holds_every_value(values, kind):
    assert str(column(values).schema.field("a").type) == kind


def test_the_last_split_can_change_an_inferred_type():
    assert read('<row a="1"/>' * 99 + '<row a="x"/>', split=50)["a"] == ["1"] * 99 + ["x"]


def test_declared_fields_are_known_at_once_and_settled_by_a_survey():
    source = source_of('<row b="x" a="1"/>', {"a": int})
    assert (source.schema.names, source.settled) == (["a"], False)
    (split,) = pickle.loads(pickle.dumps(source.splits(100)))
    settled = pickle.loads(pickle.dumps(source.settle([source.survey(split)])))
    assert (settled.schema.names, settled.settled, source.settled) == (["a", "b"], True, False)
    assert next(source.read(split, None)).to_pylist() == [{"a": 1, "b": "x"}]
    assert source_of("<t/>").schema is None


def test_only_the_wanted_attributes_are_decoded():
    content, types = '<row a="1" b="not a number"/>' * 3, {"a": int, "b": int}
    assert read(content, types, fields=["a"]).rows == [{"a": 1}] * 3
    assert read(content, types, fields=[]).rows == [{}] * 3


def test_a_type_that_text_cannot_become_is_refused_at_once():
    with pytest.raises(ValueError, match="'a' cannot be read as struct"):
        source_of("", {"a": pa.struct([("b", pa.int64())])})


def test_rows_may_have_another_name():
    assert read('<t><é.1 a="1"/></t>', row="é.1").rows == [{"a": 1}]
    with pytest.raises(ValueError, match="name of an element"):
        source_of("", row="<row>")


@pytest.mark.parametrize("content", ["<t></t>", "<t />\n", '<?xml version="1.0"?><t xmlns="a"/>'])
def test_an_empty_table_has_no_records(content):
    assert read(content, split=3).rows == []


def test_a_large_split_comes_in_batches_and_shows_that_it_is_alive():
    row = f'<row a="{"x" * 10_000}"/>'
    source, attempt, ticks = source_of(row * 1000, {"a": str}), Attempt(), []
    attempt.tick = lambda: ticks.append(1)
    with attempt.running():
        sizes = [len(batch) for batch in source.read(source.splits(1 << 30)[0], ["a"])]
    assert (sum(sizes), max(sizes)) == (1000, BATCH_BYTES // len(row) + 1)
    assert len(ticks) > len(sizes)


def test_without_the_extension_the_twin_reads_and_says_so_once(monkeypatch):
    monkeypatch.delenv("MRCORE_SCANNER")
    monkeypatch.setitem(sys.modules, "mrcore.formats.rowxml.native", None)
    found = read('<row a="1"/><row a="2"/>', split=5)
    assert found["a"] == [1, 2]
    assert ["slow path" in note for note in found.notes] == [True]
    assert source_of("").python
