"""What differs in a file does not become equal in silence, and a bad character costs no record."""

import pytest

from mrcore.errors import InputError
from tests.core.formats.reading import read

LAYOUTS = {
    "a.csv": ("n,v\n", "1,{}\n", "", {}),
    "a.jsonl": ("", '{{"v": {}}}\n', "", {}),
    "deep.json": ("[", '{{"v": [{{"w": [1.5, {}]}}]}},', "{}]", {}),
    "rows.xml": ("<t>", '<row v="{}"/>', "</t>", {}),
    "a.xml": ("<t>", "<r><v>{}</v></r>", "</t>", {"row": "r"}),
}


def holding(folder, name, *values, **options):
    top, row, bottom, needed = LAYOUTS[name]
    content = top + "".join(map(row.format, values)) + bottom
    return read(folder / name, content.encode(errors="surrogateescape"), **needed, **options)


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("number", ["123456789012345.678", "0.12345678901234567", "-1." + "3" * 30])
def test_a_number_with_more_digits_than_a_float_is_warned_of(tmp_path, name, number):
    [note] = holding(tmp_path, name, "1.5", number).notes
    assert "field 'v' has numbers with more digits than a float holds" in note
    if name != "deep.json":
        assert not holding(tmp_path, name, number, types={"v": float}, fields=["v"]).notes
        assert holding(tmp_path, name, number, types={"v": str}).column("v") == [number]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_float_that_is_printed_in_full_gets_no_warning(tmp_path, name):
    numbers = [repr(0.1 + 0.2), f"{0.1:.17g}", f"{1 / 3:.18e}", "2.50000000000000000000"]
    assert not holding(tmp_path, name, *numbers).notes


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ('<e s="a"/><e><s>a</s></e>', "@s and s"),
        ('<e xmlns:x="u"><s>a</s><x:s>b</x:s></e>', "s and {u}s"),
        ('<e><in xmlns:x="u" s="a" x:s="b"/></e>', "@s and @{u}s"),
        ("<e>a<_text>b</_text></e>", "_text and the element's own text"),
    ],
)
def test_xml_names_that_collide_are_warned_of(tmp_path, rows, names):
    [note] = read(tmp_path / "a.xml", f"<t>{rows}</t>", row="e").notes
    assert f"the values of {names} together" in note


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xml"])
@pytest.mark.parametrize("size", [2, 1 << 20])
def test_a_byte_that_is_not_of_the_encoding_costs_no_record(tmp_path, name, size):
    values = [f'"{text}"' if "json" in name else text for text in ("a", "caf\udce9", "é")]
    with pytest.raises(InputError, match=r"line \d.*encoding=.*U\+FFFD"):
        holding(tmp_path, name, *values)
    found = holding(tmp_path, name, *values, on_error="skip", split=size, block=size)
    assert (found.column("v"), found.counters) == (["a", "caf\ufffd", "é"], {"BAD_CHARACTERS": 1})


@pytest.mark.parametrize(
    ("name", "written", "text", "lone"),
    [
        ("a.jsonl", r'"a\ud83d"', "a\ufffd", 1),
        ("a.jsonl", r'"\ude00 \\ud83d \ud83d\ude00"', "\ufffd \\ud83d 😀", 1),
        ("a.jsonl", '"a\tb\x1b"', "a\tb\x1b", 0),
        ("a.xml", "a&#x0E;&#0;&#65;b", "a\x0e\0Ab", 0),
        ("a.xml", "&#xD83D;&#xDE00;x&#xD83D;", "😀x\ufffd", 1),
        ("a.xml", "a\x1b<![CDATA[&#x0E;\x01]]>", "a\x1b&#x0E;\x01", 0),
    ],
)
@pytest.mark.parametrize("block", [1, None])
def test_a_character_that_the_format_forbids_is_read(tmp_path, name, written, text, lone, block):
    found = holding(tmp_path, name, written, block=block)
    assert (found.column("v"), found.counters.get("LONE_SURROGATES", 0)) == ([text], lone)


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_the_named_characters_of_an_external_dtd_are_those_of_html(tmp_path, encoding):
    content = f"""<?xml version="1.0" encoding="{encoding}"?>
        <!DOCTYPE bib SYSTEM "bib.dtd" [<!ENTITY eacute "own">]>
        <bib><paper at="K&ouml;ln" by="Zoë">&eacute;&#x0E;</paper></bib>"""
    assert read(tmp_path / "a.xml", content.encode(encoding), row="paper").records == [
        {"at": "Köln", "by": "Zoë", "_text": "own\x0e"}
    ]
