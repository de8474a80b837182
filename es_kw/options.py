"""The choices that decide a document's keywords."""

import hashlib
import zlib
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from es_kw.errors import UsageError
from es_kw.languages import LANGUAGES
from es_kw.markup.blocks import MARKUPS
from es_kw.markup.characters import normalised
from es_kw.tagging.reference import ModelReference, reference_to

# Raise it with any change of code that changes keywords. The fingerprint itself notices
# a change of the word tables or the weights.
REVISION = 2

METHODS = ("blend", "chi2", "tf", "tfidf", "keygraph")
MAX_TOP = 1000


class Options(msgspec.Struct, frozen=True, kw_only=True):
    method: str = "blend"
    top: int = 10
    lang: str = "auto"
    stop_words: tuple[str, ...] = ()  # Words and phrases that no keyword may hold.
    protected_phrases: tuple[str, ...] = ()  # Never split, never dropped as stop words.
    synonyms: tuple[tuple[str, ...], ...] = ()  # Each group shares the key of its first member.
    user_dictionary: str | None = None  # Path of a compiled Sudachi user dictionary.
    markup: str = "auto"
    selector: str | None = None  # CSS, for the parts of an HTML value that count.
    model: ModelReference | None = None  # It may be given as a model, or as its path.

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"Unknown method {self.method!r}; use one of {', '.join(METHODS)}.")
        if self.lang != "auto" and self.lang not in LANGUAGES:
            raise UsageError(
                f"Unknown language {self.lang!r}; use auto or one of {', '.join(LANGUAGES)}."
            )
        if self.markup not in MARKUPS:
            raise UsageError(f"Unknown markup {self.markup!r}; use one of {', '.join(MARKUPS)}.")
        if self.selector is not None:
            _check_selector(self.selector)
        if (
            isinstance(self.top, bool)
            or not isinstance(self.top, int)
            or not 1 <= self.top <= MAX_TOP
        ):
            raise UsageError(f"top must be a whole number from 1 to {MAX_TOP}, not {self.top!r}.")
        # Sorted tuples, so that equal lists give one hash however they were passed.
        for name in ("stop_words", "protected_phrases"):
            phrases = sorted(set(_phrases(name, getattr(self, name))))
            msgspec.structs.force_setattr(self, name, tuple(phrases))
        if not isinstance(self.synonyms, list | tuple | set | frozenset):
            raise UsageError(f"synonyms must be a list of lists, not {self.synonyms!r:.60}.")
        groups = sorted({_phrases("each group of synonyms", group) for group in self.synonyms})
        msgspec.structs.force_setattr(self, "synonyms", tuple(groups))
        if self.user_dictionary is not None:
            if not isinstance(self.user_dictionary, str | PathLike):
                raise UsageError(
                    f"user_dictionary must be a path, not {self.user_dictionary!r:.60}."
                )
            path = str(Path(self.user_dictionary).absolute())
            msgspec.structs.force_setattr(self, "user_dictionary", path)
        if self.model is not None and not isinstance(self.model, ModelReference):
            msgspec.structs.force_setattr(self, "model", reference_to(self.model))
        if self.model is not None and self.method != "blend":
            raise UsageError(f"A model works with blend, not {self.method}. Drop it: --model ''.")

    def fingerprint(self) -> bytes:
        """A digest of all that decides the keywords: the dictionary counts by content, not path."""
        portable = msgspec.structs.replace(self, user_dictionary=None)
        digest = hashlib.sha256(msgspec.json.encode([REVISION, _shipped_checksums(), portable]))
        if self.user_dictionary is not None:
            try:
                digest.update(Path(self.user_dictionary).read_bytes())
            except OSError as error:
                raise UsageError(
                    f"Cannot read the user dictionary {self.user_dictionary}: {error.strerror}. "
                    "It must be at this path on every machine that extracts keywords."
                ) from error
        return digest.digest()


def options_from(**given: Any) -> Options:
    known = Options.__struct_fields__
    if unknown := [name for name in given if name not in known]:
        raise UsageError(f"Unknown option {unknown[0]!r}; use one of {', '.join(known)}.")
    return Options(**given)


@cache
def _shipped_checksums() -> list[int]:
    """Of the word tables and the weights. An archive lists its own, so little has to be read."""
    from zipfile import ZipFile

    package = Path(__file__).parent
    checksums = []
    for path in sorted([*package.glob("languages/data/*.npz"), *package.glob("keywords/*.np[yz]")]):
        if path.suffix == ".npz":
            with ZipFile(path) as archive:
                checksums += [member.CRC for member in archive.infolist()]
        else:
            checksums.append(zlib.crc32(path.read_bytes()))
    return checksums


def _check_selector(selector: object) -> None:
    from es_kw.markup.html import check_selector

    if not isinstance(selector, str):
        raise UsageError(f"selector must be a string, such as 'main', not {selector!r:.60}.")
    check_selector(selector)


def _phrases(name: str, values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple | set | frozenset) or not all(
        isinstance(value, str) for value in values
    ):
        raise UsageError(f"{name} must be a list of strings, not {values!r:.60}.")
    return tuple(" ".join(value.split()) for value in values if normalised(value).strip())
