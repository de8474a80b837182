"""What `reindex`, `watch` and `remove` share: options, questions, progress bar and report."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from es_kw.cli.extraction_options import extraction_options
from es_kw.cli.output import print_json, print_table
from es_kw.cli.stacking import stacked
from es_kw.options import METHODS
from es_kw.settings import STORED_KEYWORDS, VERSIONINGS
from es_kw.terminal import printable

if TYPE_CHECKING:
    from es_kw.connector.report import Report


SHOWN_FAILURES = 20
_ALWAYS_COUNTED = ("read", "written", "unchanged", "failed")
_COUNTED_IF_ANY = (
    "empty",
    "unsupported_language",
    "truncated",
    "byte_exact",
    "conflicts",
    "deleted",
)

target_option = click.option(
    "--target",
    help="The field for the keywords. Two more are named after it. [default: keywords]",
)
write_options = stacked(
    target_option,
    click.option(
        "--versioning",
        type=click.Choice(VERSIONINGS),
        help="Who sets document versions: the cluster, your application (always upwards), or your "
        "application at the same version too. Without it, es-kw keeps each version as it is.",
    ),
    click.option("--workers", type=click.IntRange(1), help="Local processes. [default: all cores]"),
    click.option(
        "--rate",
        type=click.FloatRange(0, min_open=True),
        help="Write at most this many documents a second.",
    ),
    click.option("--yes", "-y", is_flag=True, help="Do not ask before rewriting the documents."),
)
enrich_options = stacked(
    click.option("--field", "fields", multiple=True, help="A field to analyse. May be repeated."),
    click.option("--title-field", help="The title, or '' for none. [default: title, if it exists]"),
    extraction_options([method for method in METHODS if method != "tfidf"], STORED_KEYWORDS),
    click.option("--query", help="Only the documents that match: query DSL as JSON, or words."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    write_options,
)


def at_terminal() -> bool:
    return sys.stdin.isatty()


def asking(run: Callable[..., "Report"], **options: Any) -> "Report":
    """Run; where that needs an answer and a person is there, ask and run again."""
    from es_kw.connector.questions import UnconfirmedError, UnknownVersioningError

    while True:
        try:
            return run(**options)
        except (UnconfirmedError, UnknownVersioningError) as error:
            if not at_terminal():
                raise
            click.echo(printable(error.question), err=True)
            if isinstance(error, UnconfirmedError):
                options["yes"] = click.confirm("Go on?", abort=True, err=True)
            else:
                choice = click.Choice(["internal", "external"])
                options["versioning"] = click.prompt("Its versions are", type=choice, err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error. It appears with the first progress, after any question."""
    with ExitStack() as shown:
        bars: list[Any] = []

        def update(done: int, total: int) -> None:
            if not bars:
                from rich.console import Console
                from rich.progress import MofNCompleteColumn, Progress

                columns = (*Progress.get_default_columns(), MofNCompleteColumn())
                bars.append(shown.enter_context(Progress(*columns, console=Console(stderr=True))))
                bars[0].add_task(label)
            bars[0].update(bars[0].task_ids[0], completed=done, total=total)

        yield update


def print_report(report: "Report", output_format: str) -> None:
    if output_format == "json":
        print_json(report.to_dict())
    elif report.dry_run:
        rows = [(one.id, one.title[:40], ", ".join(one.keywords[:10])) for one in report.samples]
        print_table(["id", "title", "keywords"], rows)
    else:
        names = [*_ALWAYS_COUNTED, *(name for name in _COUNTED_IF_ANY if getattr(report, name))]
        rows_ = [(name.replace("_", " "), getattr(report, name)) for name in names]
        rows_ += [(f"need the {extra} extra", count) for extra, count in report.needs_extra.items()]
        print_table([report.index, "documents"], rows_)
        click.echo(f"Finished in {report.seconds:.1f} s.")


def finish(report: "Report", output_format: str) -> None:
    """Print the report, then on standard error all that was left undone; exit 1 if anything was."""
    print_report(report, output_format)
    lines = [f"Note: {note}" for note in report.notes]
    lines += [f"Error: {problem}" for problem in report.refused.values()]
    lines += [f"Error: {failure}" for failure in report.failures[:SHOWN_FAILURES]]
    if report.failed > SHOWN_FAILURES:
        lines.append(f"And {report.failed - SHOWN_FAILURES:,} more. --format json names them.")
    for line in lines:
        click.echo(printable(line), err=True)
    click.get_current_context().exit(0 if report.ok else 1)
