"""What turns one stream of batches into one file."""

from __future__ import annotations

import contextlib
import io
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import IO, Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, conform, slices
from mrcore.arrays.types import as_schema
from mrcore.engine.attempt import current
from mrcore.errors import Error
from mrcore.formats.files.names import HADOOP_CODECS
from mrcore.stores.storage import Location


class Format(ABC):
    """A record writer. The arguments of a subclass are the options of `write`."""

    extension: str

    def check(self, schema: pa.Schema) -> None:  # noqa: B027
        """Refuse the fields that the format cannot hold."""

    @abstractmethod
    def encode(self, batches: Batches, schema: pa.Schema, out: IO[bytes]) -> None:
        """Write a whole file. No batch is empty, but there may be none."""

    @abstractmethod
    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        """The format and the options with which `read` gets the records back."""

    def save(
        self, batches: Iterable[Batch], schema: pa.Schema, to: Location, compression: str | None
    ) -> int:
        """Write one file, and return its size."""
        schema = as_schema(schema)
        self.check(schema)
        with contextlib.ExitStack() as stack:
            counted = _Counted(stack.enter_context(to.open("wb")))
            out: Any = counted
            if compression == "xz":
                import lzma

                out = stack.enter_context(lzma.open(out, "wb", preset=3))
            elif compression == "gzip":
                import gzip  # Arrow's is fixed at level 9

                out = stack.enter_context(gzip.GzipFile("", "wb", 4, out, mtime=0))
            elif compression in HADOOP_CODECS:
                from mrcore.formats.files.hadoop_codecs import Packer

                out = stack.enter_context(Packer(out, compression))
            elif compression:
                out = stack.enter_context(pa.CompressedOutputStream(out, compression))
                out.write(b"")  # or an empty file would not be a valid stream
            self.encode(_prepared(batches, schema), schema, out)
        return counted.size


class TextFormat(Format):
    """A format that is a header, the text of each record, and a footer."""

    def header(self, schema: pa.Schema) -> str:
        return ""

    @abstractmethod
    def records(self, batch: Batch) -> pa.Buffer:
        """The text of the records, with their line ends."""

    def footer(self) -> str:
        return ""

    def encode(self, batches: Batches, schema: pa.Schema, out: IO[bytes]) -> None:
        out.write(self.header(schema).encode())
        for batch in batches:
            for piece in slices(batch, TEXT_BYTES):
                out.write(self.records(piece))
        out.write(self.footer().encode())


TEXT_BYTES = 1 << 20
"""Text is made in pieces that stay in the processor's cache over the passes that escape it."""


def need_fields(batch: Batch, format: str) -> None:
    if not batch.num_columns:
        raise Error(f"{format} cannot hold records that have no fields.")


def _prepared(batches: Iterable[Batch], schema: pa.Schema) -> Batches:
    for batch in batches:
        current().tick()
        if len(batch):
            yield conform(batch, schema)


class _Counted(io.RawIOBase):
    """Counts what is written, which saves asking an object store for the size."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.size = file, 0

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        view = memoryview(content)
        self.file.write(view)
        self.size += view.nbytes
        return view.nbytes
