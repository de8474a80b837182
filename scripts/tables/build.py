"""Build the word tables in es_kw/languages/data. Their sources are credited in the NOTICE there."""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np
import simplemma

from es_kw.languages import PROFILES, lexicon, profile_for, words
from es_kw.languages.tables import DATA, pack_traits
from es_kw.languages.tables import pack_strings as strings
from scripts.tables.english_words import EnglishWords, head_place
from scripts.tables.european_words import EuropeanWords
from scripts.tables.frequencies import zipfs
from scripts.tables.general_words import build_general
from scripts.tables.recognition import RECOGNITION_TABLES
from scripts.tables.spelling_variants import (
    accent_variants,
    american_spellings,
    compound_spellings,
    english_accents,
)
from scripts.tables.wordnet import WordNet

Rows = dict[str, list[int]]

SPECIAL_ROWS = {
    lexicon.NAME_ROW: words.traits_row(noun=100, proper=100, acronym=1),
    lexicon.NUMBER_ROW: words.traits_row(kind=words.NUMBER),
    lexicon.LETTER_ROW: words.traits_row(kind=words.LETTER, noun=100, zipf=50),
    lexicon.STOP_ROW: words.traits_row(kind=words.STOP),
    lexicon.ENDING: words.traits_row(noun=100),
}


def common_words(lang: str, least_zipf: int) -> dict[str, int]:
    found = {word: zipf for word, zipf in zipfs(lang).items() if zipf >= least_zipf}
    if lang == "de":
        # wordfreq folds case, and with it ß.
        for word, zipf in list(found.items()):
            spellings = {word.replace("ss", "ß"), "ß".join(word.rsplit("ss", 1))} - {word}
            found |= {one: zipf for one in sorted(spellings) if simplemma.is_known(one, lang)}
    is_cut = profile_for(lang).segmentation is not None
    return {w: zipf for w, zipf in found.items() if w.isalpha() and (len(w) > 1 or is_cut)}


def ending_rows(rows: Rows) -> Rows:
    """For each common ending, the mean parts of speech of the rarer words that have it."""
    columns = [words.TRAIT_NAMES.index(name) for name in (*words.PARTS_OF_SPEECH, "plural")]
    kept = np.isin(np.arange(len(words.TRAIT_NAMES)), columns)
    by_ending = defaultdict(list)
    for word, row in rows.items():
        if len(word) > 5 and row[words.TRAIT_NAMES.index("zipf")] < 35:
            by_ending[lexicon.ENDING + word[-lexicon.ENDING_LETTERS :]].append(row)
    return {
        ending: (np.mean(found, axis=0).round() * kept).astype(int).tolist()
        for ending, found in by_ending.items()
        if len(found) >= 20
    }


def save(lang: str, rows: Rows, singulars: dict[str, str], respellings: dict[str, str]) -> None:
    """A variant takes the traits of its usual spelling, and the singular."""
    respellings = {old: respellings.get(new, new) for old, new in sorted(respellings.items())}
    rows |= {old: rows[new] for old, new in respellings.items() if new in rows and old.isalpha()}
    singulars = singulars | {old: singulars.get(new, new) for old, new in respellings.items()}
    singulars = {old: respellings.get(new, new) for old, new in sorted(singulars.items())}
    plurals = [word for word, base in singulars.items() if base != word or word in respellings]
    rows = dict(sorted((rows | SPECIAL_ROWS).items()))
    np.savez_compressed(
        DATA / f"{lang}.npz",
        words=strings(rows),
        **pack_traits(list(rows.values())),
        plurals=strings(plurals),
        singulars=strings(singulars[word] for word in plurals),
        variants=strings(respellings),
        respellings=strings(respellings.values()),
    )
    print(f"{lang}: {len(rows):,} words, {len(plurals):,} plurals, {len(respellings):,} variants")


