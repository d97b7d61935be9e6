"""The formats of LOAD and STORE. The engine reads and writes lines, and these do the rest."""

from __future__ import annotations

import codecs
import contextlib
import csv
import functools
import itertools
import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.logical.nodes import Storage
from mrpatterns.pig.physical import lines, plain_types
from mrpatterns.pig.physical.lines import LINE
from mrpatterns.pig.terms.core import (
    Call,
    Column,
    Literal,
    Term,
    by_value,
    cast,
    spread,
    whole_record,
)
from mrpatterns.pig.values import arrays, faults
from mrpatterns.pig.values.casts import converted
from mrpatterns.pig.values.python import BOX, as_records, boxed, to_column, to_values, unboxed
from mrpatterns.pig.values.types import BYTEARRAY, CHARARRAY, Type
from mrpatterns.pig.values.writing import java_order, text_of

FILE = Column("file", CHARARRAY)
TAGS = {"-tagfile", "-tagsource", "-tagpath"}
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
"""The characters, such as emoji, that JsonStorage writes as two escapes."""
_BIN_MARK = b"mrpatterns.BinStorage.1 "
"""Begins each line of our BinStorage, and gives its version. A boxed tuple follows."""
_AFTER_LINE_BREAK = re.compile(r"(?<=[\r\n])(?![\r\n])")
_FORMULAS = (
    "Begin the script with SET mrpatterns.escape_formulas true; to put ' before such text, "
    "or with false to keep it as it is."
)


def load(paths: Sequence[str], storage: Storage, type: Type) -> mr.Dataset:
    if storage.format == "parquet":
        return plain_types.relation_in(mr.read(list(paths), "parquet"), type)
    by_file = storage.options & {*TAGS, "yes_multiline"}
    options = {"filename": FILE.name} if by_file else {}
    text = mr.read(list(paths), "text", {"line": bytes}, **options)
    text = text.with_fields(line=Call("line", _without_byte_order_mark, BYTEARRAY, LINE))
    if storage.options & TAGS:
        tag = functools.partial(_tagged, storage)
        text = text.with_fields(line=Call("tagged", tag, BYTEARRAY, FILE, LINE))
    return records(text, storage, type)


def records(text: mr.Dataset, storage: Storage, type: Type) -> mr.Dataset:
    """The relation in a dataset of lines."""
    if storage.format == "delimited":
        return lines.cut(text, storage.delimiter, type)
    if storage.format == "text":
        return _whole_lines(text, type)
    if storage.format in ("json", "bin"):
        is_json = storage.format == "json"
        name, read = ("JsonLoader", _read_json) if is_json else ("BinStorage", _read_bin)
        step = functools.partial(read, type)
        return plan.map_partitions(step, text, name=name, infer=True, python=is_large(text))
    header = text.limit(1 if "skip_input_header" in storage.options else 0).select("line")
    if "yes_multiline" in storage.options:  # a quote may have opened anywhere earlier in the file
        text = plan.shuffle(text, FILE.name)
    step = functools.partial(_read_csv, storage, type)
    return plan.map_partitions(
        step, text, sides=[header], name="CSVExcelStorage", infer=True, python=is_large(text)
    )


def is_large(dataset: mr.Dataset) -> bool:
    """Whether Python on each record is worth the time that worker processes take to start."""
    return plan.source_size(dataset) > 4 << 20


def _without_byte_order_mark(column: pa.Array) -> pa.Array:
    first = column[0].as_py() if len(column) else b""
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise mr.Error("A file that a LOAD reads is in UTF-16. Save it as UTF-8.")
    if not first.startswith(codecs.BOM_UTF8):
        return column
    return pa.concat_arrays([plan.binary([first.removeprefix(codecs.BOM_UTF8)]), column[1:]])


def _tagged(storage: Storage, files: pa.Array, text: pa.Array) -> pa.Array:
    """Each line with its file as a first field."""
    if "-tagpath" in storage.options:
        files = pc.replace_substring_regex(files, "^/", "file:/")
    else:
        files = pc.replace_substring_regex(files, ".*/", "")
    delimiter = arrays.constant(storage.delimiter, text)
    return pc.binary_join_element_wise(files.view(pa.binary()), text, delimiter)


