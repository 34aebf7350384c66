"""Many clusters from one file: one self-contained repository each."""

from gitops_gen.fleet.definition import Fleet, read_fleet
from gitops_gen.fleet.runner import run
from gitops_gen.fleet.tasks import Planning, Rendering, Result, Validating

__all__ = ["Fleet", "Planning", "Rendering", "Result", "Validating", "read_fleet", "run"]
