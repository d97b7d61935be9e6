"""What programs can rely on: the public names with their arguments, and the command line."""

import contextlib
import dataclasses
import importlib
import inspect
import tempfile
import typing
from pathlib import Path
from unittest import mock

import cyclopts

import mrcore as mr
from mrpatterns import cli
from mrpatterns.cli import catalog
from mrpatterns.meta import Workflow

FAMILIES = ["summarization", "filtering", "organization", "joins", "meta", "stackexchange", "cli"]
MODULES = ["mrcore", "mrcore.plan", "mrcore.testing", *(f"mrpatterns.{name}" for name in FAMILIES)]
COMMANDS = ["list", "generate", "convert", "bloom", "streaming", "cache show", "cache clear"]
if (Path(cli.__file__).parents[1] / "pig").exists():  # release 0.1 had none of these
    MODULES.append("mrpatterns.pig")
    COMMANDS += ["head", "schema", "pig"]
PROTOCOLS = {"iter", "len", "contains", "call", "enter", "exit", "arrow_c_stream", "invert", "neg"}
OPERATORS = {"or", "and", "add", "sub", "mul", "truediv", "floordiv", "mod", "lt", "le", "gt", "ge"}
SPECIAL = {f"__{name}__" for name in PROTOCOLS | OPERATORS | {f"r{each}" for each in OPERATORS}}


def parameters(function):
    """Each as `[name, kind, default]`. A default that is not plain data is only noted."""
    found = []
    for parameter in inspect.signature(function).parameters.values():
        default = parameter.default
        if default is parameter.empty:
            default = "required"
        else:
            plain = isinstance(default, str | int | float | tuple | None)
            default = repr(default) if plain else "optional"
        if parameter.name != "self":
            found.append([parameter.name, parameter.kind.name, default])
    return found


def members(kind):
    """The parameters of each public method of a class, and None for each other attribute."""
    found = {}
    if dataclasses.is_dataclass(kind):
        found = {field.name: None for field in dataclasses.fields(kind) if field.name[0] != "_"}
    for base in kind.__mro__:
        if base.__module__.startswith(("mrcore", "mrpatterns")):
            for name in vars(base):
                if name in SPECIAL:
                    found[name] = None
                elif name[0] != "_" and name not in found:
                    member = getattr(kind, name)
                    method = inspect.isroutine(member) and callable(member)
                    found[name] = parameters(member) if method else None
    return found


def results():
    """Objects that users are handed, though their classes are not exported."""
    records = mr.from_records([{"n": 1}])
    with mr.Engine(backend="inline") as engine, tempfile.TemporaryDirectory() as folder:
        stage = engine.run(records).stages[0]
        return {
            "run.stages[0]": stage,
            "run.stages[0].attempts[0]": stage.attempts[0],
            "workflow.run()": Workflow(folder).run(),
        }


def exported(module, path):
    """The full name and the value of each export, also in a module such as `plan.texts`."""
    for name in module.__all__:
        yield f"{path}.{name}", (value := getattr(module, name))
        if inspect.ismodule(value) and path == "mrcore.plan":
            yield from exported(value, f"{path}.{name}")


def names():
    """The parameters of everything that can be called, and None for all else, by full name."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for path, value in exported(module, module.__name__):
            found[path] = None
            if inspect.isfunction(value) or inspect.isclass(value):
                with contextlib.suppress(ValueError):  # an exception with no `__init__` of its own
                    found[path] = parameters(value)
            if inspect.isclass(value):
                found |= {f"{path}.{member}": each for member, each in members(value).items()}
    for path, value in results().items():
        found |= {f"{path}.{member}": each for member, each in members(type(value)).items()}
    return dict(sorted(found.items()))


def abstract_methods():
    """What a user's subclass of each base class must define."""
    bases = ["Aggregator", "Job", "Pattern", "Sink", "Source"]
    return {name: sorted(getattr(getattr(mr, name), "__abstractmethods__", ())) for name in bases}


def flags(command):
    """What each flag of a command takes, as `[type, whether it is required]`."""
    apps = []
    with mock.patch.object(cyclopts.App, "__call__", lambda app, *_: apps.append(app)):
        assert cli.main(command.split()) == 0, command
    app = apps[0]
    for word in command.split():
        app = app[word]
    found = {}
    for argument in app.assemble_argument_collection(default_parameter=apps[0].default_parameter):
        kinds = [kind for kind in typing.get_args(argument.hint) if kind is not type(None)]
        optional = len(kinds) < len(typing.get_args(argument.hint))
        hint = kinds[0] if optional else argument.hint
        takes = hint.__name__ if inspect.isclass(hint) else str(hint)
        for name in argument.names:
            if name.startswith("-"):
                found[name] = [takes, bool(argument.required)]
    return found


def commands():
    patterns = [f"run {name}" for family in catalog.FAMILIES for name in catalog.family(family)]
    return COMMANDS + patterns
