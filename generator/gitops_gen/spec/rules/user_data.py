"""Text that travels to machines in cloud-init's user data, all of which is a Jinja template."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.blueprint.quoting import cloud_init_syntax
from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.machine_text import too_long_for_a_file
from gitops_gen.support.kube.control_plane import COMPONENTS

_OUR_FOLDERS = {
    "/etc/kubernetes/patches/": "list the patch under controlPlane.patches",
    "/etc/kubernetes/scheduler/": "choose another folder, or use controlPlane.scheduler.configuration",
    "/etc/kubernetes/tas/": "choose another folder",
}
_DELIBERATE = "to use cloud-init's variables on purpose, add it through patches/"


def cloud_init_leaves_text_alone(config: Config) -> Iterator[Problem]:
    """The content of files is not here: it is encoded when it needs to be."""
    texts: dict[tuple[str | int, ...], str] = {}
    for component, _ in COMPONENTS:
        flags = config.flags_of(component)
        texts |= {("controlPlane", component, "extraArgs", flag): value for flag, value in flags.items()}
    for index, entry in enumerate(config.keys["nodes"]):
        texts |= {("nodes", index, "kubeletArgs", flag): value for flag, value in entry["kubeletArgs"].items()}
        texts |= {("nodes", index, "files", n, "path"): file["path"] for n, file in enumerate(entry["files"])}
        for key in ("preKubeadmCommands", "postKubeadmCommands"):
            texts |= {("nodes", index, key, n): command for n, command in enumerate(entry[key])}
    for path, text in texts.items():
        if syntax := cloud_init_syntax(text):
            script = (
                "put the command in a script under files, which arrives as written\n"
                if "Commands" in str(path[2])
                else ""
            )
            yield config.problem(path, f"cloud-init would evaluate {syntax} as a template", script + _DELIBERATE)


def files_have_one_source(config: Config) -> Iterator[Problem]:
    for index, entry in enumerate(config.keys["nodes"]):
        seen = set()
        for number, file in enumerate(entry["files"]):
            path = ("nodes", index, "files", number)
            if bool(file["content"]) == bool(file["secret"]):
                yield config.problem(path, "give either content or secret")
            if file["path"] in seen:
                yield config.problem((*path, "path"), f"{file['path']} is listed twice", "keep one of the two")
            seen.add(file["path"])


def files_fit_beside_ours(config: Config) -> Iterator[Problem]:
    for index, entry in enumerate(config.keys["nodes"]):
        for number, file in enumerate(entry["files"]):
            path = ("nodes", index, "files", number)
            hint = "split it, or take it from a Secret"
            yield from too_long_for_a_file(config, (*path, "content"), file["content"] or "", hint)
            folder = next((folder for folder in _OUR_FOLDERS if file["path"].startswith(folder)), "")
            if folder and entry["role"] == "control-plane":
                yield config.problem((*path, "path"), f"gitops-gen writes the files in {folder}", _OUR_FOLDERS[folder])


RULES = (cloud_init_leaves_text_alone, files_have_one_source, files_fit_beside_ours)
