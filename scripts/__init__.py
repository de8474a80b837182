"""Development scripts. Run each from the repository's root: python -m scripts.NAME --help."""
