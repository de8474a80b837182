"""wordfreq's lists under es-kw's language codes, and what the general profile is told."""

import math
import tomllib
from pathlib import Path

from wordfreq import get_frequency_dict

with Path(__file__).with_name("general_languages.toml").open("rb") as _file:
    FACTS: dict[str, dict[str, str]] = tomllib.load(_file)

_DIGRAPHS = {"lj": "љ", "nj": "њ", "dž": "џ"}
_CYRILLIC = str.maketrans("abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж")


def in_cyrillic(serbian: str) -> str:
    for digraph, letter in _DIGRAPHS.items():
        serbian = serbian.replace(digraph, letter)
    return serbian.translate(_CYRILLIC)


def zipfs(lang: str) -> dict[str, int]:
    """Ten times each word's Zipf frequency, the commonest first."""
    if lang == "sr":
        return {in_cyrillic(word): zipf for word, zipf in zipfs("hr").items()}
    shares = get_frequency_dict(FACTS.get(lang, {}).get("frequencies", lang))
    found = {word: round(10 * (math.log10(share) + 9)) for word, share in shares.items()}
    if lang == "el":  # wordfreq folds the final sigma.
        return {word[:-1] + word[-1].replace("σ", "ς"): zipf for word, zipf in found.items()}
    return found
