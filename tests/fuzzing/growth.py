"""Looks for a text whose reading takes time that grows faster than its length."""

import time
from contextlib import suppress
from functools import partial

from es_kw.curation.rule_file import parse_label, parse_merge, parse_rules
from es_kw.errors import UsageError
from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Document
from es_kw.marks import marks
from es_kw.markup.reading import read_blocks
from es_kw.options import METHODS, Options
from es_kw.settings import Settings
from tests.fuzzing import texts
from tests.fuzzing.fuzz_text import RULE_PIECES

STEP = 4  # Each text is so many times as long as the one before.
TOO_STEEP = 9  # Linear time grows 4 times in a step, and quadratic time 16 times.
NOISE_S = 0.001


def markup_growth(chance):
    family = chance.choice(list(texts.MARKUP))
    read = partial(
        read_blocks, markup=chance.choice(["auto", family]), selector=chance.choice(texts.SELECTORS)
    )
    _check_growth(chance, read, partial(texts.piece, chance, family), 3000)


def extraction_growth(chance):
    options = Options(method=chance.choice(["blend", *METHODS]), markup="text")
    settings = Settings(fields=("body",), unsearchable=("body",))

    def enrich(text):
        document = Document("", [text])
        marks(document, *extractor_for(options).run([document]), settings)

    _check_growth(chance, enrich, partial(texts.piece, chance, "prose"), 3000)


def rule_file_growth(chance):
    verb = chance.choice(RULE_PIECES[:4])
    parse = chance.choice([parse_label, parse_merge, lambda text: parse_rules([f"{verb}: {text}"])])

    def read(text):
        with suppress(UsageError):
            parse(text)

    _check_growth(chance, read, partial(chance.choice, RULE_PIECES), 500)


def _check_growth(chance, read, piece, chars):
    """The text is a start, a part that repeats, perhaps a second such part, and an end."""
    start, first, second, end = (
        "".join(piece() for _ in range(chance.randint(*counts)))
        for counts in [(0, 3), (1, 3), (0, 1), (0, 2)]
    )
    numbered = chance.random() < 0.2

    def seconds(length):
        times = length // len(first + second)
        middle = "".join(f"{first}{n}" for n in range(times)) if numbered else first * times
        text = start + middle + second * times + end
        before = time.process_time()
        read(text)
        return time.process_time() - before

    def is_steep(length):
        return seconds(length * STEP) > TOO_STEEP * seconds(length) + NOISE_S

    # The second look at the longer texts rules out a pause of the machine.
    lengths = [chars, chars * STEP, chars * STEP]
    assert not all(map(is_steep, lengths)), (read, start, first, second, end, numbered)


TARGETS = [markup_growth, extraction_growth, rule_file_growth]
