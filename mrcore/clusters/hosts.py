"""Telling hosts apart, though a source, the cluster and a worker may each call one differently."""

from __future__ import annotations

import functools
import ipaddress
import socket

Names = frozenset[str]
"""Names and addresses of one host. Two such sets are of the same host if they share one."""


@functools.cache
def own_names() -> Names:
    """What others may call the host that this process is on."""
    import psutil

    found = (each for interface in psutil.net_if_addrs().values() for each in interface)
    addresses = (each.address for each in found if each.family in (socket.AF_INET, socket.AF_INET6))
    return frozenset([socket.gethostname().lower(), *filter(_is_unique, addresses)])


@functools.cache
def names_of(host: str) -> Names:
    """A name or address, with the addresses that it stands for here."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        found = []
    addresses = {str(address[0]) for *_, address in found}
    if any(ipaddress.ip_address(address).is_loopback for address in addresses):
        return own_names() | {host.lower()}
    return frozenset([host.lower(), *addresses])


def _is_unique(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    return not (parsed.is_loopback or parsed.is_link_local)
