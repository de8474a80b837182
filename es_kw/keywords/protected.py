"""A protected phrase that occurs is always a keyword, whatever the method makes of it."""

import numpy as np

from es_kw.jit import Array, Record, allocating, inlined
from es_kw.keywords.phrases import best
from es_kw.text.tokens import PROTECTED


@allocating
def with_protected(rows: Array, scores: Array, table: Array, tokens: Array, top: int) -> Array:
    """`rows`, whose last ones give way to the protected phrases that it lacks.

    `scores` has an entry for each row of the table. It decides if more than `top` are protected.
    """
    waiting = np.empty(len(table))
    for row in range(len(table)):
        waiting[row] = scores[row] if _is_protected(table[row], tokens) else -np.inf
    listed = 0
    for row in rows:
        listed += _is_protected(table[row], tokens)
        waiting[row] = -np.inf
    missing = best(waiting, table, top - listed)
    free_places = top - listed - len(missing)
    merged, size = np.empty(top, np.int64), 0
    for row in rows:
        if not _is_protected(table[row], tokens):
            if not free_places:
                continue
            free_places -= 1
        merged[size] = row
        size += 1
    for row in missing:
        merged[size] = row
        size += 1
    return merged[:size]


@inlined
def _is_protected(phrase: Record, tokens: Array) -> bool:
    """Each mention of a protected phrase is one token."""
    return bool(phrase["length"] == 1 and tokens[phrase["start"]]["flags"] & PROTECTED)
