"""One profile a language. To add one, write its profile, list it here and build its table.

Importing this package loads no table, and neither NumPy nor Numba.
"""

from es_kw.languages.chinese import CHINESE
from es_kw.languages.dutch import DUTCH
from es_kw.languages.english import ENGLISH
from es_kw.languages.french import FRENCH
from es_kw.languages.general import GENERAL, RUSSIAN
from es_kw.languages.german import GERMAN
from es_kw.languages.italian import ITALIAN
from es_kw.languages.japanese import JAPANESE
from es_kw.languages.korean import KOREAN
from es_kw.languages.portuguese import PORTUGUESE
from es_kw.languages.profile import Profile
from es_kw.languages.spanish import SPANISH

# Where languages share a script, the first stands in for a word whose language is not known.
PROFILES = (
    *(ENGLISH, KOREAN, JAPANESE, CHINESE, FRENCH, GERMAN, SPANISH, PORTUGUESE, ITALIAN, DUTCH),
    *(RUSSIAN, *GENERAL),
)
LANGUAGES = tuple(profile.code for profile in PROFILES)
# For a text whose language is not known, and for its script's words in the other scripts' texts.
DEFAULT = ENGLISH
# The names of blend's models, each once.
MODELS = tuple(sorted({profile.model for profile in PROFILES}))

_BY_CODE = dict(zip(LANGUAGES, PROFILES, strict=True))


def profile_for(language: str | None) -> Profile:
    """The default profile stands in for None, "auto" and a language that this release lacks."""
    return _BY_CODE.get(language or "", DEFAULT)
