"""What is known of a word, whatever its language."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A word's kind.
CONTENT = 0
LETTER = 1  # "B" in "B cell"
PREFIX = 2
INFIX = 3  # The dot in ジョン・レノン
SUFFIX = 4
LINK = 5  # "of", "de": may join two noun phrases into one
ARTICLE = 6
DETERMINER = 7
PREPOSITION = 8
CONJUNCTION = 9
PRONOUN = 10
MODAL = 11
TO = 12
AUXILIARY = 13
TOPIC_MARKER = 14  # は, が
OBJECT_MARKER = 15  # を
NUMBER = 16
STOP_UNLESS_NAME = 17  # "mayo", but not "Plaza de Mayo".
STOP = 18
DATE_IF_CAPITALISED = 19  # "March", but not "march".
NOUN_AFTER_ARTICLE = 20  # "l'été", but not "a été".
KINDS_BY_NAME = {name: kind for name, kind in list(globals().items()) if type(kind) is int}
KINDS = len(KINDS_BY_NAME)
NOMINAL_KINDS = (CONTENT, LETTER, PREFIX, INFIX, SUFFIX)  # The others are function words.
IS_NOMINAL = np.isin(np.arange(KINDS), NOMINAL_KINDS)  # By kind.

# What else a content word can do. These are bits of the trait "usage".
USAGES = {
    "praise": (PRAISE := 1),  # "powerful": no part of a term.
    "quality": (QUALITY := 2),  # "robust": part of a term only where the text repeats it.
    "label": (LABEL := 4),  # "chapter": with a number, it is a place in the document.
    "designator": (DESIGNATOR := 8),  # "type": a letter or a number after it is part of a term.
    "eponymous": (EPONYMOUS := 16),  # "disease": it is named after people.
    "collective": (COLLECTIVE := 32),  # "set": before "of", it says no more than "some".
}

# What the table of compounds says of a phrase, as bits. With none, it is a common noun.
IS_NAME, IS_CLOSED, IS_HYPHENATED, IS_POSSESSIVE = 1, 2, 4, 8

MASCULINE, FEMININE, NEUTER, PLURAL_ONLY = range(1, 5)  # The trait "gender"; 0 if unknown.
# What a form may be, as bits of the trait "cases". With none, it is unknown.
NOMINATIVE, GENITIVE, DATIVE, ACCUSATIVE, INSTRUMENTAL, LOCATIVE = (1 << bit for bit in range(6))
IN_SINGULAR, IN_PLURAL = 1 << 6, 1 << 7

# Parts of speech and meanings are percentages of the word's uses.
PARTS_OF_SPEECH = ("noun", "adjective", "finite", "past", "gerund", "adverb")
MEANINGS = ("person", "place", "time", "quantity", "action", "idea", "thing", "group")
TRAIT_NAMES = (
    "kind",
    "zipf",  # Ten times log10 of the uses per billion words.
    "usage",
    "plural",
    "countable",  # Known only where compounds are closed up.
    "proper",
    "acronym",
    "katakana",
    "hiragana",
    "senses",
    "depth",  # In WordNet's hierarchy: "entity" is shallow, "spaniel" deep.
    "gender",
    "cases",
    "proclitic",  # How many of its first letters are a joined "and" or preposition.
    *PARTS_OF_SPEECH,
    *MEANINGS,
)
KIND_COLUMN, ZIPF_COLUMN = map(TRAIT_NAMES.index, ("kind", "zipf"))

# What a segmenter returns for each morpheme.
MORPHEME = np.dtype([("end", np.int32), ("part_of_speech", np.int32)])
NOT_CUT = -1  # In place of a part of speech, for a stretch that the segmenter did not see.


def traits_row(**traits: float) -> list[int]:
    return [round(traits.get(name, 0)) for name in TRAIT_NAMES]


def ordinary_contexts(count: int) -> NDArray[np.int32]:
    """For describing words that stand in no text."""
    return np.zeros(count, np.int32)


class Descriptions(NamedTuple):
    """Of several words.

    `spellings` has a line for each word's form, as it stands inside a key. Then come lines for the
    singulars, as they stand at a key's head, and for the stems, which only the statistics use.
    Where the stems are left out they are the singulars, and the singulars are the forms.
    """

    spellings: NDArray[np.uint32]
    traits: NDArray[np.uint8]  # A row for each word, and a column for each of TRAIT_NAMES.

    @classmethod
    def of(cls, traits: NDArray[np.uint8], *lines: str) -> "Descriptions":
        """From the forms, and perhaps the singulars and stems, each joined by newlines."""
        text = "\n".join([*lines, ""]).encode("utf-32-le", "replace")
        return cls(np.frombuffer(bytearray(text), np.uint32), traits)
