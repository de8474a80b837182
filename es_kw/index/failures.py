"""A failed request as an error that names the cause and the fix."""

from typing import Any

import msgspec

from es_kw.errors import EsKwError

_ADVICE = {
    401: "Give a valid --user and --password, or --api-key.",
    403: "Use credentials with the privilege for this.",
}


class ClusterError(EsKwError):
    """A request failed. `kind` and `reason` are the cluster's error type and explanation."""

    def __init__(
        self, message: str, status: int | None = None, kind: str = "", reason: str = ""
    ) -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind
        self.reason = reason


class UnreachableError(ClusterError):
    """No answer came, so the request may or may not have been carried out.

    `kind` is "timeout", "tls" or "connection".
    """


def unreachable(address: str, error: Exception) -> UnreachableError:
    # Both libraries name their errors alike.
    reason = str(error.args[-1]) if error.args else ""
    if type(error).__name__ == "ConnectionTimeout":
        kind, message = "timeout", f"{address} did not answer in time. Check the cluster's load."
    elif type(error).__name__ in ("TlsError", "SSLError"):
        kind = "tls"
        message = (
            f"TLS with {address} failed: {reason}. If the cluster has its own authority, give "
            "--ca-file or --fingerprint. If it has no TLS, use http://."
        )
    else:
        kind = "connection"
        message = (
            f"Cannot reach {address}. Check that the cluster is running, and that --url "
            "(ES_KW_URL) has its host, its port and https:// if it uses TLS."
        )
    return UnreachableError(message, None, kind, reason)


def refusal(address: str, request: str, status: int, answer: bytes) -> ClusterError:
    error = _error_in(answer)
    kind, reason = str(error.get("type", "")), str(error.get("reason", ""))
    if kind == "index_not_found_exception":
        message = f"There is no index '{error.get('index')}' at {address}. Check the name."
    elif error or status in (401, 403, 413, 429) or status >= 500 or request.startswith("HEAD"):
        cause = f": {reason}" if reason else ""
        advice = "" if kind == "cluster_block_exception" else _ADVICE.get(status, "")
        message = f"{address} answered {request} with {status}{cause.rstrip('.')}. {advice}"
    else:
        return not_a_cluster(address, status)
    return ClusterError(message.rstrip(), status, kind, reason)


def _error_in(answer: bytes) -> dict[str, Any]:
    try:
        body = msgspec.json.decode(answer)
    except (msgspec.DecodeError, UnicodeError):
        return {}
    match body:
        # The outer reason of a failed search is only "all shards failed".
        case {"error": {"root_cause": [{"reason": str(reason)}, *_]} as error}:
            return {**error, "reason": reason}
        case {"error": dict(error)}:
            return error
        # A plain refusal; a gateway's (AWS); a document that is not there.
        case {"error": str(reason)} | {"message": str(reason)} | {"Message": str(reason)}:
            return {"reason": reason}
        case {"_index": _}:
            return {"reason": "no such document"}
    return {}


def not_a_cluster(address: str, status: int) -> ClusterError:
    return ClusterError(
        f"{address} does not answer like Elasticsearch or OpenSearch (status {status}). "
        "Check --url (ES_KW_URL): it takes the cluster's HTTP port, not Kibana's or Dashboards'.",
        status,
    )
