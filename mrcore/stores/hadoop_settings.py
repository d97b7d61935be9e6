"""The settings that Hadoop's own client would act on, and that hdfs-native leaves to us."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree import ElementTree

from mrcore.errors import Error
from mrcore.units import parse_size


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
    return {**_site_settings(folder), **given} if folder else dict(given)


@functools.cache
def _site_settings(folder: str) -> dict[str, str]:
    settings = {}
    for name in "core-site.xml", "hdfs-site.xml":
        path = os.path.join(folder, name)
        try:
            with contextlib.suppress(FileNotFoundError):
                for entry in ElementTree.parse(path).iter("property"):
                    value = entry.findtext("value", "").strip()
                    settings[entry.findtext("name", "").strip()] = value
        except ElementTree.ParseError as error:
            raise Error(f"Hadoop's settings in {path} are not XML ({error}).") from None
    return settings


def new_files(settings: Mapping[str, str]) -> NewFiles:
    """
    >>> new_files({"dfs.blocksize": "1k", "fs.permissions.umask-mode": "007"})
    NewFiles(replication=None, block_size=1024, umask=7)
    """
    replication = _checked(settings, "dfs.replication", r"[1-9]\d*", example="3")
    block_size = _checked(settings, "dfs.blocksize", r"[1-9]\d*[kmgt]?", example="128m")
    umask = _checked(settings, "fs.permissions.umask-mode", r"0?[0-7]{1,3}", example="022")
    return NewFiles(
        replication=int(replication) if replication else None,
        block_size=parse_size(block_size) if block_size else None,
        umask=int(umask or "022", 8),
    )


def _checked(settings: Mapping[str, str], name: str, form: str, example: str) -> str | None:
    value = settings.get(name)
    if value and not re.fullmatch(form, value, re.IGNORECASE):
        raise Error(f"Hadoop's setting {name} is {value!r}. Give a value such as {example!r}.")
    return value
