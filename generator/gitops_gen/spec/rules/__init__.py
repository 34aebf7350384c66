"""The checks that the schema cannot express. Each module lists its `RULES`: functions from a Config to findings."""
