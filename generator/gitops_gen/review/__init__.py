"""The review of an output: its checks, and the work of `plan`, `validate` and `verify`."""
