"""Before any write: check every index, settle its settings, and only then record them."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from es_kw.connector.jobs import Enrich
from es_kw.connector.recipe import Recipe
from es_kw.connector.sweep import Sweeper
from es_kw.connector.wishes import Wishes, command_for, latest_settings, text_fields
from es_kw.errors import EsKwError, UsageError
from es_kw.index.failures import ClusterError
from es_kw.index.fields import source_paths
from es_kw.index.indices import Index
from es_kw.index.mapping import check_mapping, check_values, has_our_fields, record
from es_kw.index.reader import Span, count
from es_kw.index.shards import all_primaries, refresh
from es_kw.index.state import key_of
from es_kw.index.versioning import detect_versioning
from es_kw.settings import Settings, recorded_settings


class QuestionError(UsageError):
    """Raised before any write. At a terminal the question is asked; elsewhere `how` tells how."""

    def __init__(self, question: str, how: str = "") -> None:
        super().__init__(f"{question} {how}")
        self.question = question


class UnknownVersioningError(QuestionError):
    """Only the user knows. `versioning=` is the answer."""


class UnconfirmedError(QuestionError):
    """The run would rewrite every document. `yes=True` is the answer."""


def plan_jobs(
    sweeper: Sweeper, indices: Sequence[Index], wishes: Wishes, inherited: Settings
) -> list[Enrich]:
    """A job for each index that can take one; the report says why any other cannot."""
    jobs = []
    for index in indices:
        with sweeper.report.refusing(index.name):
            if settings := _checked_settings(sweeper, index, wishes, inherited):
                recipe = Recipe.resolve(settings, index.mappings)
                filters = wishes.filters(settings)
                jobs.append(Enrich(index, settings.target, settings.versioning, filters, recipe))
    return jobs


def first_jobs(sweeper: Sweeper, indices: Sequence[Index], wishes: Wishes) -> list[Enrich]:
    """`plan_jobs` for the start of a command, where having nothing to do is an error."""
    name, target = sweeper.name, wishes.target_in(indices)
    wishes.check_fields(name, indices)
    inherited = latest_settings(indices, target) or wishes.first_settings(name, indices, target)
    jobs = plan_jobs(sweeper, indices, wishes, inherited)
    if not jobs and sweeper.report.refused:
        raise EsKwError("\n".join(sweeper.report.refused.values()))
    for job in jobs:
        _check_query(sweeper, job)
    return jobs


def record_jobs(sweeper: Sweeper, jobs: Sequence[Enrich]) -> list[Enrich]:
    """Map the fields and record the settings where that is still to do."""
    ready = []
    for job in jobs:
        index, target = job.index, job.target
        with sweeper.report.refusing(index.name):
            is_mapped = has_our_fields(index.mappings, target)
            if not is_mapped or recorded_settings(index.mappings).get(target) != job.settings:
                record(sweeper.cluster, index, target, job.settings)
                remember_versioning(sweeper, index, job.versioning)
            if not is_mapped:
                _tell_of_all_field_queries(sweeper, index, target)
            ready.append(job)
    return ready


def settle_versioning(
    sweeper: Sweeper, index: Index, given: str | None, inherited: str | None, command: str
) -> str | None:
    """What to record. None is for an index that only counts as internal."""
    key = key_of(index.uuid, "versioning")
    known = given or sweeper.state.load([key]).get(key, {}).get("versioning") or inherited
    if known == "external":
        return known
    detected = detect_versioning(sweeper.cluster, index)
    if detected == "external":
        hazard = index.exact_write_hazard()
        if hazard and given:
            return given
        if not hazard and given:
            sweeper.report.note(f"The versions in '{index.name}' prove that they are external.")
        return detected
    if not known and not detected:
        raise UnknownVersioningError(
            f"Documents in '{index.name}' have been overwritten, and it does not show whether your "
            "application sets their versions itself (version_type=external). If it does, an update "
            "would make its next write fail.",
            "Add one of these options; the answer is recorded:\n"
            f"  {command} --versioning internal\n  {command} --versioning external",
        )
    return known


def remember_versioning(sweeper: Sweeper, index: Index, versioning: str | None) -> None:
    """Our own writes hide the evidence, so keep the answer beyond the life of `_meta`."""
    sweeper.state.save(key_of(index.uuid, "versioning"), {"versioning": versioning or "internal"})


def check_versioning(index: Index, versioning: str | None) -> None:
    if versioning == "external" and (hazard := index.exact_write_hazard()):
        raise EsKwError(
            f"Index '{index.name}' has external versions, which an update would change, and its "
            f"documents cannot be indexed again: {hazard}. Add the keywords on the way in with "
            "es_kw.enrich or, if the application sets no versions, give --versioning internal."
        )


def _checked_settings(
    sweeper: Sweeper, index: Index, wishes: Wishes, inherited: Settings
) -> Settings | None:
    """None for an empty index that has none of the fields yet."""
    cluster, target, dry_run = sweeper.cluster, inherited.target, sweeper.report.dry_run
    recorded = recorded_settings(index.mappings).get(target)
    settings = wishes.applied_to(recorded or inherited)
    index.check_updatable()
    check_mapping(index, target)
    if recorded != settings:
        index.check_unblocked()
    if not recorded:
        all_primaries(cluster, index)
        if not dry_run:
            refresh(cluster, index)
        if not any(source_paths(index.mappings, field) for field in settings.fields):
            if not count(cluster, Span(index)):
                return None
            raise EsKwError(f"Index '{index.name}' has none of {', '.join(settings.fields)}.")
        check_values(cluster, index, target)
    elif recorded != settings and not wishes.yes and not dry_run:
        raise UnconfirmedError(
            f"This changes the settings of '{index.name}' ({_differences(recorded, settings)}) and "
            "rewrites its documents.",
            "Add --yes to go on.",
        )
    if not dry_run and (not recorded or wishes.versioning not in (None, recorded.versioning)):
        command = command_for(sweeper.name, settings)
        answer = settle_versioning(sweeper, index, wishes.versioning, settings.versioning, command)
        settings = replace(settings, versioning=answer)
    check_versioning(index, settings.versioning)
    return settings


def _check_query(sweeper: Sweeper, job: Enrich) -> None:
    try:
        if job.filters:
            count(sweeper.cluster, Span(job.index, until=0, filters=job.filters))
    except ClusterError as error:
        if error.status != 400:
            raise
        raise UsageError(f"The cluster rejects the query: {error.reason}. Mend --query.") from error


def _differences(old: Settings, new: Settings) -> str:
    before, after = asdict(old) | asdict(old.options), asdict(new) | asdict(new.options)
    return ", ".join(name for name in after if name != "options" and before[name] != after[name])


def _tell_of_all_field_queries(sweeper: Sweeper, index: Index, target: str) -> None:
    if index.settings.get("index.query.default_field", "*") in ("*", ["*"]):
        fields = ", ".join(f'"{field}"' for field in text_fields([index]))
        sweeper.report.note(
            f"A query that names no field now searches '{target}' too. To prevent that, set "
            f"index.query.default_field to your own fields, such as [{fields}]."
        )
