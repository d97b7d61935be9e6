"""Planning the commands of Pig's shell, and the DEFINE of a program to STREAM through."""

from __future__ import annotations

import logging
import os
import re
import shlex
from collections.abc import Sequence

from lark import Token

from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.functions.udfs import Module
from mrpatterns.pig.logical import nodes, storage
from mrpatterns.pig.logical.context import Context
from mrpatterns.pig.syntax.parser import Node
from mrpatterns.pig.syntax.statements import string, unquoted
from mrpatterns.pig.syntax.text import Text

_FILE_COMMANDS = {
    # For each command as a script writes it: the command that runs, and the implied flags.
    **{name: (name, "") for name in ["cat", "cp", "ls", "mkdir", "mv"]},
    "rm": ("rm", "r"),
    "rmf": ("rm", "rf"),
    "copyfromlocal": ("cp", ""),
    "copytolocal": ("cp", ""),
    **{f"-{name}": (name, "") for name in ["cat", "cp", "ls", "mkdir", "mv", "rm"]},
    "-rmr": ("rm", "r"),
    "-text": ("cat", ""),
    "-touchz": ("touch", ""),
    **dict.fromkeys(["-put", "-get", "-copyfromlocal", "-copytolocal"], ("cp", "")),
    "-getmerge": ("getmerge", ""),
}
_FLAGS = {"rm": ["-r", "-R", "-f", "-skipTrash"], "mkdir": ["-p"]}
_SETTINGS_LEFT_OUT = {
    "pig.datetime.default.tz": ["utc", "gmt", "z", "+00:00"],
    "output.compression.enabled": ["false"],
    "pig.store.schema.disambiguate": ["true"],
}
"""Properties that would change the output, each with the values that do not."""


def plan_command(
    context: Context, statement: Text, name: Token, words: list[Token]
) -> list[nodes.Action]:
    match verb := name.lower():
        case "dump" | "describe" | "explain" | "illustrate":
            words = _without_drawing(words) if verb == "explain" else words
            words = [word for word in words if word != "-brief"]
            if flags := [word for word in words if word.startswith("-")]:
                raise Mistake(f"{name} {flags[0]} is not supported.", flags[0])
            if len(words) > 1:
                raise Mistake(
                    f"{name} takes one alias. Assign the relation to one first.", words[1]
                )
            alias = context.alias(words[0] if words else "@")
            return [nodes.Show(statement, verb, str(alias), context.relation(alias))]
        case "set":
            _set(context, list(map(unquoted, words)))
        case "register":
            _register(context, statement, list(map(unquoted, words)))
        case "cd":
            context.folder = context.path(unquoted(words[0])) if words else os.getcwd()
        case "sh" if words:
            return [nodes.Command(statement, "sh", _shell_words(statement, words), context.folder)]
        case "pwd" | "exec":
            return [nodes.Command(statement, verb, [], context.folder)]
        case "fs" if words:
            return [_on_files(context, statement, words[0], words[1:])]
        case _:
            return [_on_files(context, statement, name, words)]
    return []


def _without_drawing(words: list[Token]) -> list[Token]:
    """EXPLAIN's words, less those that say in what form the plan is to be drawn, and where."""
    kept, rest = [], iter(words)
    for word in rest:
        if word.lower() not in ("-dot", "-xml", "-out"):
            kept.append(word)
            continue
        if word.lower() == "-out":
            next(rest, None)  # the path
        logging.getLogger("mrcore").warning("EXPLAIN ignores %s, and prints text.", word)
    return kept


def _shell_words(statement: Text, words: list[Token]) -> list[str]:
    try:
        return shlex.split(statement.content[words[0].start_pos :])
    except ValueError:
        raise Mistake("This command has a quote or a backslash left open.", words[0]) from None


def _on_files(context: Context, statement: Text, name: Token, words: list[Token]) -> nodes.Action:
    if name.lower() not in _FILE_COMMANDS:
        known = [each for each in _FILE_COMMANDS if each.startswith("-") == name.startswith("-")]
        advice = suggestion(name, known, "commands on files")
        raise Mistake(f"The command {name} is not supported. {advice}", name)
    command, flags = _FILE_COMMANDS[name.lower()]
    for word in words:
        if word.startswith(("#", "//")):  # or each word of the remark would be a path
            raise Mistake("A comment begins with --. If this is a path, put it in quotes.", word)
        if word.startswith("-") and word not in _FLAGS.get(command, []):
            raise Mistake(f"{name} {word} is not supported.", word)
        if word.startswith("-"):
            flags += word[1].lower()
    paths = [context.path(unquoted(word)) for word in words if not word.startswith("-")]
    if command == "ls" and not paths:
        paths = [context.folder]
    if len(paths) < (2 if command in ("cp", "mv", "getmerge") else 1):
        raise Mistake(f"{name} needs more paths.")
    return nodes.Command(statement, command, paths, context.folder, flags)


def _set(context: Context, words: list[str]) -> None:
    """Most properties tune Hadoop, and have no bearing on the result."""
    if len(words) < 2:
        raise Mistake("SET takes a name and a value, as in SET job.name 'counts'.")
    name, value = words[0], words[-1]
    if value.lower() not in _SETTINGS_LEFT_OUT.get(name, [value.lower()]):
        raise Mistake(f"SET {name} {value} is not supported.")
    if name == "mrpatterns.seed":
        if not value.isdecimal():
            raise Mistake(f"The seed is a whole number, and not {value}.")
        context.seed = int(value)
    if name.removeprefix("mrpatterns.") == "escape_formulas":
        if value.lower() not in ("true", "false"):
            raise Mistake(f"{name} is true or false, and not {value}.")
        context.escape_formulas = value.lower() == "true"


def _register(context: Context, statement: Text, words: list[str]) -> None:
    """A jar is only noted, as scripts register Piggybank for what is built in here."""
    keywords = [word.lower() for word in words[1::2]]
    if len(words) == 1 and not words[0].endswith(".py"):
        context.jars.append(words[0])
        return
    if keywords not in (["using"], ["using", "as"]) or len(words) % 2 == 0:
        raise Mistake("Python is registered as in REGISTER 'file.py' USING jython AS name.")
    if not re.search("[jp]ython", words[2], re.IGNORECASE):
        raise Mistake(f"UDFs in {words[2]} are not supported. Only Python is, USING jython.")
    path = beside(statement, words[0])
    module = Module(os.path.abspath(path), Text.read(path).content)
    prefix = f"{words[4]}." if len(words) > 3 else ""
    context.udfs |= {prefix + name: (module, name) for name in module.functions()}


def beside(statement: Text, path: str) -> str:
    """A file of code is in the working folder, or else beside the script that names it."""
    near = os.path.join(os.path.dirname(statement.file), path)
    return near if os.path.exists(near) and not os.path.exists(path) else path


def program(context: Context, command: str, options: Sequence[Node]) -> nodes.Program:
    files: list[str] = []
    formats = {"INPUT": nodes.Storage(), "OUTPUT": nodes.Storage()}
    for option in options:
        keyword, *parts = option.children
        if keyword.type in ("SHIP", "CACHE"):
            files += [context.path(string(token)) for token in parts[0].children]
        elif keyword.type in formats:
            for channel, using in (part.children for part in parts):
                if channel.type == "STRING":
                    raise Mistake(f"{keyword} from a file is not supported. Use stdin.", channel)
                formats[keyword.type] = storage.storage_of(context, using, storage.STREAMERS)
    return nodes.Program(command, files, formats["INPUT"], formats["OUTPUT"])
