"""`es_kw.curate`: change the rules that are recorded in an index."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from es_kw.curation.phrases import KeyFinder, check_phrases, phrases_of
from es_kw.curation.rule_file import parse_label, parse_merge, parse_rules, rule_lines
from es_kw.curation.rules import NO_RULES, Rules, combined, recorded_rules, shared_rules
from es_kw.errors import NotEnrichedError, StoredFormatError, UsageError
from es_kw.faceting.catalog import catalogs_of
from es_kw.faceting.options import check_flag, check_name, strings
from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index, describe
from es_kw.index.overrides import SettingsOverrides, newest_settings
from es_kw.index.rules import change_rules
from es_kw.index.transport import AnyClient, as_client

NAMED_IN_A_NOTE = 5


@dataclass(slots=True)
class Curation:
    rules: Rules  # All that now apply to the name.
    added: list[str]  # These two are lines of a rules file.
    removed: list[str]
    notes: list[str]

    def export(self) -> str:
        """The text of a rules file."""
        return "".join(f"{line}\n" for line in rule_lines(self.rules))

    def to_dict(self) -> dict[str, Any]:
        changes = {"added": self.added, "removed": self.removed, "notes": self.notes}
        return {"rules": self.rules.to_dict(), **changes}


def curate(
    client: AnyClient,
    index: str,
    *,
    block: Iterable[str] = (),
    block_containing: Iterable[str] = (),
    merge: Iterable[str | Sequence[str]] = (),
    label: Mapping[str, str] | Iterable[str] = (),
    rules: Rules | str = NO_RULES,
    undo: Iterable[str] = (),
    clear: bool = False,
    dry_run: bool = False,
    target: str | None = None,
) -> Curation:
    """Add rules to every index behind a name, and return all that apply. With none, only read.

    A merge is a list of keys or "key, other"; the first is the one offered. `rules` adds those of
    another index, or the text of a rules file. Before anything is added, `undo` drops the rules
    about some keys, and `clear` drops them all.
    """
    check_flag("clear", clear)
    check_flag("dry_run", dry_run)
    check_name("target", target)
    given = _given(rules, block, block_containing, merge, label)
    undone = strings("undo", undo)
    cluster = Cluster(as_client(client))
    indices = describe(cluster, index)
    target = SettingsOverrides(target=target).target_in(indices)
    if not (settings := newest_settings(indices, target)):
        raise NotEnrichedError(index)
    before = _readable_rules(indices, target, clear)
    finder = KeyFinder(cluster, index, settings, {*phrases_of(given), *undone})
    new, dropped = finder.keyed(given), _keys_to_undo(before, undone, finder)

    def changed(mapping: Mapping[str, Any]) -> Rules:
        if clear:
            return NO_RULES.plus(new)
        own = recorded_rules(mapping, target)
        return (before if own is None else own).without(dropped).plus(new)

    after = combined([changed(one.mappings) for one in indices])
    after.check_size()
    if (given or undone or clear) and not dry_run:
        for one in indices:
            change_rules(cluster, one.name, target, changed)
        catalogs_of(cluster.client).clear()  # This client's next call need not wait to see them.
    unheld = [phrase for phrase in dict.fromkeys(phrases_of(given)) if not finder.is_held(phrase)]
    return Curation(
        after, _lines_only_in(after, before), _lines_only_in(before, after), _notes(unheld)
    )


def _given(
    rules: object, block: object, block_containing: object, merge: object, label: object
) -> Rules:
    if isinstance(rules, str):
        rules = parse_rules(rules.splitlines())
    if not isinstance(rules, Rules):
        raise UsageError(f"rules must be the text of a rules file, not {rules!r:.60}.")
    if isinstance(merge, str | Mapping) or not isinstance(merge, Iterable):
        raise UsageError(f'merge must be a list such as [["key", "other"]], not {merge!r:.60}.')
    merges = (parse_merge(one) if isinstance(one, str) else strings("merge", one) for one in merge)
    if isinstance(label, Mapping):
        keys, shown = strings("label", label.keys()), strings("label", label.values())
        labels = list(zip(keys, shown, strict=True))
    else:
        labels = list(map(parse_label, strings("label", label)))
    given = Rules(
        block=rules.block + strings("block", block),
        block_containing=rules.block_containing + strings("block_containing", block_containing),
        merge=(*rules.merge, *merges),
        label=(*rules.label, *labels),
    )
    check_phrases(given)
    given.check_size()
    return given


def _readable_rules(indices: Sequence[Index], target: str, clear: bool) -> Rules:
    """Damaged rules can still be cleared."""
    try:
        return shared_rules((one.mappings for one in indices), target)
    except StoredFormatError:
        if not clear:
            raise
        return NO_RULES


def _keys_to_undo(rules: Rules, phrases: Sequence[str], finder: KeyFinder) -> set[str]:
    named, keys = {*phrases_of(rules), *rules.block_containing}, set()
    for phrase in phrases:
        found = named.intersection(finder.keys(phrase)) or named & finder.spellings(phrase)
        if not found:
            raise UsageError(f"No rule names {phrase!r:.60}. Leave out --undo to list the rules.")
        keys |= found
    return keys


def _lines_only_in(rules: Rules, other: Rules) -> list[str]:
    others = set(rule_lines(other))
    return [line for line in rule_lines(rules) if line not in others]


def _notes(unheld: Sequence[str]) -> list[str]:
    if not unheld:
        return []
    named = ", ".join(map(repr, unheld[:NAMED_IN_A_NOTE]))
    more = f" and {len(unheld) - NAMED_IN_A_NOTE:,} more" * (len(unheld) > NAMED_IN_A_NOTE)
    return [f"No document has these among its keywords yet: {named}{more}. Check the spelling."]
