"""Input splits: files, and the byte ranges that they are cut into."""

from __future__ import annotations

import contextlib
import copy
import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, Self, TypeVar

import pyarrow as pa

from mrcore.arrays.batches import Batches
from mrcore.engine.attempt import InputRange, current
from mrcore.engine.source import Combined, Source
from mrcore.errors import HostFault, InputError
from mrcore.formats.files.block_hosts import ByteRange, hosts_holding
from mrcore.formats.files.compression import PARALLEL_BZIP2, Damaged, signature_of, unpacked
from mrcore.formats.files.names import COMPRESSIONS, HADOOP_CODECS
from mrcore.stores.storage import Location, Stat, redact, side_by_side
from mrcore.units import format_size

T = TypeVar("T")

MAX_RECORD = 64 << 20
"""The largest record of any format, in bytes."""
TOO_LONG = f"a record is over the limit of {format_size(MAX_RECORD)}"

MAX_DEPTH = 32
"""The deepest nesting within a record."""

BATCH_BYTES = 4 << 20
"""About how much input a record reader turns into one batch."""

_COLUMN_BYTES = 16 << 10
"""With less than this in each column, a batch costs more for its columns than for its values."""

FEWEST_SPLITS = 8
"""Small files are shared among at least this many splits, as their records may be costly to map."""


MISSING = "there is no such file or folder"


class Unreachable(InputError, HostFault):
    """A file that could not be fetched. It may be sound, so `on_error="skip"` never skips it."""


@dataclass(frozen=True)
class File:
    """One input file, as it was when the plan was built."""

    location: Location
    size: int
    stamp: str | None = None
    """Changes whenever the content does. None if the file system cannot tell."""
    compression: str | None = None
    pinned: bool = False
    """Whether the plan needs this very version, as when it has read a footer or a manifest."""

    @contextlib.contextmanager
    def open(self, until: int | None = None) -> Iterator[IO[bytes]]:
        """The content, decompressed. Only an uncompressed file can seek.

        `until` is where the caller expects to stop, which limits reading ahead.
        """
        try:
            with self.location.open(until=None if self.compression else until) as stream:
                if self.compression is None:
                    yield stream
                    return
                parallel = not self.location.store.distant and self.size >= PARALLEL_BZIP2
                with unpacked(stream, self.compression, parallel) as content:
                    yield content
        except Damaged as error:
            raise self._damaged(error) from None
        except OSError as error:
            if self.location.store.is_final(error):
                raise unreadable(self.location, error) from None
            raise

    def current_stat(self) -> Stat | None:
        """None for a file that is gone, which the task that needs it will report."""
        try:
            return self.location.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise unreadable(self.location, error) from None

    def _damaged(self, error: Damaged) -> InputError:
        start = self.location.read(0, min(self.size, 16))
        if (found := signature_of(start)) not in (None, self.compression):
            whose = "Hadoop's " if self.compression in HADOOP_CODECS else ""
            return misnamed(self, str(found), f"{whose}{self.compression}")
        cause = f"the {self.compression} data is cut short or damaged ({error})"
        advice = 'Fetch the file again or, if it is not compressed, pass compression="none".'
        return InputError(str(self), cause, advice=advice)

    def __str__(self) -> str:
        return str(self.location)


def misnamed(file: File, found: str, expected: str) -> InputError:
    """The error for a file whose signature shows that it is not what its name says."""
    advice = "Unpack it first."
    if found == "Parquet":
        advice = 'Pass format="parquet" and compression="none".'
    elif found in ("a SequenceFile", "an RCFile", "Avro", "ORC"):
        advice = "That format cannot be read: save it as text or Parquet."
    elif found in COMPRESSIONS.values():
        advice = f'Pass compression="{found}".'
    return InputError(str(file), f"it is {found}, not {expected}", advice=advice)


def unreadable(location: Location, error: OSError) -> InputError:
    missing = isinstance(error, FileNotFoundError)
    cause = MISSING if missing else error.strerror or redact(str(error))
    return Unreachable(str(location), cause, advice=location.store.advice_for(error))


def for_each(function: Callable[[File], T], files: Sequence[File]) -> list[T]:
    """The function's result for each file. Requests to a store are made side by side."""
    return side_by_side(function, files, (file.location for file in files))


@dataclass(frozen=True)
class Split:
    """The records of a file that begin in [start, stop). With no `stop`, to the end."""

    file: File
    start: int = 0
    stop: int | None = None

    @property
    def is_whole(self) -> bool:
        return self.start == 0 and self.stop is None

    @property
    def input_range(self) -> InputRange:
        stop = self.file.size if self.stop is None else self.stop
        return InputRange(str(self.file), self.start, stop - self.start)

    def __str__(self) -> str:
        return f"{self.file}" if self.is_whole else f"{self.file}:{self.start}-{self.stop or 'end'}"


