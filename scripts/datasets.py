"""The evaluation sets, and the rule by which a keyword matches a gold key."""

import gzip
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from nltk.stem import PorterStemmer

_stem = cache(PorterStemmer().stem)


def read(data_dir: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data_dir / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, re.findall(r"\w+", text.lower())))
