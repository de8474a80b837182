"""Giving way to the application's `_update_by_query` and `_delete_by_query`.

Each works from a snapshot, and by default aborts half done when a document has changed since.
"""

import logging
import re
from fnmatch import fnmatchcase

from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index
from es_kw.index.shards import refresh

POLL_S = 0.25
POLLS_BEFORE_TELLING = 20
_NAMES = re.compile(r"-by-query \[([^\]]*)")  # As in "delete-by-query [news, blog-*]".
_PARAMS = {
    "actions": "indices:data/write/update/byquery,indices:data/write/delete/byquery",
    "detailed": True,
    "timeout": "5s",
    "filter_path": "nodes.*.tasks.*.description",
}
log = logging.getLogger("es_kw")


def wait_for_by_query(cluster: Cluster, index: Index) -> bool:
    """Return once none runs on the index. False if the cluster does not show its tasks."""
    polls = 0
    while (answer := cluster.unless_withheld("GET", "/_tasks", **_PARAMS)) is not None:
        tasks = (
            task for node in answer.get("nodes", {}).values() for task in node["tasks"].values()
        )
        if not any(_reaches(task["description"], index) for task in tasks):
            return True
        if polls == 0:
            refresh(cluster, index)  # So that the next one's snapshot has our writes so far.
        polls += 1
        if polls == POLLS_BEFORE_TELLING:
            log.warning("Waiting for an update or delete by query on %r to end.", index.name)
        cluster.pause(POLL_S)
    return False


def _reaches(description: str, index: Index) -> bool:
    found = _NAMES.search(description)
    own_names = [index.name, *index.aliases, *filter(None, [index.data_stream])]
    for pattern in found[1].split(", ") if found else [""]:
        is_date_math = pattern.startswith("<")
        if pattern in ("", "_all") or is_date_math:
            return True
        if any(fnmatchcase(name, pattern) for name in own_names):
            return True
    return False
