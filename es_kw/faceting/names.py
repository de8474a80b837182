"""Capitalised keys that name nothing the hits are about."""

import numpy as np
from numpy.typing import NDArray

from es_kw.faceting.junk import FRAGMENT
from es_kw.faceting.label_quality import COMMON
from es_kw.faceting.sample import Floats, Sample

CREDIT_REPEATS = 4  # In each hit. A text about someone soon shortens the name; credits do not.
ORDINARY_WORD = 2.5  # The least commonness of a word that is no name by itself.


def stray_names(
    sample: Sample, keys: list[str], repeats: Floats, commonness: Floats, in_one_phrase: Floats
) -> NDArray[np.bool_]:
    """Marks contributors' names, and ordinary words that have a capital only as part of names."""
    is_stray = np.zeros(len(keys), np.bool_)
    if not sample.has_long_texts:  # In a title, any word may have a capital.
        return is_stray
    suspects = np.flatnonzero((repeats >= CREDIT_REPEATS) | (commonness >= ORDINARY_WORD)).tolist()
    labels = {row: one for row in suspects if (one := sample.first_label(keys[row])).istitle()}
    if not labels:
        return is_stray
    names, all_keys = f" {' | '.join(sample.names())} |", f" {' '.join(sample.keys)} "
    for row, label in labels.items():
        if label.count(" ") == 1:
            # Nothing else is built on a given name, as "Debian package" is on "Debian".
            given_name = keys[row].partition(" ")[0]
            others = all_keys.count(f" {given_name} ") - all_keys.count(f" {keys[row]} ")
            is_stray[row] = others <= (sample.term_of(given_name) is not None)
        elif commonness[row] >= ORDINARY_WORD:
            # "Airlines" ends the names of several companies. A brand begins its products' names.
            uses = names.count(f" {label} ")
            ends_names = uses > 1 and f" {label} |" in names
            is_part = commonness[row] > COMMON or in_one_phrase[row] >= FRAGMENT
            is_stray[row] = ends_names or (uses > 0 and is_part)
    return is_stray
