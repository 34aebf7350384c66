"""Checks of the text that reaches machines in cloud-init's user data, all of which is a Jinja template."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.blueprint.quoting import cloud_init_syntax
from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.machine_text import too_long_for_a_file
from gitops_gen.support.kube.control_plane import COMPONENTS

_OUR_FOLDERS = {
    "/etc/kubernetes/patches/": "List the patch under controlPlane.patches.",
    "/etc/kubernetes/scheduler/": "Choose another folder, or use controlPlane.scheduler.configuration.",
    "/etc/kubernetes/tas/": "Choose another folder.",
}
_DELIBERATE = "To use cloud-init's variables on purpose, add the text with a patch in patches/."


def cloud_init_leaves_text_alone(config: Config) -> Iterator[Problem]:
    """Report text that cloud-init would evaluate. A file's content is not checked, since it is encoded if need be."""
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
                "Put the command in a script under files, which reaches the machine as written.\n"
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
                yield config.problem(path, "a file needs exactly one of content and secret")
            if file["path"] in seen:
                yield config.problem(
                    (*path, "path"), f"{file['path']} is listed twice", "Remove one of the two entries."
                )
            seen.add(file["path"])


def files_fit_beside_ours(config: Config) -> Iterator[Problem]:
    for index, entry in enumerate(config.keys["nodes"]):
        for number, file in enumerate(entry["files"]):
            path = ("nodes", index, "files", number)
            hint = "Split the file, or take its content from a Secret."
            yield from too_long_for_a_file(config, (*path, "content"), file["content"] or "", hint)
            folder = next((folder for folder in _OUR_FOLDERS if file["path"].startswith(folder)), "")
            if folder and entry["role"] == "control-plane":
                yield config.problem((*path, "path"), f"gitops-gen writes the files in {folder}", _OUR_FOLDERS[folder])


RULES = (cloud_init_leaves_text_alone, files_have_one_source, files_fit_beside_ours)
