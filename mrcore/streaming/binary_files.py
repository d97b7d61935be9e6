"""Files that are packed or binary in a way that we do not read. No mapper gets their bytes."""

from __future__ import annotations

import zlib

from mrcore.errors import InputError
from mrcore.formats.files.compression import signature_of
from mrcore.formats.files.listing import Entry
from mrcore.formats.files.names import COMPRESSIONS, extension_of
from mrcore.formats.files.splits import File
from mrcore.formats.reading import check_compression

_ORC_END = b"\x82\xf4\x03\x03ORC"
"""The last field of an ORC file's postscript. One more byte follows it."""

_ZLIB_TRIAL = 4096
"""Text can start as a zlib stream does, but does not unpack for this many bytes."""


def check_name(entry: Entry) -> None:
    try:
        check_compression(entry, "text")
    except InputError as error:  # the advice names an option of `read`, which a job lacks
        advice = "Unpack it, or rename it if it is text." if error.advice else None
        raise InputError(error.path, error.cause, advice=advice) from None


def check_start(file: File, start: bytes) -> None:
    """`start` is the first bytes of the file's content, which is already unpacked by its name."""
    if found := signature_of(start):
        advice = "Give it to the job as text."
        if found in COMPRESSIONS.values():
            advice = f"Unpack it, or end its name in {extension_of(found)}."
    elif start.startswith(b"x") and _is_zlib(file):
        found, advice = "deflate", "Unpack it, or end its name in .deflate."
    elif start.startswith(b"ORC") and _ends_as_orc(file):
        found, advice = "ORC", "Give it to the job as text."
    else:
        return
    raise InputError(str(file), f"it is {found}, not text", advice=advice)


def _is_zlib(file: File) -> bool:
    with file.open(until=_ZLIB_TRIAL) as stream:
        start = stream.read(_ZLIB_TRIAL)
    decoder = zlib.decompressobj()
    try:
        decoder.decompress(start)
    except zlib.error:
        return False
    return decoder.eof or len(start) == _ZLIB_TRIAL


def _ends_as_orc(file: File) -> bool:
    start = max(file.size - len(_ORC_END) - 1, 0)
    return file.location.read(start, file.size).startswith(_ORC_END)
