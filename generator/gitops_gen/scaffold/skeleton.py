"""The skeleton: the files that cookiecutter writes once, and that then belong to the user."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2

from gitops_gen.blueprint import Blueprint
from gitops_gen.blueprint.engine import TextEnvironment, located_errors
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.model.build import Build
from gitops_gen.spec.addons import Addon, turned_off
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.support import paths
from gitops_gen.support.conflicts import refuse_conflict
from gitops_gen.support.digests import as_text

_FOLDER = "skeleton"
_known_addons: dict[str, list[Addon]] = {}
_JINJA = re.compile(rb"\{[{%#]")
_STARTS_WITH_JINJA = re.compile(rb"(\xef\xbb\xbf)?\s*" + _JINJA.pattern)


def write(build: Build, root: Path, more: dict[str, Any] | None = None) -> None:
    """Write the skeleton's files that `root` lacks. A file that renders to nothing is left out.

    cookiecutter writes the files one by one, because its `generate_files` would render a user's blueprint outside the
    sandbox, and would render the path of `root` as a template. This changes the working directory, so no other thread
    may run meanwhile.
    """
    from cookiecutter.generate import generate_file

    blueprint, root = build.config.blueprint, root.absolute()
    context, environment = (
        context_of(build) | (more or {}) | {"cookiecutter": _template_settings()},
        _environment(blueprint),
    )
    for template in blueprint.under(_FOLDER):
        name = template.removeprefix(f"{_FOLDER}/")
        if "{" in name or paths.is_generated(name) or name in (paths.LOCK_FILE, paths.CONFIG_FILE):
            raise InputError(
                Problem(
                    "a skeleton cannot have a file of this name",
                    Location(blueprint.label(template)),
                    hint="Rename or remove the file.",
                )
            )
        if (target := root / name).exists():
            continue
        source = blueprint.path(template)
        refuse_conflict(content := as_text(source.read_bytes()), blueprint.label(template))
        with located_errors(blueprint.label(template)):
            if target.name != ".gitkeep" and _is_blank(name, content, context, environment):
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            if _JINJA.search(content):
                with contextlib.chdir(source.parents[name.count("/")]):
                    generate_file(str(root), name, context, environment)
            else:
                target.write_bytes(content)
        target.chmod(0o755 if name.endswith(".sh") else 0o644)


def text_of(build: Build, name: str) -> str:
    """Return the text of one file of the skeleton, as a new repository would get it."""
    blueprint = build.config.blueprint
    with located_errors(blueprint.label(f"{_FOLDER}/{name}")):
        return (
            _environment(blueprint)
            .get_template(name)
            .render(context_of(build) | {"cookiecutter": _template_settings()})
        )


def context_of(build: Build) -> dict[str, Any]:
    spec = build.spec
    return spec.context | {
        "deliveries": [deliverable.delivery for deliverable in build.deliverables],
        "known_addons": lambda: [*spec.addons.values(), *_turned_off(spec)],
    }


def _turned_off(spec: ClusterSpec) -> list[Addon]:
    """Return the add-ons that are off.

    Templates read only the addresses of their charts, so the result is cached for the clusters of a fleet to share.
    """
    config = spec.config
    if config.blueprint is not Blueprint.bundled():
        return turned_off(config, spec.context)
    own = {name: (keys["chart"], keys["repo"]) for name, keys in config.keys["addons"].items()}
    key = repr([config.provider_folder, config.version, sorted(spec.addons), own])
    if key not in _known_addons:
        _known_addons[key] = turned_off(config, spec.context)
    return _known_addons[key]


def _is_blank(name: str, content: bytes, context: dict[str, Any], environment: jinja2.Environment) -> bool:
    """Return whether the file renders to white space alone. It is rendered no further than its first word."""
    if not _STARTS_WITH_JINJA.match(content):
        return not content.strip()
    return not any(part.encode().strip() for part in environment.get_template(name).generate(context))


@functools.cache
def _template_settings() -> dict[str, Any]:
    """Return the bundled cookiecutter.json without its questions, which cluster.yaml has answered."""
    from cookiecutter.generate import generate_context

    declared = generate_context(str(paths.BLUEPRINTS / "cookiecutter.json"))["cookiecutter"]
    return {key: value for key, value in declared.items() if key.startswith("_")}


class _SkeletonEnvironment(TextEnvironment):
    """The blueprint's sandbox, in which the skeleton's files go by their names in the repository."""

    def __init__(self, blueprint: Blueprint) -> None:
        def load(name: str) -> tuple[str, str, None]:
            full = f"{_FOLDER}/{name}" if blueprint.has(f"{_FOLDER}/{name}") else name
            return blueprint.source(full), blueprint.label(full), None

        super().__init__(jinja2.FunctionLoader(load))
        self.globals.update(blueprint.text_environment.globals)

    def from_string(self, source: Any, *_: Any, **__: Any) -> jinja2.Template:
        """Compile a file's name for cookiecutter. Names hold no Jinja, so each is compiled once for a whole fleet."""
        return _compiled_name(source)


_environment = functools.lru_cache(maxsize=8)(_SkeletonEnvironment)
_compiled_name: Callable[[str], jinja2.Template] = functools.cache(jinja2.Template)
