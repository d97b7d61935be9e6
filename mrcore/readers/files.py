"""Input splits: files, and the byte ranges that they are cut into."""

from __future__ import annotations

import copy
import hashlib
import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, Any, Self, TypeVar

import pyarrow as pa

from mrcore.base.errors import InputError
from mrcore.base.source import Source
from mrcore.base.storage import Location, redact

T = TypeVar("T")

MAX_RECORD = 64 << 20
"""The largest record of any format, in bytes."""

MAX_DEPTH = 32
"""The deepest nesting within a record."""

BATCH_BYTES = 4 << 20
"""About how much input a record reader turns into one batch."""


@dataclass(frozen=True)
class File:
    """One input file, as it was when the plan was built."""

    location: Location
    size: int
    stamp: str | None = None
    """Changes whenever the content does. None if the file system cannot tell."""
    compression: str | None = None
    pinned: bool = False
    """Whether the plan rests on this version of it, as it does on a footer or a manifest."""

    def open(self) -> IO[bytes]:
        """The content, decompressed. Only an uncompressed file can seek."""
        try:
            stream = self.location.open()
        except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
            raise unreadable(self.location, error) from None
        if self.compression is None:
            return stream
        return io.BufferedReader(_Unpacked(self, stream), 1 << 16)

    def __str__(self) -> str:
        return str(self.location)


def for_each(function: Callable[[File], T], files: Sequence[File]) -> list[T]:
    """The function's result for each file. Requests to a store are made side by side."""
    if not any(file.location.remote for file in files[1:]):
        return list(map(function, files))
    with ThreadPoolExecutor(32) as pool:
        return list(pool.map(function, files))


def unreadable(location: Location, error: OSError) -> InputError:
    missing = isinstance(error, FileNotFoundError)
    cause = "there is no such file or folder" if missing else error.strerror or redact(str(error))
    return InputError(str(location), cause)


class _Unpacked(io.RawIOBase):
    """A compressed file's content. Damage is an InputError, never an early end."""

    def __init__(self, file: File, packed: IO[bytes]) -> None:
        self.file, self.packed = file, packed
        self.damage: tuple[type[Exception], ...] = (OSError, EOFError)
        self.content: Any
        if file.compression == "xz":
            import lzma

            self.content = lzma.LZMAFile(packed)  # noqa: SIM115
            self.damage += (lzma.LZMAError,)
        else:
            self.content = pa.CompressedInputStream(packed, file.compression)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self.content.readinto(buffer)
            if count == 0 and self.packed.tell() == 0:
                raise EOFError("it is empty")
        except self.damage as error:
            if getattr(error, "errno", None):  # the disk or the network, so worth a retry
                raise
            raise InputError(
                str(self.file),
                f"the {self.file.compression} data is cut short or damaged ({str(error).strip()})",
                advice="Fetch the file again, or rename it if it is not compressed that way.",
            ) from None
        return count

    def close(self) -> None:
        self.packed.close()
        super().close()


@dataclass(frozen=True)
class Split:
    """The records of a file that begin in [start, stop). With no `stop`, to the end."""

    file: File
    start: int = 0
    stop: int | None = None

    def __str__(self) -> str:
        whole = self.start == 0 and self.stop is None
        return f"{self.file}" if whole else f"{self.file}:{self.start}-{self.stop or 'end'}"


class FileSource(Source):
    """Files of one format. A subclass keeps its options as attributes with a stable `repr`."""

    python = False
    _built_in = True

    def __init__(
        self, files: Sequence[File], types: dict[str, pa.DataType], on_error: str = "raise"
    ) -> None:
        self.files, self.types, self.on_error = list(files), types, on_error
        self.size = sum(file.size for file in files)
        self.repeatable = on_error == "raise"

    def splittable(self, file: File) -> bool:
        """Whether a reader that starts at any byte can find the next record."""
        return file.compression is None

    def splits(self, size: int) -> Sequence[Any]:
        splits: list[Split] = []
        for file in self.files:
            count = max(-(-file.size // size), 1) if self.splittable(file) else 1
            cuts = [file.size * index // count for index in range(1, count)]
            splits += map(Split, [file] * count, [0, *cuts], [*cuts, None])
        return splits

    def narrowed(self, split: Split) -> Self:
        narrow = copy.copy(self)
        narrow.files = self.files[:2]  # a reader may ask whether there are several
        for name, value in vars(self).items():
            if isinstance(value, dict) and isinstance(next(iter(value), None), File):
                setattr(narrow, name, {f: value[f] for f in [split.file] if f in value})
        return narrow

    def version(self) -> str | None:
        if any(file.stamp is None for file in self.files):
            return None
        return hashlib.sha256(repr((type(self).__name__, vars(self))).encode()).hexdigest()

    def __str__(self) -> str:
        more = f" and {len(self.files) - 1} more" if len(self.files) > 1 else ""
        return (self.files[0].location.name if self.files else "no files") + more
