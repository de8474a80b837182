"""The tables that tell apart the languages of one script. es_kw/text/common_words.py reads them."""

import math
import random
import re
import tomllib
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from simplemma.strategies import DefaultDictionaryFactory

from es_kw.jit import Array
from es_kw.languages import DEFAULT, PROFILES
from es_kw.languages.scripts import ARABIC, LATIN, Script
from es_kw.languages.tables import DATA, pack_strings
from es_kw.text.common_words import RUN_MARK, UNKNOWN_WORD
from scripts.tables.frequencies import zipfs
from scripts.tables.spelling_model import SpellingModel

SPACED = {one.code: one.scripts[0] for one in PROFILES if not one.segmentation}
# Languages that es-kw must recognise in order to leave them alone. wordfreq has the first four.
MISSING = {"fil": LATIN, "vi": LATIN, "fa": ARABIC, "ur": ARABIC}
with Path(__file__).with_name("missing_languages.toml").open("rb") as _file:
    SKETCHED: dict[str, dict[str, Any]] = tomllib.load(_file)
ANY_OTHER = "other"
# wordfreq has folded these spellings away. Each is a pattern and its substitute.
FOLDED_SPELLINGS = {
    "de": [("(?<=[aeiouäöü])ss(?=e|t|$)", "ß")],
    "ro": [("ș", "ş"), ("ț", "ţ")],
    "ar": [("^ال(?=.{,2}$)", "الـ")],
}

SMALL_TABLE_LANGUAGES = (DEFAULT.code, "fr", "de", "es", "pt", "it", "nl")

# How many of each language's commonest words and runs of letters get a row.
WORDS, RUNS = 4000, 3000
SMALL_WORDS, SMALL_ENGLISH_WORDS, SMALL_RUNS = 300, 15_000, 5000  # In the small table.
# Close relatives share their common words, so it takes rarer ones to tell them apart.
MORE_WORDS = dict.fromkeys(("en", "da", "no", "sl", "hr", "cs", "sk", "bg", "mk", "ru"), 20_000)
SPELLED_WORDS = 30_000  # A spelling model learns from this many words of a language,
POOLED_WORDS = 2000  # and that of "any other language" from this many of each.

# In tenths of a Zipf unit.
CERTAIN_ZIPF = 90
RARE_ZIPF = 25  # Words that are no commoner than this are all stored as UNLISTED_ZIPF.
UNLISTED_ZIPF = 13
FUNCTION_ZIPF = 54
FIRST_LISTED_ZIPF = 75  # A sketch's later words are rarer, by Zipf's law.
DICTIONARY_ZIPF = 38  # For a word that is known to exist, and no more.
BORROWED_PENALTY = 4  # For a word that a sketch takes from a relative.
ZIPF_STEP = 2  # Coarser numbers compress better.

RAREST_RUN = 1e-6
OTHER_UNSEEN_LETTER = 3e-3  # Letters that no known language has are at home in "any other".
LEAST_UNKNOWN_SHARE = 0.1  # Users' texts have more jargon than wordfreq's.
SKETCH_UNKNOWN_SHARE = 0.5  # Of a sketched language's running words, those that have no row.


class Candidate(NamedTuple):
    zipfs: dict[str, int]  # The commonest word first.
    spelled: list[str]  # The words that its spelling is learnt from.
    listed: int  # How many of its first words get a row.
    is_sketch: bool


def _as_zipf(share: float) -> float:
    return CERTAIN_ZIPF + 10 * math.log10(share)


def _is_word_in(script: Script) -> Callable[[str], object]:
    return re.compile(f"[{script.characters}]+").fullmatch


def _counted(code: str, script: Script, english: dict[str, int]) -> Candidate:
    is_word = _is_word_in(script)
    own = {word: zipf for word, zipf in zipfs(code).items() if zipf > RARE_ZIPF and is_word(word)}
    if code in FOLDED_SPELLINGS:
        unfolded = {_respelled(word, FOLDED_SPELLINGS[code]): zipf for word, zipf in own.items()}
        own = dict(sorted((unfolded | own).items(), key=lambda entry: -entry[1]))
    # Each list holds English words too, which would blur the language's spelling.
    native = (word for word in own if code == DEFAULT.code or english.get(word, 0) < own[word])
    return Candidate(own, [*islice(native, SPELLED_WORDS)], MORE_WORDS.get(code, WORDS), False)


def _sketched(code: str, script: Script, counted: dict[str, Candidate]) -> Candidate:
    facts = SKETCHED[code]
    listed = facts["words"].split()
    own = {word: round(FIRST_LISTED_ZIPF - 8 * math.log10(at)) for at, word in enumerate(listed, 1)}
    borrowed: dict[str, int] = {}
    for relative in map(counted.__getitem__, facts.get("like", ())):
        for word in relative.spelled:
            if (zipf := relative.zipfs[word] - BORROWED_PENALTY) < FUNCTION_ZIPF - BORROWED_PENALTY:
                respelled = _respelled(word, facts.get("respelled", ()))
                borrowed[respelled] = max(zipf, borrowed.get(respelled, 0))
    if facts.get("dictionary"):
        forms = filter(_is_word_in(script), DefaultDictionaryFactory().get_dictionary(code))
        borrowed = {form: borrowed.get(form, DICTIONARY_ZIPF) for form in forms if form.islower()}
    spelled = listed + _sample(borrowed, SPELLED_WORDS)
    rest = {word: zipf for word, zipf in borrowed.items() if word not in own}
    return Candidate(own | rest, spelled, len(own), True)


