"""Which of an index's fields a phrase query can search for whole words."""

import re
from collections.abc import Iterable

from es_kw.fields import Definition, mapped_fields
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.indices import Index
from es_kw.index.transport import path_of

_TEXT_TYPES = ("text", "match_only_text", "search_as_you_type")
_WITHOUT_POSITIONS = ("docs", "freqs")
# A fit analyser gives these two words in lower case without punctuation, and may stem them.
_PROBE = "Zebrafish, Quokka."
_WHOLE_WORDS = re.compile(r"(zebrafis[a-z ]*\n)+(quokk[a-z ]*\n)+")
_NOT_ALLOWED = (403, 404)  # A role without the privilege, or a hosted cluster without the API.


def unsearchable_fields(cluster: Cluster, index: Index, names: Iterable[str]) -> tuple[str, ...]:
    """Those that index fragments, whole values, capitals or punctuation, or keep no positions."""
    defined = dict(mapped_fields(index.mappings))
    for name, parent in list(defined.items()):
        defined |= {f"{name}.{leaf}": one for leaf, one in parent.get("fields", {}).items()}
    real = {name: defined[name].get("path", name) for name in names if name in defined}
    return tuple(
        name
        for name, path in real.items()
        if not _has_positions(defined[path]) or not _keeps_words(cluster, index, path)
    )


def _has_positions(definition: Definition) -> bool:
    return (
        definition.get("type") in _TEXT_TYPES
        and definition.get("index", True)
        and definition.get("index_options") not in _WITHOUT_POSITIONS
    )


def _keeps_words(cluster: Cluster, index: Index, field: str) -> bool:
    body = {"field": field, "text": _PROBE}
    try:
        tokens = cluster.json("POST", path_of(index.name, "_analyze"), body)["tokens"]
    except ClusterError as error:
        if error.status in _NOT_ALLOWED:
            return True  # As nearly every analyser does.
        raise
    return bool(_WHOLE_WORDS.fullmatch("".join(f"{one['token']}\n" for one in tokens)))
