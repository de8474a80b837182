"""The table of a language of the general profile: each common form, its lemma and its traits."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np
import Stemmer
from simplemma.strategies import DefaultDictionaryFactory

from es_kw.languages import profile_for, tables, words
from es_kw.languages.profile import Profile
from scripts.tables.frequencies import FACTS, in_cyrillic, zipfs

MOST_FORMS = 160_000
LEAST_EXAMPLES, LEAST_AGREEMENT = 8, 0.55  # For a rule about an ending.
# In tenths of a Zipf unit.
RULE_ZIPF = 40  # Commoner words are too irregular to learn rules from.
PARTICLE_ZIPF = 47  # A word as common as this that is never inflected is no noun.
TURKISH_SUFFIX = re.compile("l[ae]r|n?[dt][ae]n?|n?[ıiuü]n|[nsy][ıiuü]|[ny][ae]|yl[ae]")

Traits = dict[str, int]
NOUN: Traits = {"noun": 100}
VERB: Traits = {"finite": 50, "adverb": 50}  # The tagger lets no neighbour make this a noun.
ADVERB: Traits = {"adverb": 100}
ADJECTIVE: Traits = {"adjective": 100}
LATE_ADJECTIVE: Traits = {"noun": 30, "adjective": 70}  # It may end a phrase.


class Entry(NamedTuple):
    lemma: str
    traits: Traits
    form: str | None = None  # Without its proclitic.


Entries = dict[str, Entry]


def build_general(profile: Profile) -> None:
    frequencies, entries = _read(profile)
    totals: Counter[str] = Counter()
    for word, entry in entries.items():
        totals[entry.lemma] += 10 ** (frequencies.get(word, 0) / 10)
    rules = {} if profile.joined_articles else _ending_rules(entries, frequencies)
    for word, entry in entries.items():
        zipf = round(10 * math.log10(totals[entry.lemma]))
        entries[word] = entry._replace(traits=entry.traits | {"zipf": zipf})
    entries |= rules
    for entry in list(entries.values()):
        for word in filter(None, (entry.lemma, entry.form)):
            entries.setdefault(
                word, Entry(entry.lemma, entry.traits | {"cases": 0, "proclitic": 0})
            )
    _save(profile.code, entries, frequencies)


def _read(profile: Profile) -> tuple[dict[str, int], Entries]:
    if profile.code == "sr":
        frequencies, entries = _read(profile_for("hr"))
        return {in_cyrillic(word): zipf for word, zipf in frequencies.items()}, {
            in_cyrillic(word): Entry(in_cyrillic(entry.lemma), entry.traits)
            for word, entry in entries.items()
        }
    facts, folding = FACTS[profile.code], str.maketrans(dict(profile.folded_letters))
    is_word = re.compile(f"[{profile.scripts[0].characters}][{profile.scripts[0].characters}']*")
    frequencies: dict[str, int] = {}
    for word, zipf in islice(zipfs(profile.code).items(), MOST_FORMS):
        if is_word.fullmatch(word) and not (profile.has_suffix_apostrophe and "'" in word):
            frequencies.setdefault(word.translate(folding), zipf)
    if profile.code == "ru":
        from scripts.tables.russian_words import russian_entries

        entries = russian_entries(frequencies)
    elif profile.code == "ar":
        entries = {word: _arabic_entry(word, frequencies, profile) for word in frequencies}
    else:
        entries = _entries_by_paradigm(profile, facts, frequencies)
    _mark_listed(entries, facts)
    return frequencies, entries


def _mark_listed(entries: Entries, facts: dict[str, str]) -> None:
    kinds = {
        word: words.KINDS_BY_NAME[name.upper()]
        for name in ("stop", "preposition", "conjunction", "link")
        for word in facts.get(name, "").split()
    }
    times = set(facts["time"].split())
    for word, entry in entries.items():
        if kind := kinds.get(entry.form or entry.lemma, kinds.get(entry.lemma)):
            entries[word] = Entry(word, {"kind": kind if kind != words.LINK else words.STOP})
        elif entry.lemma in times:
            entries[word] = entry._replace(traits=entry.traits | {"time": 100})
    entries |= {word: Entry(word, {"kind": kind}) for word, kind in kinds.items()}


def _entries_by_paradigm(
    profile: Profile, facts: dict[str, str], frequencies: dict[str, int]
) -> Entries:
    """A lemma's part of speech shows in the forms that it has."""
    lemma_of = _lemmatizer(profile, facts, frequencies)
    paradigms, unknown = defaultdict(list), []
    for word in frequencies:
        if lemma := lemma_of(word):
            paradigms[lemma].append(word)
        else:
            unknown.append(word)
    verb, adjective = (re.compile(facts.get(name, "(?!)")) for name in ("verb", "adjective"))
    adverb, feminine, neuter = (
        re.compile(rf"\S{{2,}}(?:{facts.get(name, '(?!)')})")
        for name in ("adverb", "feminine", "neuter")
    )
    inflects = bool(facts.get("lemmas", True)) and profile.code != "hi"
    entries: Entries = {}
    for spelled, forms in [*paradigms.items(), *((word, [word]) for word in unknown)]:
        lemma = spelled.lower()
        paradigm = f"{lemma}: {' '.join(forms)} "
        if lemma != spelled:
            traits = NOUN | {"proper": 100}
        elif verb.match(paradigm):
            traits = VERB
        elif adjective.match(paradigm):
            traits = LATE_ADJECTIVE if profile.adjectives_follow else ADJECTIVE
        elif inflects and len(forms) == 1 and frequencies[forms[0]] >= PARTICLE_ZIPF:
            traits = ADVERB
        else:
            traits = NOUN
        if traits.get("noun") == 100 and "feminine" in facts:
            gender = words.NEUTER if neuter.fullmatch(lemma) else words.MASCULINE
            traits = traits | {"gender": words.FEMININE if feminine.fullmatch(lemma) else gender}
        for word in forms:
            # An inflected noun may end like an adverb by chance.
            is_doubtful = not inflects or word == lemma or traits.get("noun") != 100
            if is_doubtful and lemma == spelled and adverb.fullmatch(word):
                entries[word] = Entry(word, ADVERB)
            elif word == lemma and "gender" in traits:
                entries[word] = Entry(lemma, traits | {"cases": words.NOMINATIVE})
            elif "genitive" in facts and word != lemma and traits.get("noun") == 100:
                is_genitive = re.search(f"(?:{facts['genitive']})$", word)
                case = words.GENITIVE if is_genitive else words.LOCATIVE
                entries[word] = Entry(lemma, traits | {"cases": case})
            else:
                entries[word] = Entry(lemma, traits)
    # The rules for endings and compounds do better on the rarer words that the dictionary lacks.
    for word in unknown:
        if frequencies[word] < RULE_ZIPF and entries[word].traits.get("noun") == 100:
            del entries[word]
    return entries