def build_english(wordnet: WordNet) -> None:
    english = EnglishWords(wordnet)
    vocabulary = common_words("en", 15)
    listed = {word: zipf for word, zipf in vocabulary.items() if english.is_listed(word)}
    rows = {w: words.traits_row(zipf=zipf, **english.traits(w)) for w, zipf in listed.items()}
    endings = ending_rows(rows)
    for word, zipf in vocabulary.items():
        if word not in listed and zipf >= 23:
            traits = english.traits(word)
            guess = endings.get(lexicon.ENDING + word[-lexicon.ENDING_LETTERS :])
            if guess and not traits["proper"]:
                traits = dict(zip(words.TRAIT_NAMES, guess, strict=True))
            rows[word] = words.traits_row(**{**traits, "zipf": zipf})
    singulars = {word: english.singular(word) for word in rows}
    respellings = american_spellings(wordnet, vocabulary) | english_accents(vocabulary)
    respellings = {old: new for old, new in respellings.items() if old in rows or new in rows}
    plurals = {base: word for word, base in singulars.items() if word in (f"{base}s", f"{base}es")}
    joints = compound_spellings(wordnet)
    for (first, last), joint in joints.items():
        for ending in {last, plurals.get(last, last)}:
            usual = first + joint + ending
            if joint:
                usual = respellings.get(first, first) + joint + respellings.get(ending, ending)
            singulars[usual] = (
                usual.removesuffix(respellings.get(ending, ending)) + respellings.get(last, last)
                if joint
                else first + last
            )
            respellings[f"{first}-{ending}"] = usual
            if joint:
                respellings[first + ending] = usual
    save("en", rows | endings, singulars, respellings)
    save_compounds(english, joints, respellings)


def save_compounds(
    english: EnglishWords, joints: dict[tuple[str, str], str], respellings: dict[str, str]
) -> None:
    """Each phrase is stored as its words stand in a key."""

    def as_key(parts: list[str]) -> str:
        head = head_place(parts)
        parts[head] = english.singular(parts[head])
        return " ".join(respellings.get(part, part) for part in parts)

    compounds: dict[str, int] = {}
    # Where several phrases share a key, a common noun comes after a name and wins.
    for phrase, is_name in sorted(english.compounds().items(), key=lambda entry: not entry[1]):
        key = as_key(phrase.replace("'s ", " ").split())
        has_owner = phrase.split()[0].endswith("'s")
        owned = compounds.get(key, words.IS_POSSESSIVE) & words.IS_POSSESSIVE * has_owner
        compounds[key] = words.IS_NAME * is_name | owned
    for parts, joint in joints.items():
        if joint != " ":
            compounds[as_key(list(parts))] = words.IS_HYPHENATED if joint else words.IS_CLOSED
    compounds = dict(sorted(compounds.items()))
    flags = np.array(list(compounds.values()), np.uint8)
    np.savez_compressed(DATA / "compounds.npz", phrases=strings(compounds), flags=flags)


def build_european(lang: str) -> None:
    vocabulary = common_words(lang, 27)
    european = EuropeanWords(lang, list(common_words(lang, 20)))
    rows = {w: words.traits_row(zipf=zipf, **european.traits(w)) for w, zipf in vocabulary.items()}
    singulars = {word: european.singular(word) for word in rows}
    respellings = accent_variants(lang, vocabulary, european.is_word)
    if lang == "de":
        respellings |= european.sharp_s_variants(vocabulary)
    save(lang, rows | ending_rows(rows), singulars, respellings)


def build_segmented(lang: str) -> None:
    vocabulary = {w: zipf for w, zipf in common_words(lang, 27).items() if not w.isascii()}
    rows = {word: words.traits_row(zipf=zipf) for word, zipf in vocabulary.items()}
    save(lang, rows, {}, {})


@click.command(help=__doc__)
@click.option("--wordnet", type=Path, default="/usr/share/wordnet", show_default=True)
@click.argument("tables", nargs=-1)
def main(wordnet: Path, tables: tuple[str, ...]) -> None:
    for table in tables or (*(profile.code for profile in PROFILES), *RECOGNITION_TABLES):
        if table == "en":
            build_english(WordNet(wordnet))
        elif table in RECOGNITION_TABLES:
            RECOGNITION_TABLES[table]()
        elif profile_for(table).segmentation:
            build_segmented(table)
        elif profile_for(table).has_lemmas:
            build_general(profile_for(table))
        else:
            build_european(table)


if __name__ == "__main__":
    main()
