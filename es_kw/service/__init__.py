"""The HTTP service and its search page: a thin shell over facets, extraction and enrichment."""
