"""The rules that block, merge and relabel keys, and their place in a mapping's `_meta`. No I/O.

They apply at query time. They stand beside the settings, so no hash, cursor or run depends on them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from itertools import chain
from typing import Any

import msgspec

from es_kw.errors import StoredFormatError, TooLargeError

RULES_KEY = "es_kw_rules"
RULES_FORMAT = 1
MAX_RULES = 10_000
MAX_MERGED_KEYS = 30  # Each adds a few clauses to a click's filter.
MAX_RULES_BYTES = 250_000  # Every client reads them with the mapping, again and again.


class Rules(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """A merge lists the key that is offered, then the others that it stands for."""

    block: tuple[str, ...] = ()
    block_containing: tuple[str, ...] = ()
    merge: tuple[tuple[str, ...], ...] = ()
    label: tuple[tuple[str, str], ...] = ()  # Key and label. Within a merge, the last one counts.

    def __len__(self) -> int:
        return len(self.block) + len(self.block_containing) + len(self.merge) + len(self.label)

    @cached_property
    def merges(self) -> dict[str, tuple[str, ...]]:
        """The merge that each merged key is in."""
        return {key: keys for keys in self.merge for key in keys}

    @cached_property
    def blocked(self) -> frozenset[str]:
        """With the keys that they are merged with."""
        return frozenset(chain.from_iterable(map(self.merged_with, self.block)))

    @cached_property
    def labels(self) -> dict[str, str]:
        return {one: label for key, label in self.label for one in self.merged_with(key)}

    def merged_with(self, key: str) -> tuple[str, ...]:
        """All the keys that a click on this one stands for, the main one first."""
        return self.merges.get(key) or (key,)

    def main_key(self, key: str) -> str:
        return self.merged_with(key)[0]

    def names(self, key: str) -> bool:
        return key in self.blocked or key in self.merges or key in self.labels

    def plus(self, new: "Rules") -> "Rules":
        """Merges that share a key become one, and a new label replaces an old one."""
        labels = dict(self.label)
        for key, label in new.label:
            labels.pop(key, None)
            labels[key] = label
        return Rules(
            block=tuple(sorted({*self.block, *new.block})),
            block_containing=tuple(sorted({*self.block_containing, *new.block_containing})),
            merge=_joined([*self.merge, *new.merge]),
            label=tuple(labels.items()),
        )

    def without(self, keys: Collection[str]) -> "Rules":
        """A merge ends with its main key, and goes on without any other."""
        merges = (
            tuple(key for key in one if key not in keys) for one in self.merge if one[0] not in keys
        )
        return Rules(
            block=tuple(key for key in self.block if key not in keys),
            block_containing=tuple(one for one in self.block_containing if one not in keys),
            merge=tuple(one for one in merges if len(one) > 1),
            label=tuple(pair for pair in self.label if pair[0] not in keys),
        )

    def check_size(self) -> None:
        if len(self) > MAX_RULES or len(msgspec.json.encode(self)) > MAX_RULES_BYTES:
            raise TooLargeError(
                f"An index takes at most {MAX_RULES:,} rules and {MAX_RULES_BYTES:,} bytes of "
                "them. One --block-containing can replace many blocks."
            )

    def to_dict(self) -> dict[str, Any]:
        return dict(msgspec.json.decode(msgspec.json.encode(self)))


NO_RULES = Rules()


def _joined(merges: Iterable[tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
    merge_of: dict[str, tuple[str, ...]] = {}
    for keys in merges:
        # Adding to a merge by way of a lesser key leaves its main key as it is.
        main = merge_of.get(keys[0], keys)[0]
        main = keys[0] if main in keys else main
        members = {one for key in keys for one in merge_of.get(key, (key,))}
        if len(members) > MAX_MERGED_KEYS:
            raise TooLargeError(
                f"The merge of {main!r:.60} would have more than {MAX_MERGED_KEYS} keys. Split it."
            )
        merge_of |= dict.fromkeys(members, (main, *sorted(members - {main})))
    return tuple(sorted({keys for keys in merge_of.values() if len(keys) > 1}))


def recorded_rules(mapping: Mapping[str, Any], target: str) -> Rules | None:
    """Those in one index's mapping; None if it has never had any."""
    try:
        entry = _entries(mapping).get(target)
        if entry is None or entry.get("format") == RULES_FORMAT:
            return None if entry is None else msgspec.convert(entry, Rules)
    except (AttributeError, msgspec.ValidationError) as error:
        raise StoredFormatError(
            f"The rules in the mapping's _meta.{RULES_KEY} are damaged. Replace them: "
            "es-kw curate INDEX --clear --file RULES"
        ) from error
    raise StoredFormatError(
        f"The index's rules are in format {entry.get('format')!r:.20}, and this release reads "
        f"format {RULES_FORMAT}. Upgrade es-kw."
    )


def combined(each: Sequence[Rules]) -> Rules:
    """Where they disagree, the last wins."""
    distinct = list(dict.fromkeys(reversed(each)))
    return reduce(Rules.plus, reversed(distinct)) if distinct else NO_RULES


def shared_rules(mappings: Iterable[Mapping[str, Any]], target: str) -> Rules:
    """The rules of all the indices behind a name, which come oldest first."""
    return combined([rules for one in mappings if (rules := recorded_rules(one, target))])


def meta_with(mapping: Mapping[str, Any], target: str, rules: Rules) -> dict[str, Any]:
    """The mapping's whole `_meta`, with these rules for the target."""
    entries = _entries(mapping)
    others = entries if isinstance(entries, dict) else {}
    entry = {"format": RULES_FORMAT, **rules.to_dict()}
    return {**mapping.get("_meta", {}), RULES_KEY: {**others, target: entry}}


def _entries(mapping: Mapping[str, Any]) -> Any:
    return mapping.get("_meta", {}).get(RULES_KEY, {})
