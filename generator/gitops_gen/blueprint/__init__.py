"""Blueprints: folders of Jinja templates, defaults and schemas, and the engine that renders them."""

from gitops_gen.blueprint.blueprint import Blueprint

__all__ = ["Blueprint"]
