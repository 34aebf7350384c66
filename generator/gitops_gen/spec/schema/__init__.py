"""The loading and applying of cluster.yaml's one schema, which is written for Yamale."""

from gitops_gen.spec.schema.load import Schema, load_schema
from gitops_gen.spec.schema.read import read

__all__ = ["Schema", "load_schema", "read"]
