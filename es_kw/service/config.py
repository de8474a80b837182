"""What the service shows, and to whom. It holds the cluster's credentials, so little by default."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from es_kw.cores import check_workers
from es_kw.errors import UsageError

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
DEFAULT_TIMEOUT_S = 5.0
MOST_DEFAULT_WORKERS = 4  # Each takes a few hundred megabytes.
MAX_BODY_BYTES = 10_000_000
MAX_DOCUMENTS = 1000
MAX_PAGE = 100
PAGE_HITS = 10
# With this set before it is imported, prometheus_client adds up several processes.
METRICS_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?")


@dataclass(frozen=True, kw_only=True, repr=False)
class Config:
    indices: Sequence[str]  # The only names that callers may use.
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT  # 0 takes a free one.
    token: str | None = None  # Callers must send it as a bearer token.
    public: bool = False  # Allow an address other than loopback without a token.
    allowed_hosts: Sequence[str] = ()  # Names by which callers reach the service.
    show: Sequence[str] = ()  # Fields of a hit; none means the title and the analysed fields.
    block: Sequence[str] = ()
    target: str | None = None
    timeout_s: float = DEFAULT_TIMEOUT_S  # For each request to the cluster.
    workers: int = 1  # Processes.

    def __post_init__(self) -> None:
        if isinstance(self.indices, str) or not self.indices or not all(self.indices):
            raise UsageError("Name the indices or aliases to serve, as a list.")
        check_workers(self.workers)
        if self.token is not None and not re.fullmatch(r"[!-~]+", self.token):
            raise UsageError("The token must be printable ASCII with no spaces, and not empty.")
        if not (self.on_loopback or self.token or self.public):
            raise UsageError(
                f"Anyone who can reach '{self.host}' could search these indices with the cluster's "
                "credentials. Set --token (ES_KW_TOKEN), or pass --public if that is intended."
            )

    @property
    def on_loopback(self) -> bool:
        address = _address(self.host)
        return address.is_loopback if address else self.host == "localhost"

    def accepts_host(self, header: str) -> bool:
        """Refuse a name that a hostile page's DNS could point here. An IP address cannot be one."""
        if not (parts := _HOST_HEADER.fullmatch(header.lower())):
            return False
        name = parts[1] or parts[2]
        if name in map(str.lower, ("localhost", self.host, *self.allowed_hosts)):
            return True
        address = _address(name)
        return address is not None and (address.is_loopback or not self.on_loopback)


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
