"""From the parse tree of an expression to a term. Each method is a rule of the grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

from lark import Token

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.functions import containers
from mrpatterns.pig.functions.table import MATCHES
from mrpatterns.pig.logical import calls
from mrpatterns.pig.logical.schemas import declared_over, type_of
from mrpatterns.pig.logical.scopes import Scope
from mrpatterns.pig.syntax.parser import Node, blamed
from mrpatterns.pig.syntax.statements import string
from mrpatterns.pig.terms import bags, core, operators
from mrpatterns.pig.terms.core import Literal, Term
from mrpatterns.pig.values import types
from mrpatterns.pig.values.reading import BITS, as_float

_WORDS = {"eq": "==", "neq": "!=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
_ALWAYS_IN_A_TUPLE = ("number", "text", "boolean", "null", "star", "range")


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def term(self, node: Node) -> Term:
        with blamed(node):
            term: Term = getattr(self, f"_{node.data}")(*node.children)
            return term

    def terms(self, nodes: Iterable[Node]) -> list[Term]:
        """The term of each node. A `*` or a range gives a term for each of its fields."""
        terms: list[Term] = []
        for node in nodes:
            if node.data in ("star", "range"):
                with blamed(node):
                    terms += self._several(node)
            else:
                terms.append(self.term(node))
        return terms

    def condition(self, node: Node) -> Term:
        with blamed(node):
            return operators.condition(self.term(node))

    def _several(self, node: Node) -> list[Term]:
        type = self.scope.type
        ends = node.children if node.data == "range" else [None, None]
        first, last = (None if end is None else type.position(end.children[0]) for end in ends)
        start, stop = first or 0, None if last is None else last + 1
        if stop is not None and stop <= start:
            raise Mistake("The range ends before it begins.")
        if stop is None and not type.fields:
            return [core.Fields(core.whole_record(type), start)]
        return [core.field_in(type, at) for at in range(start, stop or len(type.fields))]

    # Constants

    def _number(self, token: Token, sign: str = "") -> Term:
        digits, suffix = re.findall(r"(.*\d)([a-z]*)", sign + token.lower())[0]
        is_whole = digits.lstrip("-").isdecimal()
        if suffix == "bd":
            return Literal(Decimal(digits), types.BIGDECIMAL)
        if suffix == "f":
            return Literal(as_float(digits), types.FLOAT)
        if not is_whole and not suffix:
            return Literal(float(digits), types.DOUBLE)
        if not is_whole:
            raise Mistake(f"{token} is not a whole number.")
        kind = {"": "int", "l": "long", "bi": "biginteger"}[suffix]
        if kind in BITS and not -(2 ** (BITS[kind] - 1)) <= int(digits) < 2 ** (BITS[kind] - 1):
            wider = "L" if kind == "int" else "BI"
            raise Mistake(f"{digits} does not fit in {kind}. Write {digits}{wider}.")
        return Literal(int(digits), types.Type(kind))

    def _text(self, token: Token) -> Term:
        return Literal(string(token), types.CHARARRAY)

    def _boolean(self, token: Token) -> Term:
        return Literal(token.type == "TRUE", types.BOOLEAN)

    def _null(self) -> Term:
        return Literal(None, types.NULL)

    # Tuples, bags and maps

    def _parentheses(self, items: Node) -> Term:
        """To Pig, `(1)` is a tuple, although `(x)` and `(1 + 2)` are not."""
        terms = self.terms(items.children)
        if len(terms) == 1 and items.children[0].data not in _ALWAYS_IN_A_TUPLE:
            return terms[0]
        return containers.to_tuple("TOTUPLE", terms)

    def _bag(self, items: Node) -> Term:
        # In a bag, (x) is a tuple of one field, even if that is a tuple itself.
        terms = [
            core.make_tuple(self.terms(item.children[0].children))
            if item.data == "parentheses"
            else self.term(item)
            for item in items.children
        ]
        return containers.to_bag("TOBAG", terms)

    def _map(self, items: Node) -> Term:
        """Either `['key'#value]` or `[key, value]`."""
        nodes: list[Node] = []
        for item in items.children:
            is_entry = item.data == "lookup" and item.children[0].data == "text"
            nodes += item.children if is_entry else [item]
        return containers.to_map("TOMAP", self.terms(nodes))

    # Names

    def _field(self, name: Token) -> Term:
        return self.scope.term(name)

    def _member(self, owner: Node, member: Node) -> Term:
        nodes = member.children if member.data == "members" else [member]
        names = [node.children[0] for node in nodes]
        alias = owner.children[0] if owner.data == "field" else ""
        if alias in self.scope.context.relations and not self.scope.knows(alias):
            with blamed(member):
                scalars = [self.scope.scalar(alias, name) for name in names]
            return scalars[0] if len(scalars) == 1 else core.make_tuple(scalars)
        term = self.term(owner)
        if term.type == types.BYTEARRAY:
            term = core.cast(term, types.tuple_of())
        if term.type.kind not in ("tuple", "bag"):
            advice = " For a map's value, write m#'key'." if term.type.kind == "map" else ""
            raise Mistake(f"{term!r} is {term.type}, which has no fields.{advice}")
        with blamed(member):
            positions = [term.type.position(name) for name in names]
        if term.type.kind == "bag":
            return bags.projection(term, [core.field_in(term.type.item, at) for at in positions])
        fields = [core.field_of(term, at) for at in positions]
        return fields[0] if len(fields) == 1 else core.make_tuple(fields)

    def _lookup(self, maps: Node, key: Node) -> Term:
        return operators.lookup(self.term(maps), self.term(key))

    def _call(self, function: Node, arguments: Node) -> Term:
        name, known = _dotted(function), self.scope.context
        if not calls.is_known(known, own_name := calls.resolved(known, name)[0]):
            raise calls.unknown(known, own_name)
        return calls.call(self.scope, name, self.terms(arguments.children))

    # Operators

    def _conversion(self, type: Node, operand: Node) -> Term:
        term = self.term(operand)
        target = type_of(type)
        is_vague = target.is_complex and not target.fields  # as is (bag{})
        return core.cast(term, declared_over(target, term.type) if is_vague else target)

    def _negative(self, _: Token, operand: Node) -> Term:
        if operand.data == "number":  # read with its sign, or -2147483648 would overflow
            return self._number(operand.children[0], "-")
        return operators.negative(self.term(operand))

    def _arithmetic(self, left: Node, symbol: Token, right: Node) -> Term:
        return operators.arithmetic(str(symbol), self.term(left), self.term(right))

    def _compare(self, left: Node, comparator: Node, right: Node) -> Term:
        symbol = comparator.children[0].lower()
        return operators.compare(_WORDS.get(symbol, symbol), self.term(left), self.term(right))

    def _matches(self, text: Node, regex: Node) -> Term:
        return MATCHES("MATCHES", [self.term(text), self.term(regex)])

    def _is_null(self, operand: Node, negated: Token | None) -> Term:
        test = operators.is_null(self.term(operand))
        return operators.not_(test) if negated else test

    def _is_in(self, operand: Node, choices: Node) -> Term:
        term = self.term(operand)
        tests = [operators.compare("==", term, each) for each in self.terms(choices.children)]
        if not tests:
            raise Mistake("IN needs at least one value.")
        return operators.Logic("OR", *tests)

    def _not_(self, operand: Node) -> Term:
        return operators.not_(self.condition(operand))

    def _all_of(self, *sides: Node) -> Term:
        return operators.Logic("AND", *map(self.condition, sides))

    def _any_of(self, *sides: Node) -> Term:
        return operators.Logic("OR", *map(self.condition, sides))

    def _conditional(self, test: Node, then: Node, otherwise: Node) -> Term:
        return operators.choose([self.condition(test)], [self.term(then), self.term(otherwise)])

    def _case(self, subject: Node | None, *rest: Node) -> Term:
        *whens, default = rest
        tests = [self.term(when.children[0]) for when in whens]
        if subject is not None:
            tests = [operators.compare("==", self.term(subject), test) for test in tests]
        values = [self.term(when.children[1]) for when in whens]
        last = self._null() if default is None else self.term(default)
        return operators.choose(tests, [*values, last])


def _dotted(node: Node) -> str:
    """The name of a function, which the grammar reads as fields and their members."""
    if node.data not in ("field", "member"):
        raise Mistake("A ( follows this, but it is no function. Is an operator missing?", node)
    return str(node.children[0]) if node.data == "field" else ".".join(map(_dotted, node.children))
