"""The logical plan: relations, each with its type, and the actions that a script takes on them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields

from mrpatterns.pig.syntax.text import Text
from mrpatterns.pig.terms.bags import Generate
from mrpatterns.pig.terms.core import Column, Term
from mrpatterns.pig.values.types import Type


@dataclass(frozen=True)
class Storage:
    """How records are laid out in a file: what USING says."""

    format: str = "delimited"
    """`delimited`, `text`, `csv`, `json`, `bin` or `parquet`."""
    delimiter: str = "\t"
    options: frozenset[str] = frozenset()
    escape_formulas: bool | None = None

    @property
    def saves_schema(self) -> bool:
        """Whether a STORE also writes the file `.pig_schema`."""
        return self.format == "json" or "-schema" in self.options


@dataclass(eq=False)
class Relation:
    type: Type
    inputs: Sequence[Relation]
    statement: Text | None = field(default=None, kw_only=True)
    """The statement that defined this relation."""

    def blamed(self) -> contextlib.AbstractContextManager[None]:
        """Report any error as a fault in this relation's statement."""
        return self.statement.blamed() if self.statement else contextlib.nullcontext()

    def terms(self) -> Iterator[Term]:
        """The terms that this relation evaluates on its inputs."""
        waiting = [getattr(self, each.name) for each in fields(self)]
        while waiting:
            if isinstance(value := waiting.pop(), Term):
                yield value
            elif isinstance(value, Generate):
                waiting += value.terms
            elif isinstance(value, list):
                waiting += value

    def needs(self) -> list[Relation]:
        """The inputs, and the relations that are used as scalars."""
        parts = (part for term in self.terms() for part in term.walk())
        return [*self.inputs, *(part.relation for part in parts if isinstance(part, Scalar))]


class Scalar(Column):
    """A field of a relation of one record, as in `totals.n`. The translation adds the column."""

    def __init__(self, name: str, relation: Relation, value: Term) -> None:
        super().__init__(name, value.type)
        self.relation, self.value, self.alias = relation, value, value.alias


@dataclass(eq=False)
class Load(Relation):
    paths: list[str]
    storage: Storage


@dataclass(eq=False)
class ForEach(Relation):
    generate: Generate


@dataclass(eq=False)
class Filter(Relation):
    condition: Term


@dataclass(eq=False)
class Assert(Relation):
    condition: Term
    message: str


@dataclass(eq=False)
class Split(Relation):
    """The input of each `Branch` of one SPLIT."""

    names: list[str]
    conditions: list[Term]


@dataclass(eq=False)
class Branch(Relation):
    name: str


@dataclass(eq=False)
class Group(Relation):
    """GROUP or COGROUP. The fields are the key, and a bag for each input."""

    keys: list[list[Term]]
    """The key of each input. All the keys have the same types."""


@dataclass(eq=False)
class Join(Relation):
    """JOIN or, with no keys, CROSS."""

    keys: list[list[Term]]
    how: str = "inner"
    strategy: str = "hash"


@dataclass(eq=False)
class Union(Relation):
    """UNION. Every input has already been cast to the type of the result."""


@dataclass(eq=False)
class Distinct(Relation):
    pass


@dataclass(eq=False)
class Order(Relation):
    keys: list[Term]
    descending: list[bool]


@dataclass(eq=False)
class Rank(Relation):
    """RANK, which adds a last field. With no keys, the rank is the row number."""

    keys: list[Term]
    descending: list[bool]
    dense: bool


@dataclass(eq=False)
class Limit(Relation):
    count: Term


@dataclass(eq=False)
class Sample(Relation):
    fraction: Term
    seed: int


@dataclass(eq=False)
class Stream(Relation):
    program: Program


@dataclass(frozen=True)
class Program:
    command: str
    files: Sequence[str] = ()
    stdin: Storage = Storage()
    stdout: Storage = Storage()


@dataclass(eq=False)
class Action:
    statement: Text


@dataclass(eq=False)
class Store(Action):
    relation: Relation
    path: str
    storage: Storage


@dataclass(eq=False)
class Show(Action):
    """DUMP, DESCRIBE, EXPLAIN or ILLUSTRATE."""

    verb: str
    alias: str
    relation: Relation


@dataclass(eq=False)
class Command(Action):
    """`sh`, or a command on files such as `rmf`."""

    name: str
    arguments: Sequence[str]
    folder: str
    flags: str = ""
    """The letters of the command's flags."""


def lineage(relation: Relation) -> list[Relation]:
    """A relation and all the relations behind it. Each comes after the ones that it needs."""
    done: dict[Relation, None] = {}
    waiting = [relation]
    while waiting:
        if missing := [each for each in waiting[-1].needs() if each not in done]:
            waiting += reversed(missing)
        else:
            done[waiting.pop()] = None
    return list(done)
