"""From a key of the general profile back to the forms that it takes in running text."""

from itertools import product

from es_kw.languages import words
from es_kw.languages.lemmas import LemmaTable
from es_kw.languages.profile import Profile

_MOST_FORMS, _MOST_PHRASES = 24, 12  # One clause finds all forms, but each phrase needs its own.
_FORMS_PER_WORD, _MOST_INFLECTED = 12, 3
_CASES, _GENDER, _ADJECTIVE = map(words.TRAIT_NAMES.index, ("cases", "gender", "adjective"))
_NUMBERS = words.IN_SINGULAR | words.IN_PLURAL
_MOSTLY = 50  # Percent of a word's uses.


def declined(key: str, table: LemmaTable, profile: Profile) -> list[str]:
    """The head in each of its forms, with the adjectives that may agree. The commonest first."""
    parts = key.split() or [key]
    is_adjective = [traits[_ADJECTIVE] > _MOSTLY for traits in _traits(parts, table)]
    head = len(parts) - 1
    if profile.head_comes_first and not all(is_adjective):
        head = is_adjective.index(False)
    places = [head, *(at for at in range(len(parts)) if at != head and is_adjective[at])]
    if not all(is_adjective[head + 1 :]):
        places = [at for at in places if at <= head]
    choices = [[part] for part in parts]
    for at in places[:_MOST_INFLECTED]:
        lemma = table.singular(parts[at])
        forms = list(dict.fromkeys([parts[at], lemma, *table.other_forms(lemma)]))
        choices[at] = forms[: _FORMS_PER_WORD if parts[1:] else _MOST_FORMS]
    if not parts[1:]:
        return choices[0]
    every = [form for forms in choices for form in forms]
    traits = dict(zip(every, _traits(every, table), strict=True))
    phrases = [
        phrase
        for phrase in product(*choices)
        if not profile.knows_genders
        or all(_agree(traits[phrase[at]], traits[phrase[head]]) for at in places[1:])
    ]
    zipfs = {form: table.form_zipf(form) for form in every}
    phrases.sort(key=lambda one: -sum(zipfs[form] + _likeness(form, one[head]) for form in one))
    return list(dict.fromkeys([key, *map(" ".join, phrases)]))[:_MOST_PHRASES]


def _traits(forms: list[str], table: LemmaTable) -> list[list[int]]:
    described = table.describe("\n".join(forms), words.ordinary_contexts(len(forms)))
    rows: list[list[int]] = described.traits.tolist()
    return rows


def _agree(adjective: list[int], noun: list[int]) -> bool:
    shared = adjective[_CASES] & noun[_CASES]
    is_alike = (adjective[_GENDER] == words.FEMININE) == (noun[_GENDER] == words.FEMININE)
    has_number = shared & words.IN_PLURAL or (shared & words.IN_SINGULAR and is_alike)
    return not noun[_CASES] or bool(shared & ~_NUMBERS and has_number)


def _likeness(form: str, head: str) -> float:
    """Words that agree often rhyme."""
    return 0.5 * (form[-1:] == head[-1:])
