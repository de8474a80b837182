"""The models index: each model that some index's settings name, under its SHA-256."""

from base64 import b64decode, b64encode
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from es_kw.errors import EsKwError, StoredFormatError
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.state import MODELS_INDEX, create_hidden_index
from es_kw.index.transport import path_of
from es_kw.settings import Settings
from es_kw.tagging.reference import ModelReference

_MAPPINGS = {"enabled": False}  # Stored, and not indexed.
_REMEDY = "Run reindex with --model FILE to store it again, or with --model '' to do without."


def store_model(cluster: Cluster, model: ModelReference | None) -> None:
    """Make sure that the cluster has a sound copy, before any settings name it."""
    # `watch` comes here in each cycle, with a model that it has from the cluster.
    if not model or not model.content or any(model is one for one in _remembered(model.sha256)):
        return
    with suppress(StoredFormatError):
        _download(cluster, model)
        return
    body = {"content": b64encode(model.content).decode()}
    create_hidden_index(lambda index: cluster.json("PUT", path_of(MODELS_INDEX), index), _MAPPINGS)
    cluster.json("PUT", path_of(MODELS_INDEX, "_doc", model.sha256), body)


def with_model(cluster: Cluster, settings: Settings) -> Settings:
    """The same settings, with the content of the model that they name."""
    named = settings.options.model
    if named is None or named.content is not None:
        return settings
    remembered = _remembered(named.sha256)
    if remembered:
        _get(cluster, named, _source=False)  # Only a caller who may read it gets to use it.
    else:
        remembered.append(_download(cluster, named))
    return replace(settings, options=replace(settings.options, model=remembered[0]))


@lru_cache(maxsize=16)
def _remembered(_sha256: str) -> list[ModelReference]:
    """A place for a model that this process has downloaded."""
    return []


def _download(cluster: Cluster, named: ModelReference) -> ModelReference:
    text, found = _get(cluster, named).get("content"), None
    with suppress(TypeError, ValueError):
        found = ModelReference.to_content(b64decode(text or ""))
    if found is None or found != named:
        raise StoredFormatError(
            f"Model {named} in the index '{MODELS_INDEX}' is damaged. {_REMEDY}"
        )
    found.load()
    return found


def _get(cluster: Cluster, named: ModelReference, **params: object) -> dict[str, str]:
    try:
        answer = cluster.json("GET", path_of(MODELS_INDEX, "_doc", named.sha256), None, **params)
    except ClusterError as error:
        if error.status == 404:
            message = f"The settings name model {named}, which '{MODELS_INDEX}' lacks. {_REMEDY}"
            raise StoredFormatError(message) from error
        if error.status == 403:
            raise EsKwError(f"A model needs the read privilege on '{MODELS_INDEX}'.") from error
        raise
    return dict(answer.get("_source", {}))
