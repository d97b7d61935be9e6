"""What plain folders and Delta tables share: tasks write parts, and the driver commits a list."""

from __future__ import annotations

import contextlib
import itertools
import logging
import operator
import random
import time
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, conform
from mrcore.arrays.types import as_schema, unify
from mrcore.engine.sink import CheckedSink, Incomplete, Origins
from mrcore.errors import Error, no_such_field
from mrcore.formats.files.commit import Change, Commit, Draft, Request, Version, check_written
from mrcore.formats.files.fitting import fitted
from mrcore.formats.files.managed import has_delta_log
from mrcore.formats.files.manifest import ATTEMPT_PART, Manifest, Part
from mrcore.formats.files.memory import Taken
from mrcore.formats.files.partitions import Values, by_values, check_keys, folder_for, folders_for
from mrcore.stores.publish import folders_of, make_lasting_folder
from mrcore.stores.staging import STAGED, Staging, explained, move_all
from mrcore.stores.storage import Location
from mrcore.stores.store import token

TRIES = 50

_LITTER = (".DS_Store", "Thumbs.db", ".made-by")
"""What file browsers leave in any folder that they show, and a workflow's mark on its output."""

_DRIVERS_OWN = ("pending", "looked_up", "_found")
"""The attributes that list files, and that no task needs."""

log = logging.getLogger("mrcore")


class Receipt(NamedTuple):
    partition: int
    schema: pa.Schema
    drafts: list[Draft]


