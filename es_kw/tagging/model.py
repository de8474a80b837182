"""What `tune` learns, and its file: a line that names the format, then compressed MessagePack."""

import re
import zlib
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from es_kw.errors import EsKwError, StoredFormatError, TooLargeError
from es_kw.languages import LANGUAGES

# Raise it with a change of the fields below, of the signals, or of how a stem is hashed.
FORMAT = 1
MAX_BYTES = 50_000_000  # In Base64, this still fits into one request to a cluster.
_MAX_UNPACKED_BYTES = 500_000_000
_HEADER = re.compile(rb"es-kw model (\d{1,6})\n")

# Numbers of training documents: with the tag, with a mention of it, and with both.
TAG_COUNTS = np.dtype([("given", "<i4"), ("mentioned", "<i4"), ("both", "<i4")])
# A cue is a stem that hints at some tags. Its links follow those of the cue before it.
CUE = np.dtype([("stem", "<u8"), ("idf", "<f4"), ("links", "<i4")])
LINK = np.dtype([("tag", "<i4"), ("weight", "<f4")])

# Counts and positions are logarithms.
SIGNAL_NAMES = """is_tag is_keyword keyword_log_odds keyword_rank keyword_is_one_word
    is_mentioned count share_of_top tf_idf first spread in_title length
    given mentioned log_odds_if_mentioned log_odds_if_absent
    association share_of_best_association words_found least_word_count text_length""".split()  # noqa: SIM905
SIGNAL_COUNT = len(SIGNAL_NAMES)
# The weights have a column for each hidden unit. After a row for each signal come the units'
# biases, and their weights in the output.
UNITS = 16


class Tag(msgspec.Struct, frozen=True, array_like=True, gc=False):
    key: Annotated[str, msgspec.Meta(min_length=1)]
    label: str  # As the user spells it.
    spellings: tuple[str, ...] = ()  # In lower case, apart from the key.
    in_vocabulary: bool = False


class Validation(msgspec.Struct, frozen=True):
    """Mean F1 at ten keywords, each document scored by a model that was fitted without it."""

    held_out: int
    before: float
    after: float
    beats_default: bool  # By more than chance explains.


class Model(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """Without `weights`, it changes nothing."""

    documents: int = 0
    validation: Validation | None = None
    languages: tuple[str | None, ...] = ()  # None stands for any that es-kw cannot analyse.
    closed: bool = False  # Only its tags are assigned.
    tags: tuple[Tag, ...] = ()
    counts: bytes = b""
    cues: bytes = b""
    links: bytes = b""
    weights: bytes = b""

    def __repr__(self) -> str:
        return f"<es-kw model of {len(self.tags):,} tags from {self.documents:,} documents>"

    def save(self, path: str | PathLike[str]) -> None:
        try:
            Path(path).write_bytes(self.content)
        except OSError as error:
            raise EsKwError(f"Cannot write the model to {path}: {error.strerror}.") from error

    @cached_property
    def content(self) -> bytes:
        content = b"es-kw model %d\n" % FORMAT + zlib.compress(msgspec.msgpack.encode(self))
        if len(content) > MAX_BYTES:
            raise TooLargeError(f"The model is larger than {MAX_BYTES:,} bytes. Use fewer tags.")
        return content

    @classmethod
    def from_content(cls, content: bytes, name: str) -> Self:
        if not (header := _HEADER.match(content)):
            raise StoredFormatError(f"{name} is not an es-kw model. Make one with es-kw tune.")
        if int(header[1]) > FORMAT:
            raise StoredFormatError(
                f"{name} is a model in format {int(header[1])}, and this release reads formats up "
                f"to {FORMAT}. Upgrade es-kw."
            )
        try:
            stream = zlib.decompressobj()
            unpacked = stream.decompress(content[header.end() :], _MAX_UNPACKED_BYTES)
            model = msgspec.msgpack.decode(unpacked, type=cls)
            if not stream.eof or stream.unused_data or not model._is_consistent():
                raise ValueError("Its parts do not agree.")
        except (zlib.error, msgspec.DecodeError, ValueError) as error:
            raise StoredFormatError(
                f"{name} is damaged. Copy the model again, or make a new one with es-kw tune."
            ) from error
        if unknown := {*model.languages} - {*LANGUAGES, None}:
            raise StoredFormatError(f"{name} is for the language {unknown.pop()}. Upgrade es-kw.")
        return model

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any]]:
        """The counts, cues, links and weights."""
        return (
            np.frombuffer(self.counts, TAG_COUNTS).copy(),
            np.frombuffer(self.cues, CUE).copy(),
            np.frombuffer(self.links, LINK).copy(),
            np.frombuffer(self.weights, "<f4").reshape(-1, UNITS).copy(),
        )

    def _is_consistent(self) -> bool:
        """Compiled code checks no bounds, so every index is checked here."""
        counts, cues, links, weights = self.arrays()
        given, mentioned, both = (
            counts[name].astype(int) for name in ("given", "mentioned", "both")
        )
        return bool(
            len(counts) == len(self.tags)
            and len(weights) in (0, SIGNAL_COUNT + 2)
            and 0 <= self.documents < 2**31
            and ((both >= 0) & (both <= given) & (both <= mentioned)).all()
            and (given + mentioned - both <= self.documents).all()
            and (cues["links"] >= 0).all()
            and cues["links"].sum() == len(links)
            and ((links["tag"] >= 0) & (links["tag"] < len(self.tags))).all()
            and all(np.isfinite(one).all() for one in (cues["idf"], links["weight"], weights))
            and (links["weight"] > 0).all()
            and (cues["idf"] > 0).all()
        )