def _lemmatizer(
    profile: Profile, facts: dict[str, str], frequencies: dict[str, int]
) -> Callable[[str], str | None]:
    """A name's lemma has a capital."""
    if profile.code == "id":
        return lambda word: base if (base := word.removesuffix("nya")) in frequencies else word
    if not (source := facts.get("lemmas", profile.code)):
        return _turkish_lemmatizer(frequencies)
    dictionary = DefaultDictionaryFactory().get_dictionary(source)

    def lemma_of(word: str) -> str | None:
        lemma = dictionary.get(word) or dictionary.get(word.capitalize())
        return lemma if lemma and " " not in lemma and lemma[0].isalpha() else None

    return lemma_of


def _turkish_lemmatizer(frequencies: dict[str, int]) -> Callable[[str], str]:
    """The shortest common word that has the same stem and starts the form."""
    stem = Stemmer.Stemmer("turkish").stemWord
    groups = defaultdict(list)
    for word in frequencies:
        groups[stem(word)].append(word)

    def lemma_of(word: str) -> str:
        # The last letter may change before a suffix: "kitap", "kitabı".
        bases = (
            one
            for one in groups[stem(word)]
            if len(one) > 2 and len(one) < len(word) and word.startswith(one[:-1])
            if word.startswith(one) or one[-1] in "pçtk"
            if frequencies[one] >= frequencies[word] - 4
        )
        base = min(bases, key=len, default=None)
        if not base:  # The stemmer misses many, so try a commoner word without one suffix.
            cuts = (cut for cut in range(2, len(word)) if TURKISH_SUFFIX.fullmatch(word, cut))
            commoner = (cut for cut in cuts if frequencies.get(word[:cut], 0) > frequencies[word])
            base = word[: max(commoner, default=0)]
        return lemma_of(base) if base else word

    return lemma_of


