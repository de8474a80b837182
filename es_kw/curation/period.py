"""A time range, as a filter on one of the index's date fields."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from es_kw.errors import UsageError
from es_kw.fields import mapped_fields
from es_kw.index.indices import Index
from es_kw.index.query import Dsl

_USUAL_FIELD = "@timestamp"
_AGO = re.compile(r"\d{1,6}[yMwdhm]")
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d[\d:.Z+-]*)?)?)?|now([+-]\d+[yMwdhms])*(/[yMwdhms])?")
# The cluster takes a missing month or day for the first, so an end must be rounded up.
_ROUNDING = {len("2024"): "||/y", len("2024-05"): "||/M", len("2024-05-31"): "||/d"}


class Period(NamedTuple):
    """Both ends are included."""

    since: str | date | None
    until: str | date | None
    field: str | None

    def filter(self, indices: Sequence[Index]) -> Dsl:
        ends = {"gte": self.since, "lte": self.until}
        bounds = {name: _bound(end) for name, end in ends.items() if end is not None}
        return {
            "range": {self._field_in(indices): {**bounds, "format": "strict_date_optional_time"}}
        }

    def _field_in(self, indices: Sequence[Index]) -> str:
        fields = (found for index in indices for found in mapped_fields(index.mappings))
        dates = sorted({name for name, one in fields if one.get("type") in ("date", "date_nanos")})
        chosen = self.field or (dates[0] if len(dates) == 1 else _USUAL_FIELD)
        if chosen not in dates:
            raise UsageError(
                "Name a date field with --time-field. The index's date fields are: "
                f"{', '.join(dates) or 'none'}."
            )
        return chosen


def _bound(end: object) -> str:
    text = end.isoformat() if isinstance(end, date) else str(end).strip().replace(" ", "T")
    if _AGO.fullmatch(text):
        return f"now-{text}"
    if not _DATE.fullmatch(text):
        raise UsageError(
            f"{end!r:.40} is not a time. Write 2024-05, 2024-05-31, 2024-05-31T12:00, or 7d for "
            "seven days ago."
        )
    return text if text.startswith("now") else text + _ROUNDING.get(len(text), "")
