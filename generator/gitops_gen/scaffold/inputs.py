"""What a new repository's own files start from: the starter or `--config`, and the files that it names."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Problem
from gitops_gen.model.generated import Generated
from gitops_gen.spec import Config
from gitops_gen.spec.layers.editing import edit, keeps_blank_lines
from gitops_gen.spec.layers.lists import fold
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.spec.schema.validators import BadValueError, Name
from gitops_gen.support import paths, yamlio
from gitops_gen.support.yamlio import Node

_STARTER = "starter.yaml"
_EDITOR_HINT = f"# yaml-language-server: $schema={paths.EDITOR_SCHEMA_FILE}\n"


@dataclass(frozen=True)
class Request:
    settings: list[Setting] = field(default_factory=list)
    config_file: Path | None = None
    config_text: str = ""  # in place of a file or the starter
    output: Path | None = None
    blueprint: Path | None = None
    use_git: bool = True
    notes: list[Problem] = field(default_factory=list)  # warnings to pass on
    files: dict[str, str] = field(default_factory=dict)  # more inputs, by their paths in the repository
    context: dict[str, Any] = field(default_factory=dict)  # more names for the skeleton's templates
    check: Callable[[Generated], None] | None = None  # it raises an error if nothing must be written

    @property
    def provider(self) -> str:
        """Return the provider that the flags name."""
        return next((name for one in reversed(self.settings) if (name := one.layer().text_at("provider", "name"))), "")


def starting_point(request: Request) -> tuple[str, Node]:
    if request.config_file:
        name = str(request.config_file)
        data = yamlio.read_bytes(request.config_file, name)
    elif request.provider == "existing" and not (request.config_text or request.blueprint):
        name, data = paths.CONFIG_FILE, Blueprint.bundled().source(f"providers/existing/{_STARTER}").encode()
    elif request.blueprint and (own := request.blueprint / _STARTER).is_file() and not request.config_text:
        name, data = str(own), yamlio.read_bytes(own, str(own))
    else:
        name, data = paths.CONFIG_FILE, (request.config_text or Blueprint.bundled().source(_STARTER)).encode()
    return yamlio.decode(data, name), yamlio.read_mapping(data, name)


def name_in(written: Node) -> str:
    """Return the cluster's name, or a placeholder for an invalid name, which the render then reports."""
    try:
        return str(Name().parse(written.text_at("name")))
    except BadValueError:
        return "invalid name"


def written_in(config: Config, written: Node) -> Iterator[Setting]:
    """Return the defaults to write into cluster.yaml.

    Left implicit, `kubernetesVersion` would change when gitops-gen is upgraded, and `controlPlane.schedulable` would
    turn false when the first worker pool is added.
    """
    if not written.text_at("kubernetesVersion"):
        yield Setting.of("kubernetesVersion", config.keys["kubernetesVersion"], "")
    is_schedulable = config.origin == "generated" and config.keys["controlPlane"]["schedulable"]
    if is_schedulable and not written.text_at("controlPlane", "schedulable"):
        yield Setting.of("controlPlane.schedulable", True, "")


def edited(text: str, settings: list[Setting], blueprint: Blueprint | None = None) -> str:
    """Return `text` with the settings. If blank lines part its sections, each new section gets one too."""
    result = edit(text, settings, blueprint)
    if re.search(r"\n\n\w", text) and not keeps_blank_lines(text):
        for key in yamlio.read_mapping(result, "").fields.keys() - yamlio.read_mapping(text, "").fields.keys():
            result = re.sub(rf"(?<=.\n)(?={re.escape(key)}:)", "\n", result)
    return result


def with_editor_hint(text: str) -> str:
    return text if "yaml-language-server" in text else _EDITOR_HINT + text


def copy_companions(request: Request, written: Node, draft: Path) -> None:
    """Copy the blueprint, and the overlays, charts and patches that the configuration names by path."""
    if request.blueprint:
        if not (names := [name for name in paths.files_under(request.blueprint, ".") if not name.startswith(".git/")]):
            raise InputError(Problem(f"--blueprint: there is no folder with files at {request.blueprint}"))
        _copy(request.blueprint, names, draft / paths.OWN_BLUEPRINT)
    source = request.config_file.parent if request.config_file else Path()
    _copy(source, companions(written, source), draft)
    for name, text in request.files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(text.encode())


def companions(written: Node, source: Path) -> list[str]:
    """Return the files in the folder `source` that the settings name, alone or by their folder."""
    return sorted({name for node in path_nodes(written) for name in files_at(source, node.text)})


def files_at(source: Path, written: str) -> list[str]:
    path = Path(written)
    if not path.parts or not paths.is_inside(source, path):
        return []  # The render reports what is wrong with the path.
    return [path.as_posix()] if (source / path).is_file() else paths.files_under(source, path)


def _in_effect(parent: Node, name: str) -> list[Node]:
    return fold(parent, name).items


def path_nodes(written: Node, items: Callable[[Node, str], list[Node]] = _in_effect) -> Iterator[Node]:
    """Yield the settings that can hold the path of a file or a folder."""
    nothing = Node([], written.at)
    plane = written.get("controlPlane") or nothing
    yield from (entry for entry in items(written, "overlays") if "/" in entry.text)
    yield from (entry for entry in (written.get("blueprint"), *items(written, "resources")) if entry and entry.text)
    yield from (entry.get("path") or entry for entry in items(plane, "patches"))
    if (policy := plane.get("audit", "policy")) and policy.text:
        yield policy
    for addon in (written.get("addons") or nothing).fields.values():
        if (chart := addon.get("chart")) and not addon.get("repo"):
            yield chart
        yield from items(addon, "valuesFiles")


def _copy(source: Path, names: list[str], target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)
