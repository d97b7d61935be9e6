"""From the paths on a command line to datasets, ready for a pattern."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import mrcore as mr
from mrpatterns.cli.option_values import format_options, listed, pairs
from mrpatterns.cli.options import option
from mrpatterns.stackexchange import Site, read_table


@dataclass(frozen=True)
class Reading:
    """How to read an input, and what to do to it first."""

    input_format: str | None = option(
        None,
        "rows, xml, csv, tsv, jsonl, json, parquet, delta or text. By default, the extension's.",
        metavar="FORMAT",
    )
    type: tuple[str, ...] = option(
        (), "The type of a field, such as Zip=text.", metavar="FIELD=TYPE"
    )
    read: tuple[str, ...] = option(
        (), 'An option of the format, such as delimiter=";".', metavar="NAME=VALUE"
    )
    on_error: Literal["raise", "skip"] = option(
        "raise", "Whether bad input stops the job, or is left out and counted."
    )
    new_for: str | None = option(
        None, "Read only the files that this output has not taken in.", metavar="PATH"
    )
    derive: tuple[str, ...] = option(
        (), "First, add a field, such as Year=CreationDate.year().", metavar="NAME=EXPRESSION"
    )
    explode: tuple[str, ...] = option(
        (), "Then make a record for each item of a list field.", metavar="FIELD"
    )
    where: tuple[str, ...] = option(
        (), "Then keep the records that meet a condition.", metavar="EXPRESSION"
    )
    select: tuple[str, ...] = option((), "Then keep only these fields.", metavar="FIELD,...")

    def dataset(self, paths: Sequence[str]) -> mr.Dataset:
        dataset = self._records(paths)
        for name, text in pairs(self.derive).items():
            dataset = dataset.with_fields(**{name: mr.Expression.parse(text)})
        for name in listed(self.explode):
            dataset = dataset.explode(name)
        for text in self.where:
            dataset = dataset.filter(mr.Expression.parse(text))
        return dataset.select(*listed(self.select)) if self.select else dataset

    def _records(self, paths: Sequence[str]) -> mr.Dataset:
        types = {name: kind.strip() for name, kind in pairs(self.type).items()}
        options = format_options(self.read)
        if self.new_for is not None:
            options["new_for"] = self.new_for
        tables = [self._table(path, types) for path in paths]
        if all(table is None for table in tables):  # together, to settle their types as one
            return mr.read(paths, self.input_format, types, self.on_error, **options)
        first, *rest = (
            mr.read(path, self.input_format, types, self.on_error) if table is None else table
            for path, table in zip(paths, tables, strict=True)
        )
        return first.union(*rest) if rest else first

    def _table(self, path: str, types: dict[str, str]) -> mr.Dataset | None:
        """The typed table of a dump, from its file or from SITE:TABLE. None for other input."""
        as_rows = (self.input_format or "rows").lower() in ("rows", "xml")
        has_options = self.read or self.new_for or not as_rows
        named = re.fullmatch(r"(.+):([\w-]+)", path)
        if named and not os.path.exists(path) and os.path.exists(os.path.expanduser(named[1])):
            if has_options:
                raise ValueError(
                    f"{path} is a site's table: it takes no --read, --new-for or --input-format."
                )
            return Site(named[1], self.on_error).table(named[2], types)
        if has_options:
            return None
        table = read_table(path, self.on_error, types)
        if table is None and (tables := _tables_in(path)):
            raise ValueError(
                f"{path} is a site. Name one of its tables, as in {path.rstrip('/')}:{tables[0]}. "
                f"It has: {', '.join(tables)}."
            )
        return table


def _tables_in(path: str) -> list[str]:
    if path.lower().endswith(".7z"):
        return Site(path).tables
    try:
        return Site(path).tables if os.path.isdir(path) else []
    except mr.InputError:  # an ordinary folder
        return []
