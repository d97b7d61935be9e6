"""Opening a Delta Lake table with the `deltalake` package, which keeps its log for us."""

from __future__ import annotations

import contextlib
import pathlib
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from mrcore.errors import Error, InputError
from mrcore.formats.files.managed import has_delta_log
from mrcore.formats.files.names import from_name
from mrcore.stores.storage import Location, redact

if TYPE_CHECKING:
    from deltalake import DeltaTable

LOG = "_delta_log"

_STORES = ("s3", "s3a", "gs", "gcs", "abfs", "abfss", "az", "hdfs")
_OPTION_NAMES = {
    "key": "aws_access_key_id",
    "secret": "aws_secret_access_key",
    "endpoint_url": "aws_endpoint_url",
    "region_name": "aws_region",
    "anon": "skip_signature",
}
"""What `deltalake` calls the options of fsspec. Those for Azure have the same names in both."""


def is_delta(place: Location, format: str | None) -> bool:
    """Whether the format asks for a Delta table, or leaves room for one and it is there."""
    spelt = str(format).lower().lstrip(".")
    if format is not None and spelt != "parquet":
        return spelt == "delta"
    if not place.store.has_folders(place.path) or (
        place.store.distant and any(from_name(place.name))
    ):
        return False  # it is named as a file, and to ask would cost a request
    return has_delta_log(place)


def load_table(folder: Location, version: int | None = None) -> DeltaTable | None:
    """None if the folder has no log, or no commit in it."""
    try:
        import deltalake
    except ImportError:
        advice = "Install the extra: pip install 'mrpatterns[delta]'"
        raise InputError(str(folder), "a Delta table needs `deltalake`", advice=advice) from None
    uri, options = address(folder)
    with log_errors(folder), contextlib.suppress(deltalake.exceptions.TableNotFoundError):
        if (folder / LOG).is_folder():
            return deltalake.DeltaTable(uri, version, options)
    return None


def address(folder: Location) -> tuple[str, dict[str, str]]:
    """The URI and the storage options by which `deltalake` reaches the folder that fsspec does."""
    if re.search("%[0-9A-Fa-f]{2}", folder.path):
        raise Error(f"deltalake would decode the % in {folder}. Give the table another path.")
    if folder.local_path:
        return pathlib.Path(folder.local_path).as_uri(), {}
    scheme, _, path = folder.store.url(folder.path).partition("://")
    if scheme not in _STORES:
        raise Error(f"A Delta table is on a disk, S3, Google Cloud, Azure or HDFS, not {scheme}.")
    given: dict[str, Any] = folder.store.options() or {}
    given |= given.pop("client_kwargs", None) or {}
    if token := given.pop("token", None):
        given["aws_session_token" if scheme.startswith("s3") else "google_service_account"] = token
    if str(given.get("endpoint_url")).startswith("http://"):
        given["allow_http"] = True
    options = {
        _OPTION_NAMES.get(name, name): str(value).lower() if isinstance(value, bool) else value
        for name, value in given.items()
        if isinstance(value, str | bool)
    }
    return f"{'gs' if scheme == 'gcs' else scheme}://{path}", options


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
