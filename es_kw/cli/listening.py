"""The options of a command that listens for requests."""

from collections.abc import Callable

import click

from es_kw.cli.stacking import Command, stacked
from es_kw.cores import usable_cores
from es_kw.web.address import DEFAULT_HOST

MOST_DEFAULT_WORKERS = 4  # Each takes a few hundred megabytes.


def listening_options(port: int, host_help: str) -> Callable[[Command], Command]:
    options = [
        click.option("--host", default=DEFAULT_HOST, help=host_help),
        click.option(
            "--port", type=click.IntRange(0, 65535), default=port, help="0 takes a free port."
        ),
        click.option(
            "--allow-host",
            "allowed_hosts",
            metavar="NAME",
            multiple=True,
            help="A host name by which callers reach it.",
        ),
        click.option(
            "--workers",
            type=click.IntRange(1),
            default=lambda: min(usable_cores(), MOST_DEFAULT_WORKERS),
            show_default=f"one a core, up to {MOST_DEFAULT_WORKERS}",
            help="Processes that answer requests.",
        ),
    ]
    return stacked(*options)
