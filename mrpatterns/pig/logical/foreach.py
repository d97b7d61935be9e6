"""Planning a FOREACH: its block, and its GENERATE with any FLATTEN and AS."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.functions import containers
from mrpatterns.pig.logical.expressions import Expressions
from mrpatterns.pig.logical.schemas import declared_over, fields_of
from mrpatterns.pig.logical.scopes import Scope
from mrpatterns.pig.syntax.parser import Node, blamed
from mrpatterns.pig.terms import bags, core, operators
from mrpatterns.pig.terms.bags import Generate
from mrpatterns.pig.terms.core import Column, Term
from mrpatterns.pig.values.types import BYTEARRAY, LONG, Field, Type, bag_of, tuple_of


@dataclass(frozen=True, eq=False)
class Output:
    """One expression of a GENERATE."""

    term: Term
    flatten: bool = False
    declared: Sequence[Field] = ()
    """What AS says."""


def plan_foreach(scope: Scope, body: Node) -> Generate:
    *assignments, last = body.children if body.data == "block" else [body]
    for assignment in assignments:
        name, value = assignment.children
        with blamed(value):
            term = _nested(scope, value)
        scope.locals[str(name)] = term.called(str(name)) if term.type.kind == "bag" else term
    outputs = []
    for node in last.children:
        with blamed(node):
            outputs += _outputs(scope, *node.children)
    return generate(outputs)


def sort_keys(scope: Scope, keys: Node) -> tuple[list[Term], list[bool]]:
    """The terms after ORDER's BY, and whether each descends."""
    terms: list[Term] = []
    descending: list[bool] = []
    for key in keys.children:
        item, direction = key.children
        more = Expressions(scope).terms([item])
        terms += more
        descending += [direction is not None and direction.type == "DESC"] * len(more)
    return terms, descending


def _nested(scope: Scope, node: Node) -> Term:
    """What a statement of the block assigns."""
    expressions = Expressions(scope)
    if not node.data.startswith("nested_"):
        return expressions.term(node)
    if node.data == "nested_cross":
        crossed = expressions.terms(node.children)
        for bag in crossed:
            scope.inside(bag)  # raises unless the term is a bag
        return containers.cross(crossed)
    bag = expressions.term(node.children[0])
    if bag.type == BYTEARRAY:
        bag = core.cast(bag, bag_of())
    inner = scope.inside(bag)
    match node.data, node.children[1:]:
        case "nested_filter", [test]:
            return bags.Filtered(bag, [Expressions(inner).condition(test)], inner.outer)
        case "nested_limit", [count]:
            limit = expressions.term(count)
            limit = limit if isinstance(limit, core.Literal) else inner.brought_in(limit)
            test = operators.compare("<", Column(bags.PLACE, LONG), core.cast(limit, LONG))
            return bags.Filtered(bag, [test], inner.outer)
        case "nested_order", [keys]:
            terms, descending = sort_keys(inner, keys)
            both = [key for term in terms for key in operators.sort_keys(term)]
            return bags.Ordered(bag, both, operators.for_both_keys(descending), inner.outer)
        case "nested_foreach", [body]:
            return bags.Generated(bag, plan_foreach(inner, body), inner.outer)
    columns = core.columns_of(inner.type)
    return bags.Deduplicated(bag, [key for c in columns for key in operators.sort_keys(c)], {})


def _outputs(scope: Scope, item: Node, schema: Node | None) -> list[Output]:
    declared, flatten = fields_of(schema), item.data == "flatten"
    terms = Expressions(scope).terms(item.children if flatten else [item])
    if len(terms) > 1 and not declared:
        return [Output(term, flatten) for term in terms]
    if len(terms) > 1:
        _check_count(declared, len(terms))
        return [Output(term, flatten, [field]) for term, field in zip(terms, declared, strict=True)]
    term = terms[0]
    if flatten and term.type.kind == "map":
        term = containers.flattened_map(term)
        if len(declared) == 1:  # as in Pig, one name is the key's
            declared = [*declared, Field(None, BYTEARRAY)]
    elif flatten and term.type == BYTEARRAY and (len(declared) > 1 or term.by_value):
        term = core.by_value("FLATTEN", _as_bag, bag_of(), term)
    flatten = (flatten and term.type.is_complex) or isinstance(term, core.Fields)
    if declared and (term.type.fields or not flatten):
        _check_count(declared, len(term.type.fields) if flatten else 1)
    return [Output(term, flatten, declared)]


def _as_bag(value: Any) -> list[tuple[Any, ...]]:
    """What a UDF with no schema returned: a bag, a tuple or a single value."""
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, tuple) else (item,) for item in items]


def _check_count(declared: Sequence[Field], count: int) -> None:
    if len(declared) != count:
        raise Mistake(f"AS names {len(declared)} fields here, and there are {count}.")


def generate(outputs: Sequence[Output]) -> Generate:
    values: dict[str, Term] = {}
    exploded: list[str] = []
    parts: list[list[Term] | Term] = []
    """The fields that each output gives. An output with no schema gives one tuple of them."""
    flattens = any(output.flatten for output in outputs)
    for at, output in enumerate(outputs):
        term = output.term
        # Each term is evaluated once, however many records or fields come from the term.
        if flattens:
            name, type = f"value {at}", term.type
            if output.flatten and type.kind == "bag":
                values[name], type = bags.never_null(term), type.item
                exploded.append(name)
            else:
                values[name] = term
            term = Column(name, type).called(term.alias)
        parts.append(_fields(term, output))
    if all(isinstance(part, list) for part in parts):
        terms = [term for part in parts if isinstance(part, list) for term in part]
        type = tuple_of(term.field for term in terms)
        return Generate(type, dict(zip(type.columns, terms, strict=True)), values, exploded)
    tuples = [core.make_tuple(part) if isinstance(part, list) else part for part in parts]
    return Generate(tuple_of(), core.spread(containers.spliced(tuples)), values, exploded)


def _fields(term: Term, output: Output) -> list[Term] | Term:
    if not output.flatten:
        fields = [term]
    elif count := len(term.type.fields or output.declared):
        fields = [core.field_of(term, at) for at in range(count)]
        names = [field.name for field in term.type.prefixed(term.alias or "null")] or [None] * count
        fields = [field.called(name) for field, name in zip(fields, names, strict=True)]
    else:
        return term
    if not output.declared:
        return fields
    return [
        core.cast(field, declared_over(new.type, field.type)).called(new.name or field.alias)
        for field, new in zip(fields, output.declared, strict=True)
    ]


def retyped(source: Type, target: Type) -> Generate:
    """The GENERATE that puts a relation in a type with as many fields, or with no schema."""
    if not (source.fields and target.fields):
        return Generate(target, core.spread(core.cast(core.whole_record(source), target)))
    pairs = zip(core.columns_of(source), target.fields, strict=True)
    terms = [core.cast(column, field.type) for column, field in pairs]
    return Generate(target, dict(zip(target.columns, terms, strict=True)))
