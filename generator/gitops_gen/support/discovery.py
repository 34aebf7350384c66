"""Collecting the rules of a package, so that a new file of rules needs no registration."""

from __future__ import annotations

import functools
import importlib
import pkgutil
from typing import Any


@functools.cache
def rules_in(package: str) -> tuple[Any, ...]:
    """Return the `RULES` of every module of `package`, in the order of the modules' names."""
    names = sorted(module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__))
    modules = [importlib.import_module(f"{package}.{name}") for name in names]
    return tuple(rule for module in modules for rule in getattr(module, "RULES", ()))
