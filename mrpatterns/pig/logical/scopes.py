"""What a name in an expression stands for."""

from __future__ import annotations

from dataclasses import dataclass, field

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.logical.context import Context
from mrpatterns.pig.logical.nodes import Scalar
from mrpatterns.pig.terms.bags import PLACE
from mrpatterns.pig.terms.core import Column, Position, Term, field_in
from mrpatterns.pig.values.types import LONG, Type


@dataclass(eq=False)
class Scope:
    """The records of a relation or, inside a nested FOREACH, the tuples of a bag."""

    context: Context
    type: Type
    enclosing: Scope | None = None
    locals: dict[str, Term] = field(default_factory=dict)
    """What a FOREACH's block has assigned."""
    outer: dict[str, Term] = field(default_factory=dict)
    """The terms used from the enclosing scope, by the name of the column that carries each."""

    def inside(self, bag: Term) -> Scope:
        if bag.type.kind != "bag":
            raise Mistake(f"This takes a bag, and {bag!r} is {bag.type}.")
        return Scope(self.context, bag.type.item, self)

    def knows(self, name: str) -> bool:
        if name.startswith("$") or name in self.locals or self.type.find(name) is not None:
            return True
        return self.enclosing is not None and self.enclosing.knows(name)

    def term(self, name: str) -> Term:
        if name in self.locals:
            return self.locals[name]
        is_own = name.startswith("$") or self.type.find(name) is not None
        if not is_own and self.enclosing and self.enclosing.knows(name):
            return self.brought_in(self.enclosing.term(name))
        if not is_own and (advice := self._advice(name)):
            raise Mistake(advice)
        return field_in(self.type, self.type.position(name))

    def _advice(self, name: str) -> str | None:
        """For a name that is no field here, but is one inside a bag, or is a relation."""
        bags = [each for each in self.type.fields if each.name and each.type.kind == "bag"]
        for bag in bags:
            if any((each.name or "").rpartition("::")[2] == name for each in bag.type.fields):
                return (
                    f"{name} is inside the bag {bag.name}. Write {bag.name}.{name} for all its "
                    "values. The key of a GROUP is called group."
                )
        if name not in self.context.relations:
            return None
        unknown = f"{name} is a relation, and there is no field of that name here."
        if bags:
            return f"{unknown} Did you mean the bag {bags[0].name}?"
        return (
            f"{unknown} To summarise it, GROUP {name} first. To use its only record, name a field, "
            f"as in {name}.$0."
        )

    def scalar(self, alias: str, name: str) -> Term:
        if self.enclosing:
            return self.brought_in(self.enclosing.scalar(alias, name))
        relation = self.context.relation(alias)
        value = field_in(relation.type, relation.type.position(name))
        return Scalar(f"{alias}.{name} ({next(self.context.numbers)})", relation, value)

    def position(self) -> list[Term]:
        """Numbers that tell each record or tuple from all others."""
        if self.enclosing:
            return [*map(self.brought_in, self.enclosing.position()), Column(PLACE, LONG)]
        return [Position()]

    def brought_in(self, term: Term) -> Term:
        """A term of the enclosing scope, as a column of this one."""
        name = f"outer {term.alias or 'value'} {len(self.outer)}"
        self.outer[name] = term
        return Column(name, term.type).called(term.alias)
