"""Fitting the shipped weights to the labelled sets."""
