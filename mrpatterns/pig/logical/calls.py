"""Finding the function that a call names."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Sequence

from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.functions import blooms, containers, numbers
from mrpatterns.pig.functions.table import FUNCTIONS, OF_THE_RUN, WITH_SETTINGS
from mrpatterns.pig.logical.context import Context
from mrpatterns.pig.logical.nodes import Load, Scalar, Storage
from mrpatterns.pig.logical.schemas import fields_in
from mrpatterns.pig.logical.scopes import Scope
from mrpatterns.pig.terms import core
from mrpatterns.pig.terms.core import Literal, Term, by_value, field_in, make_tuple
from mrpatterns.pig.values.types import BYTEARRAY, CHARARRAY, DATETIME, Field, tuple_of

BUILT_IN = "org.apache.pig.builtin."


def resolved(context: Context, name: str, settings: Sequence[str] = ()) -> tuple[str, list[str]]:
    """The real name and the settings of a function, which DEFINE may have given an alias."""
    name, defined = context.definitions.get(name, (name, []))
    return name.removeprefix(BUILT_IN), list(settings or defined)


def call(scope: Scope, written: str, arguments: Sequence[Term]) -> Term:
    name, settings = resolved(scope.context, written)
    if name in scope.context.udfs:
        return _udf(scope.context, name, arguments)
    if name in OF_THE_RUN:
        return _of_the_run(scope, name, settings, arguments)
    if name not in FUNCTIONS:
        raise unknown(scope.context, name)
    if name not in ("TOTUPLE", "TOBAG") and core.has_unknown_count(arguments):
        raise Mistake(f"{name} cannot take all fields where there is no schema. Name each, as $0.")
    if not settings:
        return FUNCTIONS[name](name, arguments)
    try:
        inspect.signature(WITH_SETTINGS[name]).bind(name, arguments, *settings)
    except (KeyError, TypeError):
        raise Mistake(f"{name} does not take the settings that its DEFINE gives.") from None
    return WITH_SETTINGS[name](name, arguments, *settings)


def is_known(context: Context, name: str) -> bool:
    return name in FUNCTIONS or name in OF_THE_RUN or name in context.udfs


def unknown(context: Context, name: str) -> Mistake:
    modules = {known.rpartition(".")[0] for known in context.udfs}
    in_a_package = "." in name and name.rpartition(".")[0] not in modules
    if in_a_package or name.startswith(("Invoke", "Hive")):
        return Mistake(
            f"{name} is a Java function, which cannot run here. Write it in Python, and "
            "REGISTER 'file.py' USING jython AS name."
        )
    known = [*FUNCTIONS, *OF_THE_RUN, *context.udfs, *context.definitions]
    message = f"There is no function {name}. {suggestion(name, known, 'functions')}"
    if context.jars:
        message += f" Functions in {context.jars[-1]} are Java, which cannot run here."
    return Mistake(message)


def _udf(context: Context, name: str, arguments: Sequence[Term]) -> Term:
    module, own_name = context.udfs[name]
    schema = module.schema_of(own_name, ",".join(str(term.field) for term in arguments))
    fields = fields_in(schema) if schema else [Field(None, BYTEARRAY)]
    result = fields[0] if len(fields) == 1 else Field(None, tuple_of(fields))
    if not core.has_unknown_count(arguments):
        signature = inspect.signature(module.functions()[own_name])
        try:
            signature.bind(*arguments)
        except TypeError:
            raise Mistake(f"{name} takes {signature}, and is given {len(arguments)}.") from None
    function = functools.partial(module.call, own_name, result.type)
    together = containers.to_tuple("TOTUPLE", arguments)
    return by_value(name, function, result.type, together).called(result.name)


def _of_the_run(scope: Scope, name: str, settings: list[str], arguments: Sequence[Term]) -> Term:
    context = scope.context
    if name == "Bloom":
        if len(settings) != 1 or not arguments or scope.enclosing:
            raise Mistake("Bloom filters a relation by a key, after DEFINE name Bloom('folder').")
        stored = Load(tuple_of(), [], [context.path(settings[0])], Storage("text"))
        line = Scalar(f"{settings[0]} ({next(context.numbers)})", stored, field_in(stored.type, 0))
        return blooms.test(line, arguments)
    if arguments:
        raise Mistake(f"{name} takes no arguments.")
    if name == "CurrentTime":
        return Literal(context.began, DATETIME)
    if name == "UniqueID":
        parts = make_tuple(scope.position())
        return by_value(name, lambda parts: "-".join(map(str, (0, *parts))), CHARARRAY, parts)
    seed = int(settings[0]) % 2**32 if settings and settings[0].isdecimal() else context.next_seed()
    return numbers.draws(seed, scope.position())
