"""The one cluster that the proxy talks to, and its limits. It holds no credentials."""

from collections.abc import Sequence
from dataclasses import dataclass

from es_kw.cores import check_workers
from es_kw.web.address import Address

DEFAULT_PORT = 9201
DEFAULT_MAX_BODY_MIB = 100  # The cluster's own default, http.max_content_length.


@dataclass(frozen=True, kw_only=True, repr=False)
class ProxyConfig(Address):
    url: str | Sequence[str]  # Its nodes.
    port: int = DEFAULT_PORT
    ca_file: str | None = None
    fingerprint: str | None = None
    target: str | None = None
    max_body_mib: int = DEFAULT_MAX_BODY_MIB
    workers: int = 1  # Processes.

    def __post_init__(self) -> None:
        check_workers(self.workers)

    @property
    def max_body_bytes(self) -> int:
        return self.max_body_mib * 2**20
