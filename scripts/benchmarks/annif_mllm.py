"""Run Annif's MLLM for tuning.py, in Annif's own environment.

Reads {"language", "train", "test"} from standard input. Writes each test document's ten labels,
and the seconds that suggesting them took.
"""

import json
import sys
import time
from types import SimpleNamespace

from annif.analyzer import get_analyzer
from annif.corpus import Document, DocumentList, SubjectSet
from annif.lexical.mllm import MLLMModel
from annif.vocab import Subject, SubjectIndexFile
from rdflib import RDF, SKOS, Graph, Literal, URIRef

STEMMERS = {"en": "english", "fr": "french", "de": "german", "es": "spanish", "pt": "portuguese"}
# The defaults of Annif's backend.
PARAMETERS = {"min_samples_leaf": 20, "max_leaf_nodes": 1000, "max_samples": 0.9}


def main() -> None:
    job = json.load(sys.stdin)
    language = job["language"]
    labels = sorted({tag.lower() for _, tags in job["train"] for tag in tags})
    numbers = {label: number for number, label in enumerate(labels)}
    subjects, graph = SubjectIndexFile(), Graph()
    for label, number in numbers.items():
        uri = f"urn:tag:{number}"
        subjects.append(Subject(uri=uri, labels={language: label}, notation=None))
        graph.add((URIRef(uri), RDF.type, SKOS.Concept))
        graph.add((URIRef(uri), SKOS.prefLabel, Literal(label, lang=language)))
    corpus = DocumentList(
        [
            Document(text=text, subject_set=SubjectSet([numbers[tag.lower()] for tag in tags]))
            for text, tags in job["train"]
        ]
    )
    analyzer = get_analyzer(f"snowball({STEMMERS[language]})")
    vocabulary = SimpleNamespace(subjects=subjects, as_graph=lambda: graph)
    parameters = PARAMETERS | {"language": language, "use_hidden_labels": False}
    model = MLLMModel()
    model.train(*model.prepare_train(corpus, vocabulary, analyzer, parameters, 1), parameters)
    started = time.perf_counter()
    found = [model.predict(model.generate_candidates(text, analyzer))[:10] for text in job["test"]]
    seconds = time.perf_counter() - started
    suggested = [[labels[number] for _, number in one] for one in found]
    json.dump({"labels": suggested, "seconds": seconds}, sys.stdout)


if __name__ == "__main__":
    main()
