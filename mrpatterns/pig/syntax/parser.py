"""Parsing one statement, and saying what is likely to be wrong with one that does not parse."""

from __future__ import annotations

import contextlib
import difflib
import functools
import importlib.util
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.syntax.statements import COMMANDS
from mrpatterns.pig.syntax.text import Text


class Node(Protocol):
    """A tree of Lark's. The rule in `data` says which children are trees, tokens or None."""

    data: str
    children: list[Any]


_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a 'string'",
    "COMMAND": "a `command`",
    "POSITION": "a position such as $0",
    "$END": ";",
}
_CHARACTERS = {
    **dict.fromkeys('"“”‘’', "Strings take plain single quotes, as in 'text'."),
    "&": "Write AND.",
    "|": "Write OR, or CONCAT to join text.",
    "!": "Write NOT.",
    "_": "A name must begin with a letter.",
}
_OTHER_TYPE_NAMES = {
    **dict.fromkeys(["string", "str", "text", "char", "varchar"], "CHARARRAY"),
    **dict.fromkeys(["date", "timestamp"], "DATETIME"),
    "integer": "INT",
    "bigint": "LONG",
    "decimal": "BIGDECIMAL",
}
_HABITS = {
    **dict.fromkeys(["ON", "WHERE"], "Write BY."),
    "LIKE": "Write MATCHES, with a regex.",
    "BETWEEN": "Write x >= 1 AND x <= 9.",
    "=>": "Write >=.",
    "INNER": "A JOIN is inner unless it says otherwise, so leave this out.",
    "LIMIT": "Give LIMIT a statement of its own, as in b = LIMIT a 10;",
    "DISTINCT": "In a group, write FOREACH g { d = DISTINCT a.x; GENERATE COUNT(d); }.",
}
_LEFT_OUT = re.compile(r"(?:\w+\s*=\s*)?(mapreduce|native)\s+'|.*?\b(invoke)\s*\(", re.I | re.S)


@functools.cache
def _parser() -> Lark:
    grammar = str(Path(__file__).with_name("grammar.lark"))
    return Lark.open(
        grammar,
        start=["start", "schema"],
        parser="lalr",
        lexer="basic",  # as in Pig, a keyword is reserved everywhere
        propagate_positions=True,
        # The parser's tables take 0.25 s to make, so they are cached beside the bytecode.
        cache=importlib.util.cache_from_source(grammar).removesuffix(".pyc") + ".tables",
    )


def parse(statement: Text, start: str = "start") -> Node:
    try:
        return _parser().parse(statement.content, start)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        if java := _LEFT_OUT.match(statement.content):
            word = java.lastindex or 0
            message = f"{java[word].upper()} runs Java, so it is not supported."
            raise statement.error(message, java.start(word)) from None
        if isinstance(error, UnexpectedToken):
            raise statement.error(*_diagnosis(statement.content, error)) from None
        message = f"{error.char} cannot stand here. {_CHARACTERS.get(error.char, '')}"
        raise statement.error(message.strip(), error.pos_in_stream or 0) from None


@contextlib.contextmanager
def blamed(node: Node | Token) -> Iterator[None]:
    """Lay on this part of a statement any mistake that has no place yet."""
    try:
        yield
    except Mistake as mistake:
        if not isinstance(mistake.at, Tree | Token):
            mistake.at = node
        raise


