"""One run of Kustomize, in a temporary folder that holds only what it may read."""

from __future__ import annotations

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from gitops_gen.render.patches.component import Components
from gitops_gen.render.patches.patch import DIRECTIVE, Patch
from gitops_gen.support import programs, yamlio
from gitops_gen.support.conflicts import refuse_conflict
from gitops_gen.support.digests import as_text
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.kube.objects import Obj, malformed
from gitops_gen.support.programs.process import answered

MARK = "gitops-gen/patch-"
# With no PATH, Kustomize can start neither git nor a plug-in. The other variable would label every object.
_ENVIRONMENT = {"PATH": "", "KUSTOMIZE_ENABLE_MANAGEDBY_LABEL": None}


class KustomizeError(Exception):
    """Kustomize failed. The text is the part of its message that is about the input."""


def kustomize(objects: list[Obj], components: Components, contents: dict[str, Obj], openapi: Obj) -> list[Obj]:
    """Return `objects` as Kustomize patches them. `contents` has each component's kustomization, by its label."""
    with temporary_folder() as name:
        top = Path(name)
        for label, path in components.files.items():
            refuse_conflict(saved := path.read_bytes(), label)
            yamlio.check_aliases(saved, label)
            _write(top / "in" / label, as_text(saved))
        write_components(top / "in", components, contents)
        done = build(top, write_objects(top, objects, components, "in"), openapi)
        if done.returncode or (objects and DIRECTIVE not in str(contents)):  # a patch may delete every object
            answered(done)
        if done.returncode:
            raise KustomizeError(_reason(done.stderr.decode(errors="replace").replace(f"{top.resolve()}/in/", "")))
    patched = yamlio.load_all(done.stdout)
    if reason := next(filter(None, map(malformed, patched)), ""):
        raise KustomizeError(f"the result is not a Kubernetes object: {reason}")
    return patched


def write_components(folder: Path, components: Components, contents: dict[str, Obj]) -> None:
    for label, kustomization in components.all.items():
        _write(folder / label / kustomization.file, yamlio.dump(contents[label]).encode())


def write_objects(folder: Path, objects: list[Obj], components: Components, components_at: str) -> Obj:
    """Write `objects` in `folder`, and return the kustomization that applies the components to them."""
    _write(folder / "objects.yaml", yamlio.dump_all(objects).encode())
    tops = [f"{components_at}/{component.source.label()}" for component in components.tops]
    return {"resources": ["objects.yaml"], "components": tops}


def build(top: Path, kustomization: Obj, openapi: Obj) -> subprocess.CompletedProcess[bytes]:
    fixed = {"openapi": {"path": "openapi.json"}, "sortOptions": {"order": "fifo"}}
    _write(top / "openapi.json", json.dumps(openapi).encode())
    _write(top / "kustomization.yaml", yamlio.dump(kustomization | fixed).encode())
    return programs.run([programs.find("kustomize"), "build", "."], cwd=top, env=_ENVIRONMENT)


def entry(patch: Patch) -> dict[str, Any]:
    """Return the entry of `patches` for `patch`.

    Kustomize trims the text, so a comment ends it. Otherwise a `|` block at the end would lose its last line break.
    """
    options = {"options": patch.options} if patch.options is not None else {}
    return {
        "target": patch.target,
        "patch": yamlio.dump(patch.body, sort=False) + ("#" if patch.body else ""),
    } | options


def marker(number: int, patch: Patch) -> dict[str, Any]:
    """Return an entry of `patches` that puts a `MARK` annotation on every object that `patch` targets."""
    body = {"apiVersion": "v1", "kind": "Any", "metadata": {"name": "any", "annotations": {f"{MARK}{number}": "hit"}}}
    return {"target": patch.target, "patch": yamlio.dump(body)}


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _reason(stderr: str) -> str:
    text = " ".join(stderr.rpartition("Error: ")[2].split("\ngoroutine ")[0].split())
    wrappers = r'accumulating components: |accumulateDirectory: "|recursed accumulation of path \'[^\']*\': '
    return re.sub(wrappers, "", text).removesuffix('"').replace('\\"', '"')[:600]
