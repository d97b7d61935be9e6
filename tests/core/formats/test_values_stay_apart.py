"""What differs in a file does not become equal in silence, and a bad character costs no record."""

from decimal import Decimal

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
@pytest.mark.parametrize("size", [2, 1 << 20])
def test_a_number_with_more_digits_than_a_float_is_a_decimal(tmp_path, name, number, size):
    numbers = ["1.5"] * 150 + ["7", number, "0.00048828125", "25e-20"]
    found = holding(tmp_path, name, *numbers, split=size * 500, block=size * 50).column("v")
    if name == "deep.json":
        found = [value[0]["w"][1] for value in found[:-1]]
    assert found == list(map(Decimal, numbers))
    if name != "deep.json":
        assert holding(tmp_path, name, number, types={"v": float}).column("v") == [float(number)]
        assert holding(tmp_path, name, number, types={"v": str}).column("v") == [number]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_float_that_is_printed_in_full_is_a_float(tmp_path, name):
    numbers = [repr(0.1 + 0.2), f"{0.1:.17g}", f"{1 / 3:.18e}", "2.50000000000000000000"]
    assert "double" in str(holding(tmp_path, name, *numbers).schema.field("v").type)


@pytest.mark.parametrize("other", ["NaN", "1e300"])
def test_numbers_that_no_type_holds_are_not_rounded(tmp_path, other):
    numbers = ["0.1234567890123456789", other]
    found = holding(tmp_path, "a.csv", *numbers)
    assert found.column("v") == numbers and "line 2: field 'v' is text" in found.doubts["v"]
    with pytest.raises(InputError, match="line 1: a float would round"):
        holding(tmp_path, "a.jsonl", *numbers)


def test_long_integers_among_fractions_and_decimal_commas_are_exact(tmp_path):
    found = read(tmp_path / "a.csv", "a;b\n9007199254740993;1.234.567.890.123.456,78\n0.5;−1,5\n")
    assert found.column("a") == [9007199254740993, Decimal("0.5")]
    assert found.column("b") == [Decimal("1234567890123456.78"), Decimal("-1.5")]


@pytest.mark.parametrize("name", ["rows.xml", "a.xml"])
def test_xml_has_words_for_null_and_stray_values_too(tmp_path, name):
    assert holding(tmp_path, name, "9", "NA", "67").column("v") == [9, None, 67]
    assert holding(tmp_path, name, "DE", "NA").column("v") == ["DE", "NA"]
    found = holding(tmp_path, name, "9", "ten", "67")
    assert found.column("v") == ["9", "ten", "67"] and "line 1" in found.doubts["v"]


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ('<e s="a"/><e><s>a</s></e>', "@s and s"),
        ('<e xmlns:x="u"><s>a</s><x:s>b</x:s></e>', "s and {u}s"),
        ('<e><in xmlns:x="u" s="a" x:s="b"/></e>', "@s and @{u}s"),
        ("<e>a<_text>b</_text></e>", "_text and the element's own text"),
    ],
)
def test_xml_names_that_collide_stop_a_job_that_uses_them(tmp_path, rows, names):
    with pytest.raises(InputError, match=f"the values of {names} together.*full_names=True"):
        read(tmp_path / "a.xml", f'<t>{rows}<e n="1"/></t>', row="e")
    assert read(tmp_path / "a.xml", row="e", fields=["n"]).column("n")[-1] == 1


def test_xml_names_are_kept_apart_or_put_together_as_asked(tmp_path):
    content = '<t xmlns:x="u"><e s="a" x:s="b" xml:lang="en"><s>c</s><x:s>d</x:s></e></t>'
    assert read(tmp_path / "a.xml", content, row="e", full_names=True).records == [
        {"@s": "a", "@x:s": "b", "@xml:lang": "en", "s": "c", "x:s": "d"}
    ]
    assert read(tmp_path / "a.xml", row="e", types={"s": [str]}).column("s") == [list("abcd")]


def test_files_may_differ_in_their_namespace(tmp_path):
    for n in 1, 2:
        (tmp_path / f"{n}.xml").write_text(f'<t xmlns="v{n}"><e><s>{n}</s></e></t>')
    assert read(tmp_path, row="e").column("s") == [1, 2]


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
