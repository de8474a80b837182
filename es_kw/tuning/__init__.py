"""Scoring keywords against people's tags, and fitting `blend` to them."""
