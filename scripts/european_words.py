"""Traits and singulars for the other Latin-script languages, from the lemmas of their words."""

from collections import defaultdict
from functools import cache

import simplemma
import stop_words
import stopwordsiso
from wordfreq import zipf_frequency

# plural ending:singular ending
_PLURALS = {
    "fr": "s: x: aux:al aux:ail",
    "es": "s: es: ces:z ones:ón anes:án enes:én eses:és",
    "pt": "s: es: ões:ão ães:ão ns:m ais:al eis:el éis:el óis:ol is:il",
    "it": "i:o i:e e:a i:io chi:co ghi:go che:ca ghe:ga ce:cia ge:gia i:a",
}
_INFINITIVES = {
    "fr": ("er", "ir", "re"),
    "es": ("ar", "er", "ir", "ír", "rse"),
    "pt": ("ar", "er", "ir", "or", "ôr"),
    "it": ("are", "ere", "ire", "rre", "rsi"),
    "de": ("en", "ern", "eln"),
    "nl": ("en", "aan"),
}
_PARTICIPLES = {
    "fr": ("ée", "és", "ées"),
    "es": ("ada", "ados", "adas", "ida", "idos", "idas"),
    "pt": ("ada", "ados", "adas", "ida", "idos", "idas"),
    "it": ("ata", "ati", "ate", "ita", "iti", "ite"),
}
_ADVERBS = {"fr": ("ellement", "alement", "amment", "emment", "quement", "ivement", "ièrement")}
# Only a verb has this many forms among the common words.
_VERB_FORMS = {"fr": 4, "es": 4, "pt": 4, "it": 4, "de": 3, "nl": 3}


class EuropeanWords:
    def __init__(self, lang: str, vocabulary: list[str]) -> None:
        self._lang = lang
        self._lemma = cache(self._look_up)
        self._forms: dict[str, set[str]] = defaultdict(set)
        for word in vocabulary:
            self._forms[self._lemma(word)].add(word)
        nominal = (word for word in vocabulary if not self._is_verb(self._lemma(word)))
        self._with_plural = {self.singular(w) for w in nominal if self.singular(w) != w}

    def stop_words(self) -> set[str]:
        """Those on both published lists, and those on either that are not inflected like a noun."""
        one, other = stopwordsiso.stopwords(self._lang), set(stop_words.get_stop_words(self._lang))
        doubtful = {word for word in one ^ other if self.singular(word) in self._with_plural}
        return (one | other) - {word for word in doubtful if self._zipf(word) < 5.7}

    def singular(self, word: str) -> str:
        lemma = self._lemma(word)
        if self._lang in ("de", "nl"):
            return self._germanic_singular(word, lemma)
        rules = (rule.split(":") for rule in _PLURALS[self._lang].split())
        options = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        options = [base for base in options if self._zipf(base) > max(self._zipf(word) - 1.2, 2)]
        if lemma.lower() == word or lemma[0].isupper():
            return word
        if lemma in options:
            return lemma
        # An adjective keeps its gender: "sociales" gives "sociale", though its lemma is "social".
        agreeing = [base for base in options if self._lemma(base) in (lemma, base)]
        return max(agreeing, key=self._zipf, default=word)

    def traits(self, word: str) -> dict[str, float]:
        lemma, singular = self._lemma(word), self.singular(word)
        traits: dict[str, float] = {"plural": singular != word, "noun": 100}
        if self._lang != "de":
            traits["proper"] = 100 * lemma[0].isupper()
        if word.endswith(_ADVERBS.get(self._lang, ("amente", "emente", "lmente", "rmente"))):
            return traits | {"noun": 0, "adverb": 100}
        if self._is_verb(lemma):
            # A verb form that also has a plural is often a noun: "place", "cuenta".
            is_participle = word.endswith(_PARTICIPLES.get(self._lang, ()))
            noun = 60 if singular in self._with_plural else 25 if is_participle else 0
            return traits | {"noun": noun, "finite": 100 - noun}
        if self._lang == "de" and lemma.islower() and simplemma.is_known(word, "de"):
            return traits | {"noun": 10, "adjective": 90}
        return traits

    def _germanic_singular(self, word: str, lemma: str) -> str:
        if self._lang == "de":
            noun = "Daten" if word == "daten" else simplemma.lemmatize(word.title(), "de")
            return noun.lower() if noun.istitle() and len(noun) <= len(word) else word
        is_plural = word.endswith(("en", "s")) and lemma.islower() and len(lemma) < len(word)
        return lemma if is_plural and not self._is_verb(lemma) else word

    def _is_verb(self, lemma: str) -> bool:
        many_forms = len(self._forms.get(lemma, ())) >= _VERB_FORMS[self._lang]
        return many_forms and lemma.islower() and lemma.endswith(_INFINITIVES[self._lang])

    def _look_up(self, word: str) -> str:
        return simplemma.lemmatize(word, self._lang)

    def _zipf(self, word: str) -> float:
        return zipf_frequency(word, self._lang)
