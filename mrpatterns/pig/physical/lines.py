"""Between lines of bytes and the columns of a relation, for LOAD, STORE, DUMP and STREAM."""

from __future__ import annotations

import functools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.terms.core import Call, Column, Term, cast, columns_of
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.types import BYTEARRAY, NULL, Type, tuple_of
from mrpatterns.pig.values.writing import as_lines, needs_python

LINE = Column("line", BYTEARRAY)


def cut(lines: mr.Dataset, delimiter: str, type: Type) -> mr.Dataset:
    """The records in a dataset of lines. A short line is padded with nulls, and a long one cut.

    One step finds the delimiters. Each field is then an expression of its own, so that the planner
    leaves out those that nothing uses.
    """
    if not type.fields:
        split = functools.partial(_all_cells, delimiter)
        return selected(lines, {type.columns[0]: Call("cells", split, tuple_of(), LINE)})
    find = functools.partial(_delimiters, ord(delimiter))
    marked = lines.with_fields(marks=Call("delimiters", find, NULL, LINE))
    cells = [
        Call(f"cell {at} of ", functools.partial(_cell, at), BYTEARRAY, Column("marks", NULL))
        for at in range(len(type.fields))
    ]
    typed = [cast(cell, field.type) for cell, field in zip(cells, type.fields, strict=True)]
    return selected(marked, dict(zip(type.columns, typed, strict=True)))


def selected(dataset: mr.Dataset, terms: dict[str, Term]) -> mr.Dataset:
    return dataset.with_fields(**terms).select(*terms)


def _delimiters(delimiter: int, lines: pa.Array) -> pa.Array:
    """Each line, the offset at which it began in this batch, and the offsets of its delimiters."""
    data, bounds = arrays.unpacked(lines)
    marks = np.flatnonzero(data == delimiter).astype(np.int32)
    each = len(marks) // max(len(lines), 1)
    firsts = np.arange(len(bounds), dtype=np.int32) * np.int32(each)
    # Checking that all lines have equally many is far quicker than searching for each line's.
    regular = each and firsts[-1] == len(marks)
    if not (
        regular
        and (marks[::each] >= bounds[:-1]).all()
        and (marks[each - 1 :: each] < bounds[1:]).all()
    ):
        firsts = marks.searchsorted(bounds).astype(np.int32)
    lists = pa.ListArray.from_arrays(plan.array(firsts), plan.array(marks))
    return arrays.structs_of([lines, plan.array(bounds[:-1]), lists], ["line", "began", "marks"])


def _cell(position: int, marked: pa.Array) -> pa.Array:
    """One field of each line, or null if it is empty or the line is too short."""
    lines, began, lists = marked.flatten()
    data, bounds = arrays.unpacked(lines)
    firsts, marks = plan.numbers(lists.offsets), plan.numbers(lists.values)
    counts, moved = np.diff(firsts), bounds[:-1] - plan.numbers(began)

    def delimiter(number: int, after: int) -> arrays.Numbers:
        """Where each line has that delimiter, plus `after`, or else where it ends."""
        if not len(marks):
            return bounds[1:]
        found = marks.take(firsts[:-1] + number, mode="clip") + (moved + after)
        return np.where(counts > number, found, bounds[1:])

    edges = np.empty(2 * len(lines) + 1, np.int32)
    edges[:-1:2] = starts = delimiter(position - 1, 1) if position else bounds[:-1]
    edges[1::2] = stops = delimiter(position, 0)
    edges[-1] = len(data)
    # Every other value of this array is a cell, and those between are the rest of the text.
    buffers = [None, pa.py_buffer(edges), pa.py_buffer(data)]
    with_gaps = pa.Array.from_buffers(pa.binary(), 2 * len(lines), buffers)
    cells = with_gaps.take(plan.array(np.arange(0, 2 * len(lines), 2, dtype=np.int32)))
    return arrays.only(stops > starts, cells)


def _all_cells(delimiter: str, lines: pa.Array) -> pa.Array:
    lists = pc.split_pattern(lines, delimiter)
    cells = lists.flatten()
    filled = plan.numbers(pc.binary_length(cells)) > 0
    return arrays.lists_of(arrays.only(filled, cells), arrays.sizes(lists))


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
        if (arrays.unpacked(batch["line"])[0] == ord("\n")).any():
            batch = plan.batch_of({"line": pc.split_pattern(batch["line"], "\n").flatten()})
        yield batch
