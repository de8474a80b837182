"""The choices that decide a query's facets, and their limits."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, TypeGuard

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
    size: int = DEFAULT_SIZE  # Buckets in the result, the selected and excluded ones included.
    # Keys that every hit must match. Of a list among them, it must match one.
    selected: Collection[str | Collection[str]] = ()
    excluded: Collection[str] = ()  # Keys that no hit may match.
    group_by: str | None = None  # Hits with the same value of this field count once.
    method: str = "extanp"
    similarity: str = "cosine"  # Between two hits, for ExtANP.
    raw: bool = False  # Return the ranking itself, not a choice from it.
    block: Collection[str] = ()  # Words and phrases that no facet may hold.
    weights: str | Iterable[float] = "uniform"  # p(hit): "uniform", "rank", or one number a hit.
    explain: bool | Collection[str] = False  # Say why keys are offered or not; or why these are.

    def __post_init__(self) -> None:
        check_count("size", self.size, MAX_SIZE)
        _check_choice("method", self.method, METHODS)
        _check_choice("similarity", self.similarity, SIMILARITIES)
        if isinstance(self.weights, str):
            _check_choice("weights", self.weights, WEIGHTS)
        check_flag("raw", self.raw)
        check_name("group_by", self.group_by)
        object.__setattr__(self, "selected", _alternatives(self.selected))
        object.__setattr__(self, "excluded", _keys("excluded", self.excluded))
        object.__setattr__(self, "block", strings("block", self.block))
        if not isinstance(self.explain, bool):
            object.__setattr__(self, "explain", _keys("explain", self.explain))
            check_count("The number of keys to explain", len(self.explain) or 1, MAX_SIZE)
        if (count := sum(map(len, self.selected)) + len(self.excluded)) > MAX_SELECTED:
            raise TooLargeError(f"Select and exclude at most {MAX_SELECTED} keys, not {count}.")
        if both := set(self.selected_keys).intersection(self.excluded):
            raise UsageError(f"{min(both)!r:.60} is both selected and excluded; drop one.")

    @classmethod
    def given(cls, options: Mapping[str, Any]) -> Self:
        """From a caller's keyword arguments."""
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in options if name not in known]:
            raise UsageError(f"Unknown option {unknown[0]!r:.40}; use {', '.join(known)}.")
        return cls(**options)

    @property
    def selected_keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for group in self.selected for key in group))

    @property
    def given_keys(self) -> tuple[str, ...]:
        return (*self.selected_keys, *self.excluded)


def _alternatives(selected: object) -> tuple[tuple[str, ...], ...]:
    """Each entry as a tuple of keys. An empty one, as from no ticked box, asks for nothing."""
    if not _is_list(selected):
        raise UsageError(f"selected must be a list of keys or of lists, not {selected!r:.60}.")
    groups = (_keys("selected", [one] if isinstance(one, str) else one) for one in selected)
    return tuple(dict.fromkeys(filter(None, groups)))


def _keys(name: str, values: object) -> tuple[str, ...]:
    keys = tuple(dict.fromkeys(map(fold, strings(name, values))))
    if not all(0 < len(key) <= MAX_QUERY_CHARS for key in keys):
        raise UsageError(f"Each {name} key must have 1 to {MAX_QUERY_CHARS:,} characters.")
    return keys


def _is_list(value: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def fold(text: str) -> str:
    """`text` in the case, width and spacing of a key."""
    valid = text.encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFKC", valid).lower().split())


def check_count(name: str, value: object, limit: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or not 1 <= value <= limit:
        raise UsageError(f"{name} must be a whole number from 1 to {limit}, not {value!r:.40}.")


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise UsageError(f"{name} must be True or False, not {value!r:.40}.")


def check_name(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, str) and value.strip()):
        raise UsageError(f"{name} must be the name of a field, not {value!r:.40}.")


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"Unknown {name} {value!r:.40}; use one of {', '.join(choices)}.")


def strings(name: str, values: object) -> tuple[str, ...]:
    if _is_list(values):
        strings = tuple(values)
        if all(isinstance(value, str) for value in strings):
            return strings
    raise UsageError(f"{name} must be a list of strings, not {values!r:.60}.")
