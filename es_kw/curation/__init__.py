"""An index's keywords as a whole, and the rules that mend its facets without a reindex."""
