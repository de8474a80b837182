"""The extractors that es-kw is compared with, each as a function from a document to ten labels."""

from collections.abc import Callable
from typing import Any

Peer = Callable[[dict[str, Any]], list[str]]


def joined(document: dict[str, Any]) -> str:
    return f"{document['title']}. {document['text']}" if document["title"] else document["text"]


def yake(lang: str, longest: int = 3) -> Peer:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=lang, n=longest, top=10)
    return lambda document: [label for label, _ in extractor.extract_keywords(joined(document))]


def jieba_tfidf(_lang: str) -> Peer:
    from jieba.analyse import extract_tags

    return lambda document: extract_tags(joined(document), topK=10)


def yake_rust(lang: str) -> Peer:
    from yake_rust import Yake

    extractor = Yake(language=lang, ngrams=3)
    return lambda document: [label for label, _ in extractor.get_n_best(joined(document), n=10)]


def _rapid_textrank(variant: str) -> Callable[[str], Peer]:
    def load(lang: str) -> Peer:
        import rapid_textrank

        extractor = getattr(rapid_textrank, variant)(top_n=10, language=lang)
        return lambda document: [
            p.text for p in extractor.extract_keywords(joined(document)).phrases
        ]

    return load


PEERS = {
    "YAKE": yake,
    "yake-rust": yake_rust,
    "rapid-textrank, TextRank": _rapid_textrank("BaseTextRank"),
    "rapid-textrank, PositionRank": _rapid_textrank("PositionRank"),
}
