"""Which hosts hold the blocks of a file on HDFS. Only the NameNode's web interface tells us."""

from __future__ import annotations

import getpass
import json
import logging
import os
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Mapping
from typing import Any

from mrcore.stores.hadoop_settings import over_site_settings

ADDRESS = "dfs.namenode.http-address"

TIMEOUT = 5.0

_REST = 60.0
"""Seconds for which an address that did not answer is left alone, or each file would wait."""
_silent_until: dict[str, float] = {}


def block_locations(namenode: str, settings: Mapping[str, str], path: str) -> list[dict[str, Any]]:
    """The `offset`, `length` and `hosts` of each block. Empty if no NameNode says."""
    user = os.environ.get("HADOOP_USER_NAME") or getpass.getuser()
    query = urllib.parse.urlencode({"op": "GETFILEBLOCKLOCATIONS", "user.name": user})
    directly = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for address in web_addresses(namenode, over_site_settings(settings)):
        if time.monotonic() < _silent_until.get(address, 0):
            continue
        url = f"http://{address}/webhdfs/v1{urllib.parse.quote(path)}?{query}"
        try:
            with directly.open(url, timeout=TIMEOUT) as answer:
                return list(json.load(answer)["BlockLocations"]["BlockLocation"])
        except urllib.error.HTTPError as error:  # such as from a standby, or for want of Kerberos
            logging.getLogger("mrcore").info("WebHDFS at %s gave no blocks: %s", address, error)
        except (OSError, ValueError, KeyError) as error:
            _silent_until[address] = time.monotonic() + _REST
            message = "WebHDFS at %s does not answer (%s), so tasks may run far from their input."
            logging.getLogger("mrcore").warning(message, address, error)
    return []


def web_addresses(namenode: str, settings: Mapping[str, str]) -> list[str]:
    """Those of each NameNode of a name service, or else of the only NameNode.

    >>> web_addresses("nn:8020", {"dfs.namenode.http-address": "0.0.0.0:9870"})
    ['nn:9870']
    >>> web_addresses("lake", {"dfs.namenode.http-address.lake.a": "nn1:9870"})
    ['nn1:9870']
    """
    namenode = namenode or urllib.parse.urlsplit(settings.get("fs.defaultFS", "")).netloc
    of_service = f"{ADDRESS}.{namenode}."
    found = [value for name, value in settings.items() if f"{name}.".startswith(of_service)]
    if not found and ADDRESS in settings:
        found = [settings[ADDRESS].replace("0.0.0.0", namenode.rsplit(":", 1)[0])]
    return found
