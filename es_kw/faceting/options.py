"""The choices that decide a query's facets, and their limits."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from es_kw.errors import TooLargeError, UsageError
from es_kw.index.query import MAX_QUERY_CHARS

METHODS = ("extanp", "anp", "tf", "df", "tfidf")
SIMILARITIES = ("cosine", "dice", "jaccard")
WEIGHTS = ("uniform", "rank")
DEFAULT_HITS = 50
DEFAULT_SIZE = 10
MAX_HITS = 500
MAX_SIZE = 200
MAX_SELECTED = 50


@dataclass(frozen=True, kw_only=True, slots=True)
class FacetOptions:
    size: int = DEFAULT_SIZE  # Buckets in the result, the selected ones included.
    selected: Collection[str] = ()  # Keys that every hit must hold.
    method: str = "extanp"
    similarity: str = "cosine"  # Between two hits, for ExtANP.
    raw: bool = False  # Return the ranking itself, not a choice from it.
    block: Collection[str] = ()  # Words and phrases that no facet may hold.
    weights: str | Iterable[float] = "uniform"  # p(hit): "uniform", "rank", or one number a hit.

    def __post_init__(self) -> None:
        check_count("size", self.size, MAX_SIZE)
        _check_choice("method", self.method, METHODS)
        _check_choice("similarity", self.similarity, SIMILARITIES)
        if isinstance(self.weights, str):
            _check_choice("weights", self.weights, WEIGHTS)
        selected = tuple(dict.fromkeys(map(fold, strings("selected", self.selected))))
        if len(selected) > MAX_SELECTED:
            raise TooLargeError(f"Select at most {MAX_SELECTED} keys, not {len(selected)}.")
        if not all(0 < len(key) <= MAX_QUERY_CHARS for key in selected):
            raise UsageError(f"A selected key must have 1 to {MAX_QUERY_CHARS:,} characters.")
        object.__setattr__(self, "selected", selected)
        object.__setattr__(self, "block", strings("block", self.block))


def fold(text: str) -> str:
    """`text` in the case, width and spacing of a key."""
    valid = text.encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFKC", valid).lower().split())


def check_count(name: str, value: object, limit: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or not 1 <= value <= limit:
        raise UsageError(f"{name} must be a whole number from 1 to {limit}, not {value!r:.40}.")


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"Unknown {name} {value!r:.40}; use one of {', '.join(choices)}.")


def strings(name: str, values: object) -> tuple[str, ...]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        strings = tuple(values)
        if all(isinstance(value, str) for value in strings):
            return strings
    raise UsageError(f"{name} must be a list of strings, not {values!r:.60}.")
