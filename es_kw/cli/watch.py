"""`es-kw watch`"""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

import click

import es_kw
from es_kw.cli.connection import connection_options
from es_kw.cli.output import format_option
from es_kw.cli.runs import asking, enrich_options, print_report
from es_kw.terminal import printable


@click.command()
@click.argument("index")
@enrich_options
@click.option(
    "--interval",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    show_default=True,
    help="Seconds between two looks for changes.",
)
@format_option
@connection_options
def watch(output_format: str, **options: Any) -> None:
    """Reindex INDEX, then follow its changes until stopped.

    It takes in new, replaced and partly updated documents and new indices behind the name, and
    waits out a cluster that is down. It ends on SIGTERM, Ctrl-C or `es-kw remove`.

    \b
    Example:
      es-kw watch news
    """
    report = asking(_until_signalled, **options)
    print_report(report, output_format)


def _until_signalled(**options: Any) -> Any:
    with _stop_on_signals() as stop:
        return es_kw.watch(stop=stop, log=_log, **options)


@contextmanager
def _stop_on_signals() -> Iterator[Event]:
    stop = Event()

    def handle(*_: object) -> None:
        # The interrupted code may hold the event's lock.
        Thread(target=stop.set).start()

    before = {number: signal.signal(number, handle) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _log(line: str) -> None:
    click.echo(f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {printable(line)}", err=True)
