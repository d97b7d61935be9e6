"""Java's regular expressions, translated into Python's."""

from __future__ import annotations

import functools
import itertools
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator

from mrpatterns.pig.errors import Mistake

_POSIX = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "a-zA-Z",
    "Digit": "0-9",
    "Alnum": "a-zA-Z0-9",
    "XDigit": "0-9a-fA-F",
    "Punct": r"!-/:-@\[-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "Blank": r" \t",
    "Space": r" \t-\r",
    "Cntrl": r"\x00-\x1f\x7f",
    "ASCII": r"\x00-\x7f",
}
_CLASSES = {
    "h": r" \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000",
    "v": r"\n-\r\x85\u2028\u2029",
    "w": "a-zA-Z0-9_",
    "d": "0-9",
    "s": _POSIX["Space"],
}
"""The members of each class that an escape names. Its capital letter names all the others."""

_IN_PYTHON = {
    r"\z": r"\Z",
    r"\Z": r"(?=\n?\Z)",
    r"\R": rf"(?:\r\n|[{_CLASSES['v']}])",
    r"\b": r"(?u:\b)",  # in Java 17 a word has any letters, although \w has only ASCII's
    r"\B": r"(?u:\B)",
}
_ESCAPE = (
    r"\\Q(?P<quoted>.*?)(?:\\E|$)|\\x\{(?P<code>\w+)\}"
    r"|(?P<class>\\[pP](?:\{[^}]*\}|[A-Z])|\\[hHvVwWdDsS])"
)
_IN_A_SET = re.compile(rf"(?:{_ESCAPE})(?(class)(?P<hyphen>-)?)|\\.|[][|~]", re.DOTALL)
_TOKEN = re.compile(
    rf"""{_ESCAPE} | \\k<(?P<reference>\w+)> | \\.
    | (?P<set> \[\^?\]? (?: \\. | \[(?:\\.|[^]\\])*\] | [^]\\] )* \] )
    | \(\? (?P<on>[imsxuUd]*) (?:-(?P<off>[imsxuUd]*))? [:)]
    | \( (?: \?<\w+> | \?<?[=!] | \?> )?
    | .""",
    re.DOTALL | re.VERBOSE,
)


@functools.lru_cache(256)
def compiled(java: str) -> re.Pattern[str]:
    r"""The Python regex that matches what a Java regex does.

    >>> compiled(r"(?<word>\p{Alpha}+)\Q.\E").fullmatch("ale.")["word"]
    'ale'
    """
    start = re.match(r"\(\?([imsxuUd]+)\)", java)
    flags = frozenset(start[1] if start else "")
    tokens = _TOKEN.finditer(java, start.end() if start else 0)
    try:
        return re.compile(f"(?{_letters(flags)})" + "|".join(_alternatives(tokens, flags, 0)))
    except re.error as error:
        raise Mistake(f"The regex {java!r} cannot be read: {error.msg}.") from None


def _letters(flags: frozenset[str]) -> str:
    """Python's letters for Java's flags."""
    return "".join(sorted(flags & set("imsx"))) + ("u" if flags & set("uU") else "a")


def _alternatives(tokens: Iterator[re.Match[str]], flags: frozenset[str], depth: int) -> list[str]:
    """The translations of a group's alternatives. Its closing parenthesis is consumed too."""
    alternatives, current = [], ""
    scopes: list[str] = []
    """Java's `(?i)` holds for the rest of its group. Python needs `(?i:` in each alternative."""
    for token in tokens:
        if token[0] == ")" and depth:
            break
        if token[0] == "|":
            alternatives.append(current + ")" * len(scopes))
            current = "".join(scopes)
        elif token[0] == "#" and "x" in flags:
            next((each for each in tokens if each[0] == "\n"), None)  # pass over a comment
        elif token["on"] is not None and token[0].endswith(")"):
            flags, opening = _with_flags(flags, token)
            scopes.append(opening)
            current += opening
        elif token[0].startswith("("):
            current += _group(token, tokens, flags, depth + 1)
        else:
            current += _translated(token, flags)
    else:
        if depth:
            raise re.error("missing ), unterminated subpattern")
    return [*alternatives, current + ")" * len(scopes)]