def _arabic_entry(word: str, frequencies: dict[str, int], profile: Profile) -> Entry:
    """The lemma is the word without what is joined to its front. Only a nominal has an article."""

    def zipf(one: str) -> int:
        return frequencies.get(one, 0)

    article, form, proclitic = profile.joined_articles[-1], word, 0
    start = next((one for one in profile.joined_articles if word.startswith(one)), "")
    takes_article = zipf(article + word) > zipf(word) - 10
    if start and not takes_article and zipf(article + word[len(start) :]) >= zipf(word):
        form = article + word[len(start) :]
        proclitic = len(start.removesuffix(article))
    elif word[0] in "وبلف" and len(word) > 2 and not takes_article:
        proclitic = int(zipf(word[1:]) > zipf(word) + (0 if word[0] == "و" else 5))
        form = word[proclitic:]
    is_definite = form.startswith(article) and len(form) > len(article) + 2
    lemma = form.removeprefix(article) if is_definite and zipf(form[len(article) :]) else form
    if is_definite or zipf(article + form) > max(zipf(form) - 12, 0):
        traits = LATE_ADJECTIVE if lemma.endswith(("ي", "ية")) else NOUN
    elif re.fullmatch("س?[يتن].{2,}|.{2,}(ت|وا|ها|هم|نا|كم)|.{3,}[اه]", form):
        traits = VERB  # Or an adverb, or a noun with its owner.
    else:
        traits = {"noun": 50, "finite": 50}  # A name or a verb in the past.
    return Entry(lemma, traits | {"proclitic": proclitic}, form)


def _ending_rules(entries: Entries, frequencies: dict[str, int]) -> Entries:
    """For each ending, what most of the rarer words that have it are."""
    found: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    examples: dict[tuple[str, str, int], Traits] = {}
    for word, (lemma, traits, _) in entries.items():
        if frequencies.get(word, RULE_ZIPF) >= RULE_ZIPF or "kind" in traits:
            continue
        mark = tables.NAME_ENDING if traits.get("proper") else tables.WORD_ENDING
        for cut in (len(word) - length for length in tables.ENDING_LENGTHS):
            if cut >= 2:
                rule = lemma[cut:] if lemma.startswith(word[:cut]) else "", traits.get("noun", 0)
                found[mark + word[cut:]][rule] += 1
                examples[mark + word[cut:], *rule] = traits
    rules = {}
    for ending, counts in found.items():
        [(rule, count)] = counts.most_common(1)
        if count >= LEAST_EXAMPLES:
            traits = examples[ending, *rule] | {"time": 0}
            is_sure = count >= LEAST_AGREEMENT * counts.total() and (rule[0] or not rule[1])
            if is_sure:
                rules[ending] = Entry(tables.LEMMA_ENDING + (rule[0] or ending[1:]), traits)
    return rules


def _save(lang: str, entries: Entries, frequencies: dict[str, int]) -> None:
    """A lemma or a form is stored as how many rows away it is, which compresses well."""
    ordered = sorted(entries)
    rows = {word: row for row, word in enumerate(ordered)}
    np.savez_compressed(
        tables.DATA / f"{lang}.npz",
        words=tables.pack_strings(ordered),
        **tables.pack_traits([words.traits_row(**entries[word].traits) for word in ordered]),
        lemmas=np.array([rows[entries[word].lemma] - rows[word] for word in ordered], np.int32),
        forms=np.array([rows[entries[w].form or w] - rows[w] for w in ordered], np.int32),
        frequencies=np.array([frequencies.get(word, 0) for word in ordered], np.uint8),
    )
    print(f"{lang}: {len(ordered):,} rows", flush=True)
