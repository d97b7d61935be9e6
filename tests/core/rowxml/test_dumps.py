"""The forms that Stack Exchange dumps take."""

import gzip
from datetime import datetime

import pytest
from lxml import etree

from mrcore.errors import InputError
from mrcore.formats.files.splits import File
from mrcore.stores.storage import Location
from tests.core.rowxml.reading import column, on_disk, read
from tests.support import SITES, site_folder

pytestmark = pytest.mark.usefixtures("scanner")

ROWS = ['<row Id="2" Text="é😀" />', '<row Id="-1" />']
RECORDS = [{"Id": 2, "Text": "é😀"}, {"Id": -1, "Text": None}]
DUMP = '<?xml version="1.0" encoding="utf-8"?>\n<posts>\n  {}\n  {}\n</posts>'.format(*ROWS)
LICENCE = '<!--\n  Licence -- see <?this?>\n  <row Id="9" />\n-->\n'
FORMS = {
    "plain": DUMP.encode(),
    "BOM and CRLF": DUMP.replace("\n", "\r\n").encode("utf-8-sig"),
    "mixed line ends": DUMP.replace("\n", "\r\n", 2).encode() + b"\r\n\n",
    "one line": DUMP.replace("\n", "").encode(),
    "an attribute a line": DUMP.replace(" Text=", "\n\tText = ").replace('"', "'").encode(),
    "end tags": DUMP.replace(" />", ">\n  </row >").encode(),
    "bare rows": "\n".join(ROWS).encode(),
    "the last piece of a split file": "\n".join([*ROWS, "</posts>"]).encode(),
    "licence": DUMP.replace("<posts>", LICENCE + "<posts>").encode(),
    "doctype": DUMP.replace("<posts>", '<!DOCTYPE posts>\n<posts xmlns:a="b">').encode(),
    "commented rows": DUMP.replace("  <", '<!-- <row Id="9"/> --><?a b?><').encode() + b"<!---->",
    "UTF-16-LE": ("\ufeff" + DUMP.replace("utf-8", "utf-16").replace(" /", "/")).encode(
        "utf-16-le"
    ),
    "UTF-16-LE, no BOM": DUMP.encode("utf-16-le"),
    "UTF-16-BE": ("\ufeff" + DUMP).encode("utf-16-be"),
    "UTF-8 that says UTF-16": DUMP.replace("utf-8", "utf-16").encode(),
    "Latin-1": DUMP.replace("utf-8", "ISO-8859-1").encode("latin-1", "xmlcharrefreplace"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_records_wherever_it_is_split(form):
    for split in 1, 17, 1000:
        assert read(FORMS[form], split=split).rows == RECORDS


@pytest.mark.parametrize("site", SITES)
def test_every_attribute_of_a_real_site_equals_lxml(site):
    paths = sorted(site_folder(site).glob("*.xml"))
    assert len(paths) >= 6
    for path in paths:
        rows = read(on_disk(path), {"Id": str}, split=700_000).rows
        present = [{name: v for name, v in row.items() if v is not None} for row in rows]
        assert present == [dict(row.attrib) for row in etree.parse(path).getroot()]


def test_old_dumps_have_empty_numbers_dates_with_no_time_and_absent_scores():
    types = {"ViewCount": int, "Date": datetime, "Score": int}
    assert read('<row ViewCount="" Date="2011-10-11" />', types).rows == [
        {"ViewCount": None, "Date": datetime(2011, 10, 11), "Score": None}
    ]


def test_attributes_that_are_not_declared_follow_as_text():
    content = '<row Age="30" Id="1"/>' + '<row Id="1"/>' * 50 + '<row AccountId="7" Id="2"/>'
    found = read(content, {"Id": int}, split=100)
    assert list(found.rows[0].items()) == [("Id", 1), ("Age", "30"), ("AccountId", None)]
    assert found.rows[-1] == {"Id": 2, "Age": None, "AccountId": "7"}


def test_both_spellings_of_tags_give_the_same_list():
    found = column(["&lt;c#&gt;&lt;علم&gt;", "|c#|علم|", ""], [str])
    assert found["a"] == [["c#", "علم"], ["c#", "علم"], []]


def test_a_raw_line_separator_stays_in_its_row():
    assert column(["a\u2028b\x85c"])["a"] == ["a\u2028b\x85c"]


def test_references_that_xml_forbids_are_their_code_points():
    found = column(["&#x0;&#x0E;&#x1B;&#x80;&#xFFFF;", "&#xD83D;&#xDE00;&#55357;&#56832;"])
    assert (found["a"], found.counters) == (["\0\x0e\x1b\x80\uffff", "😀😀"], {})


def test_a_lone_surrogate_is_replaced_and_counted():
    found = column(["&#xD83D;x&#xDE00;", "&#xD83D;&#xD83D;&#xDE00;"])
    assert found["a"] == ["\ufffdx\ufffd", "\ufffd😀"]
    assert found.counters == {"LONE_SURROGATES": 3}


def test_an_attribute_of_11_mb_is_read():
    body = "x" * (11 << 20)
    found = read(f'<t><row a="{body}&amp;"/><row a="b"/></t>', {"a": str}, split=4 << 20)
    assert found["a"] == [body + "&", "b"]


@pytest.mark.parametrize("form", ["BOM and CRLF", "licence", "end tags", "UTF-16-LE"])
def test_a_file_cut_at_any_byte_is_an_error(form):
    content = FORMS[form]
    for size in range(len(content)):
        with pytest.raises(InputError, match='on_error="skip"') as caught:
            read(content[:size], split=40, fields=[])
        assert size < 12 or "cut short" in caught.value.cause


def test_skipping_keeps_the_whole_rows_of_a_cut_file():
    for end in '<row Id="-1', '<row Id="-':
        found = read(DUMP[: DUMP.index('<row Id="-1')] + end, on_error="skip", split=9)
        assert (found.rows, found.counters) == (RECORDS[:1], {"MALFORMED_RECORDS": 1})


def test_compressed_and_remote_files_are_read(tmp_path):
    for form in "licence", "UTF-16-LE":
        (tmp_path / "a.gz").write_bytes(gzip.compress(FORMS[form]))
        assert read(on_disk(tmp_path / "a.gz", "gzip"), split=10).rows == RECORDS
    remote = Location.of(f"memory://{tmp_path}/a.xml")
    remote.write(FORMS["licence"])
    assert read(File(remote, len(FORMS["licence"])), split=30).rows == RECORDS
    remote.remove()
