"""The values that pass through the pipeline, the layout of the output, and the lock."""
