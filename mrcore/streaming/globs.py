r"""Hadoop's globs, as the shell-style ones that `Listing` takes.

Hadoop adds `a,b` for several inputs, `{a,b}` for alternatives, `[^a]` for `[!a]`, and `\` to take
the next character as it is.
"""

from __future__ import annotations

import glob
import re
from collections import deque

from mrcore.stores.storage import redact

MOST_ALTERNATIVES = 10_000

_TOKEN = re.compile(r"\\.|\[[!^]?+(?:\\.|[^\\])(?:\\.|[^\\\]])*\]|.", re.DOTALL)
_MEMBER = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)


def parse_inputs(text: str) -> list[list[str]]:
    r"""For each input between the commas, the shell-style globs that together match what it does.

    >>> parse_inputs(r"a\*,logs/{x,y/{1,2}}.[^b-d]*")
    [['a[*]'], ['logs/x.[!b-d]*', 'logs/y/1.[!b-d]*', 'logs/y/2.[!b-d]*']]
    """
    tokens = deque(_TOKEN.findall(text))
    try:
        inputs = [_sequence(tokens, ends=(",",))]
        while tokens:
            tokens.popleft()
            inputs.append(_sequence(tokens, ends=(",",)))
    except ValueError as error:
        raise ValueError(f"The input {redact(text)!r} is not a valid glob: {error}.") from None
    return inputs


def _sequence(tokens: deque[str], ends: tuple[str, ...]) -> list[str]:
    """The globs for the tokens before the next of `ends`, which is left in place."""
    globs = [""]
    while tokens and tokens[0] not in ends:
        token = tokens.popleft()
        choices = _braces(tokens) if token == "{" else [_translated(token)]
        if len(globs) * len(choices) > MOST_ALTERNATIVES:
            raise ValueError(f"its braces make more than {MOST_ALTERNATIVES:,} paths")
        globs = [start + choice for start in globs for choice in choices]
    return globs


def _braces(tokens: deque[str]) -> list[str]:
    choices = []
    while True:
        choices += _sequence(tokens, ends=(",", "}"))
        if not tokens:
            raise ValueError("a { is not closed")
        if tokens.popleft() == "}":
            return choices


def _translated(token: str) -> str:
    if token == "[":
        raise ValueError("a [ is not closed")
    if token == "\\":
        raise ValueError("it ends in a backslash")
    if token.startswith("\\"):
        return glob.escape(token[1])
    return _character_class(token[1:-1]) if token.startswith("[") else token


def _character_class(inside: str) -> str:
    r"""A shell-style class has no escapes: `]` must come first, `-` last, and `!` anywhere else.

    >>> _character_class(r"^a\-\]0-9")
    '[!]a0-9-]'
    """
    negated = inside.startswith(("!", "^"))
    start, inside = ("[!", inside[1:]) if negated else ("[", inside)
    members = []
    for first, last in _MEMBER.findall(inside):
        if last and last < first:
            raise ValueError(f"the range {first}-{last} runs backwards")
        members.append(f"{first}-{last}" if last else first)
    if "\\" not in inside:
        return f"{start}{inside}]"
    members = sorted(dict.fromkeys(members), key=lambda one: {"]": 0, "!": 2, "-": 3}.get(one, 1))
    if not negated and members[0] == "!":
        return "!" if len(members) == 1 else "[-!]"
    return f"{start}{''.join(members)}]"
