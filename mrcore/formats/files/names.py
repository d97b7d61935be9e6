"""What the names of files and formats mean, for reading and writing alike."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

FORMATS = {
    "parquet": "parquet",
    "pq": "parquet",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
    "csv": "csv",
    "tsv": "tsv",
    "txt": "text",
    "text": "text",
    "log": "text",
    "xml": "xml",
}
"""The format of each extension."""

COMPRESSIONS = {
    "gz": "gzip",
    "gzip": "gzip",
    "bz2": "bz2",
    "bzip2": "bz2",
    "xz": "xz",
    "zst": "zstd",
    "zstd": "zstd",
}
"""The compression of each extension. We write the first extension of each."""

HADOOP_CODECS = ("deflate", "snappy", "lz4")
"""Each is also its extension. Few other programs read them, so only `hadoop=True` writes them."""

OTHER_COMPRESSIONS = {
    "br": "Brotli",
    "lz": "lzip",
    "lzma": "LZMA",
    "lzo": "LZO",
    "lzo_deflate": "LZO",
    "sz": "Snappy",
    "z": "Unix compress",
    "zlib": "zlib",
    "zz": "zlib",
}
"""The extensions of compressions that we do not read. Such a file is refused by that name."""

ARCHIVES = (".7z", ".zip", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")

NULL_WORDS = r"(?i:NA|#?N/A|NULL)|\\N"
"""A pattern for what means no value among numbers or dates, in a cell or a folder's name."""


def stray_message(name: str, what: str, value: str) -> tuple[str, str]:
    """The cause and the advice for a field that a few values turn from numbers or dates to text."""
    cause = f"field {name!r} is mostly {what}, but is read as text because of {value!r}"
    kind = "float" if what == "numbers" else '"timestamp"'
    advice = (
        f"Correct that value, make such values null with cast({kind}, strict=False), or pass "
        f"types={{{name!r}: str}} if the field is text."
    )
    return cause, advice


def from_name(name: str) -> tuple[str | None, str | None]:
    """The format and the compression that a file's name shows.

    >>> from_name("Posts.CSV.gz"), from_name("csv")
    (('csv', 'gzip'), (None, None))
    """
    extensions = name.lower().split(".")[1:]
    compression = None
    if extensions and extensions[-1] in COMPRESSIONS:
        compression = COMPRESSIONS[extensions.pop()]
    return FORMATS.get(extensions[-1]) if extensions else None, compression


def is_workbook(name: str, format: str | None) -> bool:
    return name.lower().endswith(".xlsx") and str(format or "xlsx").lower().lstrip(".") == "xlsx"


def format_named(name: str, known: Collection[str]) -> str:
    """A format by its name or by one of its extensions."""
    lowered = str(name).lower().lstrip(".")
    if (format := FORMATS.get(lowered, lowered)) not in known:
        raise ValueError(f"{name!r} is not a format. Use one of: {', '.join(known)}.")
    return format


def compression_named(name: str | None, hadoop: bool) -> str | None:
    """The compression with this name or extension. With `hadoop`, Hadoop's codecs count too."""
    if name is None or (lowered := str(name).lower()) == "none":
        return None
    if lowered in HADOOP_CODECS:
        if not hadoop:
            raise ValueError(f"{name!r} is one of Hadoop's codecs, so it needs hadoop=True.")
        return lowered
    if lowered not in COMPRESSIONS:
        known = ["gzip", "bzip2", "xz", "zstd", *(HADOOP_CODECS if hadoop else ()), "none"]
        raise ValueError(f"{name!r} is not a compression. Use one of: {', '.join(known)}.")
    return COMPRESSIONS[lowered]


def extension_of(compression: str | None) -> str:
    """What we add to the name of a file that is compressed so."""
    if compression is None:
        return ""
    return "." + next((e for e, c in COMPRESSIONS.items() if c == compression), compression)


def check_options(format: str, maker: Callable[..., Any], options: Mapping[str, Any]) -> None:
    """Refuse the options that a format's class does not take, listing those that it does.

    Flags and texts are checked here too, since the text "no" would pass for true.
    """
    parameters = inspect.signature(maker).parameters
    known = [name for name in parameters if name not in ("files", "types", "on_error")]
    for option, value in options.items():
        if option not in known:
            listed = f"Its options are: {', '.join(known)}." if known else "It has none."
            raise TypeError(f"The {format} format has no option {option!r}. {listed}")
        kind = parameters[option].annotation
        if kind == "bool" and value not in (True, False):
            raise TypeError(f"{option} is True or False, not {value!r}.")
        if kind == "str" and not isinstance(value, str):
            raise TypeError(f"{option} is text, not {value!r}.")
