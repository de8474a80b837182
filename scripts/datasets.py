"""The labelled sets. A name starts with its language."""

import gzip
import json
from pathlib import Path
from typing import Any

from es_kw.tuning.matching import Gold, matching_form

ENGLISH_SETS = ("en-inspec-dev", "en-www", "en-duc2001", "en-semeval2010-train", "en-krapivin")
OTHER_DOMAINS = ("en-papyrus", "en-stack-cooking", "en-pubmed", "en-fao780", "en-citeulike")
PAPER_SETS = ("en-semeval2010-train", "en-krapivin")
JAPANESE_SET, FRENCH_NEWS = "ja-fujiwara2025", "fr-wikinews"
EUROPEAN_SETS = (FRENCH_NEWS, "fr-taln", "fr-papyrus", "de-dhd", "es-wicc", "pt-bn")
RUSSIAN_SET, CHINESE_SET, KOREAN_SET = "ru-ng", "zh-csl", "ko-kci"
UNFITTED_SETS = ("fi-librarian", "ar-akec")  # No weights ever see these languages.
FURTHER_SETS = (RUSSIAN_SET, *UNFITTED_SETS, CHINESE_SET, KOREAN_SET)

# These sets are scored on their first 400 short or 100 long documents, and the others in full.
SCORED_DOCUMENTS = {
    **dict.fromkeys(("en-papyrus", "en-stack-cooking", "fr-taln", "fr-papyrus"), 400),
    **dict.fromkeys(("en-pubmed", "en-fao780", "en-citeulike", "de-dhd", "es-wicc"), 100),
    **{RUSSIAN_SET: 100, "fi-librarian": 400, CHINESE_SET: 400},
}


def read(data_dir: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data_dir / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def language_of(name: str) -> str:
    return name.partition("-")[0]


def gold_of(name: str, document: dict[str, Any]) -> Gold:
    return Gold(document["keywords"], language_of(name), document.get("keyword_variants", ()))


def stems(text: str) -> tuple[str, ...]:
    return tuple(matching_form(text, "en").split())
