"""What USING says in a LOAD, a STORE or the DEFINE of a command."""

from __future__ import annotations

import difflib
import re

from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.logical.calls import resolved
from mrpatterns.pig.logical.context import Context
from mrpatterns.pig.logical.nodes import Storage
from mrpatterns.pig.syntax.parser import Node, blamed
from mrpatterns.pig.syntax.statements import string

_PACKAGE = re.compile(r"^(?:org\.apache\.pig\.piggybank\.storage|(?:org\.apache\.)?parquet\.pig)\.")
_FORMATS = {
    "TextLoader": "text",
    **dict.fromkeys(["JsonLoader", "JsonStorage"], "json"),
    **dict.fromkeys(["ParquetLoader", "ParquetStorer"], "parquet"),
    "BinStorage": "bin",
}
"""The functions that have no delimiter and no options."""

_FOR_BOTH = ["PigStorage", "CSVExcelStorage", "BinStorage"]
LOADERS = [*_FOR_BOTH, "TextLoader", "JsonLoader", "CSVLoader", "ParquetLoader"]
STORERS = [*_FOR_BOTH, "JsonStorage", "ParquetStorer"]
STREAMERS = ["PigStreaming", "PigStorage"]

_PIG_STORAGE_OPTIONS = ["-schema", "-noschema", "-tagFile", "-tagPath", "-tagsource"]
_CSV_OPTIONS = [
    *["YES_MULTILINE", "NO_MULTILINE", "UNIX", "WINDOWS", "NOCHANGE", "DEFAULT"],
    *["SKIP_INPUT_HEADER", "READ_INPUT_HEADER", "WRITE_OUTPUT_HEADER", "SKIP_OUTPUT_HEADER"],
]


def function_named(context: Context, function: Node) -> tuple[str, list[str]]:
    """The name and the settings of what a USING or a DEFINE gives."""
    dotted, strings = function.children
    settings = [string(token) for token in strings.children] if strings else []
    name, settings = resolved(context, ".".join(dotted.children), settings)
    return _PACKAGE.sub("", name), settings


def storage_of(context: Context, using: Node | None, allowed: list[str]) -> Storage:
    if using is None:
        return Storage()
    with blamed(using.children[0]):
        name, settings = function_named(context, using.children[0])
        if name not in allowed:
            raise Mistake(f"{name} is not supported here. {_advice(name, allowed)}")
        if name == "ParquetLoader" and settings[1:] not in ([], ["false"]):
            raise Mistake("ParquetLoader finds fields only by name. To rename them, use AS.")
        if name in _FORMATS:
            return Storage(_FORMATS[name])
        if name == "CSVLoader":
            return Storage("csv", ",", frozenset(["no empty last cell"]))
        if name == "CSVExcelStorage":
            options = _options(name, settings[1:], _CSV_OPTIONS)
            delimiter = _delimiter(settings[0] if settings else ",")
            return Storage("csv", delimiter, options, context.escape_formulas)
        words = " ".join(settings[1:]).replace("--", "-").split()
        options = _options(name, words, _PIG_STORAGE_OPTIONS)
        return Storage("delimited", _delimiter(settings[0] if settings else "\t"), options)


def _advice(name: str, allowed: list[str]) -> str:
    """AvroStorage is no slip for JsonStorage, so only a very close name is suggested."""
    close = difflib.get_close_matches(name.lower(), [each.lower() for each in allowed], 1, 0.9)
    if close:
        return suggestion(name, allowed, "choices")
    return f"The choices are: {', '.join(allowed)}."


def _options(name: str, given: list[str], known: list[str]) -> frozenset[str]:
    """The given options in lower case. An unknown one is a mistake."""
    for option in given:
        if option.lower() not in map(str.lower, known):
            raise Mistake(f"{name}'s option {option} is not supported. It has {', '.join(known)}.")
    return frozenset(map(str.lower, given))


def _delimiter(written: str) -> str:
    """One character, which may still be an escape, since scripts often double the backslash."""
    if code := re.fullmatch(r"\\[ux]([0-9a-fA-F]+)", written):
        written = chr(min(int(code[1], 16), 255))
    delimiter = "\t" if written == "\\t" else written
    if len(delimiter) != 1 or not delimiter.isascii():
        raise Mistake(
            f"A delimiter is one ASCII character, and not {written!r}. For more, LOAD each line "
            "USING TextLoader, and STRSPLIT it."
        )
    return delimiter


def paths_of(context: Context, written: str) -> list[str]:
    """The paths of a LOAD. Commas divide them, and `{a,b}` is either `a` or `b`."""
    waiting, paths = re.split(r",(?![^{]*\})", written), []
    while waiting:
        path = waiting.pop(0)
        if found := re.search(r"\{([^{}]*)\}", path):
            before, after = path[: found.start()], path[found.end() :]
            waiting[:0] = [before + choice + after for choice in found[1].split(",")]
        else:
            paths.append(context.path(path.strip()))
    return paths
