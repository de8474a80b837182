"""Writes each document's keywords back into its index, and keeps them current."""
