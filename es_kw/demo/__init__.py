"""What `es-kw demo` needs: a real OpenSearch on loopback, and something to put in it."""
