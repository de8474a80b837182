"""Each distinct word is described once, and tokens then point at its row."""

from collections.abc import Callable

import numpy as np

from es_kw.hashing import SLOT, extend, hash_span, slot_of, table_of, text_of
from es_kw.jit import Array, Record, inlined, kernel
from es_kw.languages.profile import Analyzer
from es_kw.languages.words import NUMBER, STOP, TRAIT_NAMES, Descriptions, traits_row
from es_kw.text import tokens as tok

_NEW_WORDS_AT_ONCE = 4096
_LONGEST_WORD = 40  # Longer ones are hashes and encoded data.
_TRAITS_OFFSET = tok.WORD.fields[TRAIT_NAMES[0]][1]  # type: ignore[index]
_NEW_WORD = np.dtype([("language", np.int32), ("context", np.int32)])
_LONGEST_LOOSE_NUMBER = 2  # "type 2". After a name, a longer one is kept too: "Boeing 737".
_NEWLINE = ord("\n")


class Vocabulary:
    def __init__(self, analyzer_for: Callable[[int], Analyzer]) -> None:
        self._analyzer_for = analyzer_for
        self.words = np.empty(1 << 16, tok.WORD)
        self.spellings = np.empty(24 * len(self.words), np.uint32)
        self.size = self._spelled = 0
        self._table = np.zeros(0, SLOT)
        self._rebuild_table()
        self._new_words = np.empty(_NEW_WORDS_AT_ONCE, _NEW_WORD)
        self._new_text = np.empty(_NEW_WORDS_AT_ONCE * (_LONGEST_WORD + 1), np.uint32)
        traits = np.array([traits_row(kind=STOP), traits_row(kind=NUMBER)], np.uint8)
        self.add(Descriptions.of(traits, "\n"))

    def intern(self, codes: Array, documents: Array, tokens: Array) -> None:
        """Give every token its row, describing the words that are new."""
        done = 0
        while done < len(tokens):
            self._make_room(_NEW_WORDS_AT_ONCE)
            done, count, length, language = _assign_rows(
                codes,
                documents,
                tokens,
                done,
                self._table,
                self.size,
                self._new_words,
                self._new_text,
            )
            if count:
                self._describe(text_of(self._new_text[: length - 1]), count, language)

    def add(self, described: Descriptions, rows: Array | None = None) -> None:
        """Store new words in the next rows, or in the rows given."""
        text, count = described.spellings, len(described.traits)
        self._make_room(count)
        if self._spelled + len(text) > len(self.spellings):
            self.spellings = _grown(self.spellings[: self._spelled], len(text))
        if rows is None:
            rows = np.arange(self.size, self.size + count)
        self._spelled = _store(
            text, described.traits, rows, self.words, self.spellings, self._spelled
        )
        self.size += count

    def _describe(self, spellings: str, count: int, only_language: int) -> None:
        new = self._new_words[:count]
        languages, contexts = new["language"], np.ascontiguousarray(new["context"])
        if only_language != tok.UNDECIDED:
            self.add(self._analyzer_for(only_language).describe(spellings, contexts))
            return
        first_row, lines = self.size, spellings.split("\n")
        for language in set(languages.tolist()):
            members = np.flatnonzero(languages == language)
            own = "\n".join(map(lines.__getitem__, members.tolist()))
            described = self._analyzer_for(language).describe(own, contexts[members])
            self.add(described, first_row + members)

    def _make_room(self, count: int) -> None:
        if self.size + count > len(self.words):
            self.words = _grown(self.words[: self.size], count)
            self._rebuild_table()

    def _rebuild_table(self) -> None:
        used = self._table[self._table["hash"] != 0]
        self._table = table_of(used["hash"].copy(), used["value"].copy(), len(self.words))


def _grown(used: Array, more: int) -> Array:
    grown = np.empty(2 * (len(used) + more), used.dtype)
    grown[: len(used)] = used
    return grown


@kernel
def _assign_rows(
    codes: Array,
    documents: Array,
    tokens: Array,
    done: int,
    table: Array,
    size: int,
    new_words: Array,
    new_text: Array,
) -> tuple[int, int, int, int]:
    """Go on from token `done` until `new_words` is full.

    Return the tokens done, the new words' number, their text's length, and their one language.
    """
    count = length = 0
    only_language = tok.UNDECIDED
    for document in documents:
        for at in range(max(done, document["first_token"]), document["end_token"]):
            token = tokens[at]
            if token["flags"] & tok.NO_LETTER and not _may_join_a_term(tokens[at - 1], token):
                token["word"] = tok.ANY_NUMBER
                continue
            if token["end"] - token["start"] > _LONGEST_WORD or token["flags"] & tok.FOREIGN:
                token["word"] = tok.NO_WORD
                continue
            language = int(token["language"])
            hashed = extend(token["hash"], (language << 16 | int(token["context"])) << 32)
            slot = slot_of(table, hashed)
            if not slot["hash"]:
                if count == len(new_words):
                    return at, count, length, only_language
                slot["hash"], slot["value"] = hashed, size + count
                new_words[count]["language"], new_words[count]["context"] = (
                    language,
                    token["context"],
                )
                only_language = (
                    language if count == 0 or only_language == language else tok.UNDECIDED
                )
                for character in range(token["start"], token["end"]):
                    new_text[length] = codes[character]
                    length += 1
                new_text[length] = _NEWLINE
                count, length = count + 1, length + 1
            token["word"] = slot["value"]
    return len(tokens), count, length, only_language


@inlined
def _may_join_a_term(before: Record, number: Record) -> bool:
    is_short = number["end"] - number["start"] <= _LONGEST_LOOSE_NUMBER
    is_after_name = before["flags"] & (tok.CAPITALISED | tok.INNER_CAPITAL)
    is_after_word = number["gap"] == tok.JOINED and not before["flags"] & tok.NO_LETTER
    return bool(is_after_word and (is_short or is_after_name))


@kernel
def _store(
    text: Array, traits: Array, rows: Array, words: Array, spellings: Array, spelled: int
) -> int:
    """`text` is laid out as `Descriptions.spellings`."""
    start = line = 0
    for at in range(len(text)):
        if text[at] != _NEWLINE:
            continue
        column, word = line // len(rows), words[rows[line % len(rows)]]
        hashed = hash_span(text, start, at)
        word["stem"] = hashed
        if column == 0 or (column == 1 and hashed != word["form"]):
            word["singular"], word["singular_start"] = hashed, spelled
            if column == 0:
                word["form"], word["form_start"] = hashed, spelled
            for character in range(start, at + 1):
                spellings[spelled] = text[character]
                spelled += 1
        start, line = at + 1, line + 1
    raw = words.view(np.uint8)
    for entry in range(len(rows)):
        for trait in range(traits.shape[1]):
            raw[rows[entry] * words.itemsize + _TRAITS_OFFSET + trait] = traits[entry, trait]
    return spelled
