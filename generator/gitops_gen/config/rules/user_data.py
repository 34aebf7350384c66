"""Text that travels to machines in cloud-init's user data, all of which is a Jinja template."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.blueprint.quoting import cloud_init_syntax
from gitops_gen.config.model import Config
from gitops_gen.errors import Problem

_COMPONENTS = ("apiServer", "controllerManager", "scheduler", "etcd")
_DELIBERATE = "to use cloud-init's variables on purpose, add it through patches/"


def cloud_init_leaves_text_alone(config: Config) -> Iterator[Problem]:
    """The content of files is not here: it is encoded when it needs to be."""
    texts: dict[tuple[str | int, ...], str] = {}
    for component in _COMPONENTS:
        flags = config["controlPlane"][component]["extraArgs"]
        texts |= {("controlPlane", component, "extraArgs", flag): value for flag, value in flags.items()}
    for index, entry in enumerate(config["nodes"]):
        texts |= {("nodes", index, "kubeletArgs", flag): value for flag, value in entry["kubeletArgs"].items()}
        texts |= {("nodes", index, "files", n, "path"): file["path"] for n, file in enumerate(entry["files"])}
        for key in ("preKubeadmCommands", "postKubeadmCommands"):
            texts |= {("nodes", index, key, n): command for n, command in enumerate(entry[key])}
    for path, text in texts.items():
        if syntax := cloud_init_syntax(text):
            script = "put the command in a script under files, which arrives as written\n" * (
                "Commands" in str(path[2])
            )
            yield config.problem(path, f"cloud-init would evaluate {syntax} as a template", script + _DELIBERATE)


def files_have_one_source(config: Config) -> Iterator[Problem]:
    for index, entry in enumerate(config["nodes"]):
        seen = set()
        for number, file in enumerate(entry["files"]):
            path = ("nodes", index, "files", number)
            if bool(file["content"]) == bool(file["secret"]):
                yield config.problem(path, "give either content or secret")
            if file["path"] in seen:
                yield config.problem((*path, "path"), f"{file['path']} is listed twice", "keep one of the two")
            seen.add(file["path"])


RULES = (cloud_init_leaves_text_alone, files_have_one_source)
