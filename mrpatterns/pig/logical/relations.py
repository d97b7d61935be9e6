"""From the parse tree of an operation to a typed relation. Each method is a rule of the grammar."""

from __future__ import annotations

from collections.abc import Sequence

from lark import Token

from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.functions import containers
from mrpatterns.pig.logical import foreach, nodes, schema_files, storage
from mrpatterns.pig.logical.context import Context
from mrpatterns.pig.logical.expressions import Expressions
from mrpatterns.pig.logical.foreach import Output
from mrpatterns.pig.logical.nodes import Relation
from mrpatterns.pig.logical.schemas import fields_in, fields_of
from mrpatterns.pig.logical.scopes import Scope
from mrpatterns.pig.syntax.parser import Node, blamed
from mrpatterns.pig.syntax.statements import string
from mrpatterns.pig.syntax.text import Text
from mrpatterns.pig.terms import core, operators
from mrpatterns.pig.terms.bags import Generate
from mrpatterns.pig.terms.core import Literal, Term
from mrpatterns.pig.values import types
from mrpatterns.pig.values.types import Field, Type, bag_of, tuple_of

_JOINS = ["replicated", "repl", "skewed", "merge", "merge-sparse", "bloom", "hash", "default"]


class Relations:
    def __init__(self, context: Context, statement: Text) -> None:
        self.context, self.statement = context, statement

    def relation(self, node: Node) -> Relation:
        with blamed(node):
            relation: Relation = getattr(self, f"_{node.data}")(*node.children)
        relation.statement = relation.statement or self.statement
        return relation

    def expressions(self, relation: Relation) -> Expressions:
        return Expressions(Scope(self.context, relation.type))

    def _name(self, node: Node) -> str:
        """The alias of an input, which prefixes the names of that input's fields."""
        if node.data == "alias":
            return str(self.context.alias(node.children[0]))
        return f"1-{next(self.context.numbers)}"

    def _alias(self, name: Token) -> Relation:
        return self.context.relation(self.context.alias(name))

    def _input(self, operation: Node, parallel: Token) -> Relation:
        """PARALLEL changes no result, and the engine picks the number of reducers."""
        return self.relation(operation)

    # One input, or none

    def _load(self, path: Token, using: Node | None, schema: Node | None) -> Relation:
        how, fields = storage.storage_of(self.context, using, storage.LOADERS), fields_of(schema)
        paths = storage.paths_of(self.context, string(path))
        given = storage.function_named(self.context, using.children[0])[1] if using else []
        if how.format == "parquet":
            wanted = fields_in(given[0]) if given else schema_files.of_parquet(self.context, paths)
            load = nodes.Load(tuple_of(wanted), [], paths, how, statement=self.statement)
            return _renamed(load, fields) if fields else load
        if how.format == "json" and given and not fields:
            fields = fields_in(given[0])
        fields = [Field(f.name or f"val_{at}", f.type) for at, f in enumerate(fields)]
        if how.format in ("delimited", "json") and "-noschema" not in how.options:
            fields = schema_files.completed(fields, self.context, paths[0], how)
        if how.format == "json" and not fields:
            raise Mistake("JsonLoader needs a schema, as in JsonLoader('id:int').", using)
        return nodes.Load(tuple_of(fields), [], paths, how)

    def _filter(self, source: Node, test: Node) -> Relation:
        input = self.relation(source)
        return nodes.Filter(input.type, [input], self.expressions(input).condition(test))

    def _foreach(self, source: Node, body: Node) -> Relation:
        input = self.relation(source)
        return _generated(input, foreach.plan_foreach(Scope(self.context, input.type), body))

    def _distinct(self, source: Node, partitioner: Node | None) -> Relation:
        _refuse_partitioner(partitioner)
        input = self.relation(source)
        return nodes.Distinct(input.type, [input])

    def _order(self, source: Node, keys: Node, using: Node | None) -> Relation:
        if using:
            name = storage.function_named(self.context, using.children[0])[0]
            raise Mistake(f"The comparator {name} is Java, which cannot run here.", using)
        input = self.relation(source)
        terms, descending = foreach.sort_keys(Scope(self.context, input.type), keys)
        return nodes.Order(input.type, [input], terms, descending)

    def _rank(self, source: Node, keys: Node | None, dense: Token | None) -> Relation:
        input = self.relation(source)
        scope = Scope(self.context, input.type)
        terms, descending = foreach.sort_keys(scope, keys) if keys else ([], [])
        columns = core.columns_of(input.type)
        fields = [Field(column.name, column.type) for column in columns]
        type = tuple_of([*fields, Field("the rank", types.LONG)])
        ranked = nodes.Rank(type, [input], terms, descending, dense is not None)
        ranked.statement = self.statement
        rank = core.columns_of(type)[-1].called(f"rank_{self._name(source)}")
        rest = [Output(column, flatten=not input.type.fields) for column in columns]
        return _generated(ranked, foreach.generate([Output(rank), *rest]))

    def _limit(self, source: Node, count: Node) -> Relation:
        input, term = self.relation(source), self._constant(count, types.LONG, "LIMIT")
        if isinstance(term, Literal) and (term.value is None or term.value < 0):
            raise Mistake("LIMIT takes a number of records, from 0.", count)
        return nodes.Limit(input.type, [input], term)

    def _sample(self, source: Node, fraction: Node) -> Relation:
        input, term = self.relation(source), self._constant(fraction, types.DOUBLE, "SAMPLE")
        return nodes.Sample(input.type, [input], term, self.context.next_seed())

    def _constant(self, node: Node, type: Type, verb: str) -> Term:
        term = Expressions(Scope(self.context, tuple_of())).term(node)
        of_records = any(_is_a_field(part) for part in term.walk())
        if of_records or types.common(term.type, type) != type:
            raise Mistake(f"{verb} takes a constant {type}, or a scalar such as total.n.", node)
        return core.cast(term, type)

    def _stream(self, source: Node, command: Token, schema: Node | None) -> Relation:
        known = self.context.programs
        if command.type == "NAME" and command not in known:
            advice = suggestion(command, known, "commands")
            raise Mistake(f"No DEFINE gives the command {command}. {advice}", command)
        program = known[command] if command.type == "NAME" else nodes.Program(command[1:-1])
        return nodes.Stream(tuple_of(fields_of(schema)), [self.relation(source)], program)

    # Keys

    def _keys(
        self, inputs: Sequence[Relation], written: Sequence[Node | Token]
    ) -> list[list[Term]]:
        """The key of each input, with the fields that are compared in one type."""
        keys: list[list[Term]] = []
        for input, key in zip(inputs, written, strict=True):
            if isinstance(key, Token):
                keys.append([Literal("all", types.CHARARRAY)])
            else:
                items = key.children[0].children if key.data == "parentheses" else [key]
                keys.append(self.expressions(input).terms(items))
            if not keys[-1] or len(keys[-1]) != len(keys[0]):
                raise Mistake("Each input needs a key of the same number of fields.", key)
        with blamed(written[-1]):
            alike = [operators.in_one_type(terms, "The keys") for terms in zip(*keys, strict=True)]
        return [list(terms) for terms in zip(*alike, strict=True)]

    def _group(self, _: Token, *parts: Node) -> Relation:
        *sides, hint, partitioner = parts
        _refuse_partitioner(partitioner)
        _hint(hint, ["collected", "merge", "regular"])
        inputs = [self.relation(side.children[0]) for side in sides]
        names = self._names_apart([side.children[0] for side in sides])
        grouped = self._grouped(inputs, names, self._keys(inputs, [s.children[1] for s in sides]))
        for side, bag in zip(sides, core.columns_of(grouped.type)[1:], strict=True):
            if len(sides) > 1 and side.children[2] and side.children[2].type == "INNER":
                empty = core.Call("IsEmpty", containers.is_empty, types.BOOLEAN, bag)
                grouped = nodes.Filter(grouped.type, [grouped], operators.not_(empty))
        return grouped

    def _grouped(
        self, inputs: list[Relation], names: list[str], keys: list[list[Term]]
    ) -> Relation:
        key = keys[0][0].type if len(keys[0]) == 1 else tuple_of(term.field for term in keys[0])
        bags = [
            Field(name, bag_of(each.type.fields)) for name, each in zip(names, inputs, strict=True)
        ]
        type = tuple_of([Field("group", key), *bags])
        return nodes.Group(type, inputs, keys, statement=self.statement)

    def _cube(self, source: Node, *operations: Node) -> Relation:
        """A copy of each record for each subset of its dimensions, and then a GROUP."""
        input = self.relation(source)
        dimensions: list[Term] = []
        outputs = []
        for operation in operations:
            terms = self.expressions(input).terms(operation.children[1].children)
            is_cube = operation.children[0].type == "CUBE"
            subsets = containers.dimensions(
                "CubeDimensions" if is_cube else "RollupDimensions", terms
            )
            outputs.append(Output(subsets, flatten=True, declared=[term.field for term in terms]))
            dimensions += terms
        used = {term.alias for term in dimensions}
        others = [column for column in core.columns_of(input.type) if column.alias not in used]
        outputs += [Output(column, flatten=not input.type.fields) for column in others]
        copies = _generated(input, foreach.generate(outputs))
        keys = [core.field_in(copies.type, at) for at in range(len(dimensions))]
        return self._grouped([copies], ["cube"], [keys])

    def _join(self, *parts: Node) -> Relation:
        *sides, hint, partitioner = parts
        _refuse_partitioner(partitioner)
        inputs = [self.relation(side.children[0]) for side in sides]
        keys = self._keys(inputs, [side.children[1] for side in sides])
        outer = [side.children[2] for side in sides if side.children[2]]
        if outer and (len(sides) > 2 or not sides[0].children[2] or len(outer) > 1):
            raise Mistake("An outer join has two inputs: JOIN a BY x LEFT, b BY y.", outer[-1])
        how, strategy = outer[0].lower() if outer else "inner", _hint(hint, _JOINS) or "hash"
        if strategy.startswith("repl") and how in ("right", "full"):
            raise Mistake("A replicated join is inner or LEFT. Swap the inputs.", hint)
        padded = {"inner": [], "left": inputs[1:], "right": inputs[:1], "full": inputs}[how]
        if not all(each.type.fields for each in padded):
            raise Mistake("An outer join fills in nulls, so it needs a schema. Add AS.", outer[0])
        type = self._side_by_side(inputs, [side.children[0] for side in sides])
        return nodes.Join(type, inputs, keys, how, strategy)

    def _cross(self, sources: Node, partitioner: Node | None) -> Relation:
        _refuse_partitioner(partitioner)
        inputs = [self.relation(source) for source in sources.children]
        type = self._side_by_side(inputs, sources.children)
        return nodes.Join(type, inputs, [[] for _ in inputs])

    def _side_by_side(self, inputs: Sequence[Relation], sources: Sequence[Node]) -> Type:
        pairs = list(zip(inputs, self._names_apart(sources), strict=True))
        fields = [field for input, name in pairs for field in input.type.prefixed(name)]
        return tuple_of(fields if all(input.type.fields for input in inputs) else ())

    def _names_apart(self, sources: Sequence[Node]) -> list[str]:
        names = [self._name(source) for source in sources]
        for at, name in enumerate(names):
            if name in names[:at]:
                advice = f"Give it a second alias first, as in {name}2 = FOREACH {name} GENERATE *."
                raise Mistake(f"{name} is here twice. {advice}", sources[at])
        return names

    def _union(self, by_name: Token | None, sources: Node) -> Relation:
        inputs = [self.relation(source) for source in sources.children]
        if by_name:
            inputs = _lined_up(inputs, sources.children)
        type = inputs[0].type
        for input in inputs[1:]:
            type = types.common(type, input.type) or tuple_of()
        return nodes.Union(type, [_generated(i, foreach.retyped(i.type, type)) for i in inputs])


