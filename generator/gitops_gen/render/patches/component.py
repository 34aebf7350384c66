"""Reading Kustomize components before Kustomize does: what they may read, and what each patch aims at."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from gitops_gen.errors import Advice, InputError, Location, Problem, did_you_mean, raise_if_any
from gitops_gen.render.patches.patch import Patch, as_text, body_of
from gitops_gen.render.patches.targets import literal, target_of
from gitops_gen.spec.layers.overlays import SETTINGS_FILE
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import Obj, malformed, strings, unlisted
from gitops_gen.support.yamlio import Node

GENERATOR_FIELDS = ("configMapGenerator", "secretGenerator")
_TEXT_FIELDS = ("images", "commonLabels", "commonAnnotations")
_FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_PATCH_FIELDS = ("patchesStrategicMerge", "patches", "patchesJson6902")  # in the order that Kustomize runs them
_FOLDER_FIELDS = ("resources", "components", "bases")
_PLUGIN_FIELDS = ("generators", "transformers", "validators")
_PATH_KEYS = ("path", "paths", "files", "envs", "env", "targetFilePath", "crds", "configurations")
_OTHER_FIELDS = """
    apiVersion buildMetadata commonAnnotations commonLabels configMapGenerator configurations crds generatorOptions
    images kind labels metadata namePrefix nameSuffix namespace replacements replicas secretGenerator sortOptions vars