def _with_flags(flags: frozenset[str], token: re.Match[str]) -> tuple[frozenset[str], str]:
    """The flags after `(?i)` or `(?i:`, and the opening of a Python group that has them."""
    changed = flags.union(token["on"]).difference(token["off"] or "")
    if changed == flags:
        return flags, "(?:"
    off = "".join(sorted((flags - changed) & set("imsx")))
    return changed, f"(?{_letters(changed)}{'-' if off else ''}{off}:"


def _group(
    token: re.Match[str], tokens: Iterator[re.Match[str]], flags: frozenset[str], depth: int
) -> str:
    opening = re.sub(r"<(?=\w)", "P<", token[0])
    if token["on"] is not None:
        flags, opening = _with_flags(flags, token)
    alternatives = _alternatives(tokens, flags, depth)
    if opening in ("(?<=", "(?<!"):  # Python looks behind by only one length at a time
        each = [f"{opening}{alternative})" for alternative in alternatives]
        return f"(?:{('|' if opening == '(?<=' else '').join(each)})"
    return f"{opening}{'|'.join(alternatives)})"


def _translated(token: re.Match[str], flags: frozenset[str]) -> str:
    if token["set"]:
        return _translated_set(token["set"][1:-1], flags)
    if token["reference"]:
        return f"(?P={token['reference']})"
    if token["class"]:
        members = _class_in_python(token["class"], flags)
        return members if members == token[0] else f"[{members}]"
    return _IN_PYTHON.get(token[0]) or _plain_text(token)


def _translated_set(inside: str, flags: frozenset[str]) -> str:
    """Java's `[a-z&&[^aeiou]]` is a character that is in both sets, which lookaheads can say."""
    if "&&" not in inside:
        return "[" + _IN_A_SET.sub(functools.partial(_translated_in_set, flags), inside) + "]"
    tests = ""
    for part in inside.removeprefix("^").split("&&"):
        is_bracketed = re.fullmatch(r"\[[^][]*\]", part)
        tests += f"(?={_translated_set(part[1:-1] if is_bracketed else part, flags)})"
    return f"(?:(?!{tests})(?s:.))" if inside.startswith("^") else f"(?:{tests}(?s:.))"


def _translated_in_set(flags: frozenset[str], found: re.Match[str]) -> str:
    if found[0] == "[" and found.string.startswith("^", found.end()):
        raise re.error("a negated set within a set must follow &&")
    if found["class"]:  # a hyphen after a class is a plain hyphen
        return _class_in_python(found["class"], flags) + (r"\-" if found["hyphen"] else "")
    return {"[": "", "]": "", "|": r"\|", "~": r"\~"}.get(found[0], _plain_text(found))


def _plain_text(found: re.Match[str]) -> str:
    if found["quoted"] is not None:
        return re.escape(found["quoted"])
    if found["code"]:
        return re.escape(chr(int(found["code"], 16)))
    return r"\x1b" if found[0] == r"\e" else found[0]


def _class_in_python(escape: str, flags: frozenset[str]) -> str:
    r"""What stands in a set for a class such as `\w` or `\p{Lu}`."""
    letter, negated = escape[1].lower(), escape[1].isupper()
    if letter == "p":
        name = escape[2:].strip("{}")
        members = _POSIX.get(name) or _category(name)
    elif letter in "wds" and ("U" in flags or "u" not in flags):
        return escape  # Java's `u` alone makes case follow Unicode, and leaves these as ASCII
    elif escape == r"\W":  # with no letter whose other case is ASCII, such as the Kelvin sign
        members = _CLASSES["w"] + r"\u0130\u0131\u017f\u212a"
    else:
        members = _CLASSES[letter]
    return _complement(members) if negated else members


@functools.cache
def _category(name: str) -> str:
    """The characters of a Unicode category such as `Lu`."""
    if not re.fullmatch("[LMNPSZC][a-z]?", category := name.removeprefix("Is")):
        raise re.error(f"the class {name} is not supported")
    return _ranges(lambda character: unicodedata.category(character).startswith(category))


@functools.cache
def _complement(members: str) -> str:
    among = re.compile(f"[{members}]")
    return _ranges(lambda character: not among.match(character))


def _ranges(is_member: Callable[[str], bool]) -> str:
    groups = itertools.groupby(map(chr, range(sys.maxunicode + 1)), is_member)
    runs = (list(characters) for member, characters in groups if member)
    return "".join(rf"\U{ord(run[0]):08x}-\U{ord(run[-1]):08x}" for run in runs)
