"""Opening a Delta Lake table with the `deltalake` package, which reads its log for us."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mrcore.errors import Error, InputError
from mrcore.formats.files.managed import has_delta_log
from mrcore.formats.files.names import from_name
from mrcore.stores.delta_address import address
from mrcore.stores.storage import Location, redact

if TYPE_CHECKING:
    from deltalake import DeltaTable

LOG = "_delta_log"


def is_delta(place: Location, format: str | None) -> bool:
    """Whether the format is Delta, or is Parquet or unspecified and the place holds a table."""
    asked = str(format).lower().lstrip(".")
    if format is not None and asked != "parquet":
        return asked == "delta"
    if not place.store.has_folders(place.path) or (
        place.store.distant and any(from_name(place.name))
    ):
        return False  # it is named as a file, and to ask would cost a request
    return has_delta_log(place)


def load_table(folder: Location) -> DeltaTable | None:
    """None if the folder has no log, or no commit in it."""
    try:
        import deltalake
    except ImportError:
        advice = "Install the extra: pip install 'mrpatterns[delta]'"
        raise InputError(str(folder), "a Delta table needs `deltalake`", advice=advice) from None
    with log_errors(folder), contextlib.suppress(deltalake.exceptions.TableNotFoundError):
        uri, options = address(folder)
        if (folder / LOG).is_folder():
            return deltalake.DeltaTable(uri, storage_options=options)
    return None


def commit_file(folder: Location, version: int) -> Location:
    return folder / LOG / f"{version:020}.json"


@contextlib.contextmanager
def log_errors(folder: Location) -> Iterator[None]:
    """Some of the errors of `deltalake` are of no class but `Exception`."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        raise InputError(str(folder), f"its Delta log cannot be read ({cause(error)})") from None


def cause(error: Exception) -> str:
    """The message, without the colours and the Rust backtrace that it may come with."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error)).partition("\n   0:")[0]
    return redact(" ".join(text.split()))
