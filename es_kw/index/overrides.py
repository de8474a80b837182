"""From what the caller gave, and what an index has recorded, to that index's settings."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from es_kw.errors import UsageError
from es_kw.fields import mapped_fields, source_paths
from es_kw.index.indices import Index
from es_kw.index.query import FieldGroup, text_query
from es_kw.options import Options
from es_kw.settings import DEFAULT_TARGET, VERSIONINGS, Settings, recorded_settings
from es_kw.stored import field_names, marks_field

_TEXT_TYPES = {"text", "match_only_text", "search_as_you_type", "semantic_text"}
_TARGET = re.compile(r"[^\W_][\w-]{0,99}(\.\w[\w-]{0,99}){0,4}")


class SettingsOverrides(msgspec.Struct, frozen=True, kw_only=True):
    """None means: as recorded, or else the default."""

    fields: Sequence[str] | None = None
    title_field: str | None = None  # "" for no title.
    target: str | None = None
    options: Mapping[str, Any] = {}
    query: str | Mapping[str, Any] | None = None
    versioning: str | None = None
    yes: bool = False

    @classmethod
    def of(cls, **arguments: Any) -> Self:
        """From a call's keyword arguments, the extractor's among them."""
        given = {name: value for name, value in arguments.items() if value is not None}
        options = {name: given.pop(name) for name in Options.__struct_fields__ if name in given}
        if unknown := given.keys() - ({*cls.__struct_fields__} - {"options"}):
            raise UsageError(f"There is no option {min(unknown)!r}.")
        if isinstance(given.get("fields"), str):
            given["fields"] = [given["fields"]]
        return cls(options=options, **given)

    def __post_init__(self) -> None:
        if Options(**self.options).method == "tfidf":
            raise UsageError("tfidf looks past one document, so it cannot be stored. Use blend.")
        if self.versioning not in (None, *VERSIONINGS):
            raise UsageError(
                f"versioning is one of {', '.join(VERSIONINGS)}, not {self.versioning!r}."
            )
        if self.target is not None and not _TARGET.fullmatch(self.target):
            raise UsageError(
                "The target must be a field name of letters, digits, '_' and '-', such as "
                f"auto_keywords or metadata.keywords, not {self.target!r}."
            )

    def target_in(self, indices: Sequence[Index]) -> str:
        if self.target:
            return self.target
        targets = {target for index in indices for target in recorded_settings(index.mappings)}
        if len(targets) > 1 and DEFAULT_TARGET not in targets:
            raise UsageError(f"Choose one of {', '.join(sorted(targets))} with --target.")
        return targets.pop() if len(targets) == 1 else DEFAULT_TARGET

    def check_fields(self, name: str, indices: Sequence[Index]) -> None:
        for field in (*(self.fields or ()), *filter(None, [self.title_field])):
            if not any(source_paths(index.mappings, field) for index in indices):
                raise UsageError(
                    f"'{name}' has no field '{field}' with values of its own. Choose one with "
                    f"--field. Its text fields are: {_listed(text_fields(indices))}."
                )

    def applied_to(self, base: Settings) -> Settings:
        options = Options(**msgspec.structs.asdict(base.options) | dict(self.options))
        title = base.title_field if self.title_field is None else self.title_field or None
        fields = tuple(dict.fromkeys(self.fields or base.fields))
        if {*field_names(base.target)} & {*fields, title}:
            raise UsageError("The target cannot be an analysed field. Choose another --target.")
        return replace(base, fields=fields, title_field=title, options=options)

    def first_settings(self, name: str, indices: Sequence[Index], target: str) -> Settings:
        """Keywords disclose phrases of the analysed fields, so guess only what is evident."""
        texts = [field for field in text_fields(indices) if field != target]
        title = "title" if self.title_field is None and "title" in texts else self.title_field
        others = [field for field in texts if field != title]
        if not self.fields and len(others) != 1:
            example = Settings(fields=tuple(others[:1]) or ("FIELD",), target=target)
            raise UsageError(
                f"Say which fields of '{name}' to analyse: whoever can read the keywords can read "
                f"phrases from them. Its text fields are: {_listed(texts)}. For example:\n"
                f"  {command_for(name, replace(example, title_field=title))}"
            )
        return Settings(fields=tuple(others), title_field=title or None, target=target)

    def filters(self, groups: Sequence[FieldGroup]) -> tuple[Mapping[str, Any], ...]:
        query = self.query
        if isinstance(query, str) and not query.lstrip().startswith("{"):
            return (text_query(query, groups),)
        try:
            query = msgspec.json.decode(query) if isinstance(query, str) else query
        except msgspec.DecodeError as error:
            raise UsageError(f"The query is not valid JSON: {error}.") from error
        if query is not None and not (isinstance(query, Mapping) and len(query) == 1):
            raise UsageError('The query must be text or one clause, such as {"term": {"a": 1}}.')
        return (query.get("query", query),) if query else ()


def text_fields(indices: Sequence[Index]) -> list[str]:
    """The application's own: the marks of a keyword field are left out."""
    fields = [found for index in indices for found in mapped_fields(index.mappings)]
    texts = {
        name
        for name, definition in fields
        for one in (definition, *definition.get("fields", {}).values())
        if one.get("type") in _TEXT_TYPES
    }
    return sorted(texts - {marks_field(name) for name, _ in fields})


def newest_settings(indices: Sequence[Index], target: str) -> Settings | None:
    """What a new index behind the same name inherits."""
    recorded = (recorded_settings(index.mappings).get(target) for index in reversed(indices))
    return next(filter(None, recorded), None)


def command_for(name: str, settings: Settings) -> str:
    words = ["es-kw", "reindex", name]
    for field in settings.fields:
        words += ["--field", field]
    if settings.title_field:
        words += ["--title-field", settings.title_field]
    usual = Settings(fields=())
    if settings.target != usual.target:
        words += ["--target", settings.target]
    for option in ("method", "top", "lang"):
        if (value := getattr(settings.options, option)) != getattr(usual.options, option):
            words += [f"--{option}", str(value)]
    return shlex.join(words)


def _listed(fields: Sequence[str]) -> str:
    return ", ".join(fields) or "none"
