"""The bundled blueprint, and the files with which a repository overrides it one by one."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from gitops_gen.blueprint import tokens
from gitops_gen.blueprint.engine import BUNDLED, TextEnvironment, YamlEnvironment, located_errors
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.support import paths, yamlio
from gitops_gen.support.yamlio import Node

Context = Mapping[str, Any]
MADE_ELSEWHERE = ("existing", "imported")  # the providers whose machines no bundled template creates


class Blueprint:
    """A blueprint's files by name. Templates can reach only these files, so they cannot read anything else."""

    def __init__(self, files: dict[str, tuple[Path, str]]) -> None:
        self._files = files  # for each name, the path and the label that messages use
        self._texts: dict[str, str] = {}
        self._nodes: dict[str, Node] = {}
        self._listings: dict[str, list[str]] = {}
        loader = jinja2.FunctionLoader(lambda name: (self.source(name), self.label(name), None))
        self.text_environment = TextEnvironment(loader)
        self._yaml_environment = YamlEnvironment(loader)
        for environment in (self.text_environment, self._yaml_environment):
            environment.globals.update(
                source=self.source,
                exists=self.has,
                document=jinja2.pass_context(lambda c, name, /, **more: self.document(name, c.get_all() | more)),
                text=jinja2.pass_context(lambda c, name, /, **more: self.text(name, c.get_all() | more)),
            )

    @staticmethod
    def of(root: Path, shared: str = "") -> Blueprint:
        """Return the blueprint of the repository at `root`.

        Files in the folder `shared` override the bundled ones, and the repository's own blueprint overrides both.
        """
        own_files = {
            label.removeprefix(f"{folder}/"): (root / label, label)
            for folder in filter(None, (shared, paths.OWN_BLUEPRINT))
            for label in paths.files_under(root, folder)
        }
        if not own_files:
            return Blueprint.bundled()
        # A user's provider that creates machines inherits nothing from a bundled namesake, which creates none.
        taken = tuple(
            f"providers/{name}/" for name in MADE_ELSEWHERE if f"providers/{name}/machine.yaml.j2" in own_files
        )
        bundled = {name: file for name, file in Blueprint.bundled()._files.items() if not name.startswith(taken)}
        return Blueprint(bundled | own_files)

    @staticmethod
    @functools.cache
    def bundled() -> Blueprint:
        names = paths.files_under(paths.BLUEPRINTS, ".")
        return Blueprint({name: (paths.BLUEPRINTS / name, BUNDLED + name) for name in names})

    def has(self, name: str) -> bool:
        return name in self._files

    def path(self, name: str) -> Path:
        return self._files[name][0]

    def label(self, name: str) -> str:
        """Return the name by which messages refer to the file."""
        return self._files[name][1]

    def own_labels(self) -> list[str]:
        """Return the paths in the repository of the files that are not bundled."""
        return [label for _, label in self._files.values() if not label.startswith(BUNDLED)]

    def under(self, folder: str) -> list[str]:
        """Return the names of all files below `folder`, sorted."""
        if folder not in self._listings:
            self._listings[folder] = sorted(name for name in self._files if name.startswith(f"{folder}/"))
        return self._listings[folder]

    def subfolders(self, folder: str) -> list[str]:
        if (key := f"{folder}/") not in self._listings:
            rests = (name.removeprefix(key) for name in self.under(folder))
            self._listings[key] = sorted({rest.partition("/")[0] for rest in rests if "/" in rest})
        return list(self._listings[key])

    def templates(self, folder: str, suffix: str = ".yaml.j2") -> list[str]:
        """Return the templates below `folder`, sorted.

        A name that starts with `_` is left out, because only other templates use such a file.
        """
        return [name for name in self.under(folder) if name.endswith(suffix) and "/_" not in name]

    def source(self, name: str) -> str:
        """Return the text of a file, not rendered."""
        if name not in self._texts:
            if not self.has(name):
                raise jinja2.TemplateNotFound(name)
            self._texts[name] = yamlio.read_text(*self._files[name])
        return self._texts[name]

    def mapping(self, name: str) -> Node:
        """Return the map in a plain YAML file, or an empty map if the file is absent."""
        if name not in self._nodes:
            data, label = (yamlio.read_bytes(*self._files[name]), self.label(name)) if self.has(name) else (b"", name)
            self._nodes[name] = yamlio.read_mapping(data, label)
        return self._nodes[name]

    def provider_facts(self, provider: str) -> dict[str, Any]:
        return dict(self.mapping(f"providers/{provider}/provider.yaml").plain())

    def origin_of(self, provider: str) -> str:
        """Return where the machines of the provider's clusters come from: `generated`, `imported` or `existing`."""
        return self.mapping(f"providers/{provider}/provider.yaml").text_at("origin") or "generated"

    def namespace_prefixes(self) -> set[str]:
        """Return the namespace prefixes of all providers' controllers, which may share a management cluster."""
        prefixes = {
            blueprint.mapping(f"providers/{provider}/provider.yaml").text_at("namespacePrefix")
            for blueprint in (Blueprint.bundled(), self)
            for provider in blueprint.subfolders("providers")
        }
        return prefixes - {""}

    def documents(self, name: str, context: Context) -> list[Any]:
        """Render a YAML template into data."""
        store: list[Any] = []
        previous = tokens.values.set(store)
        try:
            with located_errors(self.label(name)):
                text = self._yaml_environment.get_template(name).render(context)
                return tokens.documents(text, store, self.label(name))
        finally:
            tokens.values.reset(previous)

    def document(self, name: str, context: Context) -> Any:
        """Render a YAML template that must give one document. Empty output counts as an empty map."""
        if not self.has(name):
            raise jinja2.TemplateNotFound(name)
        first, *others = self.documents(name, context) or [{}]
        if others:
            message = "this template must give one YAML document, but gives several"
            raise InputError(Problem(message, Location(self.label(name))))
        return first

    def map(self, name: str, context: Context) -> dict[str, Any]:
        """Render a YAML template that must give a map."""
        if not isinstance(data := self.document(name, context), dict):
            raise InputError(Problem("this template must give a map", Location(self.label(name))))
        return data

    def text(self, name: str, context: Context) -> str:
        """Render a template of plain text. Nothing is escaped unless a filter says so."""
        template_label = self.label(name) if self.has(name) else name
        with located_errors(template_label):
            return self.text_environment.get_template(name).render(context)
