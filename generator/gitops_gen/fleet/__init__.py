"""Fleets: one file that describes many clusters, each of which gets a self-contained repository."""

from gitops_gen.fleet.definition import Fleet, read_fleet
from gitops_gen.fleet.runner import run
from gitops_gen.fleet.tasks import Checking, Planning, Result, Validating, Writing

__all__ = ["Checking", "Fleet", "Planning", "Result", "Validating", "Writing", "read_fleet", "run"]
