"""The tables that tell languages apart."""

import gzip
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable
from itertools import islice

import msgspec
import numpy as np
from wordfreq.util import data_path

from es_kw.languages import PROFILES, words
from es_kw.languages.scripts import ARABIC, CYRILLIC, DEVANAGARI, HAN, LATIN, Script
from es_kw.languages.tables import DATA, read_strings, read_traits
from es_kw.languages.tables import pack_strings as strings
from es_kw.text.common_words import TRIGRAM_MARK, WORD_EDGE
from scripts.tables.frequencies import zipfs

SPACED = {one.code: one.scripts[0] for one in PROFILES if not one.segmentation}
# Languages that es-kw must recognise in order to leave them alone.
MISSING = {"fil": LATIN, "vi": LATIN, "fa": ARABIC, "ur": ARABIC}
# These have no frequency list. Each is taken to be like its neighbour, but for its function words.
MISSING_NEIGHBOURS = {
    "et": (LATIN, "fi", """ja on ei et see ka kui oli ta aga mis või oma ning seda siis nii kes
        mida selle kas veel ole pole saab kõik ainult jaoks vaid sest olla tuleb kuid üks nad"""),
    "eu": (LATIN, "id", """eta da ez du bat dira izan ere zen egin dago hau edo baina behar ditu
        dute duen den bere ezin nahi beste arte bezala hori honek oso baino diren daiteke"""),
    "ga": (LATIN, "ro", """an na agus ar is le ag go tá ní sa sé sí bhí seo sin chun nach níl mar
        ach leis atá faoi nó don ón féidir gach bhfuil aon"""),
    "cy": (LATIN, "ro", """yn y yr ac ar mae ei gan wedi bod ond fel hyn yw eu am gyda oedd neu
        hefyd sydd roedd fod ddim gyfer wrth nid"""),
    "sq": (LATIN, "ro", """të e në dhe një për me që është nga së nuk më do ka janë si por kjo ky
        edhe duke shumë mund ose ishte këtë"""),
    "sw": (LATIN, "id", """na ya wa kwa katika ni za la kuwa kama cha hii lakini pia hiyo kwamba
        baada yake kutoka vya sana hata au ili kwenye"""),
    "af": (LATIN, "nl", """die en van is in het nie te om dat op vir met wat word sal kan hy sy ek
        jy ons hulle was aan deur ook maar hierdie uit na moet gaan baie wees"""),
    "az": (LATIN, "tr", """və bu bir ilə üçün də da ki olan edir deyil üzrə isə sonra kimi görə
        hər çox daha var olaraq bilər onun mən biz həm artıq"""),
    "be": (CYRILLIC, "uk", """і у ў на з не што да па ад як для гэта за але ці пра яго быў была было
        калі які якія таксама пры ён яна яны або можа будзе гэты толькі ўжо"""),
    "kk": (CYRILLIC, "ru", """және мен бұл үшін бір деп да де бар жоқ емес ол осы болып бойынша
        туралы немесе оның керек мүмкін еді деген кейін арқылы"""),
    "mr": (DEVANAGARI, "hi", """आहे आणि या व हे नाही आहेत ते तर करा मध्ये हा ही एक की होते त्या
        किंवा केले करण्यासाठी म्हणून पण त्यांनी असे काही साठी"""),
    "ne": (DEVANAGARI, "hi", """र छ पनि गर्न यो हो छन् भएको लागि गरेको थियो तथा एक छैन भने वा
        गर्ने मा को हुन्छ तर भन्ने गर्दा हुने रहेको"""),
}  # fmt: skip
WORDS_FOR_TRIGRAMS = 30_000
RAREST_LETTER = 1e-4  # As a share of the letters of a language's table.
RAREST_TRIGRAM = 1e-5  # As a share of a language's trigrams.
# In tenths of a Zipf unit.
FUNCTION_ZIPF, LISTED_ZIPF, NEIGHBOUR_PENALTY, INDEXED_ZIPF = 54, 68, 3, 30
HAN_PAIR_ZIPF, RAREST_HAN_ZIPF = 35, 25


def _trigram_zipfs(frequencies: dict[str, int], script: Script) -> dict[str, int]:
    """How often each run of three letters occurs in the language's distinct words."""
    common = filter(_is_word_in(script), islice(frequencies, WORDS_FOR_TRIGRAMS))
    edged = (f"{WORD_EDGE}{word}{WORD_EDGE}" for word in common)
    counts = Counter(word[at : at + 3] for word in edged for at in range(len(word) - 2))
    total = counts.total()
    return {TRIGRAM_MARK + one: _as_zipf(count / total) for one, count in counts.most_common()}


def _as_zipf(share: float) -> int:
    return round(10 * math.log10(max(share, RAREST_TRIGRAM)) + 90)


def _is_word_in(script: Script) -> Callable[[str], object]:
    return str.isalpha if script == LATIN else re.compile(f"[{script.characters}]+").fullmatch


def _save_common(
    name: str, script: Script, word_count: int, trigram_count: int, *, is_full: bool
) -> None:
    """Each language's commonest words and trigrams, with their frequency in every language."""
    codes = [code for code, own in (SPACED | MISSING).items() if own == script]
    tables = {code: zipfs(code) for code in codes}
    spelled = {code: _trigram_zipfs(table, script) for code, table in tables.items()}
    commonest = {word for table in tables.values() for word in islice(table, word_count)}
    for code, (own, neighbour, listed) in MISSING_NEIGHBOURS.items() if is_full else ():
        if own == script:
            shared = ((w, zipf) for w, zipf in tables[neighbour].items() if zipf < FUNCTION_ZIPF)
            tables[code] = {word: zipf - NEIGHBOUR_PENALTY for word, zipf in shared}
            tables[code] |= dict.fromkeys(listed.split(), LISTED_ZIPF)
            spelled[code] = spelled[neighbour]
            commonest.update(listed.split())
    common = sorted(w for w in filter(_is_word_in(script), commonest) if is_full or len(w) > 1)
    trigrams = sorted({one for found in spelled.values() for one in islice(found, trigram_count)})
    columns = [
        [tables[code].get(word, 0) for word in common]
        + [spelled[code].get(one, _as_zipf(0)) for one in trigrams]
        for code in tables
    ]
    np.savez_compressed(
        DATA / f"{name}.npz",
        languages=strings(tables),
        words=strings([*common, *trigrams]),
        zipfs=np.array(columns, np.uint8),
    )


def build_common_words() -> None:
    _save_common("common_words", LATIN, 800, 900, is_full=False)
    for script in dict.fromkeys(SPACED.values()):
        _save_common(f"words_{script.name.lower()}", script, 6000, 3000, is_full=True)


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
