"""A site's dump, in whatever form it came, as typed datasets."""

from __future__ import annotations

import glob
import logging
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import mrcore as mr
from mrcore.tracebacks import hide_library_frames
from mrpatterns.stackexchange.archives import unpacked
from mrpatterns.stackexchange.staging import staged
from mrpatterns.stackexchange.tables import TYPES, attribute, table_named, table_of_file

_MAX_NESTING = 8  # of folders and archives around the tables
_Path = str | os.PathLike[str]
_Types = Mapping[str, Any]


class _Table:
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @hide_library_frames
    def __get__(self, site: Site | Sites | None, owner: type) -> mr.Dataset:
        return site.table(self.name) if site else self  # type: ignore[return-value]


class Site:
    """The tables of one Stack Exchange site: a `.7z` as downloaded, or a folder.

    The folder holds XML files, one archive for each table, or the Parquet files of `convert`.
    An archive is unpacked once, into `cache_folder()`. Fields keep the dump's names. With
    `on_error="skip"`, malformed rows are left out and counted instead of stopping the job.
    """

    posts, comments, users, votes = _Table(), _Table(), _Table(), _Table()
    badges, tags, post_links, post_history = _Table(), _Table(), _Table(), _Table()

    @hide_library_frames
    def __init__(self, path: str | os.PathLike[str], on_error: str = "raise") -> None:
        if on_error not in ("raise", "skip"):
            raise ValueError(f'on_error must be "raise" or "skip", not {on_error!r}.')
        if "://" in os.fspath(path):
            raise ValueError("A Site is a local path. Download it, or give read_table the URL.")
        self.path, self.on_error = Path(path).expanduser().absolute(), on_error
        self._files = _find_tables(self.path)
        self._datasets: dict[str, mr.Dataset] = {}

    @property
    def tables(self) -> list[str]:
        """The names of the tables that this dump has, such as "posts" and "post_links"."""
        return [attribute(table) for table in TYPES if table in self._files]

    @hide_library_frames
    def table(self, name: str, types: _Types | None = None) -> mr.Dataset:
        """A table by name, as "post_links" or "PostLinks". `types` is as in `mr.read`."""
        table = table_named(name)
        if table not in self._files:
            raise mr.Error(f"{self.path} has no table {name!r}. It has: {', '.join(self.tables)}.")
        if types:
            return _read(table, self._files[table], self.on_error, types)
        if table not in self._datasets:  # one dataset, so that jobs run together share its scan
            self._datasets[table] = _read(table, self._files[table], self.on_error, {})
        return self._datasets[table]

    @hide_library_frames
    def convert(self, out: str | os.PathLike[str], overwrite: bool = False) -> Site:
        """Write each table as a typed Parquet file in the folder `out`, and return that site."""
        if "://" in os.fspath(out):
            raise ValueError(
                "A site is converted into a local folder. To put a table at a URL, use "
                "`site.posts.write(URL)`, or `mrpatterns convert FOLDER/Posts.parquet URL`."
            )
        with staged(Path(out).expanduser(), "parquet", overwrite) as stage:
            for table in self._files:
                self.table(table).write(stage / f"{table}.parquet")
        return Site(out, self.on_error)

    def __repr__(self) -> str:
        return f"<Site {self.path.name!r}: {', '.join(self.tables)}>"


class Sites:
    """The tables of several sites as one, each record with its site's name in a field `site`.

    `paths` is a list of what `Site` opens, a glob such as `"dumps/*.7z"`, or `{name: path}`.
    By default a site has the name of its folder or archive, without `.7z`. An `Id` is unique
    only within a site, so join and group on `site` too.
    """

    posts, comments, users, votes = _Table(), _Table(), _Table(), _Table()
    badges, tags, post_links, post_history = _Table(), _Table(), _Table(), _Table()

    def __init__(
        self, paths: _Path | Iterable[_Path] | Mapping[str, _Path], on_error: str = "raise"
    ) -> None:
        named = paths if isinstance(paths, Mapping) else _by_name(paths)
        if not named:
            raise ValueError("Sites needs at least one path.")
        self._sites = {name: Site(path, on_error) for name, path in named.items()}
        self._datasets: dict[str, mr.Dataset] = {}

    @property
    def tables(self) -> list[str]:
        """The names of the tables that any of the sites has."""
        present = {table for site in self._sites.values() for table in site.tables}
        return [attribute(table) for table in TYPES if attribute(table) in present]

    @hide_library_frames
    def table(self, name: str) -> mr.Dataset:
        """One table of every site in turn. A site without it is skipped, with a warning."""
        table = attribute(table_named(name) or name)
        if table not in self.tables:
            raise mr.Error(f"No site has a table {name!r}. They have: {', '.join(self.tables)}.")
        if table not in self._datasets:
            parts = []
            for site_name, site in self._sites.items():
                if table in site.tables:
                    parts.append(site.table(table).with_fields(site=site_name))
                else:
                    logging.getLogger("mrcore").warning("%s has no table %r.", site_name, table)
            self._datasets[table] = parts[0].union(*parts[1:])
        return self._datasets[table]

    def __repr__(self) -> str:
        return f"<Sites {', '.join(map(repr, self._sites))}>"


