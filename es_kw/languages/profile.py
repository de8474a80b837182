"""All that sets one language apart from the others."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from es_kw.languages.scripts import LATIN, Script

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from es_kw.languages.words import Descriptions


class Analyzer(Protocol):
    def describe(self, spellings: list[str], contexts: list[int]) -> "Descriptions":
        """Describe words from their spelling and what the scanner noted of their use."""
        ...


class Segmenter(Analyzer, Protocol):
    """Cuts text into morphemes. The context of each is its part of speech."""

    def cut(self, text: str, offset: int) -> Iterator["NDArray[Any]"]:
        """Arrays of `words.MORPHEME`, in text order. Their ends count from `offset`."""
        ...


class Segmentation(NamedTuple):
    """For a language whose words cannot be found by spaces and punctuation alone."""

    # Imports and builds the segmenter, given the path of the user's dictionary.
    load: Callable[[str | None], Segmenter]
    # Whether a text holds the language, given how many characters it has of each script.
    recognises: Callable[[str, Mapping[Script, int]], bool]
    takes_user_dictionary: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Profile:
    code: str  # ISO 639-1. Its word table is data/<code>.npz.
    name: str
    scripts: tuple[Script, ...] = (LATIN,)
    segmentation: Segmentation | None = None
    stemmer: str | None = None  # PyStemmer's name for it. Without one, a stem is the singular.
    model: str = "european"  # Which of blend's models ranks its phrases.
    prior: int = 0  # Its head start in detection: 10 is odds of ten to one.

    # Grammar
    modifiers_agree: bool = False  # Adjectives are inflected with their noun.
    capitalises_nouns: bool = False
    verbs_look_like_nouns: bool = False  # As in "heat pumps need power".
    plural_endings: tuple[str, ...] = ("",)  # A word outside the table is a plural only with one.
    # For words outside the table: a pattern that a plural matches, and its singular's template.
    regular_plurals: tuple[tuple[str, str], ...] = ()

    # Words, with spaces between them. The scanner knows no language yet, so it pools the first
    # three lists of all profiles.
    abbreviations: str = ""  # Of up to four letters, whose full stop ends no sentence.
    clitics: str = ""  # They follow an apostrophe, and are no part of the word before it.
    elisions: str = ""  # Words of their own that end in an apostrophe: l', qu'.
    negation: tuple[str, str] | None = None  # A contracted ending, and the word that it stands for.
    relative_dates: str | None = None  # A pattern for dates that the table does not mark.

    @property
    def has_spaces(self) -> bool:
        return all(script.has_spaces for script in self.scripts)
