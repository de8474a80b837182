"""The key of a phrase that stands in no document."""

import threading
from functools import cache, lru_cache

from es_kw.hashing import text_of
from es_kw.jit import Array, kernel
from es_kw.keywords.spelling import written_key
from es_kw.languages import profile_for, words
from es_kw.languages.lookup import profile_of
from es_kw.languages.morphology import singular, zipf
from es_kw.markup.blocks import Block, Role
from es_kw.markup.characters import normalised
from es_kw.options import Options
from es_kw.text import tokens as tok
from es_kw.text.analysis import TextAnalysis
from es_kw.text.compounds import compound_nouns

_LONGEST_PHRASE = 300  # In characters. No key is longer, except a user's own phrase.
_FAR_COMMONER = 0.7  # In Zipf units: five times.
_lock = threading.Lock()


@lru_cache(maxsize=1 << 12)
def key_of(phrase: str, language: str | None = None) -> str:
    """The key that the phrase would get in running text: "Command-line tools", "e-mails".

    What is no noun phrase, such as a protected phrase with punctuation, is only put in lower case.
    """
    text = " ".join(normalised(phrase).split())
    if len(text) > _LONGEST_PHRASE:
        return text.lower()
    with _lock:
        profile = profile_for(language) if text.isascii() else profile_of(text, language)
        batch = _analysis(profile.code).analyse([[Block(Role.PROSE, text)]])
        return text_of(_whole_key(*batch, compound_nouns())) or text.lower()


def current_keys(old_key: str, language: str | None = None) -> tuple[str, ...]:
    """What an earlier revision's key may be today: itself, as a name stays, or its respelling."""
    keys = [old_key, key_of(old_key, language)]
    # Revision 1 took the "s" from some names that are no plural: "wale".
    last = old_key.rpartition(" ")[2]
    is_far_commoner = zipf(f"{last}s", language) > zipf(last, language) + _FAR_COMMONER
    if is_far_commoner and singular(f"{last}s", language) == f"{last}s":
        keys.append(key_of(f"{old_key}s", language))
    return tuple(dict.fromkeys(keys))


@cache
def _analysis(language: str) -> TextAnalysis:
    return TextAnalysis(Options(lang=language))


@kernel
def _whole_key(
    codes: Array,
    documents: Array,
    all_tokens: Array,
    vocabulary: Array,
    spellings: Array,
    compounds: Array,
) -> Array:
    """Empty, unless the first document is one unbroken phrase."""
    document = documents[0]
    tokens = all_tokens[document["first_token"] : document["end_token"]]
    if not len(tokens) or tokens[0]["start"] > document["start"]:
        return codes[:0].copy()
    head, is_whole = len(tokens) - 1, tokens[-1]["end"] == document["end"]
    for at in range(len(tokens) - 1, -1, -1):
        token = tokens[at]
        if at and token["kind"] == words.LINK and not token["flags"] & tok.MORPHEME:
            head = at - 1
        is_joined = (
            token["gap"] in (tok.JOINED, tok.LINE) or tokens[at - 1]["flags"] & tok.POSSESSIVE
        )
        is_whole &= (at == 0 or bool(is_joined)) and token["word"] not in (
            tok.NO_WORD,
            tok.ANY_NUMBER,
        )
    if not is_whole:
        return codes[:0].copy()
    return written_key(tokens, head, vocabulary, spellings, compounds)
