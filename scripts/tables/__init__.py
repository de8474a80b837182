"""Building the word tables in es_kw/languages/data."""
