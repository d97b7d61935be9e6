"""Planning a whole script: every statement is checked, and the actions to take are listed."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Iterator

from lark import Token

from mrpatterns.pig.errors import Mistake, ScriptError, suggestion
from mrpatterns.pig.logical import calls, commands, nodes, storage
from mrpatterns.pig.logical.context import Context
from mrpatterns.pig.logical.relations import Relations
from mrpatterns.pig.syntax import macros, statements
from mrpatterns.pig.syntax.parameters import Parameters
from mrpatterns.pig.syntax.parser import Node, blamed, parse
from mrpatterns.pig.syntax.statements import string
from mrpatterns.pig.syntax.text import Text
from mrpatterns.pig.terms import operators

DEEPEST = 32
"""How deep macros may call macros, and scripts may import or run scripts."""


class Script:
    """The plan of a script: its `actions`, in order, and its relations in `context`."""

    def __init__(self, text: Text, parameters: Parameters) -> None:
        self.context = Context()
        self.actions: list[nodes.Action] = []
        self._macros: dict[str, macros.Macro] = {}
        self._depth = 0
        self._read(text, parameters)

    def _read(self, text: Text, parameters: Parameters) -> None:
        for statement in statements.statements(text):
            if statement.content.lower() == "quit":
                return
            with statement.blamed():
                if statement.content.startswith("%"):
                    parameters.declare(statement)
                    continue
                if macros.is_definition(statement):  # a macro's $names are replaced at each call
                    macro = macros.Macro.of(statement)
                    self._macros[macro.name] = macro
                    continue
            for part in statements.statements(parameters.substituted(statement)):
                with part.blamed():
                    self._plan(part, parameters)

    def _plan(self, statement: Text, parameters: Parameters) -> None:
        if statements.is_command(statement):
            name, *words = statements.words(statement)
            if name.lower() in ("run", "exec") and words:
                self._run(words, parameters, apart=name.lower() == "exec")
            else:
                self.actions += commands.plan_command(self.context, statement, name, words)
            return
        node = parse(statement)
        if node.data == "macro_call":
            self._call(statement, parameters, node)
        elif node.data == "import_file":
            self._import(statement, parameters, string(node.children[0]))
        else:
            getattr(self, f"_{node.data}")(Relations(self.context, statement), *node.children)

    # Statements

    def _assignment(self, planner: Relations, *parts: Node) -> None:
        name = parts[0] if isinstance(parts[0], Token) else f"1-{next(self.context.numbers)}"
        operation = next(part for part in parts if not isinstance(part, Token))
        self.context.assign(name, planner.relation(operation))

    def _store(self, planner: Relations, *parts: Node) -> None:
        *_, source, path, using = parts
        assert isinstance(path, Token)
        relation, place = planner.relation(source), self.context.path(string(path))
        how = storage.storage_of(self.context, using, storage.STORERS)
        writes_names = how.format in ("json", "parquet") or "write_output_header" in how.options
        if writes_names and not relation.type.fields:
            raise Mistake("This writes the names of the fields, so it needs a schema.", using)
        keeps_schema = how.saves_schema or how.format == "parquet"
        self.context.stored[place] = relation.type if keeps_schema else None
        self.actions.append(nodes.Store(planner.statement, relation, place, how))

    def _split(self, planner: Relations, source: Node, *branches: Node) -> None:
        input = planner.relation(source)
        expressions = planner.expressions(input)
        tests = {
            str(branch.children[0]): expressions.condition(branch.children[1])
            for branch in branches
            if branch.data == "branch"
        }
        rest = [branch for branch in branches if branch.data == "otherwise"]
        if len(rest) > 1 or len(tests) + len(rest) < len(branches):
            raise Mistake("SPLIT takes each alias once, and at most one OTHERWISE.")
        for name, with_nulls in (branch.children for branch in rest):
            any_holds = operators.Logic("OR", *tests.values())
            tests[str(name)] = operators.not_(
                operators.is_true(any_holds) if with_nulls else any_holds
            )
        split = nodes.Split(input.type, [input], list(tests), list(tests.values()))
        split.statement = planner.statement
        for name in tests:
            self.context.assign(name, nodes.Branch(input.type, [split], name))

    def _assertion(
        self, planner: Relations, source: Node, test: Node, message: Token | None
    ) -> None:
        input = planner.relation(source)
        condition = planner.expressions(input).condition(test)
        checked = nodes.Assert(input.type, [input], condition, string(message) if message else "")
        checked.statement = planner.statement
        if source.data == "alias":
            self.context.assign(self.context.alias(source.children[0]), checked)

    def _define_function(self, _: Relations, alias: Token, function: Node) -> None:
        name, settings = storage.function_named(self.context, function)
        stores = [*storage.LOADERS, *storage.STORERS, *storage.STREAMERS]
        if name not in stores and not calls.is_known(self.context, name):
            with blamed(function):
                raise calls.unknown(self.context, name)
        self.context.definitions[str(alias)] = name, settings

    def _define_command(self, _: Relations, alias: Token, command: Token, *options: Node) -> None:
        self.context.programs[str(alias)] = commands.program(self.context, command[1:-1], options)

    # Other text: macros and files

    def _call(self, call: Text, parameters: Parameters, node: Node) -> None:
        *results, name, given = node.children
        if name not in self._macros:
            advice = suggestion(name, self._macros, "macros")
            if calls.is_known(self.context, name):
                advice = f"Call the function inside a FOREACH: FOREACH a GENERATE {name}(...)."
            if name.lower() in statements.COMMANDS:
                advice = f"The command takes no parentheses: {name} a;"
            raise Mistake(f"There is no macro {name}. {advice}", name)
        macro, aliases = self._macros[name], list(map(str, results))
        arguments = [
            statements.unquoted(each) if isinstance(each, Token) else "".join(each.children)
            for each in given.children
        ]
        parameters = parameters.with_more(macro.values(arguments, aliases))
        outside = dict(self.context.relations)
        try:
            with self._deeper():
                self._read(macro.body_apart_from([*arguments, *aliases]), parameters)
        except ScriptError as error:
            place = f"In the macro {name}, called at {call.file}, line {call.line}."
            raise error if place in str(error) else ScriptError(f"{error}\n{place}") from None
        inside, self.context.relations = self.context.relations, outside
        for alias, parameter in zip(aliases, macro.returns, strict=True):
            if alias not in inside:
                raise Mistake(f"The macro {name} never assigns ${parameter}.")
            self.context.assign(alias, inside[alias])

    def _import(self, statement: Text, parameters: Parameters, path: str) -> None:
        with self._deeper():
            self._read(Text.read(commands.beside(statement, path)), parameters)

    def _run(self, words: list[Token], parameters: Parameters, apart: bool) -> None:
        """`run` shares its aliases with this script, and `exec` does not."""
        parameters = parameters.with_more({})
        *flags, path = map(statements.unquoted, words)
        for flag, value in itertools.zip_longest(flags[::2], flags[1::2], fillvalue=""):
            if flag == "-param_file":
                parameters.assign_from_file(value)
            elif flag == "-param" and value:
                parameters.assign(Text.of(value))
            else:
                raise Mistake("Before the script may stand -param NAME=VALUE and -param_file FILE.")
        outside = self.context.relations
        if apart:
            self.context.relations = {}
        with self._deeper():
            self._read(Text.read(os.path.expanduser(path)), parameters)
        self.context.relations = outside

    @contextlib.contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth == DEEPEST:
            raise Mistake("A macro or a script cannot use itself.")
        self._depth += 1
        yield
        self._depth -= 1
