"""What is remembered between one caller's searches. Another caller may not be allowed to see it."""

import time
from dataclasses import dataclass, field

import msgspec

from es_kw.faceting.catalog import MAX_ENTRIES, Catalogs
from es_kw.faceting.requests import Request, Requests
from es_kw.index import layout as layouts
from es_kw.index.failures import ClusterError
from es_kw.index.transport import path_of
from es_kw.settings import META_KEY

_ONLY_SETTINGS = f"?filter_path=**.mappings._meta.{META_KEY}.*.format"


@dataclass(slots=True)
class Memory:
    catalogs: Catalogs = field(default_factory=dict)
    _targets: dict[str, tuple[frozenset[str] | None, float]] = field(default_factory=dict)

    def target_requests(self, name: str) -> Requests[frozenset[str] | None]:
        """The keyword fields behind a name; None if the caller has just been refused them.

        It costs far less than a catalog, which most searches have no need of.
        """
        targets, due = self._targets.get(name, (None, 0.0))
        if time.monotonic() < due:
            return targets
        try:
            answer = yield Request(
                "GET", path_of(name, "_mapping") + _ONLY_SETTINGS, is_decoded=False
            )
        except ClusterError as error:
            if error.status != 404:
                self._keep(name, None, layouts.FRESH_S)
                raise
            answer = b"{}"
        indices = msgspec.json.decode(answer).values()
        targets = frozenset(key for one in indices for key in one["mappings"]["_meta"][META_KEY])
        self._keep(name, targets, layouts.fresh_s(answer))
        return targets

    def expire(self) -> None:
        """Have the settings read again. An index's sample is kept if they prove to be the same."""
        self._targets.clear()
        for catalog in list(self.catalogs.values()):
            catalog.layout_due = 0.0

    def _keep(self, name: str, targets: frozenset[str] | None, fresh_s: float) -> None:
        if len(self._targets) >= MAX_ENTRIES:
            self._targets.clear()
        self._targets[name] = targets, time.monotonic() + fresh_s
