"""Output that no engine syncs: a component for each cell, and the blueprint's `rendered/` text files."""

from __future__ import annotations

from gitops_gen import __version__, yamlio
from gitops_gen.objects import Build, Output


def add(build: Build, output: Output) -> None:
    blueprint = build.config.blueprint
    for cell in build.topology.cells:
        for template in blueprint.templates("cell"):
            name = template.removeprefix("cell/").removesuffix(".j2")
            content = blueprint.document(template, build.context | {"cell": cell})
            output.files[f"rendered/cells/{cell.name}/{name}"] = yamlio.dump(content)
    for template in blueprint.templates("rendered", ".j2"):
        if (text := blueprint.text(template, build.context | {"tool_version": __version__})).strip():
            output.files[template.removesuffix(".j2")] = text