def _diagnosis(content: str, error: UnexpectedToken) -> tuple[str, int]:
    """The message for a syntax error, and the offset to point at."""
    token = error.token
    expected = {_terminal_text(name) for name in error.accepts or error.expected}
    if token.type == "$END":
        return f"The statement ends too soon. {_listed(expected)}", len(content.rstrip())
    at = token.start_pos or 0
    before = content[:at].rstrip()
    if advice := _advice_on_statement(token, before, content):
        return advice, at
    if ";" in expected and "\n" in content[len(before) : at] and _begins_statement(content[at:]):
        return "A semicolon is missing here.", len(before)
    if (meant := _OTHER_TYPE_NAMES.get(token.lower())) in expected:
        return f"There is no type {token}. Did you mean {meant}?", at
    if token.type == "NAME" and (meant := _near(token, expected)):
        return f"{token} cannot stand here. Did you mean {meant}?", at
    # A mistyped verb passes for a name, so the parser stops only at the next word.
    verb = re.fullmatch(r"(?:\w+\s*=\s*)?(\w+)", before)
    if verb and (meant := _near(verb[1], _keywords() | set(map(str.upper, COMMANDS)))):
        if meant == verb[1].upper() and token == "=":
            return f"{verb[1]} is a keyword, so it cannot be a name. Choose another.", 0
        if meant != verb[1].upper():
            return f"There is no statement {verb[1]}. Did you mean {meant}?", verb.start(1)
    advice = _advice(token, before)
    if not advice and token.upper() in _keywords() and _KINDS["NAME"] in expected:
        return f"{token} is a keyword, so it cannot be a name. {_listed(expected)}", at
    return f"{token} cannot stand here. {advice or _listed(expected)}", at


def _advice_on_statement(token: Token, before: str, content: str) -> str | None:
    """For slips that show in the shape of the whole statement."""
    if not before and content.startswith(("#", "//")):
        return "A comment begins with --."
    if before == "grunt" and token == ">":
        return "grunt> is the prompt of Pig's shell. Leave it out."
    if not before and re.match(r"[a-z]+\s*=", content, re.IGNORECASE):
        return f"{token} is a keyword, so it cannot be a name. Choose another."
    operation = re.sub(r"^\w+\s*=\s*", "", before).lower()
    if token.upper() == "USING" and re.match(r"(?s)load\b.*\bas\b", operation):
        return "USING comes before AS."
    if token in (";", ",") and re.fullmatch(r"group\s+\w+\s+by\s+\S+\s*,\s*[\w:]+", operation):
        return "Several keys go in parentheses, as in GROUP a BY (x, y)."
    if token == "." and re.fullmatch(r"distinct\s+\w+", operation):
        return "DISTINCT takes a whole relation. First choose its fields with FOREACH."
    return None


def _advice(token: Token, before: str) -> str | None:
    """For the habits of other languages."""
    if token == "=":
        return "To compare, write ==."
    if token == ">" and before.endswith("<"):
        return "For 'not equal', write !=."
    if token.type == "NOT":
        return "NOT comes before the whole condition, as in NOT x IN (1, 2)."
    if token == ";" and before.count("(") > before.count(")"):
        return "A ) is missing."
    if token.type in ("LIMIT", "DISTINCT") and before.endswith((",", "AS", "as")):
        return None  # the word is meant as a field's name
    return _HABITS.get(token.upper())


def _begins_statement(rest: str) -> bool:
    verbs = "|".join([*COMMANDS, "store", "split", "define", "generate", "assert", "import"])
    return bool(re.match(rf"\w+\s*=(?!=)|(?:{verbs})\b", rest, re.IGNORECASE))


def _terminal_text(terminal: str) -> str:
    return _KINDS.get(terminal) or _parser().get_terminal(terminal).pattern.value.upper()


def _keywords() -> set[str]:
    words = (terminal.pattern.value for terminal in _parser().terminals)
    return {word.upper() for word in words if word.isalpha()}


def _near(word: str, words: set[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word.upper(), words, 1, 0.7)), None)


def _listed(expected: set[str]) -> str:
    if "CASE" in expected:
        return "Expected an expression."
    if _KINDS["NAME"] in expected:  # leave out the keywords that may be names
        expected = expected - {"CUBE", "ELSE", "END", "IN", "THEN", "WHEN"}
    if "MATCHES" in expected:  # leave out the operators, which may follow any expression
        operators = "+ - * / % # . .. ( ? == != < <= > >= EQ NEQ LT LTE GT GTE AND OR IN IS MATCHES"
        expected = expected - set(operators.split())
    return f"Expected {' or '.join(sorted(expected))}"
