"""Moved to `es_kw.fields`."""

from es_kw.fields import field_values as field_values
