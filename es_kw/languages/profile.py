"""All that sets one language apart from the others."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from es_kw.languages.scripts import LATIN, Script

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from es_kw.languages.words import Descriptions


class Analyzer(Protocol):
    def describe(self, spellings: str, contexts: "NDArray[Any]") -> "Descriptions":
        """`spellings` has a line a word, and `contexts` what the scanner noted of its use."""
        ...


class Segmenter(Analyzer, Protocol):
    """Cuts text into morphemes. The context of each is its part of speech."""

    def cut(self, texts: list[str], offsets: list[int]) -> "NDArray[Any]":
        """The `words.MORPHEME` rows of texts that start at these places in a batch."""
        ...

    def shortest_words(self, text: str) -> list[str]:
        """The text cut as finely as it can be: 東京, 都."""
        ...


class Extra(NamedTuple):
    """An optional part of the install."""

    name: str
    module: str

    @property
    def is_installed(self) -> bool:
        return _can_import(self.module)


@cache
def _can_import(module: str) -> bool:
    return find_spec(module) is not None


class Segmentation(NamedTuple):
    """For a language whose words cannot be found by spaces and punctuation alone."""

    # Imports and builds the segmenter, given its profile and the path of the user's dictionary.
    load: Callable[["Profile", str | None], Segmenter]
    # Whether a text holds the language, given how many characters it has of each script.
    recognises: Callable[[str, Mapping[Script, int]], bool]
    takes_user_dictionary: bool = False
    extra: Extra | None = None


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
    has_cases: bool = False
    capitalises_nouns: bool = False
    verbs_look_like_nouns: bool = False  # As in "heat pumps need power".
    plural_endings: tuple[str, ...] = ("",)  # A word outside the table is a plural only with one.
    # For words outside the table: a pattern whose group is a plural's root, and the singular's end.
    regular_plurals: tuple[tuple[str, str], ...] = ()

    particles: str = ""  # They are written onto a noun, and an analyser leaves them there.

    # The general profile
    has_lemmas: bool = False  # Its table gives each form's lemma, and holds the function words.
    head_comes_first: bool = False  # A noun's complement follows it: "министерство обороны".
    adjectives_follow: bool = False  # They may stand after their noun.
    # Each is "masculine,feminine,neuter" and perhaps ",plural". The first that fits a lemma counts.
    adjective_endings: str = ""
    knows_genders: bool = False  # From a dictionary, so a phrase's label can be rewritten too.
    folded_letters: Mapping[str, str] = field(default_factory=dict)  # Before the lower case.
    has_suffix_apostrophe: bool = False  # "Ankara'da"
    joined_articles: tuple[str, ...] = ()  # With what may be joined before it; the bare one last.

    # Spelling in keys
    closes_compounds: bool = False  # "Corona-Pandemie" is "Coronapandemie", and not two words.
    strips_accents: bool = False  # From the words that the table does not know.
    respelled_endings: Mapping[str, str] = field(default_factory=dict)  # For those words too.

    # Lists of words, in lower case and with spaces between them
    # By the lower-case name of their kind in words.py. No noun or adjective belongs here.
    function_words: Mapping[str, str] = field(default_factory=dict)
    usages: Mapping[str, str] = field(default_factory=dict)  # By their name in words.USAGES.
    prefixes: str = ""  # A key closes up the hyphen after one: "nonlinear".
    hyphenated_prefixes: str = ""  # A key keeps it, unless the table has the closed word.
    dotted_acronyms: str = ""  # Often written with full stops, which a key drops.
    # The scanner knows no language yet, so it pools these three of all profiles. Case counts.
    abbreviations: str = ""  # Of up to four letters, whose full stop ends no sentence.
    clitics: str = ""  # They follow an apostrophe, and are no part of the word before it.
    elisions: str = ""  # Words of their own that end in an apostrophe: l', qu'.
    negation: tuple[str, str] | None = None  # A contracted ending, and the word that it stands for.
    relative_dates: str | None = None  # A pattern for dates that the table does not mark.

    @property
    def has_spaces(self) -> bool:
        return all(script.has_spaces for script in self.scripts)

    @property
    def missing_extra(self) -> Extra | None:
        extra = self.segmentation.extra if self.segmentation else None
        return extra if extra and not extra.is_installed else None
