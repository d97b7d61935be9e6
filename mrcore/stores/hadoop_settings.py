"""The settings that Hadoop's own client would act on, and that hdfs-native leaves to us."""

from __future__ import annotations

import functools
import getpass
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.etree import ElementTree

from mrcore.errors import Error
from mrcore.units import parse_size

_XINCLUDE = "{http://www.w3.org/2001/XInclude}"
_MOST_DEPTH = 20
"""The deepest nesting of includes, and of `${name}` in values."""
_CLAUSE = r"([ugoa]*)([-+=])([rwx]*)"
_USERS = {"u": 0o700, "g": 0o070, "o": 0o007}
_RIGHTS = {"r": 0o444, "w": 0o222, "x": 0o111}
_UMASK = rf"0?[0-7]{{1,3}}|(?-i:{_CLAUSE}([,\s]+{_CLAUSE})*)"


class NewFiles(NamedTuple):
    """How files are made. None leaves the choice to the NameNode."""

    replication: int | None
    block_size: int | None
    umask: int


def over_site_settings(given: Mapping[str, str]) -> dict[str, str]:
    """The given settings, and for the rest those in the cluster's files."""
    folder = os.environ.get("HADOOP_CONF_DIR")
    if not folder and (home := os.environ.get("HADOOP_HOME")):
        folder = os.path.join(home, "etc", "hadoop")
    settings = {**_site_settings(folder), **given} if folder else dict(given)
    return {name: _expanded(value, settings) for name, value in settings.items()}


def saved_settings(given: Mapping[str, str], paths: Iterable[str]) -> dict[str, str]:
    """The settings in these files, in which `${name}` may also name a given setting."""
    saved = _settings_in(paths)
    known = {**saved, **given}
    return {name: _expanded(value, known) for name, value in saved.items()}


@functools.cache
def _site_settings(folder: str) -> dict[str, str]:
    paths = (os.path.join(folder, file) for file in ("core-site.xml", "hdfs-site.xml"))
    return _settings_in(filter(os.path.exists, paths))


def _settings_in(paths: Iterable[str]) -> dict[str, str]:
    """A later value replaces an earlier one, unless that is marked final."""
    settings: dict[str, str] = {}
    final = set()
    for path in paths:
        for entry in _properties(_parsed(path), path):
            name, value, is_final = (
                entry.findtext(part, entry.get(part, "")).strip()
                for part in ("name", "value", "final")
            )
            if value and name not in final:
                settings[name] = value
            if is_final == "true":
                final.add(name)
    return settings


def _parsed(path: str) -> ElementTree.Element:
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise Error(f"Hadoop's settings in {path} are not XML ({error}).") from None


def _properties(
    element: ElementTree.Element, path: str, depth: int = 0
) -> Iterator[ElementTree.Element]:
    """Each `<property>` in order, with those of the files that `<xi:include>` names."""
    if element.tag == "property":
        yield element
        return
    if element.tag == f"{_XINCLUDE}include":
        named = re.sub(r"^file:(//)?", "", element.get("href", ""))
        included = os.path.join(os.path.dirname(path), named)
        if depth == _MOST_DEPTH:
            raise Error(f"Hadoop's settings in {path} include themselves.")
        if os.path.isfile(included):
            yield from _properties(_parsed(included), included, depth + 1)
            return
        if element.find(f"{_XINCLUDE}fallback") is None:
            raise Error(f"Hadoop's settings in {path} include {named}, which is not a file here.")
    for child in element:
        yield from _properties(child, path, depth)


def _expanded(value: str, settings: Mapping[str, str]) -> str:
    """With each `${name}` replaced. One that is not known stays, as in Hadoop.

    >>> _expanded("${a}/${env.NO_SUCH_NAME:-x}/${c}", {"a": "${b}", "b": "1"})
    '1/x/${c}'
    """

    def replacement(found: re.Match[str]) -> str:
        if variable := re.fullmatch(r"env\.(.+?)(?:(:?-)(.*))?", found[1]):
            name, mark, default = variable.groups()
            given = os.environ.get(name)
            if mark and (given is None or (mark == ":-" and not given)):
                return default
            return found[0] if given is None else given
        if found[1] == "user.name":
            return getpass.getuser()
        return settings.get(found[1], found[0])

    for _ in range(_MOST_DEPTH):
        before, value = value, re.sub(r"\$\{([^${} ]+)\}", replacement, value)
        if value == before:
            break
    return value


def new_files(settings: Mapping[str, str]) -> NewFiles:
    """
    >>> new_files({"dfs.blocksize": "1k", "fs.permissions.umask-mode": "007"})
    NewFiles(replication=None, block_size=1024, umask=7)
    """
    replication = _checked(settings, "dfs.replication", r"[1-9]\d*", example="3")
    block_size = _checked(settings, "dfs.blocksize", r"[1-9]\d*[kmgt]?", example="128m")
    umask = _checked(settings, "fs.permissions.umask-mode", _UMASK, example="022")
    return NewFiles(
        replication=int(replication) if replication else None,
        block_size=parse_size(block_size) if block_size else None,
        umask=_umask(umask or "022"),
    )


def _umask(text: str) -> int:
    """Digits are the rights to take away, and letters the rights to allow.

    >>> oct(_umask("027")), oct(_umask("u=rwx,g=rx,o="))
    ('0o27', '0o27')
    """
    if text.isdigit():
        return int(text, 8)
    allowed = 0
    for users, sign, letters in re.findall(_CLAUSE, text):
        whose = sum(bits for user, bits in _USERS.items() if user in users or users in ("", "a"))
        rights = whose & sum(_RIGHTS[letter] for letter in set(letters))
        if sign == "=":
            allowed &= ~whose
        allowed = allowed & ~rights if sign == "-" else allowed | rights
    return 0o777 & ~allowed


def _checked(settings: Mapping[str, str], name: str, form: str, example: str) -> str | None:
    value = settings.get(name)
    if value and not re.fullmatch(form, value, re.IGNORECASE):
        raise Error(f"Hadoop's setting {name} is {value!r}. Give a value such as {example!r}.")
    return value
