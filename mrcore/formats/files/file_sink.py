"""An output that is one file."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batches
from mrcore.arrays.types import as_schema
from mrcore.engine.sink import CheckedSink, Origins
from mrcore.errors import Error
from mrcore.formats.files.commit import already_exists, check_written
from mrcore.formats.files.format import Format
from mrcore.stores.publish import check_is_replaceable_file, make_lasting_folder, publish
from mrcore.stores.staging import Staging, explained
from mrcore.stores.storage import Location
from mrcore.stores.store import token


class FileSink(CheckedSink):
    """Each attempt writes a hidden file, and the winner's takes the name."""

    single = True
    python = False
    _repeatable = True

    def __init__(
        self, target: Location, format: Format, compression: str | None, overwrite: bool
    ) -> None:
        self.target, self.format = target, format
        self.compression, self.overwrite = compression, overwrite

    def begin(
        self, schema: pa.Schema | None, layout: Mapping[str, Any] | None, run_id: str | None = None
    ) -> None:
        if schema is not None:
            self.format.check(as_schema(schema))
        with explained(self.target):
            self._check_target()
        self.staging = Staging(self.target.parent)

    def _check_target(self) -> None:
        check_is_replaceable_file(self.target)
        if self.target.exists() and not self.overwrite:
            raise already_exists(self.target)

    def write(self, batches: Batches, schema: pa.Schema, partition: int) -> str:
        with self.staging.attempt() as files:
            files.append(self.staging.folder / token())
            self.format.save(batches, schema, files[0], self.compression)
            files[0].sync()
        return files[0].name

    def prepare(self, origins: Origins) -> None:
        if any(each.is_for(self.target) for each in origins.sources):
            raise Error(f"{self} is one file, which cannot remember its inputs. Write a folder.")

    def rehearse(self, receipts: Sequence[str]) -> None:
        check_written(receipts, self.target)
        with explained(self.target):
            self._check_target()

    def commit(self, receipts: Sequence[str], schema: pa.Schema | None = None) -> None:
        try:
            self.rehearse(receipts)
            with explained(self.target):
                make_lasting_folder(self.target.parent)
                self._publish(self.staging.folder / receipts[0])
        finally:
            self.abort()

    def _publish(self, draft: Location) -> None:
        self.published = None
        try:
            publish(draft, self.target)
            self.published = True
        except BaseException as error:
            # A store that cannot move a draft may fail after it has made the copy.
            if self.staging.moves and not draft.store.may_yet_succeed(error):
                self.published = not draft.exists()
            raise

    def abort(self) -> None:
        if hasattr(self, "staging"):
            with contextlib.suppress(OSError):  # which must not hide how the commit went
                self.staging.close()

    def __fingerprint__(self) -> Any:
        return str(self.target), self.format, self.compression

    def __str__(self) -> str:
        return str(self.target)