def _by_name(paths: _Path | Iterable[_Path]) -> dict[str, _Path]:
    if isinstance(paths, str | os.PathLike):
        pattern = os.path.expanduser(paths)
        matches = [] if os.path.exists(pattern) else sorted(glob.glob(pattern))
        paths = matches or [pattern]
    named: dict[str, _Path] = {}
    for path in paths:
        name = re.sub(r"(?i)\.7z$", "", os.path.basename(os.path.abspath(path)))
        if name in named:
            raise ValueError(
                f"Both {named[name]} and {path} would be the site {name!r}. "
                "Leave one out, or name them: Sites({name: path, ...})."
            )
        named[name] = path
    return named


def read_table(
    path: str | os.PathLike[str], on_error: str = "raise", types: _Types | None = None
) -> mr.Dataset | None:
    """A typed dataset if the file is a dump's table, by its name or root element, else None.

    Parquet gives None, since `mr.read` finds its types in the file. `types` is as in `mr.read`.
    """
    place = os.path.expanduser(path)
    name = os.path.basename(place).lower()
    table = table_of_file(name)
    if name.endswith(".7z"):
        return Site(path, on_error).table(table, types) if table else None
    if name.endswith(".parquet") or os.path.isdir(place):
        return None
    if os.path.isfile(place) and (table or re.search(r"\.xml(\.\w+)?$|^[^.]*$", name)):
        elements = _first_elements(place)
        if elements[1:] not in ([], ["row"]):
            return None  # someone's own users.xml
        table = table or next(map(table_named, elements), None)
    return mr.read(place, "rows", {**TYPES[table], **(types or {})}, on_error) if table else None


def _first_elements(path: str) -> list[str]:
    """The names of a file's first two elements, as far as its first bytes show them."""
    try:
        if path.lower().endswith((".gz", ".bz2", ".xz", ".zst")):
            import fsspec

            with fsspec.open(path, compression="infer", expand=False) as file:
                head = file.read(1 << 16)
        else:
            with open(path, "rb") as file:
                head = file.read(1 << 16)
    except Exception:  # the reader will report the same fault properly
        return []
    head = head.replace(b"\0", b"")  # the names are ASCII, so this is enough for UTF-16
    head = re.sub(rb"<!--.*?(?:-->|\Z)", b"", head, flags=re.DOTALL)
    return [name.decode() for name in re.findall(rb"<([\w:.-]+)[\s/>]", head)[:2]]


def _read(table: str, path: Path, on_error: str, types: _Types) -> mr.Dataset:
    for _ in range(_MAX_NESTING):
        if not _is_archive(path):
            format = "parquet" if path.suffix.lower() == ".parquet" else "rows"
            return mr.read(path, format, {**TYPES[table], **types}, on_error)
        inside = _find_tables(unpacked(path), path)
        if table not in inside:
            raise mr.InputError(str(path), f"it holds {', '.join(inside)}, and no {table}")
        path = inside[table]
    raise mr.InputError(str(path), f"archives are nested more than {_MAX_NESTING} deep")


def _find_tables(place: Path, origin: Path | None = None) -> dict[str, Path]:
    """Each table's file, looking inside any lone folder or archive on the way."""
    shown = str(origin or place)
    for _ in range(_MAX_NESTING):
        if not place.exists():
            raise mr.InputError(shown, "there is no such file or folder")
        if place.is_file():
            if table := table_of_file(place.name):
                return {table: place}
            if not _is_archive(place):
                raise mr.InputError(shown, "it is not a folder, a .7z archive or a dump's table")
            place = unpacked(place)
        try:
            entries = sorted(p for p in place.iterdir() if not p.name.startswith((".", "__")))
        except OSError as error:
            raise mr.InputError(shown, error.strerror or "it cannot be listed") from None
        if tables := _tables_among(entries, shown):
            return tables
        inner = [p for p in entries if p.is_dir() or _is_archive(p)]
        if not inner:
            raise mr.InputError(shown, "it holds no table of a dump, such as Posts.xml")
        if len(inner) > 1:
            choices = ", ".join(map(str, inner[:10])) + (", ..." if inner[10:] else "")
            raise mr.InputError(shown, "it is not one site", advice=f"Open one of: {choices}")
        place = inner[0]
    raise mr.InputError(shown, f"folders and archives are nested more than {_MAX_NESTING} deep")


def _tables_among(entries: list[Path], shown: str) -> dict[str, Path]:
    """An unpacked table wins over its archive. Two other files for one table are an error."""
    tables = {}
    for table in TYPES:
        found = [path for path in entries if table_of_file(path.name) == table]
        found = [path for path in found if not _is_archive(path)] or found
        found = [path for path in found if "-" not in path.name] or found
        if len(found) > 1:
            cause = f"both {found[0].name} and {found[1].name} hold {table}"
            raise mr.InputError(shown, cause, advice="Move one of them to another folder.")
        if found:
            tables[table] = found[0]
    return tables


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".7z"
