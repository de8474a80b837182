"""The options that say which cluster a command talks to."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

_HELP = {
    "url": "The cluster; http://localhost:9200 if not given. Repeat it for more nodes.",
    "user": "User name.",
    "password": "Password. Prefer the variable: other users can see a command line.",
    "api_key": "Elasticsearch API key: encoded, or ID:KEY.",
    "cloud_id": "Elastic Cloud id, in place of --url.",
    "ca_file": "PEM file of the authority that signed the cluster's certificate.",
    "fingerprint": "SHA-256 of the cluster's or its authority's certificate.",
}


def connection_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options, and pass the command a `client` in their place."""

    @wraps(command)
    def with_client(*args: Any, **options: Any) -> Any:
        from es_kw.index.connect import connect

        client = connect(**{name: options.pop(name) for name in _HELP})
        return command(*args, client=client, **options)

    for name, text in reversed(_HELP.items()):
        flag = "--" + name.replace("_", "-")
        variable = f"ES_KW_{name.upper()}"
        option = click.option(
            flag, envvar=variable, show_envvar=True, multiple=name == "url", help=text
        )
        option(with_client)
    return with_client
