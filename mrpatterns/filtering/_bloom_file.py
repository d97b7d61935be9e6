"""A saved Bloom filter: a mark, a version, the sizes, the bits, then a checksum of all that."""

from __future__ import annotations

import os
import secrets
import struct

import mmh3
from bitarray import bitarray

import mrcore as mr
from mrpatterns._bloom_shape import Shape

Path = str | os.PathLike[str]

MARK, VERSION = b"MRBLOOM\n", 1
_HEADER = struct.Struct("<8sIIQQ")  # mark, version, hashes, bits, capacity


def write(path: Path, shape: Shape, capacity: int, bits: bitarray, overwrite: bool) -> None:
    place = mr.plan.Location.of(path)
    if place.is_folder():
        raise mr.Error(f"{place} is a folder, and a Bloom filter is saved as a file.")
    if place.exists() and not overwrite:
        raise mr.Error(f"{place} exists. Pass overwrite=True to replace it.")
    content = _HEADER.pack(MARK, VERSION, shape.hashes, shape.bits, capacity) + bits.tobytes()
    draft = place.parent / f"{place.name}.{secrets.token_hex(4)}.tmp"
    try:
        place.parent.make_folder()
        with draft.open("wb") as file:
            file.write(content)
            file.write(mmh3.mmh3_x64_128_digest(content))
        mr.plan.publish(draft, place)
    except OSError as error:
        raise mr.Error(f"Cannot write to {place}: {error.strerror or error}") from None
    finally:
        if draft.exists():
            draft.remove()


def read(path: Path) -> tuple[Shape, int, bitarray]:
    location = mr.plan.Location.of(path)
    place = str(location)
    if not location.exists() or location.is_folder():
        raise mr.InputError(place, "there is no such file")
    with location.open() as file:
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(MARK):
            raise mr.InputError(place, "not a Bloom filter", advice="Make one with `save`.")
        _, version, hashes, size, capacity = _HEADER.unpack(header)
        if version != VERSION:
            cause = f"a Bloom filter of version {version}, and only {VERSION} can be read"
            raise mr.InputError(place, cause, advice="Upgrade mrpatterns.")
        content = memoryview(header + file.read())
    if mmh3.mmh3_x64_128_digest(content[:-16]) != content[-16:]:
        raise mr.InputError(place, "the file is cut short or damaged", advice="Save it again.")
    bits = bitarray(buffer=content[_HEADER.size : -16], endian="little")[:size]
    return Shape(size, hashes), capacity, bits
