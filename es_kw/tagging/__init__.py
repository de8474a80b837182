"""Applying a tuned model: finding its tags in a text, and ranking them among the keywords."""
