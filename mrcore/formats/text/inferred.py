"""What the formats share whose fields are known only once all of the input has been seen."""

from __future__ import annotations

import copy
import functools
import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, batch_of, columns_of
from mrcore.arrays.types import is_list, is_number
from mrcore.arrays.values.parsing import Notation
from mrcore.engine.attempt import Attempt, current
from mrcore.engine.source import Combined
from mrcore.errors import InputError
from mrcore.formats.files.splits import BATCH_BYTES, File, Split, batch_bytes
from mrcore.formats.text.cell_types import RESAVE, SERIAL, Reading
from mrcore.formats.text.cells import convert
from mrcore.formats.text.lines import EncodedSource
from mrcore.formats.text.locations import Fault, Locate, Place
from mrcore.formats.text.parsed import ParsedSplits

MAX_FIELDS = 5_000
"""The most fields of one input, nested ones included. Every record has room for each."""

Keep = Callable[[Batch | None], None]
"""Given the used fields of each block as inference parsed them, or None if it did not."""


class _Uncounted(Attempt):
    """The attempt for inference. Counters and warnings are left to the read that follows."""

    def __init__(self, attempt: Attempt) -> None:
        super().__init__(attempt.memory)
        self._attempt = attempt

    def tick(self) -> None:
        self._attempt.tick()


class _ReadAgain(Exception):
    """A kept value needs a message, and only reading the file again can give its place."""


