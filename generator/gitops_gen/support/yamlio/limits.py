"""Limits on any YAML that gitops-gen reads, well above real use."""

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_DEPTH = 100
TOO_DEEP = f"the nesting is over the limit of {MAX_DEPTH} levels"
MAX_ALIASED_NODES = 1_000_000
MAX_ALIASED_BYTES = MAX_FILE_BYTES
