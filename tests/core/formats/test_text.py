import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrcore.errors import InputError
from mrcore.formats.files.splits import MAX_RECORD
from tests.core.formats.reading import read

sizes = st.integers(1, 12)


@settings(max_examples=200)
@given(st.lists(st.sampled_from([b"\n", b"\r", b"\r\n", b"a", b"bcd", b"\xff"])), sizes, sizes)
def test_bytes_are_cut_at_lf_cr_and_crlf_at_any_split_size(folder, parts, split, block):
    data = b"".join(parts)
    found = read(folder / "a.txt", data, split=split, block=block, types={"line": bytes})
    assert found.column("line") == data.splitlines()


@pytest.mark.parametrize("split", [1, 2, 100])
def test_a_bom_is_dropped_and_only_real_line_ends_cut(tmp_path, split):
    found = read(tmp_path / "a.txt", "\ufeff a\u2028b\x0c\x85 \r\n\n\ufeffc", split=split)
    assert found.column("line") == [" a\u2028b\x0c\x85 ", "", "\ufeffc"]


def test_bytes_keep_their_bom(tmp_path):
    found = read(tmp_path / "a.txt", "\ufeffa", types={"line": bytes})
    assert found.column("line") == [b"\xef\xbb\xbfa"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_other_encodings_are_read_when_named(tmp_path, encoding):
    data = gzip.compress("é\r\n€\n".encode(encoding))
    assert read(tmp_path / "a.txt.gz", data, block=1, encoding=encoding).column("line") == [
        "é",
        "€",
    ]


def test_undecodable_text_names_the_line_and_the_option(tmp_path):
    with pytest.raises(InputError, match=r"a.txt, line 3: the text is not utf-8.*encoding="):
        read(tmp_path / "a.txt", b"a\r\nb\rc\xe9\n", block=2)
    with pytest.raises(InputError, match=r"a.txt, line 3: the text is not utf-8"):
        read(tmp_path / "a.txt", split=4)
    with pytest.raises(InputError, match="the text is not utf-16"):
        read(tmp_path / "a.txt", "abc".encode("utf-16")[:-1], encoding="utf-16")


@pytest.mark.parametrize("split", [1, 3, 100])
def test_a_bad_character_is_counted_once(tmp_path, split):
    found = read(tmp_path / "a.txt", b"a\n\xff\xfe\nb\n\xc3", split=split, on_error="skip")
    assert found.column("line") == ["a", "\ufffd\ufffd", "b", "\ufffd"]
    assert found.counters == {"BAD_CHARACTERS": 3}


def test_a_line_over_the_limit_is_refused_or_skipped(tmp_path):
    path = tmp_path / "a.txt"
    with pytest.raises(InputError, match="line 2: a record is over the limit of 64"):
        read(path, b"a\n" + b"x" * (MAX_RECORD + 1) + b"\nb\n")
    found = read(path, on_error="skip", split=40 << 20)
    assert (found.column("line"), found.counters) == (["a", "b"], {"MALFORMED_RECORDS": 1})


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"types": {"text": str}},
        {"types": {"line": int}},
        {"types": {"line": bytes}, "encoding": "cp1252"},
    ],
)
def test_bad_options_are_refused(tmp_path, options):
    with pytest.raises(ValueError, match=r"encoding|types"):
        read(tmp_path / "a.txt", "a", **options)
