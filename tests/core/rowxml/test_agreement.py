"""The scanners agree with each other on any bytes, and with lxml on well-formed ones."""

import os
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mrcore.errors import InputError
from mrcore.formats.rowxml import document, source, window
from tests.core.rowxml.pieces import MARKUP, NAMES, VALUES
from tests.core.rowxml.reading import read
from tests.support import comparable

pytest.importorskip("mrcore.formats.rowxml._scan", reason="the C scanner is not built")

TYPES = {"n": int, "when": "timestamp", "ok": bool, "Tags": [str], "x": float}
MANY = settings(max_examples=settings().max_examples * 5)
sizes = st.integers(1, 300)


def joined(pieces, most):
    return st.lists(pieces, max_size=most).map(b"".join)


def shaped(form, *parts):
    return st.tuples(*parts).map(form.__mod__)


values = st.sampled_from(VALUES) | joined(st.sampled_from(VALUES), 6)
rows = shaped(b"<row%b/>", joined(shaped(b' %b="%b"', st.sampled_from(NAMES), values), 5))
bodies = joined(rows | rows | st.sampled_from(MARKUP) | st.binary(max_size=4), 10)
any_bytes = bodies | shaped(b"<t>%b</t>", bodies) | shaped(b"<t>%b</t>", joined(rows, 5))


def outcome(scanner, content, types=None, on_error="raise", split=1 << 30, block=1 << 12):
    """All that a user sees. Tiny blocks and batches put an edge at every kind of place."""
    with (
        mock.patch.dict(os.environ, MRCORE_SCANNER=scanner),
        mock.patch.object(window, "BLOCK", block),
        mock.patch.object(source, "BATCH_BYTES", block),
        mock.patch.multiple(document, MAX_HEAD=200, MAX_COMMENT=100, _PEEK=20),
        mock.patch.object(source, "MAX_COMMENT", 100),
        mock.patch("mrcore.engine.attempt.MAX_NOTES", 1000),
    ):
        try:
            found = read(content, types, on_error, split=split)
        except InputError as error:
            return str(error)
        except OverflowError:  # a time in the year 0, which Arrow holds and Python does not
            return "overflow"
    return comparable(found.rows), found.schema, found.counters, set(found.notes)


@MANY
@given(any_bytes, st.sampled_from([None, TYPES]), st.sampled_from(["raise", "skip"]), sizes, sizes)
def test_any_bytes_give_one_result_by_either_scanner_at_any_split(
    content, types, on_error, split, block
):
    whole = outcome("native", content, types, on_error)
    pieces = outcome("native", content, types, on_error, split, block)
    assert pieces == outcome("python", content, types, on_error, split, block)
    # Of several faults, which is met first may depend on where batches end.
    assert pieces == whole or (isinstance(pieces, str) and isinstance(whole, str))


letters = st.characters(min_codepoint=32, exclude_characters="<&\"'\ufffe\uffff", codec="utf-8")
spellings = ["&lt;", "&gt;", "&amp;", "&quot;", "&apos;", "&#xA;", "&#9;", "\r\n", "\r", "\t", "\n"]
legal_values = st.lists(
    st.text(letters, max_size=20)
    | st.sampled_from([*spellings, " " * 70])
    | letters.map(lambda letter: f"&#x{ord(letter):x};&#0{ord(letter)};"),
    max_size=8,
).map("".join)


@st.composite
def legal_rows(draw):
    content = "<row"
    for name in draw(st.lists(st.sampled_from(NAMES), unique=True, max_size=4)):
        form = draw(st.sampled_from([' {}="{}"', "\r\n\t{} = '{}'"]))
        content += form.format(name.decode(), draw(legal_values))
    return content + draw(st.sampled_from(["/>", " />\n", "></row>", "/><!-- <row x='1'/> -->"]))


@pytest.mark.slow
@MANY
@given(st.lists(legal_rows(), max_size=5), st.sampled_from(["native", "python"]), sizes, sizes)
def test_well_formed_xml_reads_as_in_lxml_at_any_split(rows, scanner, split, block):
    content = f"<!-- <row/> --><t>{''.join(rows)}</t>".encode()
    types = {name.decode(): pa.string() for name in NAMES}
    expected = [{n: row.get(n) for n in types} for row in etree.fromstring(content).iter("row")]
    assert outcome(scanner, content, types, "raise", split, block)[0] == comparable(expected)
