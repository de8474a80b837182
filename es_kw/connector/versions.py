"""Who sets an index's versions. The user is asked only where es-kw cannot simply keep them."""

from es_kw.connector.questions import UnknownVersioningError
from es_kw.connector.sweep import Sweeper
from es_kw.errors import EsKwError
from es_kw.index.indices import Index
from es_kw.index.state import key_of
from es_kw.index.versioning import PIPELINE, detect_versioning, has_pipeline


def settle_versioning(
    sweeper: Sweeper, index: Index, given: str | None, inherited: str | None, command: str | None
) -> str | None:
    """What to record. With no `command` to suggest, nothing is asked."""
    key = key_of(index.uuid, "versioning")
    earlier = sweeper.state.load([key]).get(key)
    said = given or (earlier or {}).get("said") or inherited
    hazard = index.whole_write_hazard()
    if said not in (None, "internal") or index.data_stream or (given and hazard):
        return said
    if not said and not hazard and has_pipeline(sweeper.cluster, index):
        return None
    detected = detect_versioning(sweeper.cluster, index)
    if detected == "external" and (hazard or said):
        if given:
            sweeper.report.note(f"The versions in '{index.name}' prove that they are external.")
        return "external_gte"  # The cautious one: the versions do not show that they always rise.
    if said or detected == "fresh" or earlier or not command:
        return said
    obstacle = hazard or f"this user cannot install or run the pipeline '{PIPELINE}'"
    raise UnknownVersioningError(
        f"es-kw cannot keep the versions in '{index.name}' by itself, because {obstacle}. Does the "
        "cluster number them (internal), or does your application, always upwards (external)?",
        "Add one of these options; the answer is recorded:\n"
        f"  {command} --versioning internal\n  {command} --versioning external",
    )


def remember_versioning(sweeper: Sweeper, index: Index, versioning: str | None) -> None:
    """Our own updates hide the evidence, so keep the answer beyond the life of `_meta`."""
    sweeper.state.save(key_of(index.uuid, "versioning"), {"said": versioning})


def check_versioning(index: Index, versioning: str | None) -> None:
    if versioning not in (None, "internal") and (hazard := index.whole_write_hazard()):
        raise EsKwError(
            f"Index '{index.name}' has external versions, which an update would change, and its "
            f"documents cannot be indexed again: {hazard}. Add the keywords on the way in with "
            "es_kw.enrich or, if the application sets no versions, give --versioning internal."
        )
