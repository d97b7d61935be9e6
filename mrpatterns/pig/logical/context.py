"""What the statements so far have defined."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.logical.nodes import Program, Relation
from mrpatterns.pig.values.types import Type

if TYPE_CHECKING:
    from mrpatterns.pig.functions.udfs import Module


@dataclass
class Context:
    relations: dict[str, Relation] = field(default_factory=dict)
    last: str | None = None
    """The alias that `@` stands for."""
    definitions: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    """For each name that DEFINE gave: the function, and its settings."""
    programs: dict[str, Program] = field(default_factory=dict)
    udfs: dict[str, tuple[Module, str]] = field(default_factory=dict)
    jars: list[str] = field(default_factory=list)
    stored: dict[str, Type | None] = field(default_factory=dict)
    """For each folder that a STORE will have written: the saved schema, if one is saved."""
    folder: str = field(default_factory=os.getcwd)
    """The working folder, which `cd` changes."""
    began: datetime = field(default_factory=lambda: datetime.now(UTC))
    seed: int = 0
    escape_formulas: bool | None = None
    """For the STOREs that follow with CSVExcelStorage. None refuses a formula."""
    numbers: Iterator[int] = field(default_factory=itertools.count)
    """For names that must differ each time that they are written, such as a scalar's."""
    draws: Iterator[int] = field(default_factory=itertools.count)
    """Counts each SAMPLE and RANDOM, so that no two draw alike."""

    def relation(self, alias: str) -> Relation:
        if alias not in self.relations:
            advice = suggestion(alias, self.relations, "aliases")
            raise Mistake(f"There is no alias {alias}. {advice}", alias)
        return self.relations[alias]

    def alias(self, written: str) -> str:
        if written != "@":
            return written
        if self.last is None:
            raise Mistake("@ is the last relation, and there is none yet.", written)
        return self.last

    def assign(self, alias: str, relation: Relation) -> None:
        self.relations[str(alias)], self.last = relation, str(alias)

    def next_seed(self) -> int:
        return (self.seed * 1_000_003 + next(self.draws)) % 2**32

    def path(self, written: str) -> str:
        """A path or URL that does not depend on the working folder."""
        if not written:
            raise Mistake("The path is empty.")
        written = re.sub(r"^file:/+", "/", written)
        written = re.sub(r"^hdfs:/(?!/)", "hdfs:///", written)
        if "://" in written:
            return written
        path = os.path.join(self.folder, written)
        return path if "://" in path else os.path.normpath(path)
