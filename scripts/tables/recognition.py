"""The tables that tell languages apart."""

import gzip
import math
import re
import zlib
from collections import Counter

import msgspec
import numpy as np
from wordfreq.util import data_path

from es_kw.languages import PROFILES, words
from es_kw.languages.scripts import HAN
from es_kw.languages.tables import DATA, read_strings, read_traits
from es_kw.languages.tables import pack_strings as strings
from scripts.tables.common_words import build_common_words
from scripts.tables.frequencies import zipfs

RAREST_LETTER = 1e-4  # As a share of the letters of a language's table.
# In tenths of a Zipf unit.
INDEXED_ZIPF = 30
HAN_PAIR_ZIPF, RAREST_HAN_ZIPF = 35, 25


def build_lemma_index() -> None:
    """Which languages of the general profile have each common lemma, by its checksum."""
    codes, found = [one.code for one in PROFILES if one.has_lemmas], []
    alphabets = []
    for number, code in enumerate(codes):
        with np.load(DATA / f"{code}.npz") as table:
            traits = dict(zip(words.TRAIT_NAMES, read_traits(table).T, strict=True))
            known = read_strings(table["words"])
            is_noun = (traits["noun"] > 50) & (table["lemmas"] == 0)
        letters = Counter("".join(known))
        least = RAREST_LETTER * letters.total()
        alphabets.append("".join(sorted(one for one, count in letters.items() if count > least)))
        for row in np.flatnonzero(is_noun & (traits["zipf"] >= INDEXED_ZIPF)).tolist():
            found.append((zlib.crc32(known[row].encode()), number, int(traits["zipf"][row])))
    checksums, numbers, frequencies = zip(*sorted(found), strict=True)
    np.savez_compressed(
        DATA / "lemma_index.npz",
        codes=strings(codes),
        alphabets=strings(alphabets),
        checksums=np.array(checksums, np.uint32),
        languages=np.array(numbers, np.uint8),
        zipfs=np.array(frequencies, np.uint8),
    )


def _han_zipfs(lang: str) -> dict[str, int]:
    """For each Han character, and each pair of them inside a word."""
    counts: Counter[str] = Counter()
    for word, zipf in zipfs(lang).items():
        for run in re.findall(f"[{HAN.characters}]+", word):
            for unit in (*run, *map(str.__add__, run, run[1:])):
                counts[unit] += 10 ** (zipf / 10)
    total = sum(count for unit, count in counts.items() if len(unit) == 1)
    return {unit: round(10 * math.log10(count / total) + 90) for unit, count in counts.items()}


def build_han() -> None:
    """The simplified form of each traditional character, and how Japanese a unit is."""
    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        simplified = msgspec.msgpack.decode(file.read())
    japanese, chinese = _han_zipfs("ja"), _han_zipfs("zh")
    units = sorted(
        unit for unit, zipf in [*japanese.items(), *chinese.items()] if zipf >= HAN_PAIR_ZIPF
    )
    odds = {
        unit: max(japanese.get(unit, 0), RAREST_HAN_ZIPF)
        - max(chinese.get(unit.translate(simplified), 0), RAREST_HAN_ZIPF)
        for unit in units
    }
    np.savez_compressed(
        DATA / "han.npz",
        traditional=strings(map(chr, simplified)),
        simplified=strings(simplified.values()),
        units=strings(odds),
        odds=np.array(list(odds.values()), np.int8),
    )


RECOGNITION_TABLES = {
    "common_words": build_common_words,
    "lemma_index": build_lemma_index,
    "han": build_han,
}
