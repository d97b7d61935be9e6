"""How the `deltalake` package, which has clients of its own, reaches a folder on each store."""

from __future__ import annotations

import pathlib
import re
from typing import Any

from mrcore.errors import Error
from mrcore.stores.storage import Location

_STORES = ("s3", "s3a", "gs", "gcs", "abfs", "abfss", "az", "hdfs")
_OPTION_NAMES = {
    "key": "aws_access_key_id",
    "secret": "aws_secret_access_key",
    "endpoint_url": "aws_endpoint_url",
    "region_name": "aws_region",
    "username": "aws_access_key_id",
    "password": "aws_secret_access_key",
    "anon": "skip_signature",
    "requester_pays": "aws_request_payer",
}
"""What `deltalake` calls the options of fsspec. Those for Azure have the same names in both."""


_ENCRYPTION_NAMES = {
    "ServerSideEncryption": "aws_server_side_encryption",
    "SSEKMSKeyId": "aws_sse_kms_key_id",
    "BucketKeyEnabled": "aws_sse_bucket_key_enabled",
}
"""What `deltalake` calls the `s3_additional_kwargs` of s3fs that it supports."""


def address(folder: Location) -> tuple[str, dict[str, str]]:
    """The URI and the storage options by which `deltalake` reaches the folder that fsspec does."""
    if re.search("%[0-9A-Fa-f]{2}", folder.path):
        raise Error(f"deltalake would decode the % in {folder}. Give the table another path.")
    if found := re.search(
        r"[\\\x00-\x1f]" if folder.local_path else r"[\\\x00-\x1f#]", folder.path
    ):
        raise Error(f"deltalake would misread the {found[0]!r} in {folder}. Give another path.")
    if folder.local_path:
        return pathlib.Path(folder.local_path).as_uri(), {}
    scheme, _, path = folder.store.url(folder.path).partition("://")
    if scheme not in _STORES:
        raise Error(f"A Delta table is on a disk, S3, Google Cloud, Azure or HDFS, not {scheme}.")
    given: dict[str, Any] = folder.store.options() or {}
    given |= given.pop("client_kwargs", None) or {}
    if token := given.pop("token", None):
        given["aws_session_token" if scheme.startswith("s3") else "google_service_account"] = token
    if scheme.startswith("s3"):
        given |= _as_s3fs_has_them(folder.store.fs, given.pop("profile", None), given)
    options = {
        _OPTION_NAMES.get(name, name): str(value).lower() if isinstance(value, bool) else value
        for name, value in given.items()
        if isinstance(value, str | bool)
    }
    return f"{'gs' if scheme == 'gcs' else scheme}://{path}", options


def _as_s3fs_has_them(system: Any, profile: str | None, given: dict[str, Any]) -> dict[str, Any]:
    """The endpoint, keys and encryption, which s3fs may have got from elsewhere."""
    client = system.s3.meta
    found = {_ENCRYPTION_NAMES.get(name): v for name, v in system.s3_additional_kwargs.items()}
    options = {name: value for name, value in found.items() if name}
    if not re.search(r"\.amazonaws\.com(\.cn)?/?$", client.endpoint_url):
        options["endpoint_url"] = client.endpoint_url
        options["allow_http"] = client.endpoint_url.startswith("http://")
    if profile and not given.keys() & {"key", "username", "aws_access_key_id"}:
        import botocore.session  # type: ignore[import-untyped]

        keys = botocore.session.Session(profile=profile).get_credentials().get_frozen_credentials()
        options |= {"key": keys.access_key, "secret": keys.secret_key}
        options |= {"aws_session_token": keys.token, "region_name": client.region_name}
    return options


def can_write_as_we_do(folder: Location) -> bool:
    """False if a file that `deltalake` writes would lack some of what the user asked of S3."""
    asked = (folder.store.options() or {}).get("s3_additional_kwargs") or {}
    return asked.keys() <= _ENCRYPTION_NAMES.keys()
