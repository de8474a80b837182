"""The choices that decide a document's keywords."""

import hashlib
from pathlib import Path

import msgspec

from es_kw.errors import UsageError

# Raise it with any change of code, weights or word tables that changes keywords.
REVISION = 1

METHODS = ("blend", "chi2", "tf", "tfidf", "keygraph")
LANGUAGES = ("en", "ja", "fr", "de", "es", "pt", "it", "nl")
MAX_TOP = 1000


class Options(msgspec.Struct, frozen=True, kw_only=True):
    method: str = "blend"
    top: int = 10
    lang: str = "auto"
    stop_words: tuple[str, ...] = ()  # Words and phrases that no keyword may hold.
    protected_phrases: tuple[str, ...] = ()  # Never split, never dropped as stop words.
    synonyms: tuple[tuple[str, ...], ...] = ()  # Each group shares the key of its first member.
    user_dictionary: str | None = None  # Path of a compiled Sudachi user dictionary.

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"Unknown method {self.method!r}; use one of {', '.join(METHODS)}.")
        if self.lang != "auto" and self.lang not in LANGUAGES:
            raise UsageError(
                f"Unknown language {self.lang!r}; use auto or one of {', '.join(LANGUAGES)}."
            )
        if not isinstance(self.top, int) or not 1 <= self.top <= MAX_TOP:
            raise UsageError(f"top must be a whole number from 1 to {MAX_TOP}, not {self.top!r}.")
        # Sorted tuples, so that equal lists give one hash however they were passed.
        for name in ("stop_words", "protected_phrases"):
            phrases = sorted(set(_phrases(name, getattr(self, name))))
            msgspec.structs.force_setattr(self, name, tuple(phrases))
        groups = sorted({_phrases("each group of synonyms", group) for group in self.synonyms})
        msgspec.structs.force_setattr(self, "synonyms", tuple(groups))
        if self.user_dictionary is not None:
            path = str(Path(self.user_dictionary).absolute())
            msgspec.structs.force_setattr(self, "user_dictionary", path)

    def fingerprint(self) -> bytes:
        """A digest of all that decides the keywords: the dictionary counts by content, not path."""
        portable = msgspec.structs.replace(self, user_dictionary=None)
        digest = hashlib.sha256(msgspec.json.encode([REVISION, portable]))
        if self.user_dictionary is not None:
            try:
                digest.update(Path(self.user_dictionary).read_bytes())
            except OSError as error:
                raise UsageError(
                    f"Cannot read the user dictionary {self.user_dictionary}: {error.strerror}. "
                    "It must be at this path on every machine that extracts keywords."
                ) from error
        return digest.digest()


def _phrases(name: str, values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple | set | frozenset) or not all(
        isinstance(value, str) for value in values
    ):
        raise UsageError(f"{name} must be a list of strings, not {values!r:.60}.")
    return tuple(" ".join(value.split()) for value in values if value.strip())