def _whole_lines(text: mr.Dataset, type: Type) -> mr.Dataset:
    """TextLoader: each line is one field, which is empty and not null for an empty line."""
    if not type.fields:
        return lines.selected(text, spread(Call("line", arrays.singletons, type, LINE)))
    first, *others = type.fields
    terms = [cast(LINE, first.type), *(Literal(None, field.type) for field in others)]
    return lines.selected(text, dict(zip(type.columns, terms, strict=True)))


def _batch(rows: Iterable[Any], type: Type) -> plan.Batch:
    records, unread = [], set()
    for row in rows:
        records.append(record := converted(row, type))
        if None in record:
            for cell, value, field in zip(row, record, type.fields, strict=False):
                if value is None and cell not in (None, ""):
                    unread.add(field.type)
    for target in unread:
        faults.warn_of_failed_cast(target)
    return as_records(to_column(records, type), type)


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        faults.warn_of_bad_text()
        return line.decode(errors="replace")


def _read_csv(
    storage: Storage, type: Type, task: plan.Task, batches: plan.Batches, first: list[plan.Batch]
) -> plan.Batches:
    """As in Pig, any line that equals the header is skipped, and an empty cell is empty text."""
    headers = {line for batch in first for line in batch["line"].to_pylist()}
    multiline, pending = "yes_multiline" in storage.options, ""
    for batch in batches:
        if len(type.fields) > 1 and not pending:
            lines.check_delimiter(storage.delimiter, batch["line"])
        rows = []
        for line in batch["line"].to_pylist():
            if line in headers:
                continue
            pending += _decoded(line)
            if multiline and pending.count('"') % 2:
                pending += "\n"
            else:
                rows.append(_cells(pending, storage))
                pending = ""
        yield _batch(rows, type)
    if pending:
        raise mr.Error(f"A quote is never closed, in the record that begins {pending[:60]!r}.")


def _cells(record: str, storage: Storage) -> list[str]:
    if "no empty last cell" in storage.options:
        record = record.removesuffix(storage.delimiter)
    if '"' not in record:
        return record.split(storage.delimiter)
    csv.field_size_limit(max(csv.field_size_limit(), len(record)))
    return next(csv.reader([record], delimiter=storage.delimiter))


def _read_json(type: Type, task: plan.Task, batches: plan.Batches) -> plan.Batches:
    """A line that is not a JSON object gives a record of nulls."""
    for batch in batches:
        rows = []
        for line in batch["line"].to_pylist():
            try:
                rows.append(_from_json(json.loads(line, parse_float=Decimal), type))
            except ValueError:
                rows.append(None)
            if line.strip() and not isinstance(rows[-1], tuple):
                faults.warn_of_failed_cast(type)
        yield _batch((row if isinstance(row, tuple) else () for row in rows), type)


def _read_bin(type: Type, task: plan.Task, batches: plan.Batches) -> plan.Batches:
    for batch in batches:
        yield _batch(map(_from_bin, batch["line"].to_pylist()), type)


def _from_bin(line: bytes) -> Any:
    with contextlib.suppress(ValueError, LookupError, TypeError, ArithmeticError):
        if line.startswith(_BIN_MARK):
            return unboxed(BOX + line.removeprefix(_BIN_MARK))
    raise mr.Error(
        "BinStorage reads only what BinStorage has stored here. If Apache Pig wrote this input, "
        "have it store the relation USING PigStorage or ParquetStorer."
    )


def _bin_of(record: tuple[Any, ...]) -> str:
    return (_BIN_MARK + boxed(record).removeprefix(BOX)).decode()


def _from_json(value: Any, type: Type) -> Any:
    """An object's members are taken by name if any name is in the schema, and else in order."""
    if isinstance(value, dict) and type.kind == "tuple" and type.fields:
        by_name = any(field.name in value for field in type.fields)
        members = [value.get(f.name) for f in type.fields] if by_name else value.values()
        return tuple(map(_from_json, members, (field.type for field in type.fields)))
    if isinstance(value, list) and type.kind == "bag":
        return [_from_json(item, type.item) for item in value]
    return value


