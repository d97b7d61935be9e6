"""Hadoop's `.deflate`, `.snappy` and `.lz4`."""

import zlib

import pyarrow as pa
import pytest

import mrcore as mr
from tests.core.storage.direct import read, write


def block(codec, *pieces):
    chunks = [pa.compress(piece, codec.replace("lz4", "lz4_raw"), True) for piece in pieces]
    sized = b"".join(len(chunk).to_bytes(4) + chunk for chunk in chunks)
    return len(b"".join(pieces)).to_bytes(4) + sized


def packed(codec, text):
    return zlib.compress(text) if codec == "deflate" else block(codec, text)


@pytest.mark.parametrize("codec", ["deflate", "snappy", "lz4"])
def test_a_part_is_read_by_its_name(tmp_path, codec):
    (tmp_path / f"part-00000-c000.csv.{codec}").write_bytes(packed(codec, b"n\n1\n"))
    assert read(tmp_path) == [{"n": 1}]
    (tmp_path / "a.csv").write_bytes(packed(codec, b"n\n2\n"))
    assert read(tmp_path / "a.csv", compression=codec) == [{"n": 2}]


@pytest.mark.parametrize("codec", ["snappy", "lz4"])
def test_a_block_may_be_empty_or_hold_several_chunks(tmp_path, codec):
    blocks = [block(codec, b"a" * 300, b"b\nc"), block(codec), block(codec, b"d\n")]
    (tmp_path / f"part-00000.{codec}").write_bytes(b"".join(blocks))
    assert read(tmp_path) == [{"line": "a" * 300 + "b"}, {"line": "cd"}]


@pytest.mark.parametrize("codec", ["deflate", "snappy", "lz4"])
def test_a_file_that_is_cut_short_or_has_a_wrong_length_is_damaged(tmp_path, codec):
    whole = packed(codec, b"hops and ale\n" * 9)
    cut = [whole[:size] for size in range(1, len(whole))]
    lengths = [size.to_bytes(4) + whole[4:] for size in (5, 500, 2**32 - 1)]
    for content in [*cut, *lengths, b"plain text, and no block at all\n", whole + b"x"]:
        (tmp_path / f"a.txt.{codec}").write_bytes(content)
        with pytest.raises(mr.InputError, match=f"the {codec} data is cut short or damaged"):
            read(tmp_path / f"a.txt.{codec}")


@pytest.mark.parametrize("codec", ["deflate", "snappy", "lz4"])
def test_they_are_written_only_in_a_hadoop_folder(tmp_path, codec):
    lines = [{"line": str(n) * 9} for n in range(9000)]
    with mr.Engine(backend="inline"):
        mr.from_records(lines, 1).write(tmp_path / "out", hadoop=True, compression=codec)
    assert (tmp_path / "out" / f"part-00000.{codec}").stat().st_size < 150_000
    assert read(tmp_path / "out") == lines
    with pytest.raises(ValueError, match="needs hadoop=True"):
        mr.from_records(lines).sink(tmp_path / "other", "text", compression=codec)


def test_parquet_that_is_named_for_the_codec_inside_it_is_read(tmp_path):
    write(tmp_path / "a.parquet", {"n": [1]})
    assert read((tmp_path / "a.parquet").rename(tmp_path / "a.parquet.snappy")) == [{"n": 1}]
