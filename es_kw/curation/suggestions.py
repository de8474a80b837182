"""What looks wrong in a sample of an index's keywords, as rules that would mend it. No I/O."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from es_kw.curation.rule_file import rule_lines
from es_kw.curation.rules import MAX_MERGED_KEYS, Rules
from es_kw.faceting.background import LEADING_PLACES, TEMPLATE_HOLDERS, TEMPLATE_SHARE
from es_kw.faceting.junk import BOILERPLATE
from es_kw.faceting.sample import Sample
from es_kw.faceting.wording import wording
from es_kw.languages.morphology import singular

MAX_SUGGESTIONS = 50  # Of each kind, the most useful first.
MIN_HOLDERS = 2  # Of a second spelling. One alone is mostly a slip, or another word.
MIN_LETTERS = 4  # Shorter keys are alike by chance.
# An acronym is a phrase's if they share this many documents, and this share of the rarer one's.
ACRONYM_DOCUMENTS, ACRONYM_SHARE = 2, 0.3
# A template is at least this many keys whose documents have this Jaccard index or more.
TEMPLATE_KEYS, TOGETHER = 3, 0.6
# A key is a subject, even inside a template, if it leads this share of its documents, or if this
# many longer keys hold it.
LEADING_SHARE, LONGER_KEYS = 0.5, 10
MAX_COMPARED_KEYS = 500
# Spaces, hyphens and the like, unless they stand between digits.
_JOINTS = re.compile(r"[ ・'’_-](?:(?<!\d.)[ ・'’_-]*+|[ ・'’_-]*+(?!\d))")
# colour, centre, organise, catalogue, anaemia, and the long vowel that may end a katakana word.
# Each begins with its own letters, which `re` finds many times faster than what stands before them.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"our(?<=\w{3}our)", "or"),
        (r"re(?<=\w{2}[bt]re)\b", "er"),
        (r"s(?<=\w{3}[iy]s)(?=e|ation|ing)", "z"),
        (r"ue(?<=\w{3}logue)\b", ""),
        (r"ae(?<=[dnph]ae)(?=[a-z]{3})", "e"),
        (r"ー(?<=\w{4}ー)\b", ""),
    ]
]


@dataclass(slots=True)
class Suggestion:
    kind: str  # "template", "spelling" or "acronym".
    rule: str  # A line of a rules file.
    reason: str


def suggestions(sample: Sample, templates: dict[str, str], rules: Rules) -> list[Suggestion]:
    """`sample` has the merges of `rules` applied, so nothing is suggested twice."""
    if not sample.hits:
        return []
    templates = {key: why for key, why in templates.items() if key not in rules.blocked}
    order = np.argsort(-sample.df, kind="stable")
    ranked = zip(order.tolist(), sample.languages(order), strict=True)
    unwanted = {*templates, *rules.blocked}
    languages = {term: its for term, its in ranked if sample.keys[term] not in unwanted}
    found = [
        Suggestion("template", rule_lines(Rules(block=(key,)))[0], reason)
        for key, reason in islice(templates.items(), MAX_SUGGESTIONS)
    ]
    for kind, merges in (("spelling", _spellings), ("acronym", _acronyms)):
        for terms, reason in islice(merges(sample, languages), MAX_SUGGESTIONS):
            [rule] = rule_lines(Rules(merge=(tuple(sample.keys[term] for term in terms),)))
            found.append(Suggestion(kind, rule, reason))
    return found


def template_keys(sample: Sample) -> dict[str, str]:
    """The keys of template text, the commonest first, each with the reason to think so."""
    is_common = sample.df >= max(TEMPLATE_SHARE * sample.hits, TEMPLATE_HOLDERS)
    terms = np.flatnonzero(is_common)
    terms = terms[np.argsort(-sample.df[terms], kind="stable")[:MAX_COMPARED_KEYS]]
    keys, df = [sample.keys[term] for term in terms.tolist()], sample.df[terms]
    both = sample.shared_holders(terms)
    jaccard = both / (df + df[:, np.newaxis] - both)
    leads = sample.sum_by_term(sample.place < LEADING_PLACES)[terms] / df
    found, all_keys = {}, f" {' | '.join(sample.keys)} "
    for row, key in enumerate(keys):
        near = [keys[at] for at in np.flatnonzero(jaccard[row] >= TOGETHER).tolist()]
        others = [one for one in near if one not in key and key not in one]
        share = f"in {df[row] / sample.hits:.0%} of the documents"
        if df[row] > BOILERPLATE * sample.hits:
            found[key] = share
        elif (
            len(others) + 1 >= TEMPLATE_KEYS
            and leads[row] < LEADING_SHARE
            and all_keys.count(f" {key} ") <= LONGER_KEYS
        ):
            found[key] = f"{share}, mostly with {others[0]!r} and {others[1]!r}"
    return found


def _spellings(
    sample: Sample, languages: dict[int, str | None]
) -> Iterator[tuple[Sequence[int], str]]:
    groups = defaultdict(list)
    phrases = [_with_singular_head(sample.keys[term], its) for term, its in languages.items()]
    for term, letters in zip(languages, _letters(phrases), strict=False):
        groups[letters].append(term)
    several = [
        terms[:MAX_MERGED_KEYS]
        for letters, terms in groups.items()
        if len(terms) > 1 and len(letters) >= MIN_LETTERS and sample.df[terms[1]] >= MIN_HOLDERS
    ]
    # A merge gains the documents of the lesser spellings.
    for terms in sorted(several, key=lambda terms: -sample.df[terms[1:]].sum()):
        yield terms, f"spellings, in {' and '.join(map(str, sample.df[terms]))} sampled documents"


def _with_singular_head(key: str, language: str | None) -> str:
    """A single word's plural is left alone: "arms" are not an "arm"."""
    modifiers, _, last = key.rpartition(" ")
    return f"{modifiers} {singular(last, language)}" if modifiers else key


def _letters(phrases: list[str]) -> list[str]:
    """For each phrase, what its spellings have in common."""
    text = "\n".join(phrase.replace("\n", " ") for phrase in phrases)
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return _JOINTS.sub("", text).split("\n")


def _acronyms(
    sample: Sample, languages: dict[int, str | None]
) -> Iterator[tuple[Sequence[int], str]]:
    """Each acronym with the one phrase that it most often stands beside."""
    long_forms = defaultdict(list)
    for term, language in languages.items():
        if " " in sample.keys[term] and sample.df[term] >= ACRONYM_DOCUMENTS:
            words = wording(sample.keys[term], language)
            for acronym in words.acronyms - words.stems:
                long_forms[acronym].append(term)
    for term in languages:
        key = sample.keys[term]
        if key not in long_forms or not sample.first_label(key).isupper():
            continue
        terms = np.array([term, *long_forms[key][:MAX_COMPARED_KEYS]])
        shared = sample.shared_holders(terms)[0, 1:]
        phrase, together = int(terms[1 + shared.argmax()]), int(shared.max())
        rarer, commoner = sorted((term, phrase), key=sample.df.__getitem__)
        if together >= max(ACRONYM_DOCUMENTS, ACRONYM_SHARE * sample.df[rarer]):
            yield (commoner, rarer), f"an acronym, with its phrase in {together} sampled documents"
