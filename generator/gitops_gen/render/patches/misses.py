"""The errors for a patch or an image that matches nothing, which Kustomize would silently ignore."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.model.build import Build
from gitops_gen.render.patches.component import Components
from gitops_gen.render.patches.patch import Patch
from gitops_gen.support.kube.objects import Obj, containers, pod_template


def unmatched(patch: Patch, build: Build) -> Problem:
    target = patch.target
    wanted = " ".join(str(target[key]).replace("\\", "") for key in ("kind", "name") if key in target)
    names = {f"{one.kind} {one.name}": str(one) for one in (manifest.identity for manifest in build.manifests())}
    nearest = difflib.get_close_matches(wanted, names, n=3, cutoff=0.3)
    hints = [f"The nearest objects are: {', '.join(names[name] for name in nearest)}"] if nearest else []
    if "Template" in wanted:
        hints.append("Target a template by its name without the hash.")
    elif referenced := [deliverable.name for deliverable in build.deliverables if deliverable.referenced_chart]:
        hints.append(f"To patch {', '.join(referenced)}, first run: gitops-gen vendor")
    return Problem("this patch matches nothing", patch.at, hint="\n".join(hints))


def idle_images(components: Components, objects: list[Obj]) -> Iterator[Problem]:
    """Yield a problem for each entry of `images` that matches no container, or has no tag to add its suffix to.

    `objects` holds the objects from both before and after patching.
    """
    templates = filter(None, map(pod_template, objects))
    images = {str(container.get("image")) for template in templates for container in containers(template["spec"])}
    names = {re.sub(r"(:[^/@]*)?(@.*)?$", "", image) for image in images}  # with no tag or digest
    for entry in components.entries("images"):
        if (name := entry.text_at("name")) not in names | images and "*" not in name:
            nearest = difflib.get_close_matches(name, sorted(names), n=3, cutoff=0.3)
            hint = f"The nearest images are: {', '.join(nearest)}" if nearest else ""
            yield entry.problem("no container has this image", hint, ("name",))
        elif (suffix := entry.text_at("tagSuffix")) and f"{entry.text_at('newName') or name}:{suffix}" in images:
            message = f"a container uses the image {name} with no tag to add this suffix to"
            yield entry.problem(message, "Use newTag instead.", ("tagSuffix",))
