"""A few records, as every view shows them."""

from __future__ import annotations

import colorsys
import itertools
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from mrcore.arrays.batches import Batch, without
from mrcore.arrays.objects import OWN_FIELDS
from mrcore.arrays.python import to_records
from mrcore.arrays.types import is_number
from mrcore.inspect.markup import Markup, tag
from mrcore.inspect.text import aligned, plural, printable, short, width_of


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
    wrapped: Sequence[int] = ()
    """The columns that a narrow page may break into lines."""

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
        batch = without(batch, [OWN_FIELDS])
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

    def html(self, striped: bool = False) -> Markup:
        rest = [tag("div", "faint", self._rest())] if self._rest() else []
        if not (self.rows and self.names):
            return tag("div", "", *rest)
        names = [tag("th", f"cell head {self._kind(at)}", n) for at, n in enumerate(self.names)]
        body = []
        for number, row in enumerate(self.rows):
            cells = [self._cell(number, *cell) for cell in enumerate(row)]
            body.append(tag("tr", "striped" if striped and number % 2 else "plain", *cells))
        head = tag("thead", "plain", tag("tr", "plain", *names))
        return tag("div", "", tag("table", "records grid", head, tag("tbody", "", *body)), *rest)

    @property
    def count(self) -> int:
        """The number of rows, shown or not."""
        return len(self.rows) + self.more

    def _rest(self) -> str:
        if not (self.rows and self.names):
            return plural(self.count, "record") if self.rows else "no records"
        counts = {"more row": self.more, "more field": self.more_fields}
        rest = ", ".join(plural(count, noun) for noun, count in counts.items() if count)
        return rest and f"… {rest}"

    def _kind(self, column: int) -> str:
        if column in self.numeric:
            return "number"
        return "prose" if column in self.wrapped else ""

    def _cell(self, row: int, column: int, text: str) -> Markup:
        if self.colours and column in self.keys:
            text = tag("span", "key", text, style=f"background-color:{_tint(self.colours[row])}")
        return tag("td", f"cell {self._kind(column)} {'faint' if text == 'null' else ''}", text)


def _tint(number: int) -> str:
    """Golden-angle hues keep neighbours apart, and a tint suits any background."""
    hue, light = (205 + number * 137.5) % 360, (0.5, 0.62, 0.4)[number // 8 % 3]
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue / 360, light, 0.85))
    return f"rgba({red},{green},{blue},0.36)"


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
