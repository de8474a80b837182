"""Why a key was or was not offered, in plain words. None of this runs unless it is asked for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from es_kw.faceting.choice import count_faults
from es_kw.faceting.junk import DOUBTFUL, DULLNESS, dullness_signals, faults_of
from es_kw.faceting.offer import Offer
from es_kw.faceting.options import fold
from es_kw.faceting.result import Bucket, Facets
from es_kw.faceting.wording import wording

LEFT_OUT = 20  # Of the keys that are not offered, this many of the best ranked are explained.

_FAULTS = {
    "is_in_nearly_all": "Nearly all the top hits have it, so it would not narrow them.",
    "is_boilerplate": "Most of the index's other documents have it too, as they would a template.",
    "is_generic": "It is one of the language's commonest words.",
    "is_date": "It names a time, not a subject.",
    "is_fragment": "The hits use it mostly inside one longer phrase.",
    "is_stray_name": "It looks like a credit, or like a part of several names.",
    "is_only_in_copies": "Only the copies of one text have it.",
    "is_passing": "The hits name it only in passing, and none is about it.",
}
_DULLNESS = {
    "mentioned": "Many documents of the index have it without being about it.",
    "company": "It always comes with the same other keys, as a section's name or a footer does.",
    "is_steady": "It comes equally often in each document that has it, as template text does.",
    "is_steady_in_hits": "It comes equally often in each hit that has it, as template text does.",
    "pads_query": "It adds only an empty word to the query.",
    "share_of_hits": "Most of the hits mention it, so it would tell them apart poorly.",
    "as_common_elsewhere": "It is hardly commoner among the hits than in the rest of the index.",
    "leads_no_hit": "No hit is mainly about it.",
    "prominence": "It is among the least of the hits' keywords.",
    "commonness": "It is a common word that says little by itself.",
    "idea": "It is an abstract word that says little by itself.",
    "role": "It names a kind of person, not a subject.",
}
_COUNT_FAULTS = {
    "is_alone": "That is too few for a facet.",
    "is_in_nearly_all": "That is nearly all, so it would not narrow them.",
    "is_passing": "Far fewer have it as a keyword, so most say it in passing.",
    "is_minor": "That is few, so broader keys took the places.",
}
_ONE_HIT = "Only one of the top hits has it among its keywords."
_OUTDONE = "Other facets cover its hits better. A larger size may show it."


@dataclass(slots=True)
class Explanation:
    key: str
    offered: bool
    reason: str


@dataclass(slots=True)
class ExplainedFacets(Facets):
    explanations: list[Explanation]

    @classmethod
    def of(cls, facets: Facets, explanations: list[Explanation]) -> Self:
        values = {one.name: getattr(facets, one.name) for one in fields(facets) if one.init}
        return cls(**values, explanations=explanations)


class Explainer:
    def __init__(self, offer: Offer, counts: Mapping[str, int], buckets: Sequence[Bucket]) -> None:
        self._offer, self._counts, self._rules = offer, counts, offer.context.rules
        self._buckets = {one.key: one for one in buckets}
        found = offer.candidates
        self._rows = {key: row for row, key in enumerate(found.keys)} if found else {}

    def explanations(self, wanted: bool | Collection[str]) -> list[Explanation]:
        """Of the keys named; or of the facets, and then of the best keys that were left out."""
        offer = self._offer
        if isinstance(wanted, bool):
            order = offer.ranking.best_first(np.arange(len(offer.sample.keys)))
            ranked = [offer.sample.keys[term] for term in order.tolist()]
            left_out = [key for key in ranked if key not in self._buckets][:LEFT_OUT]
            keys = [*self._buckets, *left_out, *offer.shortlist]
        else:
            keys = list(map(self._key_meant, wanted))
        return [
            Explanation(key, key in self._buckets, self._reason(key)) for key in dict.fromkeys(keys)
        ]

    def _key_meant(self, phrase: str) -> str:
        """A person may give the label: "oil prices" for the key "oil price"."""
        sample, key = self._offer.sample, fold(phrase)
        if key in self._buckets or self._rules.names(key) or sample.term_of(key) is not None:
            return key
        labels = sample.labels(range(len(sample.keys)))
        keys = {fold(label): one for label, one in zip(labels, sample.keys, strict=True)}
        keys |= {fold(one.label): one.key for one in self._buckets.values()}
        return keys.get(key, key)

    def _reason(self, key: str) -> str:
        offer = self._offer
        if bucket := self._buckets.get(key):
            return self._why_offered(bucket)
        if (main := self._rules.main_key(key)) != key:
            return f"A rule merges it into '{main}'."
        term = offer.sample.term_of(key)
        [language] = [None] if term is None else offer.sample.languages(np.array([term]))
        if key in self._rules.blocked:
            return "A rule blocks it."
        if offer.screen.is_blocked(key, language):
            return "It holds a blocked phrase."
        if term is None:
            return f"None of the top {offer.sample.hits} hits has it among its keywords."
        if not offer.places:
            return "The selected and excluded keys take all the places."
        if offer.options.raw:
            return "Other keys rank higher."
        if (echoed := offer.screen.echoed(wording(key, language), language)) is not None:
            return f"It adds nothing to '{echoed}', which you asked for."
        if key not in self._rows:
            return _ONE_HIT if offer.holders(key) < 2 else _OUTDONE
        return self._why_not_chosen(key, self._rows[key])

    def _why_offered(self, bucket: Bucket) -> str:
        if bucket.selected or bucket.excluded:
            return f"You {'selected' if bucket.selected else 'excluded'} it."
        reason = (
            f"It is a keyword of {bucket.sample_count} of the top {self._offer.sample.hits} hits. "
            + self._kept(bucket.key)
        )
        if others := self._rules.merged_with(bucket.key)[1:]:
            reason += f" It stands for {', '.join(map(repr, others))} too."
        if bucket.key in self._rows and (fault := self._fault(self._rows[bucket.key])):
            reason += f" {fault} But there was nothing better."
        return reason

    def _why_not_chosen(self, key: str, row: int) -> str:
        offer, found = self._offer, self._offer.candidates
        assert found is not None
        if key in offer.shortlist:
            faults = count_faults(found, [row], [self._counts[key]], offer.context.total)._asdict()
            first = next((text for name, text in _COUNT_FAULTS.items() if faults[name][0]), None)
            return f"{self._kept(key)} {first or _OUTDONE}"
        if fault := self._fault(row):
            return fault
        if offer.only_held and offer.holders(key) < 2:
            return _ONE_HIT
        words = wording(key, found.languages[row])
        for other in offer.shortlist:
            its_row = self._rows[other]
            if words.repeats(wording(other, found.languages[its_row])):
                return f"It repeats '{other}', which serves the hits better."
            if np.array_equal(found.mentioned[row], found.mentioned[its_row]):
                return f"It has the very same hits as '{other}'."
        return _OUTDONE

    def _kept(self, key: str) -> str:
        return f"A click keeps {self._counts[key]:,} of {self._offer.context.total:,}."

    def _fault(self, row: int) -> str | None:
        """What makes the candidate junk, if it is."""
        found = self._offer.candidates
        assert found is not None
        faults = faults_of(found.evidence)._asdict()
        if named := next((text for name, text in _FAULTS.items() if faults[name][row]), None):
            return named
        if not 0 < found.junk[row] < DOUBTFUL:
            return None
        signals = dict(zip(DULLNESS, dullness_signals(found.evidence)[:, row], strict=True))
        parts = {name: DULLNESS[name] * signal for name, signal in signals.items()}
        parts["mentioned"] += parts["held"]  # They weigh one thing from two sides.
        return _DULLNESS[max(_DULLNESS, key=parts.__getitem__)]


def explained(facets: Facets, offer: Offer, counts: Mapping[str, int]) -> Facets:
    """The same facets, with explanations if the options ask for them."""
    if not (wanted := offer.options.explain):
        return facets
    return ExplainedFacets.of(facets, Explainer(offer, counts, facets.buckets).explanations(wanted))