def _is_a_field(term: Term) -> bool:
    return isinstance(term, core.Column) and not isinstance(term, nodes.Scalar)


def _renamed(input: Relation, declared: list[Field]) -> Relation:
    """The first fields of a relation, with the names and the types that AS gives to them."""
    columns = core.columns_of(input.type)
    if len(declared) > len(columns):
        raise Mistake(f"AS names {len(declared)} fields, and there are only these: {input.type}.")
    pairs = zip(columns, declared, strict=False)
    outputs = [foreach.Output(column, declared=[field]) for column, field in pairs]
    return _generated(input, foreach.generate(outputs))


def _generated(input: Relation, generate: Generate) -> Relation:
    return nodes.ForEach(generate.type, [input], generate)


def _lined_up(inputs: Sequence[Relation], sources: Sequence[Node]) -> list[Relation]:
    """For UNION ONSCHEMA: each input with the fields of all. `a::id` is the same field as `id`."""

    def is_same(one: str, other: str) -> bool:
        return one == other or one.endswith(f"::{other}") or other.endswith(f"::{one}")

    names: list[str] = []
    placed: list[dict[int, Term]] = []
    for input, source in zip(inputs, sources, strict=True):
        placed.append({})
        for column in core.columns_of(input.type):
            if column.alias is None:
                raise Mistake("UNION ONSCHEMA needs a name for every field. Add AS.", source)
            free = [at for at in range(len(names)) if at not in placed[-1]]
            at = next((at for at in free if is_same(names[at], column.alias)), len(names))
            if at == len(names):
                names.append(column.alias)
            names[at] = min(names[at], column.alias, key=len)
            placed[-1][at] = column
    null = Literal(None, types.NULL)
    rows = [[own.get(at, null).called(name) for at, name in enumerate(names)] for own in placed]
    for column_of_each in zip(*rows, strict=True):
        operators.in_one_type(column_of_each, "Fields of one name")
    generates = [foreach.generate([Output(term) for term in row]) for row in rows]
    return list(map(_generated, inputs, generates))


def _hint(hint: Node | None, known: list[str]) -> str | None:
    if hint is None:
        return None
    if (word := string(hint.children[0]).lower()) not in known:
        raise Mistake(f"There is no strategy {word!r}. {suggestion(word, known, 'choices')}", hint)
    return word


def _refuse_partitioner(partitioner: Node | None) -> None:
    if partitioner is not None:
        name = ".".join(partitioner.children[0].children)
        message = f"The partitioner {name} is Java, which cannot run here. Leave it out."
        raise Mistake(message, partitioner)
