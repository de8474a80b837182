"""What the service and the proxy share: listening, the bounds on callers, metrics and processes."""
