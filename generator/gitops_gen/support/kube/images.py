"""The images that objects name, and the parts of an image reference."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gitops_gen.support.kube.objects import Obj, containers, maps_at, pod_template, texts_at

# An image reference with a registry and a tag, which can be told from other text.
_WHOLE = r"[-a-zA-Z0-9]+(?:(?:\.[-a-zA-Z0-9]+)+(?::[0-9]+)?|:[0-9]+)/[-a-z0-9._/]+:\w[-\w.]*(?:@sha256:[0-9a-f]{64})?"
_IN_A_SETTING = re.compile(rf"(?:--[-\w]+=)?({_WHOLE})")
_IN_A_FILE = re.compile(rf"""\bimage"?: *["']?({_WHOLE})""")


class Reference(NamedTuple):
    repository: str  # with its registry
    tag: str
    digest: str

    @classmethod
    def parse(cls, text: str) -> Reference:
        """Split an image reference, and complete a short name as containerd does."""
        named, _, digest = text.partition("@")
        folder, slash, last = named.rpartition("/")
        name, _, tag = last.partition(":")
        host = folder.partition("/")[0]
        if not (re.search("[.:]", host) or host == "localhost"):
            folder = f"docker.io{slash}{folder}"
        if folder == "docker.io":
            folder += "/library"
        return cls(f"{folder}/{name}", tag or ("" if digest else "latest"), digest)

    def __str__(self) -> str:
        return self.repository + (f":{self.tag}" if self.tag else "") + (f"@{self.digest}" if self.digest else "")


def images_in(body: Obj) -> Iterator[str]:
    """Yield the images of the object's pods, and those that an operator is told to start.

    An operator's images are named in a flag, a variable or a custom object.
    """
    if template := pod_template(body):
        for container in containers(template["spec"]):
            yield from [container["image"]] if isinstance(container.get("image"), str) else ()
            settings = [*texts_at(container, "args"), *(str(one.get("value")) for one in maps_at(container, "env"))]
            yield from (found[1] for found in map(_IN_A_SETTING.fullmatch, settings) if found)
    elif body["kind"] != "CustomResourceDefinition":
        yield from _in_fields(body.get("spec"))


def images_in_file(text: str) -> list[str]:
    """Return the images that a manifest file on a machine names."""
    return _IN_A_FILE.findall(text)


def _in_fields(data: Any) -> Iterator[str]:
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        if key == "image" and isinstance(value, str) and re.fullmatch(_WHOLE, value):
            yield value
        yield from _in_fields(value)