class PartsSink(CheckedSink):
    """Drafts wait in a private folder until the commit moves the winners into the output.

    A store that cannot rename has them `in_place` from the start, each under a name of its own.
    A subclass says how its list of parts is loaded and stored. `Commit` has the rules.
    """

    python = False
    lists_parts = True
    """Whether a part counts only once it is listed, and so may be in the output before that."""
    keeps_folder = False
    """Whether every commit leaves the output's folder in place, so that drafts can wait inside."""
    staging: Staging
    pending: Commit
    """Exists only on the driver, once `begin` has run."""
    marks: Sequence[str] = ()
    looked_up: Sequence[Taken] = ()
    """What a workflow's step has the output remember of inputs other than its new files."""

    def __init__(self, target: Location, request: Request) -> None:
        self.target, self.request, self.mode = target, request, request.mode
        self.keys = list(request.partition_by)
        self.keeps_layout = self.mode not in ("create", "overwrite")
        """Whether the records must fit the fields and partitions that the output has."""
        self._repeatable = self.mode != "append"
        self._listed: set[str] = set()
        """The drafts that the output lists if the commit has landed."""

    @abstractmethod
    def load(self) -> Version | None:
        """The latest version, if there is an output. Raises if we may not write there."""

    @abstractmethod
    def _save(self, batches: Iterable[Batch], schema: pa.Schema, file: Location) -> tuple[int, Any]:
        """Write one part. Returns its size and its summary."""

    @abstractmethod
    def _store(self, latest: Version | None, change: Change, drafts: Sequence[Draft]) -> bool:
        """Make the next version. False if another writer has made it first."""

    def _clean_up(self) -> None:
        """After the commit, delete what the new version has no use for."""

    def _check_layout(self, latest: Version, schema: pa.Schema) -> None:
        """Refuse parts that do not fit what another job has made of the output meanwhile."""

    def turn(self) -> contextlib.AbstractContextManager[None]:
        """Keeps other writers out, if the commit takes more than one conditional write."""
        return contextlib.nullcontext()

    # Before the work

    def begin(
        self, schema: pa.Schema | None, layout: Mapping[str, Any] | None, run_id: str | None = None
    ) -> None:
        with explained(self.target), self.turn():
            base = self.load()
        self.pending = Commit(self.target, self.mode, token(), run_id or token(), base)
        self.pending.marks, self.pending.touched = self.marks, list(self.looked_up)
        self.job = self.pending.id[:8]
        if self.mode == "create" and not self.pending.is_repeat(base):
            self.pending.change(base, [], pa.schema([]))  # to refuse an output that is there
        self.fields = base.schema if base and self.keeps_layout else None
        if base and self.keeps_layout and base.keys is not None:
            self._adopt_keys(base.keys)
        if self.mode == "partitions" and not self.keys:
            raise Error(f'overwrite="partitions" needs partition_by=, and {self.target} has none.')
        self._check_start(base, schema)
        self.staging = Staging.of_parts(self.target, self.keeps_folder and self.target.is_folder())
        self.in_place = self.lists_parts and not self.staging.moves

    @abstractmethod
    def _check_start(self, base: Version | None, schema: pa.Schema | None) -> None:
        """Refuse what the format cannot hold, and note what the tasks need of the output."""

    def _adopt_keys(self, keys: list[str]) -> None:
        if self.keys and self.keys != keys:
            was = f"partitioned by {', '.join(keys)}" if keys else "not partitioned"
            raise Error(f"{self.target} is {was}. Leave out partition_by, or write elsewhere.")
        self.keys = keys

    def stored_schema(self, schema: pa.Schema) -> pa.Schema:
        """The schema in which these records are stored. Raises if they do not fit the output."""
        schema = as_schema(schema)
        # Without them, the records would replace those that have nulls there.
        for name in self.keys if self.mode == "partitions" else self.request.upsert:
            if schema.names and name not in schema.names:
                raise no_such_field(name, schema.names)
        if self.fields is None:
            return schema
        return fitted(schema, self.fields, self.target, self.request.new_fields)

    def _in_files(self, schema: pa.Schema) -> pa.Schema:
        check_keys(schema, self.keys)
        return pa.schema([field for field in schema if field.name not in self.keys])

    # On the workers

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _DRIVERS_OWN}

    def _write_parts(
        self, batches: Iterable[Batch], schema: pa.Schema, partition: int, suffix: str, empty: bool
    ) -> Receipt:
        """With `empty`, a task that has no records writes a part all the same."""
        in_files, drafts = self._in_files(schema), []
        records = (conform(batch, schema) for batch in batches if len(batch))
        with self.staging.attempt() as files:
            for values, content in self._contents(records, empty):
                name = f"part-{partition:05}-attempt-{self.job}{token()[:8]}{suffix}"
                if self.in_place:
                    name = folder_for(self.keys, values) + name
                    (self.target / name).parent.make_folder()
                files.append(self._draft(name))
                size, summary = self._save(content, in_files, files[-1])
                files[-1].sync()
                drafts.append(Draft(name, partition, size, values, summary))
        return Receipt(partition, schema, drafts)

    def _contents(self, records: Batches, empty: bool) -> Iterator[tuple[Values, Iterable[Batch]]]:
        """The values of the keys, and the records, of each part that a task writes."""
        rows, is_first = self.request.rows_per_file, True
        for values, batches in by_values(records, self.keys) if self.keys else [((), records)]:
            for _, pieces in itertools.groupby(_numbered(batches, rows), operator.itemgetter(0)):
                yield values, map(operator.itemgetter(1), pieces)
                is_first = False
        if is_first and empty and not self.keys:
            yield (), []

    def _draft(self, name: str) -> Location:
        return (self.target if self.in_place else self.staging.folder) / name

    # The commit

    def prepare(self, origins: Origins) -> None:
        pending = self.pending
        pending.seen = [seen for each in origins.sources for seen in each.seen_of(self.target)]
        feeds = [each for each in origins.sources if each.is_for(self.target)]
        replaces_own = self.mode == "upsert" or (pending.seen and self.mode != "append")
        if origins.left_out and (feeds or self.marks or replaces_own):
            raise Incomplete(
                f"Nothing was committed to {self.target}, since splits were left out and their "
                "records could never be added later. Mend what made those tasks fail.",
                origins,
            )
        if feeds:
            pending.takes = [file for each in feeds for file in each.taken()]
            pending.touched += [file for each in feeds for file in each.touched]

    def rehearse(self, receipts: Sequence[Receipt]) -> None:
        with explained(self.target), self.turn():
            self._decide(self.load(), receipts)

    def commit(self, receipts: Sequence[Receipt], schema: pa.Schema | None = None) -> None:
        try:
            with explained(self.target):
                if not self.pending.has_nothing_new:
                    self._commit(receipts)
        finally:
            self.abort()

    def _commit(self, receipts: Sequence[Receipt]) -> None:
        # By value first, so that the records' order does not depend on the splits.
        drafts = sorted((d for each in receipts for d in each.drafts), key=by_partition)
        make_lasting_folder(self.target.parent)
        with self.turn():
            latest = self.load()
            for tried in range(TRIES):
                if (change := self._decide(latest, receipts)) is None:
                    log.warning("%s already has these records. They are not added again.", self)
                    return
                if self._try(latest, change, drafts):
                    break
                time.sleep(random.SystemRandom().uniform(0, 0.02 * tried))
                # A retried request can fail because its own first try succeeded.
                if self._has_landed(latest := self.load()):
                    break
                self.published = False
            else:
                raise Error(f"Other jobs committed to {self} first, {TRIES} times. Run this again.")
            self.published = True
            with explained(self.target, "was published, but what it replaced is still there"):
                self._clean_up()

    def _decide(self, latest: Version | None, receipts: Sequence[Receipt]) -> Change | None:
        """None if the output has the records already."""
        check_written(receipts, self.target)
        if self.pending.is_repeat(latest):
            return None
        schema = unify(receipt.schema for receipt in receipts)
        if latest and self.keeps_layout and self.mode != "create":
            schema = self.pending.schema_after(latest, schema, self.keys, self.request.new_fields)
            self._check_layout(latest, schema)
        drafts = [draft for receipt in receipts for draft in receipt.drafts]
        change = self.pending.change(latest, drafts, schema)
        if not self.staging.flag.exists():
            raise self.pending.conflict("deleted this one's parts")
        return change

    def _try(self, latest: Version | None, change: Change, drafts: Sequence[Draft]) -> bool:
        """Call `_store`. If it raises, find out whether the commit landed all the same."""
        try:
            return self._store(latest, change, drafts)
        except BaseException as error:
            if self.published is not None:  # the failure came before the write that commits
                raise
            unanswered = self.target.store.may_yet_succeed(error)
            with contextlib.suppress(Exception):
                if self._has_landed(self.load()):
                    self.published = True
                elif not unanswered:
                    self.published = False
            if self.published and unanswered and isinstance(error, Exception):
                return True  # only the answer was lost
            if self.published and isinstance(error, OSError):
                raise Error(f"{self} was published, but may not be on the disk: {error}") from None
            raise

    def _has_landed(self, latest: Version | None) -> bool:
        if latest is not None and self.pending.id in latest.memory.commits:
            self.published = True
        return self.published is True

    def _write_list(
        self, file: Location, content: bytes, expected: bytes | None, like: Location
    ) -> bool:
        """The conditional write that commits. The file gets the access of `like`."""
        self.published = None
        return file.store.write_if(
            file.path, content, expected, self._spare("list").path, like.path
        )

    def _spare(self, name: str) -> Location:
        return self.staging.folder / f"{name}-{token()}"

    def _folders(self, kept: Sequence[Part], drafts: Sequence[Draft]) -> list[str]:
        """The folder of each draft, beside the parts that stay."""
        present = {part.partition: part.path[: part.path.rfind("/") + 1] for part in kept}
        folding = self.target.store.folds_names(self.staging.folder.path)
        return folders_for(self.keys, [draft.values for draft in drafts], folding, present)

    def _move_in(
        self, latest: Version | None, change: Change, drafts: Sequence[Draft]
    ) -> list[str]:
        """Put the drafts in the output under their attempts' names, which count only if listed."""
        if self.in_place:
            self._listed = {draft.name for draft in drafts}
            return [draft.name for draft in drafts]
        if not hasattr(self, "_moved"):  # or an earlier try has moved them
            folders = self._folders(change.kept, drafts)
            self._moved = [folder + d.name for folder, d in zip(folders, drafts, strict=True)]
            self._listed = set(self._moved)
            self._keep_access(latest, drafts)
            make_lasting_folder(self.target)
            for folder in folders_of(self._moved)[1:]:
                self._make_inner_folder(folder)
            pairs = zip(drafts, self._moved, strict=True)
            move_all([(self._draft(draft.name), self.target / path) for draft, path in pairs])
            self.target.store.sync([(self.target / name).path for name in folders_of(self._moved)])
        return self._moved

    def _make_inner_folder(self, name: str) -> None:
        """A new folder in the output gets the access of the whole."""
        if not (folder := self.target / name.rstrip("/")).exists():
            folder.make_folder()
            folder.store.copy_access(self.target.path, folder.path)

    def _keep_access(self, latest: Version | None, drafts: Sequence[Draft]) -> None:
        """Give each draft the modes and group of an old part, from its own partition if any."""
        if latest is None or not latest.parts:
            return
        models = {part.partition: part for part in latest.parts}

        def keep(draft: Draft) -> None:
            model = self.target / models.get(draft.values, latest.parts[-1]).path
            with contextlib.suppress(FileNotFoundError):
                model.store.copy_access(model.path, self._draft(draft.name).path)

        self.target.store.each(keep, drafts)

    def abort(self) -> None:
        """Delete the files of this job that the output does not list."""
        if not hasattr(self, "staging") or hasattr(self, "_closed"):
            return
        self._closed = True
        try:
            with explained(self.target):
                self.staging.close()  # from here on, an attempt that ends removes its own files
                mine = set(getattr(self, "_moved", ()))
                if self.in_place:
                    mine = {name for name in self.target.walk() if f"-attempt-{self.job}" in name}
                if self.published is not False:
                    mine -= self._listed
                self.target.store.remove_all(self.target.path, mine)
        except Error as error:  # which must not hide how the commit went
            log.warning("Drafts that are no part of the output were left behind. %s", error)

    # What may be at the target

    def _check_is_no_partition(self, has_unlisted_parts: bool) -> None:
        """Raise if the target is a `name=value` folder that a larger output answers for.

        That output's parts would pass for leftovers here, and be deleted. A new folder in a plain
        output is read with it, and so is allowed. A Delta table would never show its records.
        """
        outer = self.target
        while "=" in outer.name:
            outer = outer.parent
            if has_delta_log(outer) or (has_unlisted_parts and self._has_parts_of(outer)):
                raise Error(
                    f"{self.target} is a partition of {outer}. Write there instead, with "
                    'append=True or overwrite="partitions".'
                )

    def _has_parts_of(self, outer: Location) -> bool:
        manifest, inside = Manifest.load(outer), self.target.path + "/"
        parts = manifest.parts if manifest else []
        return any((outer / part.path).path.startswith(inside) for part in parts)

    def _check_is_leftover(self, name: str) -> None:
        """Raise unless a file that the output does not list is one that nobody would miss."""
        leftover = ATTEMPT_PART.search(name) or STAGED.search(name)
        if not leftover and name.rpartition("/")[2] not in _LITTER:
            raise Error(
                f"{self.target} already exists and holds {name!r}, which is not part of an output. "
                "Even overwrite=True will not delete that: move it, or write elsewhere."
            )

    def __fingerprint__(self) -> Any:
        return str(self.target), self.request

    def __str__(self) -> str:
        return str(self.target)


def by_partition(part: Draft | Part) -> list[tuple[bool, str | None]]:
    """The sort key of a draft or a part. Null comes last."""
    values = part.values if isinstance(part, Draft) else part.partition
    return [(text is None, text) for text in values]


def _numbered(batches: Iterable[Batch], rows: int | None) -> Iterator[tuple[int, Batch]]:
    """Pieces of the batches, each with the number of its file, which holds at most `rows`."""
    done = 0
    for batch in batches:
        if rows is None:
            yield 0, batch
            continue
        start = 0
        while start < len(batch):
            piece = batch.slice(start, min(rows - done % rows, len(batch) - start))
            yield done // rows, piece
            start, done = start + len(piece), done + len(piece)
