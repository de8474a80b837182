"""The benchmarks' output: tables that can be pasted into the docs."""

from collections.abc import Mapping, Sequence


def print_markdown(headers: Sequence[str], rows: Mapping[str, Sequence[str]]) -> None:
    for cells in (headers, ["---"] * len(headers), *([name, *row] for name, row in rows.items())):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
