"""What the skeleton needs when the `cookiecutter` command renders it. blueprints/cookiecutter.json names this file."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

import click
import jinja2
from jinja2.ext import Extension
from jinja2.runtime import Context

from gitops_gen import pipeline
from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import GitopsGenError
from gitops_gen.scaffold import inputs, skeleton
from gitops_gen.spec import layers
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support.disk import temporary_folder


class AnswersExtension(Extension):
    """Give cookiecutter the blueprint's filters and functions, and the cluster that the answers describe."""

    def __init__(self, environment: jinja2.Environment) -> None:
        super().__init__(environment)
        bundled = Blueprint.bundled().text_environment
        environment.filters.update(bundled.filters)
        environment.tests.update(bundled.tests)
        environment.globals.update(bundled.globals)
        environment.context_class = _ClusterContext


class _ClusterContext(Context):
    def __init__(
        self, environment: jinja2.Environment, parent: dict[str, Any], name: str | None, *args: Any, **options: Any
    ) -> None:
        if name:  # a file has a name; a question's default is rendered before the answers are complete
            answers = tuple(item for item in parent["cookiecutter"].items() if not item[0].startswith("_"))
            parent = _context_of(answers) | parent
        super().__init__(environment, parent, name, *args, **options)


@functools.cache
def _context_of(answers: tuple[tuple[str, str], ...]) -> dict[str, Any]:
    """Return the templates' context. Each question is a key of cluster.yaml, and its answer overrides the starter."""
    _, starter = inputs.starting_point(inputs.Request())
    written = layers.merge_all([starter, *(Setting.of(key, value, "cookiecutter").layer() for key, value in answers)])
    with temporary_folder() as empty:
        try:
            return skeleton.context_of(pipeline.begin(Path(empty), pipeline.DEFAULTS, written).build)
        except GitopsGenError as error:
            raise click.ClickException(str(error)) from None
