"""Run what a build runs, then every feature, and fail if one of those needed more code.

python -m tests.every_feature URL INDEX
"""

import gc
import runpy
import sys
from itertools import product

from numba.core.dispatcher import Dispatcher

import es_kw
from es_kw.faceting import options as facet_options
from es_kw.options import METHODS
from tests.connector.shelf import SUBJECTS, Shelf, article
from tests.text.test_more_languages import SENTENCES
from tests.texts import ARTICLE, BY_LANGUAGE

MARKED_UP = {
    "html": "<h1>Tides</h1><p>A <b>tidal turbine</b> turns.</p><pre>x = 1</pre>",
    "markdown": "# Tides\n\nA *tidal turbine* turns.\n\n```\nx = 1\n```",
    "latex": r"\section{Tides} A \emph{tidal turbine} turns at $x^2$.",
    "rst": "Tides\n=====\n\nA *tidal turbine* turns.",
}
TEXTS = [
    *BY_LANGUAGE.values(),
    *(sentence for sentence, _ in SENTENCES.values()),
    *MARKED_UP.values(),
    "ห้องสมุดซื้อหนังสือใหม่",
    "",
    ARTICLE * 300,
]
WORD_LISTS = {
    "stop_words": ["engineers"],
    "protected_phrases": ["heat pump", "温泉旅館"],
    "synonyms": [["boiler", "furnace"]],
}


def extraction():
    for method, lists in product(METHODS, ({}, WORD_LISTS)):
        list(es_kw.extract_many(TEXTS, method=method, **lists))
        for text in TEXTS:
            es_kw.extract(text, title=text[:30], method=method, **lists)
    for markup, text in MARKED_UP.items():
        es_kw.extract(text, markup=markup)


def tuning():
    tagged = [article(n, keywords=[SUBJECTS[n % 6], f"group {n % 3}"]) for n in range(60)]
    vocabulary = {"Heat pump": ["air-source heater"]}
    for model in (
        es_kw.tune(tagged),
        es_kw.tune(tagged, vocabulary=vocabulary, closed=True, **WORD_LISTS),
        es_kw.tune(vocabulary=vocabulary),
        es_kw.tune([{"text": text[:200], "keywords": [text[:4]]} for text in TEXTS]),
    ):
        list(es_kw.extract_many(TEXTS, model=model))
        es_kw.evaluate(tagged, model=model)


def faceting(shelf):
    client, index = shelf.client, shelf.name
    shelf.create(60, fields={"group": {"type": "keyword"}})
    shelf.load({f"t{n}": {"text": text[:500], "group": "a"} for n, text in enumerate(TEXTS * 2)})
    es_kw.facets(client, index, "", from_text=True, fields=["text"])
    shelf.reindex(workers=1)
    list(es_kw.enrich(client, index, [article()]))
    es_kw.curate(client, index, block=["issue"], merge=[["gas boiler", "steam engine"]])
    es_kw.curate(client, index, block_containing=["coal"], label={"heat pump": "Heat pumps"})
    for method, similarity, weights in product(
        facet_options.METHODS, facet_options.SIMILARITIES, facet_options.WEIGHTS
    ):
        es_kw.facets(client, index, "new", method=method, similarity=similarity, weights=weights)
    for query in ("", "nothing matches", "issue 7", *(text[:12] for text in TEXTS)):
        es_kw.facets(client, index, query, explain=True)
    es_kw.facets(client, index, "", raw=True, hits=500)
    es_kw.facets(client, index, "", from_text=True)
    es_kw.facets(client, index, "", group_by="group")
    es_kw.facets(client, index, "new", selected=[SUBJECTS[:2]], excluded=["Wind Turbines"])
    es_kw.search(client, index, {"aggs": {"topics": {"terms": {"field": "keywords"}}}})
    for query in ("", "pump"):
        es_kw.index_keywords(client, index, query)


def signatures():
    return {
        f"{one.__module__}.{one.__name__}{signature}"
        for one in gc.get_objects()
        if issubclass(type(one), Dispatcher)
        for signature in one.signatures
    }


if __name__ == "__main__":
    runpy.run_module("es_kw.warm_up", run_name="__main__")
    built = signatures()
    assert built
    extraction()
    tuning()
    faceting(Shelf(*sys.argv[1:]))
    missed = "\n".join(sorted(signatures() - built))
    assert not missed, f"Call these in es_kw/warm_up.py:\n{missed}"
