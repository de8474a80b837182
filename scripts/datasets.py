"""The evaluation sets, and the rule by which a keyword matches a gold key."""

import gzip
import json
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from nltk.stem import PorterStemmer, SnowballStemmer

ENGLISH_SETS = ("en-inspec-dev", "en-www", "en-duc2001", "en-semeval2010-train", "en-krapivin")
TRAINING_ONLY_SETS = ("en-inspec-train", "en-kpcrowd")
JAPANESE_SET, FRENCH_SET = "ja-fujiwara2025", "fr-wikinews"

_stem = cache(PorterStemmer().stem)
_french_stem = cache(SnowballStemmer("french").stem)


def read(data_dir: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data_dir / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, re.findall(r"\w+", text.lower())))


def japanese_form(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def french_stems(text: str) -> tuple[str, ...]:
    return tuple(map(_french_stem, re.findall(r"\w+", text.lower())))


class Gold:
    """One document's gold keys. Each counts once, by whichever of its variants is found."""

    def __init__(self, set_name: str, document: dict[str, Any]) -> None:
        self._form = {"en": stems, "fr": french_stems, "ja": japanese_form}[set_name[:2]]
        keys = dict.fromkeys(map(self._form, document["keywords"]))
        self.size = len(keys)
        self._keys = {form: form for form in keys}
        for variants in document.get("keyword_variants", []):
            forms = list(map(self._form, variants))
            key = next((form for form in forms if form in keys), forms[0])
            self._keys = dict.fromkeys(forms, key) | self._keys

    def holds(self, label: str) -> bool:
        return self._form(label) in self._keys

    def matches(self, labels: Iterable[str]) -> int:
        return len({self._keys[form] for form in map(self._form, labels) if form in self._keys})

    def f1(self, labels: list[str]) -> float:
        return 2 * self.matches(labels[:10]) / (10 + self.size)
