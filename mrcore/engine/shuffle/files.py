"""The files that tasks hand to each other, and spill to.

A file is a segment for each partition, one after another. A segment is frames, each a header (two
lengths and a checksum), an Arrow schema and an Arrow batch. The driver keeps the offsets, so a
reducer fetches its segment with a ranged read.

A local shuffle that fits the budget skips the disk: its files are only held in memory.
"""

from __future__ import annotations

import contextlib
import itertools
import os
import struct
import tempfile
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import mmh3
import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, decoded, slices
from mrcore.arrays.loops import loops
from mrcore.arrays.objects import exact_union
from mrcore.arrays.types import unify
from mrcore.engine.attempt import current, tally
from mrcore.errors import Error
from mrcore.stores.storage import Location

FAN_IN = 32
"""The most runs that are merged at once."""

MOST_REQUESTS = 32
"""The most segments that one reader asks a store for at once."""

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


def _request_size() -> int:
    return max(frame_size(), 1 << 20)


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
        read_ahead = _request_size() if self.location.store.distant else 1 << 16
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


@dataclass(frozen=True)
class _Requested(Segment):
    """A segment whose first bytes, up to the byte `until`, are already being fetched."""

    until: int
    answer: Future[pa.Buffer]

    def _fetch(self, start: int, stop: int) -> pa.Buffer:
        asked = (start, stop) == (self.start, self.until)
        return self.answer.result() if asked else super()._fetch(start, stop)


def fetched_ahead(segments: Sequence[Segment]) -> Iterator[Segment]:
    """The segments, to read in turn. A store is asked for the next ones meanwhile.

    One after another, the requests for the small results of 10,000 tasks would take minutes.
    """
    ahead = min(buffer_size() // 4 // _request_size(), MOST_REQUESTS)
    if len(segments) < 2 or ahead < 2 or not segments[0].location.store.distant:
        yield from segments
        return
    requested: deque[Segment] = deque()
    threads = ThreadPoolExecutor(ahead, "mrcore-fetch")
    try:
        for segment in segments:
            until = min(segment.start + _request_size(), segment.stop)
            answer = threads.submit(segment._fetch, segment.start, until)
            requested.append(
                _Requested(segment.location, segment.start, segment.stop, until, answer)
            )
            if len(requested) == ahead:
                yield requested.popleft()
        yield from requested
    finally:
        threads.shutdown(wait=False)


def _checksum(schema: pa.Buffer, batch: pa.Buffer) -> bytes:
    seed = mmh3.mmh3_32_uintdigest(memoryview(schema))
    if not 1 << 16 < len(batch) < 1 << 31:
        return mmh3.mmh3_x64_128_digest(memoryview(batch), seed)
    # The same hash, from the kernel, which lets other threads run meanwhile.
    offsets = pa.py_buffer(np.array([0, len(batch)], np.int32))
    whole = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, batch])
    return loops.hash_texts(whole, seed, 2).tobytes()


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


@dataclass(frozen=True)
class _HeldSegment(Segment):
    batches: Sequence[Batch]

    def read(self) -> Batches:
        for batch in self.batches:
            current().tick()
            yield batch

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickling a slice would copy the whole of its buffers.
        copies = [pa.concat_batches([batch]) for batch in self.batches]
        return _HeldSegment, (self.location, self.start, self.stop, copies)


@dataclass
class _Held(Written):
    """A file that was never written, since its batches could stay in memory."""

    partitions: list[list[Batch]]

    def segment(self, partition: int | None = None) -> Segment:
        on_disk = super().segment(partition)
        wanted = self.partitions if partition is None else [self.partitions[partition]]
        batches = list(itertools.chain(*wanted))
        return _HeldSegment(self.location, on_disk.start, on_disk.stop, batches)


_held_sizes: dict[int, int] = {}
"""The bytes of each file that this process holds in memory."""


def has_room(size: int) -> bool:
    """Whether so many more bytes fit. All held files together take at most one worker's budget."""
    return sum(_held_sizes.copy().values()) + size <= current().memory


def keep_in_memory(location: Location, partitions: Sequence[Sequence[Batch]]) -> Written | None:
    """Like `write_file`, but in memory. None if the attempt must use files, or memory is short."""
    if not current().keeps_in_memory:
        return None
    schema = unify(dict.fromkeys(batch.schema for batches in partitions for batch in batches))
    kept = [list(filter(len, batches)) for batches in partitions]
    sizes = [sum(max(batch.nbytes, 1) for batch in batches) for batches in kept]
    # A slice keeps all of its buffers alive, which other slices may share.
    buffers = (b for batch in itertools.chain(*kept) for column in batch for b in column.buffers())
    size = sum({buffer.address: buffer.size for buffer in buffers if buffer}.values())
    records = sum(map(len, itertools.chain(*kept)))
    held = _Held(location, [0, *itertools.accumulate(sizes)], records, schema, kept)
    # Claim the memory first and check after, so that two threads cannot both take the last bytes.
    _held_sizes[id(held)] = size
    weakref.finalize(held, _held_sizes.pop, id(held))
    return held if has_room(0) else None


def write_file(
    location: Location, partitions: Iterable[Iterable[Batch]], exact: bool = False
) -> Written:
    """Write the batches of each partition in turn. With no records, no file is made.

    With `exact`, the batches may hold Python's own values, whose types need not unify.
    """
    written = Written(location, [0], 0, pa.schema([]))
    with contextlib.ExitStack() as stack:
        file, size = None, 0
        for batches in partitions:
            for batch in map(decoded, batches):
                if batch.schema != written.schema:
                    both = (written.schema, written.records > 0), (batch.schema, len(batch) > 0)
                    written.schema = exact_union(both) if exact else unify(s for s, _ in both)
                for frame in _frames(batch):
                    file = file or stack.enter_context(current().create(location))
                    size += sum([file.write(part) for part in frame])
                written.records += len(batch)
            written.offsets.append(size)
    return written


def _frames(batch: Batch) -> Iterable[list[bytes | memoryview]]:
    if not len(batch):
        return
    for piece in slices(batch, frame_size() * 3 // 2):
        current().tick()
        schema, body = piece.schema.serialize(), piece.serialize()
        header = _HEADER.pack(len(schema), len(body), _checksum(schema, body))
        yield [header, memoryview(schema), memoryview(body)]


def spill(partitions: Iterable[Iterable[Batch]], owner: object = None) -> Written:
    """Write a file on this worker's disk. The file is deleted when the last reference goes.

    `owner` tells a trace which exchange or order the spill is for.
    """
    handle, path = tempfile.mkstemp(prefix="spill-", dir=current().spill_folder())
    os.close(handle)
    location = Location(path)
    weakref.finalize(location, Location(path).remove)
    written = write_file(location, partitions, exact=True)  # no reader asks for its schema
    tally("SPILLED_RECORDS", written.records)
    current().activity.spills.append(written.records)
    current().show(owner, written)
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
