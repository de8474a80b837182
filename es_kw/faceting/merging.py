"""The hits' keywords as they would be stored if each merged key were its main key."""

from collections.abc import Sequence

from msgspec.structs import replace

from es_kw.curation.rules import Rules
from es_kw.faceting.sample import commonest
from es_kw.stored import Stored


def merged(hits: Sequence[Stored | None], rules: Rules) -> Sequence[Stored | None]:
    if not rules.merge:
        return hits
    is_untouched = rules.merges.keys().isdisjoint
    touched = {at: hit for at, hit in enumerate(hits) if hit and not is_untouched(hit.keys)}
    # A main key is shown in its own spelling, however many hits have the others.
    spelling = commonest(
        (key, label or key)
        for hit in touched.values()
        for key, label in zip(hit.keys, hit.labels, strict=True)
        if key in rules.merges
    )
    renamed = {at: _renamed(hit, rules, spelling) for at, hit in touched.items()}
    return [renamed.get(at, hit) for at, hit in enumerate(hits)]


def _renamed(hit: Stored, rules: Rules, spelling: dict[str, str]) -> Stored:
    counts: dict[str, int] = {}
    labels: dict[str, str] = {}
    for key, count, label in zip(hit.keys, hit.counts, hit.labels, strict=True):
        main = rules.main_key(key)
        counts[main] = counts.get(main, 0) + count
        labels[main] = spelling.get(main, label if main == key else "")
    return replace(hit, keys=[*counts], counts=[*counts.values()], labels=[*labels.values()])
