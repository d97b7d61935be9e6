from datetime import date

import pytest

from mrcore.errors import InputError
from mrcore.formats.files.splits import MAX_DEPTH, MAX_RECORD
from tests.core.formats.reading import read

BOOKS = """<?xml version="1.0"?>
<!-- <book id="0"/> -->
<shop xmlns="urn:shop" xmlns:x="urn:x"><about><name>not a book</name></about><shelf>
  <book id="007"><title> A &amp; <![CDATA[<B>]]></title><tag>a</tag>
<price x:in="EUR">9</price></book>
  <book id="8">
    <tag>b</tag><tag>c</tag><price>9.5</price>
    <by><name>Zoë</name><born>1990-01-02</born></by>
  </book>
</shelf></shop>"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xml"


@pytest.mark.parametrize("block", [1, 1 << 20])
def test_attributes_and_children_become_fields_lists_and_structs(path, block):
    first = {"id": "007", "title": " A & <B>", "tag": ["a"], "price": {"in": "EUR", "_text": 9.0}}
    second = {"id": "8", "title": None, "tag": ["b", "c"], "price": {"in": None, "_text": 9.5}}
    assert read(path, BOOKS, row="book", block=block).records == [
        first | {"by": None},
        second | {"by": {"name": "Zoë", "born": date(1990, 1, 2)}},
    ]


def test_types_fix_some_fields(path):
    types = {"id": int, "title": [str], "price": float}
    assert read(path, BOOKS, row="book", types=types, fields=list(types)).records == [
        {"id": 7, "title": [" A & <B>"], "price": 9.0},
        {"id": 8, "title": None, "price": 9.5},
    ]
    with pytest.raises(InputError, match="line 6: '2 values' in field 'tag'"):
        read(path, row="book", types={"tag": str})


def test_text_around_children_is_kept_in_order(path):
    assert read(path, "<a><p>one <b>two</b> three</p></a>", row="p").records == [
        {"b": "two", "_text": "one two three"}
    ]


def test_a_row_inside_a_row_is_a_field(path):
    assert read(path, '<r n="1"><r n="2"/></r>', row="r").records == [{"n": 1, "r": {"n": 2}}]


def test_the_declared_encoding_is_used_unless_one_is_given(path):
    text = '<?xml version="1.0" encoding="%s"?><a><r v="é"/></a>'
    assert read(path, (text % "utf-16").encode("utf-16"), row="r").column("v") == ["é"]
    with pytest.raises(InputError, match="encoding="):
        read(path, (text % "utf-8").encode("cp1252"), row="r")
    assert read(path, row="r", encoding="cp1252").column("v") == ["é"]


def test_a_misspelt_row_suggests_the_right_one(path):
    with pytest.raises(InputError, match=r"no element 'Book'.*did you mean 'book'"):
        read(path, BOOKS, row="Book")
    assert read(path, "<shop/>", row="book").records == []


def test_a_file_cut_at_any_byte_is_an_error(path):
    text = "<a><r>1</r><r>2</r></a>"
    for end in range(len(text)):
        with pytest.raises(InputError, match="cut short"):
            read(path, text[:end], row="r")
        found = read(path, row="r", on_error="skip")
        assert found.counters == {"MALFORMED_RECORDS": 1}
        assert found.column("_text") == [1, 2][: text[:end].count("</r>")]


@pytest.mark.parametrize("fault", ["<r>&#x;</r>", "<r></b>", "<r>&nbsp;</r>", "<r>a & b</r>"])
def test_a_fault_in_the_middle_is_never_skipped(path, fault):
    with pytest.raises(InputError, match="line 2: the XML is not well-formed"):
        read(path, f"<a><r>1</r>\n{fault}<r>3</r></a>", row="r", on_error="skip")


def test_internal_entities_are_expanded_and_external_ones_never_loaded(path, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text('<!ENTITY e "from the other file">')
    assert read(path, '<!DOCTYPE a [<!ENTITY e "x">]><a><r>&e;</r></a>', row="r").records == [
        {"_text": "x"}
    ]
    there = f'SYSTEM "{other.as_uri()}"'
    for doctype in f"[<!ENTITY e {there}>]", there, f"[<!ENTITY % p {there}> %p;]":
        with pytest.raises(InputError, match="never loaded"):
            read(path, f"<!DOCTYPE a {doctype}><a><r>&e;</r></a>", row="r")


def test_entities_that_multiply_are_refused(path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    with pytest.raises(InputError, match="amplification"):
        read(path, f'<!DOCTYPE a [<!ENTITY e0 "x">{entities}]><a><r>&e8;</r></a>', row="r")


@pytest.mark.slow
def test_a_huge_attribute_is_read_and_a_record_over_the_limit_is_refused(path):
    value = "x" * (11 << 20)
    assert read(path, f'<a><r v="{value}"/></a>', row="r").column("v") == [value]
    with pytest.raises(InputError, match="over the limit"):
        read(path, b"<a><r>" + b"x" * (MAX_RECORD + 200_000) + b"</r></a>", row="r")


def test_a_record_nested_too_deep_is_refused_or_skipped(path):
    deep = "<d>" * MAX_DEPTH + "</d>" * MAX_DEPTH
    with pytest.raises(InputError, match=r"line 2: .*32 deep"):
        read(path, f'<a>\n<r>{deep}</r><r n="1"/></a>', row="r")
    found = read(path, row="r", on_error="skip")
    assert (found.records, found.counters) == ([{"n": 1}], {"MALFORMED_RECORDS": 1})
