"""Keeps a crawled link from reaching the worker's own machine or network.

An address is judged as its socket is made, after DNS, so the address judged is the one dialled,
however the URL spelled it and whatever the name resolved to before.
"""

import errno
import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

from aiohttp import AddrInfoType

NAT64 = IPv6Network("64:ff9b::/96")
GLOBAL_UNICAST = IPv6Network("2000::/3")
# `is_global` misjudges parts of these in some Python releases. The second holds Teredo.
PROTOCOL_NETWORKS = (ip_network("192.0.0.0/24"), ip_network("2001::/23"))


class PrivateAddressError(OSError):
    """A connection was not made, because its address is not public."""

    def __init__(self, kind: str) -> None:
        # One message for every kind: when all of a host's addresses fail, aiohttp keeps the
        # exception's type only if the messages are equal.
        super().__init__(errno.EACCES, "The address is not public")
        self.kind = kind


def non_public_kind(text: str) -> str | None:
    """Return what keeps an IP address from being public, such as `loopback`, or None if it is."""
    address = _unwrap(ip_address(text))
    if address.is_loopback:
        return "loopback"
    if address.is_link_local:
        return "link-local"
    if address.is_multicast:
        return "multicast"
    if not address.is_global:
        return "private"
    unassigned = address.version == 6 and address not in GLOBAL_UNICAST
    if unassigned or any(address in network for network in PROTOCOL_NETWORKS):
        return "reserved"
    return None


def public_socket(address_info: AddrInfoType) -> socket.socket:
    """Make the socket for a connection, unless it would lead somewhere that is not public."""
    family, socket_type, protocol, _, address = address_info
    if kind := non_public_kind(str(address[0])):
        raise PrivateAddressError(kind)
    return socket.socket(family, socket_type, protocol)


def _unwrap(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Return the IPv4 address that an IPv6 one stands for, if it stands for one."""
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
