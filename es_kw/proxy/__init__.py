"""`es-kw proxy`: the cluster's own HTTP API, with keywords added to documents on the way in."""
