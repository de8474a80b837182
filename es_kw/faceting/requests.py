"""Logic that needs a cluster, written without I/O: it yields requests and is sent their answers.

A carrier sends each request as it likes, and throws a refusal back in as a `ClusterError`.
"""

from collections.abc import Generator
from typing import Any, NamedTuple, TypeVar

from es_kw.index.failures import ClusterError
from es_kw.index.query import Dsl
from es_kw.index.transport import Client, path_of

Result = TypeVar("Result")


class Request(NamedTuple):
    method: str
    path: str
    body: Dsl | None = None
    is_decoded: bool = True  # Otherwise the answer is wanted as bytes.


Requests = Generator[Request, Any, Result]
Searches = Generator[Dsl, dict[str, Any], Result]  # Search bodies, for whatever index.


def sent_to(index: str, searches: Searches[Result]) -> Requests[Result]:
    """Every search names what the caller named, so an alias's filter always applies."""
    path = path_of(index, "_search")
    try:
        body = next(searches)
        while True:
            body = searches.send((yield Request("POST", path, body)))
    except StopIteration as done:
        result: Result = done.value
        return result


def carry(client: Client, requests: Requests[Result]) -> Result:
    try:
        request = next(requests)
        while True:
            send = client.json if request.is_decoded else client.request
            try:
                answer = send(request.method, request.path, request.body)
            except ClusterError as error:
                request = requests.throw(error)
            else:
                request = requests.send(answer)
    except StopIteration as done:
        result: Result = done.value
        return result
