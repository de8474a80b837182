"""The readers of markup, extraction, marks and the rule file."""

import math
import unicodedata
from contextlib import suppress
from functools import cache

from es_kw.curation.rule_file import parse_rules, rule_lines
from es_kw.errors import UsageError
from es_kw.keywords.extractor import Extractor, extractor_for
from es_kw.keywords.keys import current_keys
from es_kw.keywords.types import Document
from es_kw.languages import LANGUAGES
from es_kw.marks import false_match_marks, marks, presence_marks
from es_kw.markup.blocks import MARKUPS
from es_kw.markup.reading import read_blocks
from es_kw.options import METHODS, Options
from es_kw.settings import Settings
from es_kw.stored import pack, unpack
from es_kw.tuning.tune import tune
from tests.fuzzing import texts
from tests.tuning.recipes import posts

RULE_PIECES = ["block", "Block-Containing", "merge", "label", "--", "sep=", "=>", "oil", "c#", " #"]
RULE_PIECES += [*' \t""\'“”,;:=#，、＝：\\\0\ufeff', '""', ": ", ", "]


def markup(chance):
    family = chance.choice(list(texts.MARKUP))
    value, read_as = texts.text(chance, family), chance.choice(["auto", family, *MARKUPS])
    selector = chance.choice(texts.SELECTORS)
    for block in read_blocks(value, read_as, selector):
        block.text.encode()  # It has no half of a surrogate pair.
        assert unicodedata.is_normalized("NFKC", block.text), (value, read_as)
    as_saved = "\ufeff" + value.replace("\n", "\r\n")
    if "\r" not in value and "\ufeff" not in value:
        assert read_blocks(as_saved, read_as) == read_blocks(value, read_as), (value, read_as)


def extraction(chance):
    # Few enough kinds of options for their extractors to be kept, with the words that they know.
    method = chance.choice(["blend", "blend", *METHODS])
    _check_extraction(chance, _documents(chance), Options(method=method, top=20))


def word_lists(chance):
    documents = _documents(chance)

    def phrases():
        source = chance.choice(documents).texts[0]
        return [texts.phrase(chance, source) for _ in range(chance.randrange(4))]

    with suppress(UsageError):
        options = Options(
            method=chance.choice(["blend", *METHODS]),
            top=chance.choice([1, 3, 1000]),
            lang=chance.choice(["auto", chance.choice(LANGUAGES)]),
            stop_words=phrases(),
            protected_phrases=phrases(),
            synonyms=[phrases(), phrases()],
        )
        _check_extraction(chance, documents, options)


def model(chance):
    post = chance.choice(posts(5))
    tagged = Document(post["title"], [texts.text(chance) + post["text"] + texts.text(chance)])
    options = Options(model=_model(), top=chance.choice([1, 20, 1000]))
    _check_extraction(chance, [tagged, *_documents(chance)], options)


def tuning(chance):
    examples = posts(20)
    for example in chance.sample(examples, 12):
        example["text"] = texts.text(chance)
        example["keywords"] = [texts.phrase(chance, example["text"]), *example["keywords"]]
    with suppress(UsageError):
        _check_extraction(chance, _documents(chance), Options(model=tune(examples)))


def keys(chance):
    key = texts.phrase(chance, texts.text(chance)).encode(errors="replace").decode()
    current_keys(key, chance.choice(LANGUAGES))
    assert all(map(_is_mark, [*false_match_marks(key), *presence_marks(key)])), key


def rule_file(chance):
    line = chance.choice(RULE_PIECES[:4]) + "".join(
        chance.choices(RULE_PIECES, k=chance.randrange(9))
    )
    try:
        rules = parse_rules([line])
    except UsageError:
        return
    assert parse_rules(rule_lines(rules)) == rules, line


@cache
def _model():
    return tune(posts(50))


def _documents(chance):
    return [
        Document(
            chance.choice(["", texts.text(chance, "prose")[:80]]),
            [texts.text(chance) for _ in range(chance.choice([1, 1, 1, 3]))],
        )
        for _ in range(chance.randint(1, 4))
    ]


def _check_extraction(chance, documents, options):
    together = extractor_for(options).run(documents)
    for document, one in zip(documents, together, strict=True):
        found = [keyword.key for keyword in one.keywords]
        assert len(set(found)) == len(found) <= options.top, (found, document)
        for keyword in one.keywords:
            assert keyword.key and keyword.label and math.isfinite(keyword.score), (
                keyword,
                document,
            )
            assert keyword.key == " ".join(keyword.key.split()), (keyword, document)
            assert keyword.count > 0 or options.model, (keyword, document)
        stored_keys, packed = pack(one.keywords, "hash", one.language)
        assert unpack(packed).keys == stored_keys == found[: len(stored_keys)]
        settings = Settings(fields=("body",), unsearchable=chance.choice([(), ("body",)]))
        assert all(map(_is_mark, marks(document, one, settings).split())), document
    if options.method != "tfidf":
        # A new extractor has seen no other document's words.
        at = chance.randrange(len(documents))
        [alone] = Extractor(options).run([documents[at]])
        assert alone == together[at], (alone.keywords, together[at].keywords, documents[at])


def _is_mark(mark):
    return [unicodedata.category(one) for one in mark] == ["Co", "Co"]


TARGETS = [markup, extraction, word_lists, model, tuning, keys, rule_file]
