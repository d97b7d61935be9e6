"""Malformed input is an error with its place and cause, or is counted. It is never just lost."""

import io
import tracemalloc

import pytest

from mrcore.errors import InputError
from mrcore.formats.files.splits import MAX_RECORD, File
from mrcore.formats.rowxml.document import MAX_COMMENT
from mrcore.formats.rowxml.twin import MAX_FIELDS
from mrcore.stores.storage import Location
from tests.core.rowxml.reading import read

pytestmark = pytest.mark.usefixtures("scanner")


def between_good_rows(content):
    return b'<t>\n<row a="1"/>\n' + content + b'\n<row a="3"/>\n</t>'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'<row a="2/>', "no closing quote"),
        (b'<row a="2" b="<p>"/>', "raw '<'"),
        (b"<row a=2/>", "at 'a=2/>': expected name="),
        (b'<row a="2"b="2"/>', "expected name="),
        (b'<row \xff="2"/>', "expected name="),
        (b'<row a="2">text</row>', 'holds text or other elements.*format="xml", row="tag"'),
        (b'<row a="2"><b>x</b></row>', 'holds text or other elements.*row="tag"'),
        (b'<rows a="2"/>', 'expected <row>, not .<rows.*row="tag"'),
        (b"stray \x1b[2J", r"not 'stray \\x1b"),
        (b"<![CDATA[x]]>", "expected <row>"),
        (b"</other>", "expected <row>"),
        (b"</t><t>", "more follows the end of the root"),
        (b"<!-- never closed", "a comment is cut short"),
    ],
)
def test_what_is_not_a_row_is_an_error_or_is_counted(content, message):
    content = between_good_rows(content)
    for split in 1, 1000:
        with pytest.raises(InputError, match=f"^/in.xml, line 3, byte 17: .*{message}"):
            read(content, split=split)
        found = read(content, on_error="skip", split=split)
        assert found.rows == [{"a": 1}, {"a": 3}]
        assert found.counters == {"MALFORMED_RECORDS": 1}
        assert found.notes[0].startswith("Skipped /in.xml, byte 17: ")


@pytest.mark.parametrize(
    ("attributes", "kind", "message"),
    [
        (b'a="x"', int, "a='x' is not an integer"),
        (b'a="x"', float, "a='x' is not of type double"),
        (b'a="1" a="2"', int, "is given twice"),
        (b'a="caf\xe9"', str, "not valid in the file's encoding"),
        (b'a="\xed\xa0\x80"', str, "not valid in the file's encoding"),
        (b'a="R&D"', str, "write it as '&amp;'"),
    ],
)
def test_an_unreadable_value_names_its_row_and_field(attributes, kind, message):
    with pytest.raises(InputError, match=f"line 3, byte 17: .*{message}.*on_error="):
        read(between_good_rows(b"<row %b/>" % attributes), {"a": kind}, split=8)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_line_is_counted_at_any_line_end(line_end):
    with pytest.raises(InputError, match="line 3,"):
        read(between_good_rows(b"<row a=2/>").replace(b"\n", line_end))


def test_damaged_utf_16_spoils_only_its_value():
    content = '\ufeff<t>\n<row a="\ud800x"/><row a="b"/></t>'.encode("utf-16-le", "surrogatepass")
    assert read(content, on_error="skip")["a"] == [None, "b"]
    with pytest.raises(InputError, match="line 2"):
        read(content)


@pytest.mark.parametrize("name", ["martian", "hex", "idna"])
def test_an_unknown_encoding_is_named(name):
    with pytest.raises(InputError, match=name):
        read(f'<?xml version="1.0" encoding="{name}"?><t/>')


@pytest.mark.parametrize("content", ['<item a="1"/>', '<!DOCTYPE t [<!ENTITY e "x">]><t></t>'])
def test_other_documents_are_not_taken_for_empty_tables(content):
    with pytest.raises(InputError, match="expected <row>"):
        read(content)


@pytest.mark.parametrize("split", [50_000, 1 << 30])
def test_the_longest_comment_hides_its_rows_and_a_longer_one_is_an_error(split):
    inside = (b'<row a="2"/>' + b" " * 500) * (MAX_COMMENT // 512)
    assert read(between_good_rows(b"<!--%b-->" % inside[:-7]), split=split)["a"] == [1, 3]
    with pytest.raises(InputError, match="over 256"):
        read(between_good_rows(b"<!--%b-->" % inside[:-6]), split=split)


def test_too_many_attributes_are_refused():
    pairs = [f' a{index}=""' for index in range(MAX_FIELDS + 1)]
    assert len(read(f"<row{''.join(pairs[1:])}/>", fields=[]).rows) == 1
    with pytest.raises(InputError, match="a row has over 4096 attributes"):
        read(f"<row{''.join(pairs)}/>")
    with pytest.raises(InputError, match="over 4096 distinct attributes"):
        read("".join(f"<row{pair}/>" for pair in pairs))


class Endless(io.RawIOBase):
    """A row whose value never ends."""

    start = b'<t><row a="'

    def readinto(self, buffer):
        part, self.start = self.start or b"x" * min(len(buffer), 1 << 20), b""
        buffer[: len(part)] = part
        return len(part)


@pytest.mark.slow
def test_an_endless_record_is_refused_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(File, "open", lambda *_, **__: Endless())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="byte 3: a record is over the limit of 64"):
            read(File(Location("/in.xml"), 1))
        assert tracemalloc.get_traced_memory()[1] < 2.1 * MAX_RECORD
    finally:
        tracemalloc.stop()


def test_skipping_goes_on_after_a_record_over_the_limit(monkeypatch):
    monkeypatch.setattr("mrcore.formats.rowxml.document.MAX_RECORD", 2 << 20)
    content = between_good_rows(b'<row a="%b"/>' % (b"2" * (3 << 20)))
    found = read(content, on_error="skip", split=1 << 20)
    assert (found["a"], found.counters) == ([1, 3], {"MALFORMED_RECORDS": 1})
