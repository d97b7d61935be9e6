r"""Cutting a script into statements, which are then substituted and parsed one by one.

Pig Latin ends at a semicolon or with its block. A command of Pig's shell, such as `rmf out` or
`DUMP a`, also ends with its line.

>>> [each.content for each in statements(Text.of("rmf out/* -- old\na = LOAD 'x;y'; DUMP a"))]
['rmf out/*', "a = LOAD 'x;y';", 'DUMP a']
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from lark import Token

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.syntax.text import Text

COMMANDS = [
    *["%declare", "%default", "set", "register", "run", "exec", "quit"],
    *["dump", "describe", "explain", "illustrate"],
    *["fs", "sh", "cat", "cd", "cp", "ls", "mkdir", "mv", "pwd", "rm", "rmf"],
    *["copyfromlocal", "copytolocal"],
    *["aliases", "clear", "help", "history", "kill", "sql"],
]

COMMENT = r"--[^\n]*|/\*.*?\*/"
QUOTED = r"'(?:[^'\\]|\\.)*'|`[^`]*`"

_WORD = rf"""{QUOTED}|"(?:[^"\\]|\\.)*"|[^\s;]"""
_GAP = re.compile(rf"(?:[\s;]|{COMMENT})*", re.DOTALL)
# A word that begins with -- or /* starts a comment, but after `sh` may be a flag or a glob.
_COMMAND = re.compile(
    rf"""(?:(?P<shell>sh)|{"|".join(COMMANDS)}) (?![^\s;]) (?!\s*[=,])
    (?: (?: [ \t]+ (?! (?:--|/\*) (?(shell)(?!\S)) ) | \s+ (?=using\s|as\s) ) (?:{_WORD})+ )*""",
    re.IGNORECASE | re.VERBOSE,
)
_MARK = re.compile(rf"{COMMENT}|{QUOTED}|[{{}};'`]|/\*|\bgenerate\b", re.DOTALL | re.IGNORECASE)
_BLOCK_END = re.compile(r"(?:\s*parallel\s+\S+?)?\s*;", re.IGNORECASE)
_COMMENTS = re.compile(rf"({QUOTED})|{COMMENT}", re.DOTALL)


def statements(script: Text) -> Iterator[Text]:
    """Each statement, without its comments."""
    at = 0
    while (at := _end_of(_GAP, script, at)) < len(script.content):
        if command := _COMMAND.match(script.content, at):
            yield script.cut(at, command.end())
            at = command.end()
        else:
            stop = _end_of_statement(script, at)
            yield script.cut(at, stop).substituted(_COMMENTS, lambda found: found[1] or " ")
            at = stop


def is_command(statement: Text) -> bool:
    return bool(_COMMAND.match(statement.content))


def words(command: Text) -> list[Token]:
    """The words of a shell command, each with any quotes that it has."""
    found = re.finditer(rf"(?:{_WORD})+", command.content)
    return [Token("WORD", word[0], word.start()) for word in found]


def unquoted(word: str) -> str:
    quoted = len(word) > 1 and word[0] == word[-1] and word[0] in "'\""
    return word[1:-1].replace("\\" + word[0], word[0]) if quoted else str(word)


def string(token: Token) -> str:
    """What a quoted string of Pig Latin stands for."""
    escapes = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\\": "\\", "'": "'"}

    def unescaped(found: re.Match[str]) -> str:
        if len(code := found[1]) > 1:
            return chr(int(code[1:], 16))
        if code not in escapes:
            raise Mistake(f"\\{code} is no escape. For a backslash, write \\\\{code}.", token)
        return escapes[code]

    text = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", unescaped, token[1:-1], flags=re.DOTALL)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins pairs


def _end_of(pattern: re.Pattern[str], script: Text, at: int) -> int:
    found = pattern.match(script.content, at)
    return found.end() if found else at


def _end_of_statement(script: Text, start: int) -> int:
    braces: list[int] = []
    is_block = False  # braces also enclose bags
    for mark in _MARK.finditer(script.content, start):
        if mark[0] in ("'", "`", "/*"):
            raise script.error(f"This {mark[0]} is never closed.", mark.start())
        if mark[0].startswith("'") and "\n" in mark[0] and not _may_span_lines(script, mark):
            raise script.error("This ' is not closed on its line.", mark.start())
        if mark[0] == "{":
            braces.append(mark.start())
        elif mark[0] == "}" and braces:
            braces.pop()
            if is_block and not braces:
                return _end_of(_BLOCK_END, script, mark.end())
        elif mark[0] == ";" and not braces:
            return mark.end()
        elif braces and mark[0].lower() in (";", "generate"):
            is_block = True
    if braces:
        raise script.error("This { is never closed.", braces[-1])
    return len(script.content)


def _may_span_lines(script: Text, quoted: re.Match[str]) -> bool:
    """Only an argument may, such as the schema of `JsonLoader`."""
    before, after = script.content[: quoted.start()], script.content[quoted.end() :]
    return before.rstrip().endswith(("(", ",")) and after.lstrip().startswith((")", ","))
