"""Between lines of bytes and the columns of a relation, for LOAD, STORE, DUMP and STREAM."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.terms.core import Call, Column, Term, cast, columns_of
from mrpatterns.pig.values import arrays, faults
from mrpatterns.pig.values.types import BYTEARRAY, Type, tuple_of
from mrpatterns.pig.values.writing import as_lines, needs_python

LINE = Column("line", BYTEARRAY)
CELLS = Column("cells", tuple_of())


def cut(lines: mr.Dataset, delimiter: str, type: Type) -> mr.Dataset:
    """The records in a dataset of lines. A short line is padded with nulls, and a long one cut.

    One step cuts the lines. Each field is then an expression of its own, so that the planner
    leaves out those that nothing uses.
    """
    if not type.fields:
        split = functools.partial(_all_cells, delimiter)
        return selected(lines, {type.columns[0]: Call("cells", split, tuple_of(), LINE)})
    split = functools.partial(_first_cells, delimiter, len(type.fields))
    lines = lines.with_fields(cells=Call("cut", split, tuple_of(), LINE))
    columns = {}
    for at, (name, field) in enumerate(zip(type.columns, type.fields, strict=True)):
        cell = Call(f"${at} of ", functools.partial(_cell, at), BYTEARRAY, CELLS)
        columns[name] = cast(cell, field.type)
    return selected(lines, columns)


def selected(dataset: mr.Dataset, terms: dict[str, Term]) -> mr.Dataset:
    return only(dataset.with_fields(**terms), list(terms))


def only(dataset: mr.Dataset, names: Sequence[str]) -> mr.Dataset:
    """`select`, unless the fields are already these. A needless step would clutter EXPLAIN."""
    schema = plan.known_schema(dataset)
    return dataset if schema is not None and schema.names == list(names) else dataset.select(*names)


def _cell(position: int, lists: pa.Array) -> pa.Array:
    """One cell of each line. All the lists are long enough."""
    rows = plan.numbers(lists.offsets)[:-1].astype(np.int64) + position
    return _null_if_empty(plan.take(plan.batch_of({"cell": lists.values}), rows)["cell"])


def _first_cells(delimiter: str, count: int, lines: pa.Array) -> pa.Array:
    if count > 1:
        check_delimiter(delimiter, lines)
    return plan.texts.cut(lines, delimiter=delimiter, count=count)


def check_delimiter(delimiter: str, lines: pa.Array) -> None:
    """Count a batch in which no line has the delimiter. The first line usually has one."""
    if not len(lines) or delimiter.encode() in lines[0].as_py():
        return
    text = plan.texts.unpacked(lines)[0]
    if len(text) and not (text == ord(delimiter)).any():
        faults.warn_of_missing_delimiter(delimiter)


def _all_cells(delimiter: str, lines: pa.Array) -> pa.Array:
    lists = pc.split_pattern(lines, delimiter)
    return arrays.lists_of(_null_if_empty(lists.flatten()), arrays.sizes(lists))


def _null_if_empty(cells: pa.Array) -> pa.Array:
    return arrays.only(plan.numbers(pc.binary_length(cells)) > 0, cells)


def line_of(type: Type, delimiter: str) -> Term:
    """Each record of a relation as a line."""
    slow = any(needs_python(field.type) for field in type.fields)
    kernel = functools.partial(as_lines, type, delimiter)
    return Call("line", kernel, BYTEARRAY, *columns_of(type), by_value=slow)


def broken_at_line_feeds(lines: mr.Dataset) -> mr.Dataset:
    """Pig writes a line feed in a field as it is, and so begins a new line."""
    return plan.map_partitions(_broken, lines, name="lines", python=False, reads=["line"])


def _broken(task: plan.Task, batches: plan.Batches) -> plan.Batches:
    for batch in batches:
        if (plan.texts.unpacked(batch["line"])[0] == ord("\n")).any():
            batch = plan.batch_of({"line": pc.split_pattern(batch["line"], "\n").flatten()})
        yield batch