def batch_bytes(columns: int) -> int:
    """The size of a batch, which grows with a wide table as far as the memory budget allows."""
    return max(BATCH_BYTES, min(columns * _COLUMN_BYTES, current().memory // 4))


def batch_rows(columns: int) -> int:
    """The most records in a batch. A sparse one has room for every column, whatever its text."""
    return max(batch_bytes(columns) // (4 * max(columns, 1)), 1)


def pieces_of(split: Split | Combined) -> Sequence[Split]:
    return split.members if isinstance(split, Combined) else [split]


def block_size_of(file: File) -> int | None:
    """None for a file that is not stored in blocks."""
    try:
        return file.location.block_size()
    except OSError as error:
        raise unreadable(file.location, error) from None


def _cuts(length: int, size: int, block_size: int) -> list[int]:
    """Where to cut a file so that each piece is some whole blocks, or an even share of one.

    >>> _cuts(250, 60, block_size=100), _cuts(500, 250, block_size=100)
    ([50, 100, 150, 200], [200, 400])
    """
    stride = max(size // block_size, 1) * block_size
    cuts = []
    for start in range(0, length, stride):
        span = min(stride, length - start)
        count = math.ceil(span / size)
        cuts += [start + span * index // count for index in range(count)]
    return cuts[1:]


class FileSource(Source):
    """Files of one format. A subclass keeps its options as attributes with a stable `repr`.

    It reads *pieces*, each of one file. A split is one piece, or several small ones.
    """

    python = False
    _built_in = True

    given: tuple[str, ...] = ()
    """The options that the user passed. To pass a default is to vouch for it."""

    own_output = False
    """Whether we wrote the files, so that what looks odd in them is data."""

    def __init__(
        self, files: Sequence[File], types: dict[str, pa.DataType], on_error: str = "raise"
    ) -> None:
        self.files, self.types, self.on_error = list(files), types, on_error
        self.size = sum(file.size for file in files)
        self.repeatable = on_error == "raise"

    @property
    def _input_files(self) -> Sequence[File]:
        return self.files

    def splittable(self, file: File) -> bool:
        """Whether a reader that starts at any byte can find the next record."""
        return file.compression is None and file.location.store.splittable

    def pieces(self, size: int) -> Sequence[Split]:
        """Each file, cut into ranges of at most about `size` bytes if it can be."""
        large = [file for file in self.files if file.size > size and self.splittable(file)]
        block_sizes = dict(zip(large, for_each(block_size_of, large), strict=True))
        pieces: list[Split] = []
        for file in self.files:
            block_size = block_sizes.get(file) or file.size
            cuts = _cuts(file.size, size, block_size) if file in block_sizes else []
            pieces += map(Split, [file] * (len(cuts) + 1), [0, *cuts], [*cuts, None])
        return pieces

    def size_of(self, piece: Split) -> int:
        """About how many bytes a piece holds, once unpacked."""
        packed = (piece.file.size if piece.stop is None else piece.stop) - piece.start
        return packed * 4 if piece.file.compression else packed

    def splits(self, size: int) -> Sequence[Any]:
        most_files = math.ceil(len(self.files) / FEWEST_SPLITS)
        groups: list[list[Split]] = []
        total = files = 0
        for piece in self.pieces(size):
            cost, opens = self.size_of(piece), piece.start == 0
            if opens:
                cost += piece.file.location.store.open_cost
            if not groups or total + cost > size or (opens and files == most_files):
                groups.append([])
                total = files = 0
            groups[-1].append(piece)
            total += cost
            if opens or not files:
                files += 1
        return [Combined(tuple(group)) if len(group) > 1 else group[0] for group in groups]

    def preferred_hosts(self, splits: Sequence[Any]) -> Sequence[Sequence[str]]:
        return hosts_holding([list(map(self.bytes_of, pieces_of(split))) for split in splits])

    def bytes_of(self, piece: Split) -> ByteRange:
        """A piece's approximate byte range in its file."""
        stop = piece.file.size if piece.stop is None else piece.stop
        return ByteRange(piece.file.location, piece.start, stop)

    def read(self, split: Split | Combined, fields: Sequence[str] | None) -> Batches:
        for piece in pieces_of(split):
            yield from self.read_piece(piece, fields)

    def read_piece(self, split: Split, fields: Sequence[str] | None) -> Iterable[pa.RecordBatch]:
        """The batches of one piece, for a subclass that does not override `read`."""
        raise NotImplementedError

    def narrowed(self, split: Split | Combined) -> Self:
        narrow = copy.copy(self)
        narrow.files = self.files[:2]  # a reader may compare a file with the first, or ask if alone
        return narrow

    def version(self) -> str | None:
        if any(file.stamp is None for file in self.files):
            return None
        return hashlib.sha256(repr((type(self).__name__, vars(self))).encode()).hexdigest()

    def __str__(self) -> str:
        more = f" and {len(self.files) - 1} more" if len(self.files) > 1 else ""
        return (self.files[0].location.name if self.files else "no files") + more