def stored(storage: Storage, type: Type) -> Term:
    """Each record of a relation as the line that STORE writes."""
    if storage.format == "delimited":
        return lines.line_of(type, storage.delimiter)
    if storage.format == "csv":
        write = functools.partial(_csv_column, storage, type)
        return Call("line", write, BYTEARRAY, whole_record(type), by_value=True)
    if storage.format == "bin":
        return _by_record(_bin_of, type)
    return _by_record(functools.partial(_json_of, type), type)


def dumped(type: Type) -> Term:
    """Each record of a relation as the line that DUMP prints."""
    if not type.fields or any(f.type.is_complex or f.type == BYTEARRAY for f in type.fields):
        # A field may hold a map, whose entries DUMP prints in an order of its own.
        return _by_record(functools.partial(text_of, dumped=True), type)
    return Call("line", _in_parentheses, BYTEARRAY, lines.line_of(type, ","))


def _in_parentheses(texts: pa.Array) -> pa.Array:
    opening, closing, nothing = plan.binary([b"(", b")", b""])
    return pc.binary_join_element_wise(opening, texts, closing, nothing)


def _by_record(write: Callable[[Any], str], type: Type) -> Term:
    text = by_value("line", write, CHARARRAY, whole_record(type))
    return Call("line", lambda column: column.view(pa.binary()), BYTEARRAY, text)


def header(storage: Storage, type: Type) -> bytes | None:
    if "write_output_header" not in storage.options:
        return None
    return _csv_lines(storage, [[field.name for field in type.fields]])[0]


def _csv_column(storage: Storage, type: Type, records: pa.Array) -> pa.Array:
    return plan.binary(_csv_lines(storage, to_values(records, type)))


def _csv_lines(storage: Storage, records: Sequence[Sequence[Any]]) -> list[bytes]:
    marks = ['"', storage.delimiter, *(["\n"] if "yes_multiline" in storage.options else [])]
    needs_quotes = re.compile("|".join(map(re.escape, marks))).search
    # Outside quotes, a line break in a field begins another of the spreadsheet's cells.
    fields = [
        [text] if needs_quotes(text) else _AFTER_LINE_BREAK.split(text)
        for record in records
        for text in map(text_of, record)
    ]
    cells = to_column([cell for field in fields for cell in field], CHARARRAY)
    guarded = iter(plan.guard_formulas(cells, storage.escape_formulas, _FORMULAS).to_pylist())
    texts = ("".join(itertools.islice(guarded, len(field))) for field in fields)
    quoted = ('"' + text.replace('"', '""') + '"' if needs_quotes(text) else text for text in texts)
    end = "\r" if "windows" in storage.options else ""
    return [
        (storage.delimiter.join(itertools.islice(quoted, len(record))) + end).encode()
        for record in records
    ]


def _json_of(type: Type, value: Any) -> str:
    if value is None:
        return "null"
    if type.kind == "bag":
        return "[" + ",".join(_json_of(type.item, item) for item in value) + "]"
    if type.kind == "tuple":
        fields = [type.field_at(at) for at in range(len(value))]
        names = [field.name or f"val_{at}" for at, field in enumerate(fields)]
        return _json_object(names, map(_json_of, (field.type for field in fields), value))
    if type.kind == "map":
        keys = java_order(value)
        return _json_object(keys, (_json_of(CHARARRAY, value[key]) for key in keys))
    is_unwritable = isinstance(value, float) and not math.isfinite(value)
    if is_unwritable or type.kind in ("chararray", "bytearray", "datetime"):
        return _ASTRAL.sub(_as_escapes, json.dumps(text_of(value), ensure_ascii=False))
    return text_of(value)


def _as_escapes(character: re.Match[str]) -> str:
    return json.dumps(character[0])[1:-1].upper().replace("U", "u")


def _json_object(names: Iterable[str], values: Iterable[str]) -> str:
    members = zip(names, values, strict=True)
    return "{" + ",".join(f"{_json_of(CHARARRAY, name)}:{text}" for name, text in members) + "}"