class InferredSource(EncodedSource):
    """A format whose types are inferred, except in a job that uses only the fields in `types`."""

    used: Mapping[str, None] | None = None
    """The only fields to infer, if not all. The others that are met get the null type."""

    parsed: ParsedSplits | None = None

    def __init__(
        self,
        files: list[File],
        types: dict[str, pa.DataType],
        on_error: str = "raise",
        *,
        encoding: str = "utf-8",
        decimal: str | None = None,
        date_format: str | Sequence[str] = (),
    ) -> None:
        super().__init__(files, types, on_error, encoding=encoding)
        if decimal not in (None, ".", ","):
            raise ValueError(f'decimal= is "." or ",", not {decimal!r}.')
        self.notation = Notation(decimal, as_texts(date_format, "date_format"))
        if not all("%" in form for form in self.notation.dates):
            raise ValueError(f'date_format= is written like "%d/%m/%Y", not {date_format!r}.')
        self.readings: dict[str, Reading] | None = None
        """By dotted name, for the fields whose type came from their values."""
        self.schema = pa.schema(types) if types else None

    @property
    def settled(self) -> bool:
        return self.readings is not None

    def _doubts(self) -> Mapping[str, InputError]:
        return {name: each.doubt for name, each in (self.readings or {}).items() if each.doubt}

    def for_fields(self, fields: frozenset[str]) -> Self:
        partial = copy.copy(self)
        partial.used, partial.parsed = dict.fromkeys(sorted(fields)), ParsedSplits()
        return partial

    def uses(self, name: str) -> bool:
        return self.used is None or name in self.used

    def infers(self, name: str) -> bool:
        return name not in self.types and self.uses(name)

    @abstractmethod
    def examine(self, split: Split | Combined, keep: Keep) -> Any:
        """What a split shows about the fields that are to be inferred."""

    def survey(self, split: Split | Combined) -> Any:
        attempt, parsed = _Uncounted(current()), self.parsed
        kept: list[Batch] | None = None if parsed is None else []

        def keep(batch: Batch | None) -> None:
            nonlocal kept
            if kept is None or parsed is None:
                return
            if batch is not None and parsed.reserve(batch, attempt.memory // 2):
                kept.append(batch)
            else:
                kept = None  # a split is kept whole or not at all

        with attempt.running():
            finding = self.examine(split, keep)
        if parsed and kept and not (attempt.notes or attempt.built_in):
            parsed.put(split, kept)
        return finding

    def with_types(self, kinds: Mapping[str, pa.DataType], readings: dict[str, Reading]) -> Self:
        settled = copy.copy(self)
        settled.schema, settled.readings = pa.schema({**kinds, **self.types}), readings
        return settled

    def read(self, split: Split | Combined, fields: Sequence[str] | None) -> Batches:
        source: Any = self
        wanted = None if fields is None else set(fields)
        if not self.settled and (wanted is None or not wanted <= set(self.types)):
            source = self.settle([self.survey(split)])
        schema = pa.schema([f for f in source.schema or () if wanted is None or f.name in wanted])
        assert all(map(self.uses, schema.names)), "a field that was not inferred is being read"
        for name, reading in (source.readings or {}).items():
            if reading.refusal and (wanted is None or wanted & {name, name.split(".")[0]}):
                raise reading.refusal
        yield from self._already_parsed(split, schema) or source.batches(split, schema)

    def _already_parsed(self, split: Split | Combined, schema: pa.Schema) -> list[Batch] | None:
        """What inference kept of the split, if it suits the types that all the splits gave."""

        def no_place(row: int) -> Place:
            raise _ReadAgain

        if not (kept := self.parsed and self.parsed.take(split)):
            return None
        try:
            return [
                self.typed(self._widened(batch, schema), len(batch), schema, no_place)
                for batch in kept
            ]
        except (_ReadAgain, pa.ArrowInvalid):
            return None

    def _widened(self, kept: Batch, schema: pa.Schema) -> dict[str, pa.Array]:
        """The columns, each as text or in its field's type."""
        columns = columns_of(kept)
        for field in (field for field in schema if field.name in columns):
            column = columns[field.name]
            if column.type == pa.float64() and self._notation(field.name).decimal == ",":
                raise _ReadAgain  # its points separate thousands
            if (column.type, field.type) == (pa.int64(), pa.float64()):
                columns[field.name] = column.cast(field.type)
            elif column.type not in (field.type, pa.string(), pa.null()):
                raise _ReadAgain
        return columns

    def _notation(self, name: str) -> Notation:
        reading = (self.readings or {}).get(name)
        return reading.notation if reading else self.notation

    def fitting_size(self, fields: int) -> int:
        """The size of a block, which is larger for wide records."""
        return self.block_size * batch_bytes(fields) // BATCH_BYTES

    @abstractmethod
    def batches(self, split: Split | Combined, schema: pa.Schema) -> Batches:
        """The records of a split, in exactly this schema."""

    def typed(
        self, columns: Mapping[str, pa.Array], length: int, schema: pa.Schema, place: Locate
    ) -> Batch:
        """A batch from columns that still hold text. An absent column is null."""

        def unreadable(row: int, *what: Any) -> None:
            self.unreadable(place(row), *what)

        typed, nulls = {}, functools.cache(functools.partial(pa.nulls, length))
        for name, kind in zip(schema.names, schema.types, strict=True):
            column = columns[name] if name in columns else nulls(kind)
            typed[name] = convert(column, kind, name, self._notation, unreadable)
        return batch_of(typed, length)

    def unreadable(self, place: Place, name: str, text: str, kind: pa.DataType) -> None:
        cause = f"{text[:60]!r} in field {name!r} cannot be read as {kind}"
        dated = pa.types.is_timestamp(kind) or pa.types.is_date(kind)
        way = "date_format=, " if dated else ""
        if is_number(kind) and ("," in text or text.count(".") > 1):
            way += "decimal=, "
        advice = f'Pass {way}another type in types=, or on_error="skip" to make it null.'
        if dated and re.fullmatch(SERIAL, text.strip()):
            advice = f"It looks like a spreadsheet's serial number. {RESAVE}."
        self.reject(Fault(place, cause, advice), "UNREADABLE_VALUES")


def map_leaves(
    kind: pa.DataType, change: Callable[[pa.DataType, str], pa.DataType], name: str = ""
) -> pa.DataType:
    """The type with each simple type in it changed, given that and its dotted name."""
    if pa.types.is_struct(kind):
        prefix = f"{name}." if name else ""
        return pa.struct([(f.name, map_leaves(f.type, change, prefix + f.name)) for f in kind])
    if is_list(kind):
        return pa.list_(map_leaves(kind.value_type, change, name))
    return change(kind, name)


def check_width(fields: int, place: Callable[[], Place]) -> None:
    if fields > MAX_FIELDS:
        cause = f"there are over {MAX_FIELDS:,} different fields, which is the limit"
        advice = "If their names are data, read the field that holds them as text, with types=."
        raise place().error(cause, advice)


def as_texts(value: str | Sequence[str], option: str) -> tuple[str, ...]:
    texts = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"{option}= takes text or a list of texts, not {value!r}.")
    return tuple(map(str, texts))
