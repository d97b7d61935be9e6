"""The files that tasks hand to each other, and spill to.

A file is a segment for each partition, one after another. A segment is frames, each a header (two
lengths and a checksum), an Arrow schema and an Arrow batch. The driver keeps the offsets, so a
reducer fetches its segment with a ranged read.
"""

from __future__ import annotations

import contextlib
import os
import struct
import tempfile
import weakref
from collections.abc import Iterable
from dataclasses import dataclass

import mmh3
import pyarrow as pa

from mrcore.base.attempt import current, tally
from mrcore.base.errors import Error
from mrcore.base.storage import Location
from mrcore.records.batches import Batch, Batches, slices
from mrcore.records.types import unify

FAN_IN = 32
"""The most runs that are merged at once."""

_HEADER = struct.Struct("<QQ16s")


class LostFile(Error):
    """A file that a task wrote is gone or corrupt. The scheduler runs that task again."""

    def __init__(self, location: Location) -> None:
        self.name = location.name
        super().__init__(f"The scratch file {location} is gone or corrupt. Run the job again.")


def buffer_size() -> int:
    """The bytes to sort at once. Sorting copies them, and an Arrow column ends at 2 GiB."""
    return min(current().memory // 3, 1 << 30)


def frame_size() -> int:
    """The bytes in a frame. A merge holds up to two of each run, and two copies of those."""
    return max(min(current().memory // (6 * FAN_IN), 4 << 20), min(buffer_size(), 1 << 14), 1)


@dataclass(frozen=True)
class Segment:
    """A range of frames in a file."""

    location: Location
    start: int
    stop: int

    @property
    def size(self) -> int:
        return self.stop - self.start

    def read(self) -> Batches:
        at, frame = self.start, 0
        read_ahead = max(frame_size(), 1 << 20) if self.location.remote else 1 << 16
        while at < self.stop:
            data = self._fetch(at, min(at + max(frame + _HEADER.size, read_ahead), self.stop))
            while len(data) >= _HEADER.size:
                schema_size, batch_size, checksum = _HEADER.unpack_from(data)
                frame = _HEADER.size + schema_size + batch_size
                if at + frame > self.stop:
                    raise LostFile(self.location)
                if frame > len(data):
                    break
                schema = data[_HEADER.size : frame - batch_size]
                batch = data[frame - batch_size : frame]
                if _checksum(schema, batch) != checksum:
                    raise LostFile(self.location)
                current().tick()
                yield pa.ipc.read_record_batch(batch, pa.ipc.read_schema(schema))
                at, data = at + frame, data[frame:]

    def _fetch(self, start: int, stop: int) -> pa.Buffer:
        try:
            data = self.location.read(start, stop)
        except FileNotFoundError:
            raise LostFile(self.location) from None
        if len(data) != stop - start or len(data) < _HEADER.size:
            raise LostFile(self.location)
        return pa.py_buffer(data)


def _checksum(schema: pa.Buffer, batch: pa.Buffer) -> bytes:
    return mmh3.mmh3_x64_128_digest(memoryview(batch), mmh3.mmh3_32_uintdigest(memoryview(schema)))


@dataclass
class Written:
    """A finished file: where each partition's segment begins, and what the records are like."""

    location: Location
    offsets: list[int]
    records: int
    schema: pa.Schema

    def segment(self, partition: int | None = None) -> Segment:
        """One partition, or all of them."""
        start, stop = (0, -1) if partition is None else (partition, partition + 1)
        return Segment(self.location, self.offsets[start], self.offsets[stop])


def write_file(location: Location, partitions: Iterable[Iterable[Batch]]) -> Written:
    """Write the batches of each partition in turn. With no records, no file is made."""
    written = Written(location, [0], 0, pa.schema([]))
    with contextlib.ExitStack() as stack:
        file, size = None, 0
        for batches in partitions:
            for batch in batches:
                if batch.schema != written.schema:
                    written.schema = unify([written.schema, batch.schema])
                for frame in _frames(batch):
                    file = file or stack.enter_context(location.open("wb"))
                    size += sum([file.write(part) for part in frame])
                written.records += len(batch)
            written.offsets.append(size)
    return written


def _frames(batch: Batch) -> Iterable[list[bytes | memoryview]]:
    for piece in slices(batch, frame_size() * 3 // 2) if len(batch) else ():
        current().tick()
        schema, body = piece.schema.serialize(), piece.serialize()
        header = _HEADER.pack(len(schema), len(body), _checksum(schema, body))
        yield [header, memoryview(schema), memoryview(body)]


def spill(partitions: Iterable[Iterable[Batch]]) -> Written:
    """Write a file on this worker's disk, which is deleted once nothing refers to it."""
    handle, path = tempfile.mkstemp(prefix="spill-", dir=current().spill_folder())
    os.close(handle)
    location = Location(path)
    weakref.finalize(location, Location(path).remove)
    written = write_file(location, partitions)
    tally("SPILLED_RECORDS", written.records)
    return written


class Spool:
    """Batches that can be read again and again: in memory while they fit, and on disk after."""

    def __init__(self, batches: Iterable[Batch] = ()) -> None:
        self._spilled: list[Written] = []
        self._held: list[Batch] = []
        self._size = self._records = 0
        for batch in batches:
            self.append(batch)

    def append(self, batch: Batch) -> None:
        if self._size > buffer_size() // 2:
            self._spilled.append(spill([self._held]))
            self._held, self._size = [], 0
        self._held.append(batch)
        self._size += batch.nbytes
        self._records += len(batch)

    @property
    def in_memory(self) -> bool:
        return not self._spilled

    def __len__(self) -> int:
        return self._records

    def __iter__(self) -> Batches:
        for written in self._spilled:
            yield from written.segment().read()
        yield from self._held
