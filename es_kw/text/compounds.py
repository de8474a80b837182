"""Pairs of words that belong together: by the table of compounds, or by their repetition."""

from functools import cache

import numpy as np

from es_kw.hashing import ABSENT, EMPTY, Hash, extend, look_up, phrase_table
from es_kw.jit import Array, Record, compiled, inlined
from es_kw.languages.tables import DATA, read_strings
from es_kw.languages.words import CONTENT
from es_kw.text import tokens as tok

PAIR_COUNT = np.dtype([("hash", np.uint64), ("document", np.int32), ("count", np.int32)])
PAIRS_REMEMBERED = 1024  # A pair that needs another's slot takes it.
_LONGEST_LOOKED_UP = 3


@cache
def compound_nouns() -> Array:
    """Nouns of several words, as keys. The value holds `words.IS_NAME` and its like."""
    with np.load(DATA / "compounds.npz") as data:
        return phrase_table(read_strings(data["phrases"]), data["flags"])


@inlined
def pair_hash(tokens: Array, at: int, words: Array) -> Hash:
    """Of the token and the one after it."""
    modifier, head = words[tokens[at]["word"]], words[tokens[at + 1]["word"]]
    return extend(extend(EMPTY, modifier["form"]), head["singular"])


@inlined
def count_pair(counts: Array, pair: Hash, document: int) -> None:
    slot: Record = counts[pair % np.uint64(PAIRS_REMEMBERED)]
    slot["count"] = pair_count(counts, pair, document) + 1
    slot["hash"], slot["document"] = pair, document


@inlined
def pair_count(counts: Array, pair: Hash, document: int) -> int:
    slot = counts[pair % np.uint64(PAIRS_REMEMBERED)]
    return int(slot["count"]) if slot["hash"] == pair and slot["document"] == document else 0


@inlined
def is_compound(tokens: Array, at: int, words: Array, compounds: Array) -> bool:
    """Whether the token and the one after it are a known compound."""
    is_joined = tokens[at + 1]["gap"] == tok.JOINED and tokens[at + 1]["kind"] == CONTENT
    return bool(is_joined and look_up(compounds, pair_hash(tokens, at, words)) != ABSENT)


@compiled
def compound_length(tokens: Array, start: int, words: Array, compounds: Array) -> int:
    """The words in the longest known compound that starts here; 0 if there is none."""
    length, modifiers = 0, extend(EMPTY, words[tokens[start]["word"]]["form"])
    for at in range(start + 1, min(start + _LONGEST_LOOKED_UP, len(tokens))):
        if tokens[at]["gap"] != tok.JOINED:
            break
        word = words[tokens[at]["word"]]
        if look_up(compounds, extend(modifiers, word["singular"])) != ABSENT:
            length = at - start + 1
        modifiers = extend(modifiers, word["form"])
    return length
