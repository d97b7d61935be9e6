"""A sound file is never called damaged, and a damaged one never passes for sound."""

import bz2
import gzip
import lzma
import random

import pyarrow as pa
import pytest

from mrcore.errors import InputError
from mrcore.formats.files import splits as files
from tests.core.storage.direct import read, write
from tests.core.storage.test_paths import PACKERS, lines

NUMBERS = [str(n) for n in random.Random(0).sample(range(10**9), 25_000)]


@pytest.mark.parametrize("extension", PACKERS)
def test_zeros_after_a_member_are_padding_and_anything_else_is_damage(tmp_path, extension):
    path, pack = tmp_path / f"a.txt.{extension}", PACKERS[extension]
    path.write_bytes(pack(b"one\n") + bytes(512) + pack(b"2" * 3_000_000) + bytes(300_000))
    assert lines(path, size=1) == ["one", "2" * 3_000_000]
    path.write_bytes(pack(b"one\n") + b"?" + pack(b"two\n")[1:])
    with pytest.raises(InputError, match="damaged"):
        read(path)


def test_zstd_with_a_window_of_two_gigabytes_is_read(tmp_path):
    header, last_raw_block = b"\x28\xb5\x2f\xfd\x00\xa8", (4 << 3 | 1).to_bytes(3, "little")
    (tmp_path / "a.txt.zst").write_bytes(header + last_raw_block + b"one\n")
    assert lines(tmp_path / "a.txt.zst") == ["one"]


def test_bzip2_on_every_core_is_checked_to_its_last_byte(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PARALLEL_BZIP2", 0)
    path, stream = tmp_path / "a.txt.bz2", bz2.compress("\n".join([*NUMBERS, ""]).encode(), 1)
    path.write_bytes(stream * 2)
    assert lines(path) == NUMBERS * 2

    def flipped(at):
        return stream[:at] + bytes([stream[at] ^ 4]) + stream[at + 1 :]

    stream_checksum, next_stream, next_block = len(stream) - 2, 1, 5
    damaged = [stream[:-3], stream[:50_000], flipped(50_000), flipped(stream_checksum)]
    for content in [*damaged, stream + flipped(next_stream), stream + flipped(next_block)]:
        path.write_bytes(content)
        with pytest.raises(InputError, match="cut short or damaged"):
            read(path, types={"line": bytes})


@pytest.mark.parametrize("format", [None, "text"])
@pytest.mark.parametrize(
    ("name", "message"),
    [("part-00000.lzo_deflate", "LZO"), ("a.csv.br", "Brotli"), ("a.txt.Z", "Unix compress")],
)
def test_a_compression_that_we_do_not_read_is_refused_by_name(tmp_path, name, message, format):
    (tmp_path / name).write_text("x")
    with pytest.raises(InputError, match=f"compressed with .*{message}"):
        read(tmp_path, format=format, on_error="skip")
    assert lines(tmp_path, format="text", compression="none") == ["x"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", lzma.compress(b"a\n1\n"), 'xz, not gzip. Pass compression="xz"'),
        ("a.csv", gzip.compress(b"a\n1\n"), 'gzip, not text. Pass compression="gzip"'),
        ("a.jsonl", pa.compress(b"{}", "lz4", asbytes=True), "in the LZ4 .*not text. Unpack it"),
        (
            "a.txt.lz4",
            pa.compress(b"a", "lz4", asbytes=True),
            "in the LZ4 frame format, not Hadoop's",
        ),
        ("part-00000", b"SEQ\x06\x19org.apache.hadoop.io.Text", "a SequenceFile, not text"),
    ],
    ids=["xz", "gzip", "lz4", "lz4 frames", "sequence"],
)
def test_a_file_that_is_not_what_its_name_says_is_told_so(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"it is {message}"):
        read(tmp_path / name, on_error="skip")


def test_parquet_that_is_named_for_its_inner_compression_is_not_called_damaged(tmp_path):
    write(tmp_path / "a.parquet", {"n": [1]})
    path = (tmp_path / "a.parquet").rename(tmp_path / "a.parquet.gzip")
    with pytest.raises(InputError, match=r'it is Parquet, not gzip.*compression="none"'):
        read(path)
    assert read(path, compression="none") == [{"n": 1}]
