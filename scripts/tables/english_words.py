"""English words' traits and singulars, from WordNet, Brill's lexicon and wordfreq."""

from collections import Counter
from importlib.resources import files

from wordfreq import zipf_frequency

from scripts.tables.wordnet import Sense, WordNet

_BRILL_PARTS = {"NN": "noun", "JJ": "adjective", "RB": "adverb", "VB": "finite"}
_BRILL_VERBS = {"VBD": "past", "VBN": "past", "VBG": "gerund"}
# WordNet's lexicographer files for each of the meanings.
_TOPICS = {
    "person": (18,),
    "place": (15, 17),
    "time": (28,),
    "quantity": (21, 23, 24),
    "action": (4, 11, 19, 22),
    "idea": (3, 7, 9, 10, 12, 16),
    "thing": (5, 6, 8, 13, 20, 27),
    "group": (14,),
}
# Plurals that mean something else than their singular, and that the counts do not reveal.
_NOT_PLURAL = """arms customs futures goods data media news series species means politics earnings
    savings proceedings headquarters sales dice graffiti odds thanks securities pants jeans
    shorts mars"""
# Where the counts choose the less likely of two readings.
_SINGULARS = {"bases": "base", "metrics": "metric", "bacteria": "bacterium", "algae": "alga"}

# Terms that begin with an adjective of praise.
_MORE_COMPOUNDS = ("best practice", "fast fourier transform", "popular culture", "robust control")


def head_place(parts: list[str]) -> int:
    """Of the word that takes a phrase's plural."""
    return parts.index("of", 1) - 1 if "of" in parts[1:] else -1


class EnglishWords:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._nouns = wordnet.senses["noun"]
        lines = (files("textblob") / "en/en-lexicon.txt").read_text().splitlines()
        self._tags = dict(line.split()[:2] for line in lines if " " in line and line[0] != ";")

    def is_listed(self, word: str) -> bool:
        senses = self._wordnet.senses
        return word in self._tags or any(
            word in senses[part] or self._wordnet.bases(word, part) for part in senses
        )

    def singular(self, word: str) -> str:
        if word in _SINGULARS:
            return _SINGULARS[word]
        if word in _NOT_PLURAL.split() or word.endswith("ss") or len(word) < 3:
            return word
        bases = [
            base for base in self._wordnet.bases(word, "noun") if len(base) > 2 or base == "ad"
        ]
        bases = [base for base in bases if self._common(base)]
        own = self._nouns.get(word, [])
        if not bases:
            return word if own else self._unlisted_singular(word)
        base = max(
            bases, key=lambda lemma: (_uses(self._common(lemma)), zipf_frequency(lemma, "en"))
        )
        tag = self._tags.get(word) or self._tags.get(word.title())
        if own and (tag in ("NN", "NNP") and _zipf(word) > _zipf(base) - 0.3):
            return word
        if own and not self._common(word) and _zipf(word) > _zipf(base) + 0.7:
            return word  # "Wales" is no plural of "wale".
        if own and word.endswith("ics") and _zipf(word) > _zipf(base) - 0.5:
            return word
        if not word.endswith(("s", "men")) and tag != "NNS" and (own or tag):
            return word
        return base

    def _unlisted_singular(self, word: str) -> str:
        if not word.endswith("s") or word.endswith(("us", "is", "ics")):
            return word
        if self._wordnet.bases(word, "verb") and word not in self._tags:
            return word[:-1] if _zipf(word[:-1]) else word
        if word not in self._tags and self._tags.get(word.title()) == "NNP":
            return word
        for head in (word[cut:] for cut in range(3, len(word) - 5)):
            if head in self._tags and self.singular(head) != head:
                return word.removesuffix(head) + self.singular(head)
        bases = [word[:-1]]
        if word.endswith("ies"):
            bases.append(word[:-3] + "y")
        if word.endswith(("sses", "xes", "ches", "shes")):
            bases.append(word[:-2])
        base = max(bases, key=_zipf)
        is_plural = len(base) > 2 and _zipf(base) > max(_zipf(word) - 0.7, 1)
        return base if is_plural and self._tags.get(word, "NNS") in ("NNS", "VBZ") else word

    def traits(self, word: str) -> dict[str, float]:
        singular = self.singular(word)
        senses = self._nouns.get(singular, [])
        traits = self._parts_of_speech(word, singular)
        total = _uses(senses) or 1
        for meaning, topics in _TOPICS.items():
            traits[meaning] = 100 * _uses([s for s in senses if s.topic in topics]) / total
        traits["depth"] = sum(_uses([sense]) * sense.depth for sense in senses) / total
        traits["senses"] = sum(
            len(part.get(singular, [])) for part in self._wordnet.senses.values()
        )
        traits["plural"] = singular != word or bool(word[-1] == "s" and traits["finite"] > 50)
        traits["acronym"] = any(sense.spelling.isupper() for sense in self._nouns.get(word, []))
        named = word not in self._tags and self._tags.get(word.title(), "").startswith("NNP")
        traits["proper"] = 100 * (named or (bool(senses) and not self._common(singular)))
        return traits

    def compounds(self) -> dict[str, bool]:
        """WordNet's nouns of several words, and whether each is a name."""
        return {
            lemma.replace("_", " "): not any(map(self._has_common_head, senses))
            for lemma, senses in self._nouns.items()
            if 1 <= lemma.count("_") <= 3 and lemma.replace("'s_", "").replace("_", "").isalpha()
        } | dict.fromkeys(_MORE_COMPOUNDS, False)

    def _has_common_head(self, sense: Sense) -> bool:
        """A "Swiss franc" is a common noun for all its capital, and "Rana pipiens" is not."""
        parts = sense.spelling.split("_")
        head = parts[head_place(parts)]
        return sense.spelling.islower() or (head.islower() and bool(self._common(head)))

    def _common(self, lemma: str) -> list[Sense]:
        return [sense for sense in self._nouns.get(lemma, []) if sense.spelling.islower()]

    def _parts_of_speech(self, word: str, singular: str) -> dict[str, float]:
        """WordNet counts lemmas, so each form gets its usual share; Brill's tag gets a vote."""
        senses, bases = self._wordnet.senses, self._wordnet.bases
        uses: Counter[str] = Counter()
        uses["noun"] = _uses(self._nouns.get(singular, [])) * (0.7 if singular == word else 0.3)
        uses["adverb"] = _uses(senses["adv"].get(word, []))
        for lemma in (word, *bases(word, "adj")):
            uses["adjective"] += _uses(senses["adj"].get(lemma, [])) * (
                1 if lemma == word else 0.05
            )
        uses["finite"] = _uses(senses["verb"].get(word, [])) * 0.35
        for lemma in bases(word, "verb")[:1]:
            form = "gerund" if word.endswith("ing") else "finite" if word[-1] == "s" else "past"
            uses[form] += _uses(senses["verb"][lemma]) * (0.35 if form == "past" else 0.12)
        tag = self._tags.get(word, "")
        if part := _BRILL_VERBS.get(tag) or _BRILL_PARTS.get(tag[:2]):
            uses[part] += 0.6 * uses.total() + 0.5
        if not uses.total():
            uses["noun"] = 1
        return Counter({part: 100 * count / uses.total() for part, count in uses.items()})


def _uses(senses: list[Sense]) -> float:
    return sum(sense.uses + 0.5 for sense in senses)


def _zipf(word: str) -> float:
    return zipf_frequency(word, "en")
