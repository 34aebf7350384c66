"""The user's files that a render reads. A clone needs all of them to give the same output."""

from __future__ import annotations

import os
from pathlib import PurePosixPath

from gitops_gen.model.build import Build
from gitops_gen.render import patches
from gitops_gen.spec.layers.overlays import SETTINGS_FILE
from gitops_gen.support import paths


def files_read(build: Build) -> list[str]:
    """Return the sorted paths, relative to the repository, of the user's files that the render reads."""
    config = build.config
    names = [paths.CONFIG_FILE, paths.INHERITED_FILE, *patches.files_read(config), *chart_files(build)]
    names += [*paths.files_under(config.root, paths.OWN_BLUEPRINT), *config.blueprint.own_labels()]
    folders = [*config.resource_folders, *[paths.IMPORTED] * (config.origin == "imported")]
    names += [f"{overlay.label}/{SETTINGS_FILE}" for overlay in config.overlays if not overlay.bundled]
    entries = config.keys["controlPlane"]["patches"]
    written = [os.path.normpath(entry if isinstance(entry, str) else entry["path"]) for entry in entries]
    audit = config.keys["controlPlane"]["audit"]
    written += [os.path.normpath(audit["policy"])] if audit and isinstance(audit["policy"], str) else []
    written += [os.path.normpath(name) for addon in config.keys["addons"].values() for name in addon["valuesFiles"]]
    in_folders = (name for folder in (*folders, *written) for name in paths.files_under(config.root, folder))
    names += [*written, *(name for name in in_folders if not (_is_hidden(name) or name.lower().endswith(".md")))]
    return sorted({name for name in names if (config.root / name).is_file()})


def contents(build: Build) -> dict[str, bytes]:
    return {name: (build.config.root / name).read_bytes() for name in files_read(build)}


def chart_files(build: Build) -> list[str]:
    """Return the paths of the files in the repository's own charts."""
    charts = (one.chart for one in build.deliverables if one.chart and one.chart.is_local)
    return [
        os.path.normpath(f"{chart.folder}/{name}")
        for chart in charts
        for name in chart.files
        if name == ".helmignore" or not (name.startswith(".") or _is_hidden(name))
    ]


def _is_hidden(name: str) -> bool:
    return PurePosixPath(name).name.startswith(".")
