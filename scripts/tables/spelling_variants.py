"""Which spellings stand for the same word, and which of them a key uses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from wordfreq import zipf_frequency

from es_kw.languages.lexicon import without_accents
from scripts.tables.wordnet import WordNet

# british:american. A pair of words counts only if WordNet gives the two one meaning.
_AMERICAN = """our:or is:iz ys:yz tre:ter bre:ber ae:e oe:e oeuvre:euver ence:ense ogue:og ll:l l:ll
    mme:m ellery:elry grey:gray tyre:tire inium:inum sulph:sulf oul:ol ough:ow scep:skep
    gement:gment ageing:aging artef:artif pyj:paj mous:mus ghurt:gurt"""
_IZE = re.compile(r"(?<=.{4})is(?=(ations?|ational|ers?|e[sd]?|ing|able)$)")
# Each means something else than the word that it would be respelled as.
_OTHER_WORDS = "dialog exposé lamé marshal pâté résumé résumés rosé saké"
# Compounds that WordNet lacks or spells otherwise. "+" closes up, "_" is a space, "-" stays.
_COMPOUNDS = """back+end block+chain check+box cyber+security data+base data+set file+name
    file+system front+end health+care home+page host+name life+cycle in+line key+word log+in
    time+out wild+card meta+data name+space on+line plug+in run+time screen+shot smart+phone
    spread+sheet start+up time+stamp tool+kit user+name web+site wi+fi work+flow e+mail e+book
    command_line end_user open_source real_time long_term high_school full_time part_time video_game
    time_zone web_page web_server covid-19 e-commerce e-learning t-shirt utf-8 x-ray"""
_RARE_ZIPF = 2.6  # Below this, a closed compound is no name of its own, as "salesforce" is.
_STRAY_ZIPF = 3.3  # A misplaced accent is rarer than this.
_SHORTEST_OPEN_PART = 4
_MUCH_RARER = 1.0  # In Zipf units: ten times.
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def american_spellings(wordnet: WordNet, vocabulary: dict[str, int]) -> dict[str, str]:
    found = {}
    for word, zipf in vocabulary.items():
        if (other := _IZE.sub("iz", word)) != word and vocabulary.get(other, 0) >= zipf:
            found[word] = other
    for british, american in _respelled_lemmas(wordnet):
        # Americans too write "aesthetic" and "advertise".
        if _zipf(american) < _zipf(british) - 0.3 and "isation" not in british:
            british, american = american, british
        for old, new in zip(_inflected(british), _inflected(american), strict=True):
            # "analyses" is the plural of "analysis" before it is a form of "analyse".
            is_other_noun = {*wordnet.bases(old, "noun")} - {british}
            # "programming" is American too.
            is_used = old == british or "is" in old or _zipf(new) > _zipf(old) - 0.5
            if old in vocabulary and is_used and not is_other_noun and found.get(new) != old:
                found[old] = new
    return {old: new for old, new in found.items() if old not in _OTHER_WORDS.split()}


def _respelled_lemmas(wordnet: WordNet) -> Iterator[tuple[str, str]]:
    rules = [rule.split(":") for rule in _AMERICAN.split()]
    for senses in wordnet.senses.values():
        for lemma in [lemma for lemma in senses if lemma.isalpha() and len(lemma) > 3]:
            for old, new in rules:
                start, found, end = lemma.rpartition(old)
                other = start + new + end
                if not found or (old == "l" and _zipf(other) <= _zipf(lemma)):
                    continue
                own = {sense.synset for sense in senses[lemma] if sense.spelling.islower()}
                shared = own & {sense.synset for sense in senses.get(other, [])}
                if 2 * len(shared) > len(own):
                    yield lemma, other


def _inflected(lemma: str) -> list[str]:
    root = lemma.removesuffix("e")
    return [lemma, f"{lemma}s", f"{root}ed", f"{root}ing"]


def english_accents(vocabulary: dict[str, int]) -> dict[str, str]:
    """Each accented word goes with its plain twin, under the commoner of the two."""
    found = {}
    for word, zipf in vocabulary.items():
        plain = without_accents(word)
        if plain != word and word not in _OTHER_WORDS.split():
            is_plain_usual = vocabulary.get(plain, 0) >= zipf
            found[word if is_plain_usual else plain] = plain if is_plain_usual else word
    return found


def compound_spellings(wordnet: WordNet) -> dict[tuple[str, str], str]:
    """For a compound that is written in several ways, what a key puts between its two parts."""
    nouns, joints = wordnet.senses["noun"], {}
    for lemma in [*nouns, *wordnet.senses["adj"]]:
        parts = re.split("[-_]", lemma)
        closed = "".join(parts)
        if len(parts) != 2 or not closed.isalpha() or min(map(len, parts)) < 2 or not _zipf(closed):
            continue
        meanings = [
            {sense.synset for part in wordnet.senses.values() for sense in part.get(form, [])}
            for form in (lemma, closed)
        ]
        is_name = any(not sense.spelling.islower() for sense in nouns.get(lemma, []))
        if is_name or (meanings[1] and not meanings[0] & meanings[1]):
            continue  # "black bird" and "blackbird"
        may_open = _zipf(closed) < _RARE_ZIPF and min(map(len, parts)) >= _SHORTEST_OPEN_PART
        if meanings[1]:
            joints[parts[0], parts[1]] = " " if may_open and "_" in lemma else ""
        elif may_open:
            joints[parts[0], parts[1]] = " "
    for compound in _COMPOUNDS.split():
        first, joint, last = re.split("([-+_])", compound)
        joints[first, last] = {"+": "", "_": " ", "-": "-"}[joint]
    return joints


def accent_variants(
    lang: str, vocabulary: dict[str, int], is_word: Callable[[str], bool]
) -> dict[str, str]:
    """Spellings that lack the accents or ligatures of a word, and are no word of their own."""
    groups = defaultdict(list)
    for word in vocabulary:
        plain = word.translate(_UMLAUTS) if lang == "de" else without_accents(word)
        if (plain := plain.replace("œ", "oe")) != word:
            groups[plain].append(word)
    found = {}
    for plain, spellings in groups.items():
        usual = max(spellings, key=vocabulary.__getitem__)
        is_stray = vocabulary[usual] / 10 < min(
            vocabulary.get(plain, 0) / 10 - _MUCH_RARER, _STRAY_ZIPF
        )
        if is_stray and is_word(plain) and not is_word(usual):
            found[usual] = plain  # "exámen"
            continue
        for other in {plain, *spellings} - {usual}:
            rarer = (vocabulary[usual] - vocabulary.get(other, 0)) / 10
            # French spelling allows both "cout" and "coût", and "oeuvre" for "œuvre".
            allowed = usual.replace("û", "u").replace("î", "i").replace("œ", "oe")
            is_allowed = other == allowed and (rarer >= _MUCH_RARER or "œ" in usual)
            is_slip = rarer >= (0 if other == plain else _MUCH_RARER) and not is_word(other)
            if is_allowed or is_slip:
                found[other] = usual
    return found


def _zipf(word: str) -> float:
    return zipf_frequency(word, "en")
