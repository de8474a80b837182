"""What is remembered between one caller's searches. Another caller may not be allowed to see it."""

import time
from dataclasses import dataclass, field

from es_kw.faceting.catalog import MAX_ENTRIES, Catalogs
from es_kw.faceting.requests import Request, Requests
from es_kw.fields import mapped_fields
from es_kw.index import layout as layouts
from es_kw.index.failures import ClusterError
from es_kw.index.transport import path_of, with_query
from es_kw.settings import META_KEY
from es_kw.stored import packed_fields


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
            targets, fresh_s = yield from _target_requests(name)
        except ClusterError as error:
            targets, fresh_s = frozenset(), layouts.FRESH_S
            if error.status != 404:
                self._keep(name, None, fresh_s)
                raise
        self._keep(name, targets, fresh_s)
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


def _target_requests(name: str) -> Requests[tuple[frozenset[str], float]]:
    """The targets, and for how many seconds to keep them."""
    answer = yield _mapping_request(name, [f"_meta.{META_KEY}.*.format"])
    indices = layouts.indices_in(answer)
    targets = {target for index in indices for target in index.mappings["_meta"][META_KEY]}
    if targets and [index.name for index in indices] != [name]:
        # Another index behind the name may have keywords of its own, which facets would hide.
        fields = [one for target in targets for one in (target, *packed_fields(target))]
        paths = [f"properties.{one.replace('.', '.properties.')}.type" for one in fields]
        answer = yield _mapping_request(name, paths)
        for index in layouts.indices_in(answer):
            mapped = dict(mapped_fields(index.mappings)).keys()
            targets -= {one for one in targets & mapped if mapped.isdisjoint(packed_fields(one))}
    return frozenset(targets), layouts.fresh_s(answer)


def _mapping_request(name: str, parts: list[str]) -> Request:
    wanted = {"filter_path": [f"**.mappings.{part}" for part in parts]}
    return Request("GET", with_query(path_of(name, "_mapping"), wanted), is_decoded=False)
