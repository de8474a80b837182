"""Before any write: check every index, settle its settings, and only then record them."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from es_kw.connector.jobs import Enrich
from es_kw.connector.questions import UnconfirmedError
from es_kw.connector.resolved import ResolvedSettings
from es_kw.connector.sweep import Sweeper
from es_kw.connector.versions import check_versioning, remember_versioning, settle_versioning
from es_kw.errors import EsKwError, UsageError
from es_kw.fields import source_paths
from es_kw.index.analysers import unsearchable_fields
from es_kw.index.failures import ClusterError
from es_kw.index.indices import Index
from es_kw.index.mapping import check_mapping, check_values, missing_fields, packed_field_in, record
from es_kw.index.models import store_model, with_model
from es_kw.index.overrides import SettingsOverrides, command_for, newest_settings, text_fields
from es_kw.index.reader import Span, count
from es_kw.index.shards import all_primaries, refresh
from es_kw.settings import Settings, is_recorded, recorded_settings


def plan_jobs(
    sweeper: Sweeper,
    indices: Sequence[Index],
    overrides: SettingsOverrides,
    inherited: Settings,
    *,
    may_ask: bool = True,
) -> list[Enrich]:
    """A job for each index that can take one; the report says why any other cannot."""
    jobs = []
    for index in indices:
        with sweeper.report.refusing(index.name):
            if settings := _checked_settings(sweeper, index, overrides, inherited, may_ask):
                resolved = ResolvedSettings.of(with_model(sweeper.cluster, settings), index)
                filters = overrides.filters(resolved.layout.groups)
                jobs.append(Enrich(index, settings.target, settings.versioning, filters, resolved))
    return jobs


def first_jobs(
    sweeper: Sweeper, indices: Sequence[Index], overrides: SettingsOverrides
) -> list[Enrich]:
    """`plan_jobs` for the start of a command, where having nothing to do is an error."""
    name, target = sweeper.name, overrides.target_in(indices)
    overrides.check_fields(name, indices)
    inherited = newest_settings(indices, target) or overrides.first_settings(name, indices, target)
    jobs = plan_jobs(sweeper, indices, overrides, inherited)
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
            store_model(sweeper.cluster, job.settings.options.model)
            if missing_fields(index, target) or not is_recorded(index.mappings, job.settings):
                record(sweeper.cluster, index, target, job.settings)
                remember_versioning(sweeper, index, job.versioning)
            if not packed_field_in([index.mappings], target):
                _tell_of_all_field_queries(sweeper, index, target)
                _tell_of_rising_versions(sweeper, index, job.versioning)
            ready.append(job)
    return ready


def _checked_settings(
    sweeper: Sweeper, index: Index, overrides: SettingsOverrides, inherited: Settings, may_ask: bool
) -> Settings | None:
    """None for an empty index that has none of the fields yet."""
    cluster, target, dry_run = sweeper.cluster, inherited.target, sweeper.report.dry_run
    recorded = recorded_settings(index.mappings).get(target)
    settings = overrides.applied_to(recorded or inherited)
    index.check_updatable()
    check_mapping(index, target)
    if not is_recorded(index.mappings, settings):
        index.check_unblocked()
    if not recorded:
        all_primaries(cluster, index)
        if not dry_run:
            refresh(cluster, index)
        if not any(source_paths(index.mappings, field) for field in settings.fields):
            if not count(cluster, Span(index)):
                return None
            raise EsKwError(f"Index '{index.name}' has none of {', '.join(settings.fields)}.")
    if not recorded or missing_fields(index, target):
        check_values(cluster, index, target, is_recorded=recorded is not None)
    if recorded and recorded != settings and not overrides.yes and not dry_run:
        raise UnconfirmedError(
            f"This changes the settings of '{index.name}' ({_differences(recorded, settings)}) and "
            "rewrites its documents.",
            "Add --yes to go on.",
        )
    if not is_recorded(index.mappings, settings):
        analysed = [*filter(None, [settings.title_field]), *settings.fields]
        settings = replace(settings, unsearchable=unsearchable_fields(cluster, index, analysed))
    if not dry_run and (not recorded or overrides.versioning not in (None, recorded.versioning)):
        command = command_for(sweeper.name, settings) if may_ask else None
        answer = settle_versioning(
            sweeper, index, overrides.versioning, settings.versioning, command
        )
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


def _tell_of_rising_versions(sweeper: Sweeper, index: Index, versioning: str | None) -> None:
    if not versioning and not index.data_stream and (hazard := index.whole_write_hazard()):
        sweeper.report.note(
            f"Each write raises a document's version in '{index.name}'. Keeping it would mean "
            f"indexing the document again, and {hazard}. If your application sets versions "
            "itself, add the keywords on the way in instead."
        )
