"""Run files of small cases through `extract`, and print each that fails.

A line is a JSON object with an `id`, of one of two forms:

\b
  text, title, repeat, must_include, must_not_match   about the labels of the ten best keywords
  texts, labels, same_key                             whether two spellings share a key
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import es_kw


def label_faults(case: dict[str, Any]) -> Iterator[str]:
    found = es_kw.extract(case["text"] * case.get("repeat", 1), case.get("title", ""))
    labels = [keyword.label for keyword in found]
    for wanted in case.get("must_include", []):
        if wanted.lower() not in map(str.lower, labels):
            yield f"{wanted!r} is not in {labels}"
    for pattern in case.get("must_not_match", []):
        if matching := [label for label in labels if re.search(pattern, label)]:
            yield f"{pattern!r} matches {matching}"


def key_faults(case: dict[str, Any]) -> Iterator[str]:
    keys = []
    for text, label in zip(case["texts"], case["labels"], strict=True):
        by_label = {keyword.label.lower(): keyword.key for keyword in es_kw.extract(text)}
        if label.lower() not in by_label:
            yield f"{label!r} is not in {list(by_label)}"
            return
        keys.append(by_label[label.lower()])
    if (len(set(keys)) == 1) != case["same_key"]:
        yield f"the keys are {keys}"


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    cases = [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]
    failed = 0
    for case in cases:
        faults = list(key_faults(case) if "same_key" in case else label_faults(case))
        failed += bool(faults)
        for fault in faults:
            print(f"{case['id']}: {fault}")
    print(f"{failed} of {len(cases)} cases fail.")
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
