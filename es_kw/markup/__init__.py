"""From a field's value to the blocks that a reader sees. One module a format."""
