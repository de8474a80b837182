"""Facets for a query: its top hits' keywords are ranked, and a few are chosen and counted."""
