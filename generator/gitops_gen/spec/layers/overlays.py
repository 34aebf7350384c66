"""The lookup of the overlays that a configuration names."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from pathlib import Path

from gitops_gen.errors import InputError, Problem, did_you_mean, raise_if_any
from gitops_gen.spec.layers.git_sources import NOT_VENDORED, overlay_source
from gitops_gen.spec.layers.lists import fold, spellings
from gitops_gen.support import paths, yamlio
from gitops_gen.support.yamlio import Node

SETTINGS_FILE = "settings.yaml"
BUNDLED_OVERLAYS = "<overlays>/"  # what messages put before the name of a bundled overlay
COMPONENT_FILE = "kustomization.yaml"


@dataclass(frozen=True)
class Overlay:
    """A folder with settings, a Kustomize component, or both."""

    label: str  # what messages call the folder
    folder: Path
    bundled: bool
    settings: Node

    @property
    def has_component(self) -> bool:
        return (self.folder / COMPONENT_FILE).is_file()


def find_overlays(written: Node, root: Path, edition: int) -> tuple[Overlay, ...]:
    listed = fold(written, "overlays").as_list()
    overlays: dict[Path, Overlay] = {}
    problems: list[Problem] = []
    for entry in listed.items if listed else []:
        if not (entry.text or overlay_source(entry)):
            continue  # the schema reports the entry
        try:
            overlay = _find(entry, root, edition)
        except InputError as error:
            problems += error.problems
            continue
        if overlay.folder in overlays:
            problems.append(
                entry.problem(
                    f"the overlay {entry.text or entry.text_at('git')} is listed twice",
                    "Remove one of the two entries.",
                )
            )
        overlays[overlay.folder] = overlay
    raise_if_any(problems)
    return tuple(overlays.values())


def _find(entry: Node, root: Path, edition: int) -> Overlay:
    name = source.folder if (source := overlay_source(entry)) else entry.text
    if source and not (root / name).is_dir():
        raise InputError(entry.problem("this overlay is not vendored yet", NOT_VENDORED))
    if "/" not in name:
        if name not in (known := _bundled_names()):
            hint = f"{did_you_mean(name, known)}\nFor a folder of this repository, write: ./{name}"
            raise InputError(entry.problem(f"there is no bundled overlay called {name}", hint))
        return _bundled(name, edition)
    relative = os.path.relpath(root / name, root)
    if not paths.is_inside(root, relative):
        raise InputError(entry.problem(f"{name} is outside the repository", "Copy the overlay into the repository."))
    folder = (root / relative).resolve()
    if not any((folder / file).is_file() for file in (SETTINGS_FILE, COMPONENT_FILE)):
        what = f"the folder {source.path} of {source.git}" if source else name
        raise InputError(entry.problem(f"{what} has no {SETTINGS_FILE} and no {COMPONENT_FILE}"))
    label = folder.relative_to(root.resolve()).as_posix()
    paths.files_under(root, label)  # refuses links that lead out
    return _read(label, folder, bundled=False)


@functools.cache
def _bundled_names() -> list[str]:
    return [folder.name for folder in paths.OVERLAYS.iterdir() if folder.is_dir()]


@functools.cache
def _bundled(name: str, edition: int) -> Overlay:
    """Return a bundled overlay. From edition N on, its subfolder `edition-N` replaces it."""
    later = (f"{name}/edition-{number}" for number in range(edition, 1, -1))
    name = next((folder for folder in later if (paths.OVERLAYS / folder).is_dir()), name)
    return _read(BUNDLED_OVERLAYS + name, paths.OVERLAYS / name, bundled=True)


def _read(label: str, folder: Path, bundled: bool) -> Overlay:
    name, path = f"{label}/{SETTINGS_FILE}", folder / SETTINGS_FILE
    settings = yamlio.read_mapping(yamlio.read_bytes(path, name) if path.is_file() else b"", name)
    for key in ("name", "blueprint", *spellings("overlays")):
        if node := settings.get(key):
            raise InputError(node.problem("an overlay cannot set this key", f"Set the key in {paths.CONFIG_FILE}."))
    return Overlay(label, folder, bundled, settings)
