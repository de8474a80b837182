"""Build the word tables in es_kw/languages/data. Their sources are credited in the NOTICE there."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np
import stopwordsiso
from english_words import EnglishWords
from european_words import EuropeanWords
from function_words import CLOSED_CLASSES
from wordfreq import get_frequency_dict, top_n_list
from wordnet import WordNet

from es_kw.languages import lexicon, words
from es_kw.languages.tables import DATA, pack_traits
from es_kw.languages.tables import pack_strings as strings

Rows = dict[str, list[int]]

# Latin-script languages that es-kw must recognise in order to leave them alone.
OTHER_LANGUAGES = "ca cs da fi fil hu id is lt lv nb pl ro sh sk sl sv tr vi"
TELLTALE_WORDS = 800
SPECIAL_ROWS = {
    lexicon.NAME_ROW: words.traits_row(noun=100, proper=100, acronym=1),
    lexicon.NUMBER_ROW: words.traits_row(kind=words.NUMBER),
    lexicon.LETTER_ROW: words.traits_row(kind=words.LETTER, noun=100, zipf=50),
    lexicon.STOP_ROW: words.traits_row(kind=words.STOP),
    lexicon.ENDING: words.traits_row(noun=100),
}


def zipfs(lang: str) -> dict[str, int]:
    frequencies = get_frequency_dict(lang)
    return {word: round(10 * (np.log10(share) + 9)) for word, share in frequencies.items()}


def common_words(lang: str, least_zipf: int) -> dict[str, int]:
    found = {word: zipf for word, zipf in zipfs(lang).items() if zipf >= least_zipf}
    if lang == "de":
        # wordfreq folds case, and with it ß.
        found |= {word.replace("ss", "ß"): zipf for word, zipf in found.items() if "ss" in word}
    return {w: zipf for w, zipf in found.items() if w.isalpha() and (len(w) > 1 or lang == "ja")}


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


def save(lang: str, rows: Rows, singulars: dict[str, str], stop_words: Iterable[str] = ()) -> None:
    kinds = dict.fromkeys(sorted(stop_words), words.STOP_UNLESS_NAME)
    for kind, members in CLOSED_CLASSES.get(lang, {}).items():
        kinds |= dict.fromkeys(members.split(), kind)
    frequency = zipfs(lang)
    for word, kind in kinds.items():
        noun = 100 * (kind in (words.STOP_UNLESS_NAME, words.DATE_IF_CAPITALISED))
        rows[word] = words.traits_row(kind=kind, zipf=frequency.get(word, 0), noun=noun)
    rows = dict(sorted((rows | SPECIAL_ROWS).items()))
    plurals = sorted(w for w, base in singulars.items() if base != w and w not in kinds)
    np.savez_compressed(
        DATA / f"{lang}.npz",
        words=strings(rows),
        **pack_traits(list(rows.values())),
        plurals=strings(plurals),
        singulars=strings(singulars[word] for word in plurals),
    )
    print(f"{lang}: {len(rows):,} words, {len(plurals):,} plurals")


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
    save("en", rows | endings, {word: english.singular(word) for word in rows})

    def with_singular_head(phrase: str) -> str:
        parts = phrase.split()
        head = parts.index("of", 1) - 1 if "of" in parts[1:] else -1
        parts[head] = english.singular(parts[head])
        return " ".join(parts)

    # Where a name and a common noun share a singular, the common noun is listed last and wins.
    by_kind = sorted(english.compounds().items(), key=lambda entry: not entry[1])
    compounds = dict(sorted({with_singular_head(p): named for p, named in by_kind}.items()))
    np.savez_compressed(
        DATA / "compounds.npz", phrases=strings(compounds), is_name=list(compounds.values())
    )


def build_european(lang: str) -> None:
    vocabulary = common_words(lang, 27)
    european = EuropeanWords(lang, list(common_words(lang, 20)))
    rows = {w: words.traits_row(zipf=zipf, **european.traits(w)) for w, zipf in vocabulary.items()}
    singulars = {word: european.singular(word) for word in rows}
    save(lang, rows | ending_rows(rows), singulars, european.stop_words())


def build_japanese() -> None:
    vocabulary = {w: zipf for w, zipf in common_words("ja", 27).items() if not w.isascii()}
    rows = {word: words.traits_row(zipf=zipf) for word, zipf in vocabulary.items()}

    save("ja", rows, {}, stopwordsiso.stopwords("ja"))


def build_telltales() -> None:
    """Each language's commonest words, with their frequency in every language."""
    languages = [*CLOSED_CLASSES, *OTHER_LANGUAGES.split()]
    common = {word for lang in languages for word in top_n_list(lang, TELLTALE_WORDS)}
    telltales = sorted(word for word in common if word.isalpha() and len(word) > 1)
    columns = [[table.get(word, 0) for word in telltales] for table in map(zipfs, languages)]
    np.savez_compressed(
        DATA / "common_words.npz",
        languages=strings(languages),
        scripts=strings(["Latin"] * len(languages)),
        words=strings(telltales),
        zipfs=np.array(columns, np.uint8),
    )


@click.command(help=__doc__)
@click.option("--wordnet", type=Path, default="/usr/share/wordnet", show_default=True)
@click.argument("tables", nargs=-1)
def main(wordnet: Path, tables: tuple[str, ...]) -> None:
    for table in tables or (*CLOSED_CLASSES, "ja", "telltales"):
        if table == "en":
            build_english(WordNet(wordnet))
        elif table == "ja":
            build_japanese()
        elif table == "telltales":
            build_telltales()
        else:
            build_european(table)


if __name__ == "__main__":
    main()
