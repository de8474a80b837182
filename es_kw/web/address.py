"""Where a server listens, and by which names callers may reach it."""

import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from es_kw.errors import EsKwError

DEFAULT_HOST = "127.0.0.1"
UNKNOWN_HOST = "Unknown Host header. Start es-kw with --allow-host NAME."

_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?")


@dataclass(frozen=True, kw_only=True, repr=False)
class Address:
    host: str = DEFAULT_HOST
    port: int  # 0 takes a free one.
    allowed_hosts: Sequence[str] = ()  # Names by which callers reach the server.

    @property
    def on_loopback(self) -> bool:
        address = _ip_address(self.host)
        return address.is_loopback if address else self.host == "localhost"

    def accepts_host(self, header: str) -> bool:
        """Refuse a name that a hostile page's DNS could point here. An IP address cannot be one."""
        if not (parts := _HOST_HEADER.fullmatch(header.lower())):
            return False
        name = parts[1] or parts[2]
        if name in map(str.lower, ("localhost", self.host, *self.allowed_hosts)):
            return True
        address = _ip_address(name)
        return address is not None and (address.is_loopback or not self.on_loopback)


def listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family)
    except (OSError, OverflowError) as error:
        raise EsKwError(
            f"Cannot listen on {address.host} port {address.port}: {error}. "
            "Choose another --port or --host."
        ) from error
    # Connections inherit it. Without it, a body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _ip_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
