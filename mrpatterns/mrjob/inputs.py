"""A job's input, as mrjob reads it: every byte counts, and only LF ends a line."""

from __future__ import annotations

import bz2
import glob
import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Batches, Location, array, batch_of

_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Split:
    """The lines that begin in these bytes of a file."""

    name: str
    location: Location
    start: int
    length: int
    number: int = 0

    @property
    def unpacker(self) -> Any:
        return _UNPACKERS.get(os.path.splitext(self.name)[1])

    def __str__(self) -> str:
        return f"{self.location}:{self.start}-{self.start + self.length}"


class Lines(mr.Source):
    """Each `line` as bytes, with its split. With `names_only`, a file is one line: its path."""

    schema = pa.schema(
        {"line": pa.binary(), "file": pa.string()}
        | dict.fromkeys(["start", "length", "task"], pa.int64())
    )

    def __init__(self, paths: Sequence[str], names_only: bool = False) -> None:
        self.files = [file for path in paths for file in _files_of(path)]
        self.names_only = names_only
        self.size = sum(file.length * (4 if file.unpacker else 1) for file in self.files)

    def splits(self, size: int) -> list[Split]:
        splits: list[Split] = []
        for file in self.files:
            whole = self.names_only or file.unpacker or not file.length
            for start in [0] if whole else range(0, file.length, size):
                length = file.length if whole else min(size, file.length - start)
                splits.append(Split(file.name, file.location, start, length, len(splits)))
        return splits

    def read(self, split: Split, fields: Sequence[str] | None) -> Batches:
        if self.names_only:
            yield _batch(os.fsencode(str(split.location)), split)
            return
        try:
            with split.location.open() as file:
                yield from (_batch(block, split) for block in _blocks(file, split))
        except (EOFError, OSError, zlib.error) as error:
            raise mr.InputError(str(split.location), str(error)) from None

    def __str__(self) -> str:
        more = f" and {len(self.files) - 1} more" if len(self.files) > 1 else ""
        return self.files[0].location.name + more


def _files_of(path: str) -> list[Split]:
    """All the files of a file, a folder or a local glob, each as one split."""
    path = path.removeprefix("file://")
    is_glob = "://" not in path and not os.path.exists(path)
    files = []
    for match in sorted(glob.glob(path)) if is_glob else [path]:
        place = Location.of(match)
        prefix = "file://" + match if place.local_path else str(place)
        if place.is_folder():
            for name, stat in sorted(place.walk().items()):
                if os.path.basename(name) != "_SUCCESS":  # Hadoop's is empty, but ours is not
                    files.append(Split(f"{prefix.rstrip('/')}/{name}", place / name, 0, stat.size))
        elif place.exists():
            files.append(Split(prefix, place, 0, place.stat().size))
    if not files:
        raise mr.InputError(path, "there is no such file, or no file in this folder")
    return files


def _blocks(file: IO[bytes], split: Split) -> Iterator[bytes]:
    """The split's bytes, in blocks of whole lines."""
    if split.unpacker:
        unpacked = split.unpacker(file)
        while block := unpacked.read(_BLOCK):
            yield block + unpacked.readline()
        return
    if split.start:
        file.seek(split.start - 1)
        file.readline()
    while (left := split.start + split.length - file.tell()) > 0:
        if not (block := file.read(min(left, _BLOCK))):
            raise EOFError("the file has become shorter since the job began")
        yield block if block.endswith(b"\n") else block + file.readline()


def _batch(block: bytes, split: Split) -> Batch:
    block = block if block.endswith(b"\n") else block + b"\n"
    breaks = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
    count, name = len(breaks), split.name.encode(errors="replace")
    numbers = {"start": split.start, "length": split.length, "task": split.number}
    return batch_of(
        {
            "line": _pieces(pa.binary(), block.replace(b"\n", b""), breaks - np.arange(count)),
            "file": _pieces(pa.string(), name * count, np.arange(1, count + 1) * len(name)),
        }
        | {field: array(np.full(count, number)) for field, number in numbers.items()}
    )


def _pieces(kind: pa.DataType, data: bytes, ends: Any) -> pa.Array:
    offsets = np.append(0, ends).astype(np.int32)
    return pa.Array.from_buffers(kind, len(ends), [None, pa.py_buffer(offsets), pa.py_buffer(data)])
