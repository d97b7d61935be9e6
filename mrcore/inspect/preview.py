"""A dataset as a prompt shows it: its first records, or else its fields."""

from __future__ import annotations

from dataclasses import dataclass

import pyarrow as pa

from mrcore.arrays.batches import Batch
from mrcore.inspect.markup import tag, view
from mrcore.inspect.table import Table
from mrcore.inspect.text import plural, short


@dataclass(frozen=True)
class Preview:
    schema: pa.Schema | None
    head: Batch | None = None
    total: int | None = None
    """The number of records, unless only the start of the input was read."""
    reason: str = ""
    """Why there is no `head`."""

    def text(self) -> str:
        table = self._table(fields=7, width=22)
        return "\n".join([self._title(), *(table.lines() if table.rows else ()), *self._notes()])

    def html(self) -> str:
        table = self._table(fields=40, width=48)
        shown = [tag("div", "wide", table.html(striped=True))] if table.rows else []
        notes = [tag("div", "faint", note) for note in self._notes()]
        return view(tag("div", "title", tag("b", "", self._title())), *shown, *notes)

    def _title(self) -> str:
        fields = (
            "fields not yet known" if self.schema is None else plural(len(self.schema), "field")
        )
        records = "" if self.total is None else f"{plural(self.total, 'record')}, "
        return f"Dataset: {records}{fields}"

    def _table(self, fields: int, width: int) -> Table:
        if self.head is None or not len(self.head):
            rows = [[short(field.name), short(field.type, 60)] for field in self.schema or ()]
            return Table(["field", "type"], rows[:40], len(rows[40:]))
        table = Table.of(self.head, len(self.head), fields, width)
        table.more = (self.total or len(self.head)) - len(self.head)
        return table

    def _notes(self) -> list[str]:
        ways = "Use .limit(10).collect() for some records, or Engine().run(...) for all."
        if self.head is None:
            return [f"No preview: {short(self.reason.rstrip('.'), 400)}.", ways]
        if self.total is not None:
            return []
        if not len(self.head):
            return ["The start of this large input gives no records.", ways]
        return ["From the start of a large input. The rest may add fields or widen types."]