""".split()  # noqa: SIM905
_REFUSED = {
    "helmCharts": "Add the chart under addons in cluster.yaml.",
    "helmChartInflationGenerator": "Add the chart under addons in cluster.yaml.",
    "openapi": "Remove this key. It is set by gitops-gen, so that Cluster API's lists merge by key.",
}


class Source(NamedTuple):
    """The component at `root/folder`. It may read nothing outside `root`."""

    root: Path
    folder: str
    prefix: str = ""  # what messages put before its paths

    def label(self, name: str = "") -> str:
        return self.prefix + os.path.normpath(f"{self.folder}/{name}")


@dataclass
class Kustomization:
    source: Source
    file: str
    node: Node
    patches: list[Patch] = field(default_factory=list)

    @property
    def does_anything(self) -> bool:
        identifying = ("apiVersion", "kind", "metadata")
        return any(node.plain() for key, node in self.node.fields.items() if key not in identifying)

    @property
    def other_fields(self) -> dict[str, Any]:
        fields = {key: node for key, node in self.node.fields.items() if key not in _PATCH_FIELDS}
        plain = {key: as_text(node) if key in _TEXT_FIELDS else node.plain() for key, node in fields.items()}
        for place, entry in enumerate(fields["labels"].items if "labels" in fields else []):
            if pairs := entry.get("pairs"):
                plain["labels"][place]["pairs"] = as_text(pairs)
        return plain


@dataclass
class Components:
    tops: list[Kustomization] = field(default_factory=list)
    # By label: the tops, and the components that they include.
    all: dict[str, Kustomization] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)  # by label: every other file that Kustomize may read
    advice: list[Advice] = field(default_factory=list)
    added: list[Obj] = field(default_factory=list)  # the objects in the files under `resources`
    in_transformers: list[Patch] = field(default_factory=list)  # patches with no target, which Kustomize reads itself

    @property
    def patches(self) -> list[Patch]:
        return [patch for kustomization in self.all.values() for patch in kustomization.patches]

    @property
    def fields(self) -> set[str]:
        """Return the fields that any component uses, except the fields that hold patches."""
        return {key for one in self.all.values() for key, value in one.other_fields.items() if value}

    def entries(self, name: str) -> list[Node]:
        """Return the items of the field `name` in all components."""
        return [entry for one in self.all.values() if (listed := one.node.get(name)) for entry in listed.items]

    @property
    def location(self) -> Location:
        """Return the location at which to report a problem that no single patch caused."""
        return Location(self.tops[-1].source.label(self.tops[-1].file))


def read_components(sources: list[Source]) -> Components:
    components, present = Components(), []
    for source in sources:
        present += [source.prefix + name for name in paths.files_under(source.root, source.folder)]
        if not _kustomization_file(source):
            continue
        top = _read(source, components)
        if top.does_anything and top.node.text_at("kind") != "Component":
            hint = "Write apiVersion: kustomize.config.k8s.io/v1alpha1 and kind: Component"
            raise InputError(top.node.problem("this file must be a Kustomize component", hint, ("kind",)))
        components.tops += [top] if top.does_anything else []
    used = {*components.files, *(one.source.label(one.file) for one in components.all.values())}
    components.advice = [
        Advice("nothing applies this file", Location(name), hint=f"List the file in a {_FILE_NAMES[0]}, or remove it.")
        for name in present
        if name.endswith((".yaml", ".yml")) and name not in used and not name.endswith(f"/{SETTINGS_FILE}")
    ]
    return components


def _kustomization_file(source: Source) -> str:
    return next((name for name in _FILE_NAMES if (source.root / source.folder / name).is_file()), "")


def _read(source: Source, components: Components) -> Kustomization:
    if known := components.all.get(source.label()):
        return known
    file = _kustomization_file(source)
    node = yamlio.read_mapping_file(source.root / source.folder / file, source.label(file))
    kustomization = components.all[source.label()] = Kustomization(source, file, node)
    problems = [
        node.problem("gitops-gen does not allow this key in a component", hint, (key,))
        for key, hint in _REFUSED.items()
        if node.get(key)
    ]
    fields = (*_PATCH_FIELDS, *_FOLDER_FIELDS, *_PLUGIN_FIELDS, *_OTHER_FIELDS)
    if unknown := sorted(node.fields.keys() - {*fields, *_REFUSED}):
        raise InputError(*(node.problem("this key is unknown", did_you_mean(key, fields), (key,)) for key in unknown))
    for key, value in sorted(node.fields.items(), key=lambda item: (*_PATCH_FIELDS, item[0]).index(item[0])):
        for item in value.items:
            try:
                if key in _PATCH_FIELDS:
                    kustomization.patches += _patches(source, item, components)
                else:
                    _admit(source, key, item, components)
            except InputError as error:
                problems += error.problems
        if key in _PATCH_FIELDS and not (value.is_null or isinstance(value.value, list)):
            problems.append(value.problem("this value must be a list", "Start each item with '- '."))
    raise_if_any(problems)
    return kustomization


def _admit(source: Source, key: str, item: Node, components: Components) -> None:
    """Record the files that one item of a field names. Raise InputError if any is outside the repository or missing."""
    if key in _PLUGIN_FIELDS and "\n" in item.text:
        configurations = [Node.of(data, item.at, item.key) for data in yamlio.load_all(item.text, item.at.file)]
    elif key in (*_FOLDER_FIELDS, *_PLUGIN_FIELDS):
        name = _local(source, item, item.text, may_be_folder=key in _FOLDER_FIELDS)
        if (source.root / name).is_dir():
            _read(source._replace(folder=name), components)
            return
        components.files[source.prefix + name] = source.root / name
        configurations = yamlio.read_file(source.root / name, source.prefix + name) if key in _PLUGIN_FIELDS else []
        if key in _FOLDER_FIELDS:
            documents = _maps_in(yamlio.read_bytes(source.root / name, source.prefix + name))
            components.added += [obj for document in documents for obj in unlisted(document) if not malformed(obj)]
    else:
        configurations = [Node({key: item}, item.at)]
    texts: list[str | bytes] = [text for configuration in configurations for text in strings(configuration.plain())]
    for reference in (found for configuration in configurations for found in _file_references(configuration)):
        name = _local(source, reference, reference.text.split("=", 1)[-1])
        components.files[source.prefix + name] = source.root / name
        texts += [yamlio.read_bytes(source.root / name, source.prefix + name)] if key == "transformers" else []
    if key == "transformers":
        components.in_transformers += [Patch(body, {}, item.at) for text in texts for body in _maps_in(text)]
        if suffixed := next(filter(None, (one.get("imageTag", "tagSuffix") for one in configurations)), None):
            hint = "List the image under images, or use newTag."
            raise InputError(suffixed.problem("Kustomize would add this suffix twice", hint))


def _file_references(node: Node, key: str = "") -> Iterator[Node]:
    if node.text and key in _PATH_KEYS and "\n" not in node.text:
        yield node
    for name, child in [*node.fields.items(), *((key, item) for item in node.items)]:
        if name not in ("fields", "fieldSpecs", "pairs", "metadata"):  # a path there is a path in an object
            yield from _file_references(child, name)


def _local(source: Source, node: Node, written: str, *, may_be_folder: bool = False) -> str:
    name = os.path.normpath(Path(source.folder, written))
    is_remote = "://" in written or written.startswith(("git@", "github.com/"))
    if is_remote or not paths.is_inside(source.root, name):
        raise InputError(
            node.problem(
                f"{written} is not in this repository",
                "Copy it into the repository, because a render reads nothing outside it.",
            )
        )
    is_component = may_be_folder and _kustomization_file(source._replace(folder=name))
    if not (is_component or (source.root / name).is_file()):
        raise InputError(
            node.problem(f"there is no file {source.prefix}{name}", "Correct the path, or create the file.")
        )
    return name


def _patches(source: Source, item: Node, components: Components) -> Iterator[Patch]:
    """Yield the patches in one entry of a patch field.

    A patch with no target gets a target from its own kind and name, so that it need not give a namespace.
    """
    entry = item.plain() if item.fields else {"patch" if "\n" in item.text else "path": item.text}
    if unknown := sorted(entry.keys() - {"path", "patch", "target", "options"}):
        raise InputError(item.problem("this key is unknown", "Choose from: options, patch, path, target", unknown[:1]))
    if path := entry.get("path"):
        name = _local(source, item, str(path))
        components.files[source.prefix + name] = source.root / name
        documents = yamlio.read_file(source.root / name, source.prefix + name)
    else:
        documents = _inline(str(entry.get("patch") or ""), item)
    if not documents:
        raise InputError(
            item.problem("this patch is empty", "Give the entry a path or a patch with content, or remove the entry.")
        )
    for node in documents:
        target, at = entry.get("target") or _own_target(node), node.at if path else item.at
        if not isinstance(target, dict) or not target:
            hint = "Give the patch a kind and a metadata.name, or give its entry a target."
            raise InputError(Problem("this patch does not say what it patches", at, hint=hint))
        yield Patch(body_of(node), target, at, entry.get("options"), node if path else None)


def _inline(text: str, item: Node) -> list[Node]:
    """Parse an inline patch.

    Kustomize trims an inline patch, so a `|` block at its end loses the last line break. Patches for the files and
    commands of machines are trimmed here too, because one more byte would replace the machines.
    """
    try:
        documents = yamlio.read_documents(text, "")
    except InputError as error:
        raise InputError(item.problem(error.problems[0].message, error.problems[0].hint, ("patch",))) from None
    kind = item.text_at("target", "kind") or (documents[-1].text_at("kind") if documents else "")
    is_for_machines = not literal(kind) or kind.startswith(("Kubeadm", "Cluster")) or kind.endswith("Template")
    return yamlio.read_documents(text.rstrip(), "") if is_for_machines else documents


def _own_target(node: Node) -> dict[str, str]:
    group, kind = node.text_at("apiVersion").rpartition("/")[0], node.text_at("kind")
    namespace, name = node.text_at("metadata", "namespace"), node.text_at("metadata", "name")
    return target_of(group, kind, namespace, name) if kind and name else {}


def _maps_in(text: str | bytes) -> list[dict[str, Any]]:
    """Return the maps in `text`, or none if it is not YAML. Kustomize reports a file that should be YAML and is not."""
    try:
        return [data for data in yamlio.load_all(text) if isinstance(data, dict)]
    except InputError:
        return []
