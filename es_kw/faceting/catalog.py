"""What a facets call must know about an index, kept briefly so that a call is two requests."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from es_kw.errors import EsKwError
from es_kw.faceting.background import NO_BACKGROUND, Background
from es_kw.faceting.requests import Request, Requests, carry, sent_to
from es_kw.faceting.searches import background_searches
from es_kw.index import layout as layouts
from es_kw.index.failures import ClusterError
from es_kw.index.layout import Layout
from es_kw.index.overrides import SettingsOverrides
from es_kw.index.transport import Client, path_of

# Each of this many documents keeps the background for a second: a large index drifts slowly.
DOCUMENTS_PER_FRESH_S = 50
MAX_BACKGROUND_AGE_S = 600.0
MAX_ENTRIES = 256
REREADS = 4  # At most, in the time that a large layout is kept.


class Scope(NamedTuple):
    """The name that the caller gave, and whatever of its recorded settings the caller replaced."""

    name: str
    target: str | None = None
    fields: tuple[str, ...] = ()
    title_field: str | None = None


@dataclass(slots=True)
class Catalog:
    layout: Layout
    background: Background = NO_BACKGROUND
    layout_due: float = 0.0
    reread_due: float = 0.0
    background_due: float = 0.0


Catalogs = dict[Scope, Catalog]  # One caller's: what one user may read, another may not.
_by_client: WeakKeyDictionary[Client, Catalogs] = WeakKeyDictionary()
_first_calls: WeakKeyDictionary[Client, threading.Lock] = WeakKeyDictionary()


def catalogs_of(client: Client) -> Catalogs:
    return _by_client.setdefault(client, {})


def catalog_for(client: Client, scope: Scope) -> Catalog:
    """Threads that begin together wait for the first, or each would sample the index."""
    known = catalogs_of(client)
    if scope not in known:
        first_call = _first_calls.setdefault(client, threading.Lock())
        is_first = not first_call.locked()
        with first_call:
            if is_first:
                return carry(client, catalog_requests(known, scope))
    return carry(client, catalog_requests(known, scope))


def catalog_requests(known: Catalogs, scope: Scope, *, reread: bool = False) -> Requests[Catalog]:
    """None while the catalog is fresh."""
    catalog, now = known.get(scope), time.monotonic()
    if catalog and now < (catalog.reread_due if reread else catalog.layout_due):
        return catalog
    if catalog:
        catalog.layout_due = now + layouts.FRESH_S  # Other threads need not ask as well.
    try:
        layout, fresh_s = yield from _layout_requests(scope)
        if not catalog or catalog.layout != layout:
            catalog = Catalog(layout)
        if layout.enriched and now >= catalog.background_due:
            catalog.background = yield from _background_requests(scope, layout)
            age = catalog.background.documents / DOCUMENTS_PER_FRESH_S
            catalog.background_due = now + min(age, MAX_BACKGROUND_AGE_S)
    except EsKwError:
        known.pop(scope, None)
        raise
    catalog.layout_due = time.monotonic() + fresh_s
    # Mappings that take long to read are not read again for every query that finds nothing.
    catalog.reread_due = now + (fresh_s - layouts.FRESH_S) / REREADS
    if len(known) >= MAX_ENTRIES:
        known.clear()
    known[scope] = catalog
    return catalog


def _layout_requests(scope: Scope) -> Requests[tuple[Layout, float]]:
    """The layout, and for how many seconds to keep it."""
    answer = yield Request("GET", path_of(scope.name, "_mapping"), is_decoded=False)
    indices = layouts.indices_in(answer)
    if layouts.settings_differ(indices):
        # Without the privilege for this, the names give the order.
        with suppress(ClusterError):
            dates = yield Request("GET", layouts.creation_dates_path(scope.name))
            indices = layouts.by_age(indices, dates)
    overrides = SettingsOverrides(
        fields=scope.fields, title_field=scope.title_field, target=scope.target
    )
    return layouts.shared_layout(scope.name, overrides, indices), layouts.fresh_s(answer)


def _background_requests(scope: Scope, layout: Layout) -> Requests[Background]:
    try:
        return (yield from sent_to(scope.name, background_searches(layout)))
    except ClusterError as error:
        if error.status != 400:
            raise
        return NO_BACKGROUND  # The index's max_result_window may be smaller than the sample.
