"""The library's messages name keyword arguments. The command names its flags in their place.

A message writes a reader's option as `skip_rows=1`, a writer's as `write(format="csv")` and the
engine's as `Engine(timeout=)`. An option with a flag of its own may stand bare, as `append=True`.
"""

from __future__ import annotations

import ast
import re
import shlex

from mrpatterns.cli.option_values import constant

_OWN_FLAGS = {
    "append": "--append",
    "format": "--input-format",
    "new_fields": "--new-fields",
    "new_for": "--new-for",
    "on_error": "--on-error",
    "overwrite": "--overwrite",
    "partition_by": "--partition-by",
    "rows_per_file": "--rows-per-file",
    "types": "--type",
    "upsert": "--upsert",
}
_READ_OPTIONS = {
    "as_of",
    "comment",
    "compression",
    "date_format",
    "decimal",
    "delimiter",
    "encoding",
    "escape",
    "filename",
    "full_names",
    "header",
    "keep_blank_rows",
    "nulls",
    "quote",
    "raw_files",
    "row",
    "skip_rows",
    "totals",
    "version",
}
"""The options that `--read` takes."""

_QUOTED = r"""(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_VALUE = rf"""(?:{_QUOTED}|[\[{{](?:{_QUOTED}|[^]}}'"\n])*[]}}]|\w*)"""
_OPTION = re.compile(
    rf"(?<!\w){_QUOTED}"  # the user's data, which is passed over
    rf"|(?<!\S)(?:(?P<owner>Engine|write)\()?(?P<name>\w+)=(?P<value>{_VALUE})(?(owner)\)|(?!/))"
)


def with_flags(message: str) -> str:
    """The message, with a flag in place of each option. Quoted text stays as it is.

    >>> with_flags("It has 'see row=3'. Pass delimiter=';'.")
    "It has 'see row=3'. Pass --read 'delimiter=;'."
    """
    return _OPTION.sub(lambda found: _flag(**found.groupdict("")) or found[0], message)


def _flag(owner: str, name: str, value: str) -> str | None:
    """An option as it would be typed in a shell, or None if the name is no option."""
    if owner == "Engine" or (owner, name) == ("write", "format"):
        flag = "--" + name.replace("_", "-")
    elif name in _OWN_FLAGS:
        flag = _OWN_FLAGS[name]
    elif owner or name in _READ_OPTIONS:
        given = f"{name}={_typed(value)}"
        # Without quotes, a last comma or full stop would pass for the sentence's.
        quoted = f"'{given}'" if given[-2:] in ("=,", "=.") else shlex.quote(given)
        return f"--{owner or 'read'} {quoted}"
    else:
        return None
    if value in ("", "True"):
        return flag
    if name == "overwrite":
        return f"{flag}-{_typed(value)}"
    if name == "types" and (typed := re.fullmatch(rf"{{({_QUOTED}): (.+)}}", value)):
        return f"{flag} " + shlex.quote(f"{ast.literal_eval(typed[1])}={_typed(typed[2])}")
    return f"{flag} {shlex.quote(_typed(value))}"


def _typed(value: str) -> str:
    r"""What to type for a Python value: text needs no quotes, unless it looks like something else.

    >>> print(*map(_typed, ["True", "';'", "['NA']", "'None'", r"'\t'"]))
    true ; NA 'None' \t
    """
    given = constant(value)
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], str):
        (given,) = given
    if given == "\t":
        return r"\t"
    if isinstance(given, str) and constant(given) == given:
        return given
    return value.lower() if isinstance(given, bool) else value
