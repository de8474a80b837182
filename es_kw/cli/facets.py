"""es-kw facets"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from es_kw.cli.connection import connection_options
from es_kw.cli.extraction_options import read_list
from es_kw.cli.output import format_option, print_json, print_table
from es_kw.cli.stacking import Command
from es_kw.faceting import options as limits
from es_kw.index.query import is_unranked

if TYPE_CHECKING:
    from es_kw.faceting.result import Facets
    from es_kw.index.transport import Client


def block_options(command: Command) -> Command:
    """Add --block and --block-file, which `serve` has too."""
    click.option(
        "--block-file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        callback=read_list,
        help="Words and phrases to block, one a line.",
    )(command)
    return click.option(
        "--block", metavar="PHRASE", multiple=True, help="Offer no facet that holds this."
    )(command)


@click.command(context_settings={"show_default": True})
@click.argument("index")
@click.argument("query")
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option(
    "--hits",
    type=click.IntRange(1, limits.MAX_HITS),
    default=limits.DEFAULT_HITS,
    help="Top hits whose keywords are ranked.",
)
@click.option(
    "--size",
    type=click.IntRange(1, limits.MAX_SIZE),
    default=limits.DEFAULT_SIZE,
    help="Facets to print, the selected and excluded ones included.",
)
@click.option(
    "--select", "selected", metavar="KEY", multiple=True, help="Keep the hits that have this key."
)
@click.option(
    "--any", "any_of", metavar="KEY", multiple=True, help="Keep the hits that have one of these."
)
@click.option(
    "--exclude", "excluded", metavar="KEY", multiple=True, help="Drop the hits that have this key."
)
@click.option("--group-by", metavar="F", help="Keyword field that the chunks of a document share.")
@click.option(
    "--method",
    type=click.Choice(limits.METHODS),
    default="extanp",
    help="How the hits' keywords are ranked.",
)
@click.option(
    "--similarity",
    type=click.Choice(limits.SIMILARITIES),
    default="cosine",
    help="Between two hits, for extanp.",
)
@click.option(
    "--weights",
    type=click.Choice(limits.WEIGHTS),
    default="uniform",
    help="With rank, better hits count more.",
)
@click.option("--raw", is_flag=True, help="Print the ranking itself, not a choice from it.")
@click.option(
    "--explain", is_flag=True, help="Say why the best keys, or each KEY, are offered or not."
)
@block_options
@click.option("--from-text", is_flag=True, help="Analyse the hits now. Needs no reindex.")
@click.option(
    "--field", "fields", metavar="F", multiple=True, help="Text field, in place of those recorded."
)
@click.option("--title-field", metavar="F", help="Title field, in place of the one recorded.")
@click.option("--target", metavar="F", help="Keyword field, if the index has several.")
@format_option
@connection_options
def facets(
    client: "Client",
    output_format: str,
    keys: tuple[str, ...],
    explain: bool,
    selected: tuple[str, ...],
    any_of: tuple[str, ...],
    block: tuple[str, ...],
    block_file: list[str] | None,
    **options: Any,
) -> None:
    """Print the facets of a query: keywords that narrow its hits, with exact counts.

    QUERY is plain text. A hit has all its words, and a run of Japanese as a phrase.
    The exit status is 1 if some shards did not answer.

    \b
    Example:
      es-kw facets news "heat pump" --select subsidy
      es-kw facets news oil --any iran --any iraq --exclude "palm oil"
      es-kw facets news oil --explain barrel "oil prices"
    """
    from es_kw.faceting.explain import ExplainedFacets
    from es_kw.faceting.search import facets as find_facets

    if keys and not explain:
        raise click.UsageError(f"Got the extra argument {keys[0]!r}. Put the query in quotes.")
    options["explain"] = keys or explain
    blocked = [*block, *(block_file or ())]
    result = find_facets(client, selected=[*selected, any_of], block=blocked, **options)
    if output_format == "json":
        print_json(result.to_dict())
    else:
        print_facets(result, is_random=is_unranked(options["query"]))
        if isinstance(result, ExplainedFacets) and result.explanations:
            click.echo()
            rows = [
                [one.key, "yes" if one.offered else "no", one.reason] for one in result.explanations
            ]
            print_table(["Key", "Offered", "Why"], rows)
    if result.partial:
        raise SystemExit(1)


def print_facets(result: "Facets", is_random: bool = False) -> None:
    sample = f"{result.sampled} random matches" if is_random else f"the top {result.sampled}"
    click.echo(f"Hits: {result.total:,}; keywords from {sample}")
    rows = [
        ["*" * one.selected + "-" * one.excluded, one.label, one.doc_count, one.score, one.key]
        for one in result.buckets
    ]
    if rows:
        print_table(["", "Facet", "Hits", "Score", "Key"], rows)
    for note in result.notes:
        click.echo(note)
