"""Talking to a cluster: requests, mappings, cursors and writes. No linguistics."""
