"""Many clusters from one file: one self-contained repository each."""

from gitops_gen.fleet.definition import Fleet, read_fleet
from gitops_gen.fleet.runner import run
from gitops_gen.fleet.tasks import Checking, Planning, Result, Validating, Writing

__all__ = ["Checking", "Fleet", "Planning", "Result", "Validating", "Writing", "read_fleet", "run"]