def _respelled(word: str, replacements: Iterable[tuple[str, str]]) -> str:
    for pattern, substitute in replacements:
        word = re.sub(pattern, substitute, word)
    return word


def _sample(words: Iterable[str], most: int) -> list[str]:
    """Short words are favoured, since a dictionary is full of long forms that nobody writes."""
    chance = random.Random(0).expovariate
    return sorted(sorted(words), key=lambda word: chance(1) * 1.5 ** len(word))[:most]


class Languages:
    """The candidates of one script, with "any other language" last."""

    def __init__(self, script: Script) -> None:
        english = zipfs(DEFAULT.code)
        codes = [code for code, own in (SPACED | MISSING).items() if own == script]
        found = {code: _counted(code, script, english) for code in codes}
        for code, facts in SKETCHED.items():
            if facts["script"] == script.name:
                found[code] = _sketched(code, script, found)
        pool = SpellingModel(w for one in found.values() for w in one.spelled[:POOLED_WORDS])
        self.models = {
            code: SpellingModel(one.spelled, pool if one.is_sketch else None)
            for code, one in found.items()
        } | {ANY_OTHER: pool}
        self.candidates = found | {ANY_OTHER: Candidate({}, [], 0, True)}

    def words(self, count: Callable[[str], int]) -> list[str]:
        listed = (islice(one.zipfs, count(code)) for code, one in self.candidates.items())
        return sorted({word for words in listed for word in words})

    def runs(self, count: Callable[[str], int]) -> list[str]:
        listed = (model.runs.most_common(count(code)) for code, model in self.models.items())
        return sorted({run for runs in listed for run, _ in runs})

    def word_zipfs(self, code: str, words: list[str]) -> list[float]:
        known = self.candidates[code].zipfs
        if not self.candidates[code].is_sketch:
            return [known.get(word, RARE_ZIPF) for word in words]
        chance = self.models[code].word_chance
        return [
            max(known.get(word, RARE_ZIPF), _as_zipf(SKETCH_UNKNOWN_SHARE * chance(word)))
            for word in words
        ]

    def run_zipfs(self, code: str, runs: list[str]) -> list[float]:
        """First comes that of a letter that has no row."""
        unseen = OTHER_UNSEEN_LETTER if code == ANY_OTHER else RAREST_RUN
        chances = [unseen, *map(self.models[code].chance, runs)]
        return [_as_zipf(max(chance, RAREST_RUN)) for chance in chances]

    def unknown_zipf(self, code: str, words: list[str]) -> float:
        """How often the language's words are none of these."""
        known, _, _, is_sketch = self.candidates[code]
        if is_sketch:
            return _as_zipf(SKETCH_UNKNOWN_SHARE)
        shares = (10 ** ((known.get(word, 0) - CERTAIN_ZIPF) / 10) for word in words)
        return _as_zipf(max(1 - sum(shares), LEAST_UNKNOWN_SHARE))

    def columns(self, codes: Iterable[str], words: list[str], runs: list[str]) -> Array:
        found = []
        for code in codes:
            unknown = self.unknown_zipf(code, words)
            found.append([*self.word_zipfs(code, words), unknown, *self.run_zipfs(code, runs)])
        return np.array(found).round().astype(np.uint8)


def _save(name: str, codes: list[str], words: list[str], runs: list[str], columns: Array) -> None:
    rows = [*words, UNKNOWN_WORD, *(RUN_MARK + run for run in ("", *runs))]
    of_words = columns[:, : len(words)]
    of_words[:] = np.where(of_words > RARE_ZIPF, of_words - of_words % ZIPF_STEP, UNLISTED_ZIPF)
    np.savez_compressed(
        DATA / f"{name}.npz", languages=pack_strings(codes), words=pack_strings(rows), zipfs=columns
    )


def _save_full(script: Script, languages: Languages) -> None:
    codes, runs = [*languages.candidates], languages.runs(lambda _: RUNS)
    words = languages.words(lambda code: languages.candidates[code].listed)
    _save(f"words_{script.name.lower()}", codes, words, runs, languages.columns(codes, words, runs))


def _save_small(languages: Languages) -> None:
    """In its last column, a word is as common as in the likeliest of the remaining languages."""
    codes = [*SMALL_TABLE_LANGUAGES, ANY_OTHER]
    words = languages.words(lambda code: SMALL_ENGLISH_WORDS if code == codes[0] else SMALL_WORDS)
    runs = languages.runs(lambda code: SMALL_RUNS if code in codes else 0)
    columns = languages.columns(codes, words, runs)
    rest = [one.zipfs for code, one in languages.candidates.items() if code not in codes]
    columns[-1, : len(words)] = [max(one.get(word, RARE_ZIPF) for one in rest) for word in words]
    # In English, a single letter is a variable or an initial, and not a sign of Polish.
    letters = np.flatnonzero([len(word) == 1 for word in words])
    columns[:, letters] = columns[0, letters]
    _save("common_words", codes, words, runs, columns)


def build_common_words() -> None:
    for script in dict.fromkeys(SPACED.values()):
        languages = Languages(script)
        _save_full(script, languages)
        if script in DEFAULT.scripts:
            _save_small(languages)
