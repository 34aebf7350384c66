"""Questions to a running cluster. Nothing here writes to one."""
