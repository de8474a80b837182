"""Tokens to ranked keywords. No I/O."""
