"""How often one translated sentence of a system's message catalogues is given its language."""

import gettext
import random
import re
import zlib
from collections import Counter
from pathlib import Path
from statistics import fmean

import click

from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Document
from es_kw.languages import LANGUAGES
from es_kw.options import Options
from scripts.markdown import print_markdown

LOCALES = {"no": ["nb"], "zh": ["zh_CN", "zh_TW"]}
# For these the right answer is "none". The tables have a column for each of the first group only.
NAMED = ["af", "az", "be", "cy", "et", "eu", "fa", "ga", "gl", "kk", "mr", "ne", "sq", "tl", "vi"]
UNNAMED = ["br", "eo", "gd", "he", "ku", "ky", "mn", "ps", "tg", "th", "ug", "uz", "xh"]
HALVES = {"development": (0,), "test": (1,), "both": (0, 1)}  # By a checksum of a catalogue's name.
LEAST_WORDS = 6  # In the English original.
_NO_PROSE = re.compile(r"[%<>{}\[\]=_/\\|$\t]|--|  ")


def sentences(root: Path, lang: str, half: str) -> list[str]:
    """Messages that are one sentence, and hold no placeholder, option or markup."""
    found = set()
    for locale in LOCALES.get(lang, ["de" if lang == "en" else lang]):
        for path in (root / locale).glob("LC_MESSAGES/*.mo"):
            if zlib.crc32(path.stem.encode()) % 2 not in HALVES[half]:
                continue
            with path.open("rb") as file:
                try:
                    catalogue = gettext.GNUTranslations(file)._catalog
                except (UnicodeDecodeError, IndexError):
                    continue
            for english, text in catalogue.items():
                if isinstance(english, str) and english != text and _is_sentence(english):
                    found.add(" ".join((english if lang == "en" else text).split()))
    return sorted(text for text in found if not _NO_PROSE.search(text))


def _is_sentence(english: str) -> bool:
    is_one = english.rstrip().endswith(".") and not re.search(r"\.\s+\S", english)
    return is_one and len(english.split()) >= LEAST_WORDS and not _NO_PROSE.search(english)


@click.command(help=__doc__)
@click.option("--locales", type=Path, default="/usr/share/locale", show_default=True)
@click.option("--sample", default=300, show_default=True, help="Sentences for each language.")
@click.option("--seed", default=0, show_default=True)
@click.option("--joined", default=1, show_default=True, help="Sentences in each text.")
@click.option("--half", type=click.Choice(HALVES), default="test", show_default=True)
def main(locales: Path, sample: int, seed: int, joined: int, half: str) -> None:
    rows, shares = {}, {}
    for lang in (*LANGUAGES, *NAMED, *UNNAMED):
        if not (texts := sentences(locales, lang, half)):
            continue
        texts = random.Random(seed).sample(texts, min(sample, len(texts)))
        texts = [" ".join(texts[at : at + joined]) for at in range(0, len(texts), joined)]
        extractions = extractor_for(Options()).run([Document("", [text]) for text in texts])
        found = Counter(extraction.language for extraction in extractions)
        shares[lang] = found.pop(lang if lang in LANGUAGES else None, 0) / len(texts)
        errors = ", ".join(f"{other or 'none'} {count}" for other, count in found.most_common(3))
        rows[lang] = [str(len(texts)), f"{shares[lang]:.1%}", errors]
    print_markdown(["Language", "Texts", "Right", "Taken for"], rows)
    for name, group in {"supported": LANGUAGES, "named": NAMED, "unnamed": UNNAMED}.items():
        own = [shares[lang] for lang in group if lang in shares]
        print(f"Mean of {len(own)} {name} languages: {fmean(own):.1%}")


if __name__ == "__main__":
    main()
