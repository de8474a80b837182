"""What the service shows, and to whom. It holds the cluster's credentials, so little by default."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from es_kw.cores import check_workers
from es_kw.errors import UsageError
from es_kw.web.address import Address

DEFAULT_PORT = 8000
DEFAULT_TIMEOUT_S = 5.0
MAX_BODY_BYTES = 10_000_000
MAX_DOCUMENTS = 1000
MAX_PAGE = 100
PAGE_HITS = 10


@dataclass(frozen=True, kw_only=True, repr=False)
class Config(Address):
    indices: Sequence[str]  # The only names that callers may use.
    port: int = DEFAULT_PORT
    token: str | None = None  # Callers must send it as a bearer token.
    public: bool = False  # Allow an address other than loopback without a token.
    show: Sequence[str] = ()  # Fields of a hit; none means the title and the analysed fields.
    block: Sequence[str] = ()
    group_by: str | None = None  # A field whose value the parts of one document share.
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
