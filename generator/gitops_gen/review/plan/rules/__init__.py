"""The rules of a plan. Each module lists its `RULES`: functions from a Comparison to changes, notes and leftovers."""
