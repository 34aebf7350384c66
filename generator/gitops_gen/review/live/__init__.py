"""The commands that read from a running cluster. None of them writes to a cluster."""
