"""Traits and singulars for the other Latin-script languages, from the lemmas of their words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import simplemma
from simplemma.strategies import DefaultDictionaryFactory
from wordfreq import zipf_frequency

from es_kw.languages.lexicon import without_accents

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

_OWN_WORDS_WITH_SS = ("masse", "massen", "busse", "bussen", "floss", "schoss", "russe", "russen")
_INFLECTED_ADJECTIVE = re.compile(r"(.+e)[mnrs]?")  # German
_DUTCH_ADJECTIVE = re.compile(
    r".{2,}(baar|lijk|isch|ig|aal|eel|ief|zaam|loos|air|aans|ees|iek|ent)"
)


class EuropeanWords:
    def __init__(self, lang: str, vocabulary: list[str]) -> None:
        self._lang = lang
        self._dictionary = DefaultDictionaryFactory().get_dictionary(lang)
        # A name has no form but its genitive.
        self._countable = {
            lemma.lower()
            for form, lemma in self._dictionary.items()
            if form.lower().removesuffix("s") != lemma.lower().removesuffix("s")
        }
        self._lemma = cache(self._look_up)
        self._forms: dict[str, set[str]] = defaultdict(set)
        for word in vocabulary:
            self._forms[self._lemma(word)].add(word)
        nominal = (word for word in vocabulary if not self._is_verb(self._lemma(word)))
        self._with_plural = {self.singular(w) for w in nominal if self.singular(w) != w}
        # An infinitive with a plural is a noun or an adjective too: "solar", "pouvoir".
        self._with_plural |= {
            word
            for word in vocabulary
            if lang in _PLURALS and self._is_verb(word) and self._has_plural(word)
        }

    def is_word(self, word: str) -> bool:
        """Whether the dictionary has it as spelled, and not as a misspelling of another."""
        lemma = self._dictionary.get(word) or self._dictionary.get(word.title())
        if lemma is None or self._lang == "de":
            return lemma is not None
        return (
            lemma.lower() == word
            or not without_accents(word).startswith(without_accents(lemma.lower()))
            or word.startswith(lemma.lower())
        )

    def sharp_s_variants(self, vocabulary: Iterable[str]) -> dict[str, str]:
        """Swiss "ss" goes to "ß", and the "ß" of the old spelling to "ss": Fußball, Prozess."""
        found = {}
        for word in filter(self.is_word, (word for word in vocabulary if "ß" in word)):
            start, swiss = word[: word.index("ß") + 1], word.replace("ß", "ss")
            # Only today's "ß" can stand before a vowel.
            roots = (start[cut:] for cut in range(max(len(start) - 3, 1)))
            is_current = any(
                self.is_word(root + end) for root in roots for end in ("e", "es", "en")
            )
            is_current &= not start.endswith("schloß")  # "Schloßen" is another word: hail.
            if not is_current:
                found[word] = swiss
            elif swiss not in _OWN_WORDS_WITH_SS:
                found[swiss] = word
        return found

    def singular(self, word: str) -> str:
        lemma = self._lemma(word)
        if self._lang in ("de", "nl"):
            return self._germanic_singular(word, lemma)
        rules = (rule.split(":") for rule in _PLURALS[self._lang].split())
        options = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        # The plural may move an accent: "joven", "jóvenes".
        if without_accents(lemma) in map(without_accents, options):
            options = [lemma]
        options = [base for base in options if self._zipf(base) > max(self._zipf(word) - 1.2, 2)]
        if lemma.lower() == word or lemma[0].isupper():
            return word
        if lemma in options:
            return lemma
        if word.endswith("s") and word.endswith(_PARTICIPLES[self._lang]) and word[:-1] in options:
            return word[:-1]
        # An adjective keeps its gender: "sociales" gives "sociale", though its lemma is "social".
        agreeing = [base for base in options if self._lemma(base) in (lemma, base)]
        return max(agreeing, key=self._zipf, default=word)

    def traits(self, word: str) -> dict[str, float]:
        lemma, singular = self._lemma(word), self.singular(word)
        traits: dict[str, float] = {"plural": singular != word, "noun": 100}
        traits["countable"] = singular in self._countable
        if self._modifier_form(word, lemma):
            return {"noun": 10, "adjective": 90}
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
        if modifier := self._modifier_form(word, lemma):
            return modifier
        if self._lang == "de":
            noun = "Daten" if word == "daten" else simplemma.lemmatize(word.title(), "de")
            return noun.lower() if noun.istitle() and len(noun) <= len(word) else word
        is_plural = word.endswith(("en", "s")) and lemma.islower() and len(lemma) < len(word)
        return lemma if is_plural and not self._is_verb(lemma) else word

    def _modifier_form(self, word: str, lemma: str) -> str | None:
        """An adjective as it stands after "the", which is the same in every gender."""
        if self._lang == "de" and lemma.islower() and word != lemma:
            match = _INFLECTED_ADJECTIVE.fullmatch(word)
            noun = self._dictionary.get(word.title(), "")
            # "Alter" is a noun of its own. "Öffentlichen" is only an adjective used as one.
            is_noun = noun.istitle() and not re.search("(lich|isch|ig|al|iv|bar|ell)e", word[-7:])
            if (
                match
                and not is_noun
                and {f"{match[1]}r", f"{match[1]}s"} <= self._dictionary.keys()
            ):
                return match[1]
        if self._lang == "nl" and _DUTCH_ADJECTIVE.fullmatch(lemma):
            forms = [form for form in self._forms.get(lemma, ()) if form.endswith("e")]
            inflected = max(sorted(forms), key=self._zipf, default="")
            is_usual = inflected and self._zipf(inflected) > self._zipf(lemma) - 0.3
            if (
                is_usual
                and word in (lemma, inflected)
                and f"{inflected}n" not in self._nouns(lemma)
            ):
                return inflected
        return None

    def _nouns(self, lemma: str) -> list[str]:
        """The lemma's forms that are common enough to be a noun's."""
        return [form for form in self._forms[lemma] if self._zipf(form) > self._zipf(lemma) - 1]

    def _has_plural(self, word: str) -> bool:
        plural = {"fr": f"{word}s", "it": f"{word[:-1]}i"}.get(self._lang, f"{word}es")
        return self._zipf(plural) > max(self._zipf(word) - 1.5, 2.5)

    def _is_verb(self, lemma: str) -> bool:
        many_forms = len(self._forms.get(lemma, ())) >= _VERB_FORMS[self._lang]
        return many_forms and lemma.islower() and lemma.endswith(_INFINITIVES[self._lang])

    def _look_up(self, word: str) -> str:
        if "œ" in word:  # The dictionary mostly spells it "oe".
            return self._look_up(word.replace("œ", "oe")).replace("oe", "œ")
        return simplemma.lemmatize(word, self._lang)

    def _zipf(self, word: str) -> float:
        return zipf_frequency(word, self._lang)
