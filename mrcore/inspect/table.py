"""A few records, as every view shows them."""

from __future__ import annotations

import itertools
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from mrcore.inspect.markup import Markup, tag
from mrcore.inspect.text import aligned, plural, printable, short, width_of
from mrcore.records.batches import Batch
from mrcore.records.python import to_records
from mrcore.records.types import is_number


@dataclass
class Table:
    """Cells that are already short and printable."""

    names: list[str]
    rows: list[list[str]]
    more: int = 0
    """The rows that are not shown."""
    more_fields: int = 0
    numeric: Sequence[int] = ()
    keys: Sequence[int] = ()
    """The columns that hold the key."""
    colours: list[int] = field(default_factory=list)
    """For each row, the number of its key."""

    @classmethod
    def of(
        cls,
        batch: Batch,
        rows: int,
        fields: int,
        width: int,
        keys: Sequence[str] = (),
        used: Sequence[str] = (),
    ) -> Table:
        """The first rows and fields of a batch. `used`, then `keys`, are the last left out."""
        kept = sorted(batch.schema.names, key=lambda n: (n not in keys, n not in used))[:fields]
        names = [name for name in batch.schema.names if name in kept]
        records = to_records(batch.select(names)[:rows])
        return cls(
            [short(name, width) for name in names],
            [[short(value, width) for value in record.values()] for record in records],
            max(len(batch) - rows, 0),
            batch.num_columns - len(names),
            [at for at, name in enumerate(names) if is_number(batch[name].type)],
            [at for at, name in enumerate(names) if name in keys],
        )

    def lines(self) -> list[str]:
        shown = aligned([self.names, *self.rows], self.numeric) if self.rows and self.names else []
        return [*shown, self._rest()] if self._rest() else shown

    def html(self) -> Markup:
        rest = [tag("div", "faint", self._rest())] if self._rest() else []
        if not (self.rows and self.names):
            return tag("div", "", *rest)
        head = tag("tr", "", *(tag("th", self._kind(at), n) for at, n in enumerate(self.names)))
        body = [
            tag("tr", "", *(self._cell(number, *cell) for cell in enumerate(row)))
            for number, row in enumerate(self.rows)
        ]
        table = tag("table", "records", tag("thead", "", head), tag("tbody", "", *body))
        return tag("div", "", table, *rest)

    def _rest(self) -> str:
        if not (self.rows and self.names):
            return plural(len(self.rows) + self.more, "record") if self.rows else "no records"
        counts = {"more row": self.more, "more field": self.more_fields}
        rest = ", ".join(plural(count, noun) for noun, count in counts.items() if count)
        return rest and f"… {rest}"

    def _kind(self, column: int) -> str:
        return "number" if column in self.numeric else ""

    def _cell(self, row: int, column: int, text: str) -> Markup:
        if self.colours and column in self.keys:
            # Golden-angle hues keep neighbours apart, and a tint suits any background.
            number = self.colours[row]
            hue, light = (205 + number * 137.5) % 360, (50, 62, 40)[number // 8 % 3]
            text = tag("span", "key", text, style=f"background:hsla({hue:.0f},85%,{light}%,.36)")
        return tag("td", f"{self._kind(column)} {'faint' if text == 'null' else ''}", text)


def print_records(batch: Batch, width: int = 40) -> None:
    """Print all the records. A terminal gets the first fields that fit, and the others' names."""
    names = batch.schema.names
    table = Table.of(batch, len(batch), len(names), width)
    fitting = len(names)
    if sys.stdout.isatty():
        widths = (
            max(map(width_of, column)) for column in zip(table.names, *table.rows, strict=True)
        )
        ends = itertools.accumulate(column + 2 for column in widths)
        fitting = max(sum(end - 2 <= shutil.get_terminal_size().columns for end in ends), 1)
        table.names, table.rows = table.names[:fitting], [row[:fitting] for row in table.rows]
    print(*table.lines(), sep="\n")
    if table.rows and (hidden := names[fitting:]):
        print(printable(f"Fields not shown: {', '.join(hidden)}"))
