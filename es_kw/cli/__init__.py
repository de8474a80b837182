"""The es-kw command: one module per subcommand, each a thin shell over a Python call."""
