"""What is known of a word, whatever its language."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

# A word's kind. The first five can be part of a noun phrase.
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
STOP_UNLESS_NAME = 17  # Published stop lists hold "estados", as in "Estados Unidos".
STOP = 18
DATE_IF_CAPITALISED = 19  # "March", but not "march".
KINDS = 20

# Parts of speech and meanings are percentages of the word's uses.
PARTS_OF_SPEECH = ("noun", "adjective", "finite", "past", "gerund", "adverb")
MEANINGS = ("person", "place", "time", "quantity", "action", "idea", "thing", "group")
TRAIT_NAMES = (
    "kind",
    "zipf",  # Ten times log10 of the uses per billion words.
    "plural",
    "proper",
    "acronym",
    "katakana",
    "hiragana",
    "senses",
    "depth",  # In WordNet's hierarchy: "entity" is shallow, "spaniel" deep.
    *PARTS_OF_SPEECH,
    *MEANINGS,
)
TRAITS = np.dtype([(name, np.uint8) for name in TRAIT_NAMES])


def traits_row(**traits: float) -> list[int]:
    return [round(traits.get(name, 0)) for name in TRAIT_NAMES]


class Descriptions(NamedTuple):
    """Columns with one entry per word."""

    forms: list[str]  # As the word stands inside a key.
    singulars: list[str]  # As it stands at the head of a key.
    stems: list[str]  # For the statistics only.
    traits: NDArray[np.uint8]  # A column for each of TRAIT_NAMES.


class Analyzer(Protocol):
    def describe(self, spellings: list[str], contexts: list[int]) -> Descriptions:
        """Describe words from their spelling and what the scanner noted of their use."""
        ...
