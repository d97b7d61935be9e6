"""What the formats share whose fields are known only once all of the input has been seen."""

from __future__ import annotations

import copy
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import pyarrow as pa

from mrcore.base.attempt import bad_input, current
from mrcore.base.errors import InputError
from mrcore.readers.cells import Spelling, convert
from mrcore.readers.files import File, Split
from mrcore.readers.inference import RESAVE, SERIAL, Place, Reading, placed
from mrcore.readers.lines import EncodedSource
from mrcore.records.batches import Batch, Batches, batch_of
from mrcore.records.types import is_list, is_number

MAX_FIELDS = 5_000
"""The most fields of one input, nested ones included. Every record has room for each."""

WIDE = 200


class SurveyedSource(EncodedSource):
    """A format that needs a survey, except in a job that uses only the fields in `types`."""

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
        self.spelling = Spelling(decimal, as_texts(date_format, "date_format"))
        if not all("%" in form for form in self.spelling.dates):
            raise ValueError(f'date_format= is written like "%d/%m/%Y", not {date_format!r}.')
        self.readings: dict[str, Reading] | None = None
        """By dotted name, for the fields whose type came from their values."""
        self.schema = pa.schema(types) if types else None

    @property
    def settled(self) -> bool:
        return self.readings is not None

    def settled_as(self, kinds: Mapping[str, pa.DataType], readings: dict[str, Reading]) -> Self:
        settled = copy.copy(self)
        settled.schema, settled.readings = pa.schema({**kinds, **self.types}), readings
        return settled

    def read(self, split: Split, fields: Sequence[str] | None) -> Batches:
        source: Any = self
        if not self.settled and (fields is None or not set(fields) <= set(self.types)):
            source = self.settle([self.survey(split)])
        wanted = [field for field in source.schema or () if fields is None or field.name in fields]
        for name, reading in (source.readings or {}).items():
            if reading.doubt and (fields is None or name in fields or name.split(".")[0] in fields):
                current().note(reading.doubt)
        yield from source.batches(split, pa.schema(wanted))

    def fitting_size(self, fields: int) -> int:
        """The size of a block. Past WIDE fields it shrinks, as sparse records grow when read."""
        return self.block_size * WIDE // max(fields, WIDE) + 1

    @abstractmethod
    def batches(self, split: Split, schema: pa.Schema) -> Batches:
        """The records of a split, in exactly this schema."""

    def typed(
        self, columns: Mapping[str, pa.Array], length: int, schema: pa.Schema, place: Place
    ) -> Batch:
        """A batch from columns that still hold text. An absent column is null."""

        def spelling(name: str) -> Spelling:
            reading = (self.readings or {}).get(name)
            return reading.spelling if reading else self.spelling

        def unreadable(row: int, *what: Any) -> None:
            self.unreadable(place(row), *what)

        typed = {
            field.name: convert(columns[field.name], field.type, field.name, spelling, unreadable)
            if field.name in columns
            else pa.nulls(length, field.type)
            for field in schema
        }
        return batch_of(typed, length)

    def unreadable(self, place: InputError, name: str, text: str, kind: pa.DataType) -> None:
        cause = f"{text[:60]!r} in field {name!r} cannot be read as {kind}"
        dated = pa.types.is_timestamp(kind) or pa.types.is_date(kind)
        way = "date_format=, " if dated else ""
        way += "decimal=, " if is_number(kind) and ("," in text or text.count(".") > 1) else ""
        advice = f'Pass {way}another type in types=, or on_error="skip" to make it null.'
        if dated and re.fullmatch(SERIAL, text.strip()):
            advice = f"It looks like a spreadsheet's serial number. {RESAVE}."
        bad_input(placed(place, cause, advice), self.on_error, "UNREADABLE_VALUES")


def map_leaves(
    kind: pa.DataType, change: Callable[[pa.DataType, str], pa.DataType], name: str = ""
) -> pa.DataType:
    """The type with each simple type in it changed, given that and its dotted name."""
    if pa.types.is_struct(kind):
        prefix = name and name + "."
        return pa.struct([(f.name, map_leaves(f.type, change, prefix + f.name)) for f in kind])
    return (
        pa.list_(map_leaves(kind.value_type, change, name)) if is_list(kind) else change(kind, name)
    )


def count_fields(fields: Iterable[pa.Field]) -> int:
    kinds = (field.type for field in fields)
    return sum(count_fields(map(kind.field, range(kind.num_fields))) or 1 for kind in kinds)


def check_width(fields: int, place: Place) -> None:
    if fields > MAX_FIELDS:
        cause = f"there are over {MAX_FIELDS:,} different fields, which is the limit"
        advice = "If their names are data, read the field that holds them as text, with types=."
        raise placed(place(0), cause, advice)


def as_texts(value: str | Sequence[str], option: str) -> tuple[str, ...]:
    texts = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"{option}= takes text or a list of texts, not {value!r}.")
    return tuple(map(str, texts))
