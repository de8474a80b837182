"""The profiles as compiled code reads them. There, a language is its place in PROFILES."""

import numpy as np

from es_kw.jit import inlined
from es_kw.languages import MODELS, PROFILES, words

_FEATURES = (
    "modifiers_agree",
    "capitalises_nouns",
    "verbs_look_like_nouns",
    "has_spaces",
    "has_lemmas",
    "head_comes_first",
    "adjectives_follow",
    "knows_genders",
)
GRAMMAR = np.array(
    [
        (MODELS.index(profile.model), *(getattr(profile, name) for name in _FEATURES))
        for profile in PROFILES
    ],
    [("model", np.uint8), *((name, np.uint8) for name in _FEATURES)],
)
_NOMINAL_KINDS = sum(1 << kind for kind in words.NOMINAL_KINDS)


@inlined
def is_function_word(kind: int) -> bool:
    return not _NOMINAL_KINDS >> np.int64(kind) & 1
