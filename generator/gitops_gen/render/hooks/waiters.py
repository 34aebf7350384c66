"""Objects that refer to a run by name, such as a pod that waits for the run, or the Role that lets that pod read it.

A run is often called `migrate`, which is also an argument of many commands. A name is therefore replaced only where the
text around it shows that it names a Job or a Pod. Where that is uncertain, the user gets a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gitops_gen.errors import Advice
from gitops_gen.model.build import LAYERS, Build, Deliverable, Manifest
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.support.kube.objects import Identity, Obj, containers, maps_at, pod_template, strings, texts_at

_START, _END = r"(?<![-\w.])", r"(?![-\w]|\.\w)"
_JOB_LABELS = ("job-name", "batch.kubernetes.io/job-name")
_WAITING = re.compile("job|wait|kubectl", re.IGNORECASE)


class Renamed(NamedTuple):
    owner: DeliverableKey
    old: Identity
    name: str


def follow(deliverable: Deliverable, manifest: Manifest, renamed: list[Renamed], *, itself: bool = True) -> Obj:
    """Return the manifest's body, with the new name of each run that it certainly refers to."""
    body = manifest.body
    if not deliverable.can_change(manifest):
        return body
    for run in _mentioned(deliverable, manifest, renamed):
        if itself or run.old != manifest.identity:
            body = body | _Follower(run).in_map({key: part for key, part in body.items() if key != "metadata"})
    return body


def in_doubt(build: Build, renamed: list[Renamed]) -> Iterator[Advice]:
    hosts = {manifest.identity.name for manifest in build.manifests() if manifest.body["kind"] == "Service"}
    for deliverable in build.deliverables:
        for manifest in deliverable.manifests:
            runs = [run for run in _mentioned(deliverable, manifest, renamed) if run.old != manifest.identity]
            texts = list(_that_may_wait(follow(deliverable, manifest, runs))) if runs else []
            for old in dict.fromkeys(run.old for run in runs if run.old.name not in hosts):
                if any(re.search(_START + re.escape(old.name) + _END, text) for text in texts):
                    message = (
                        f"it mentions {old.name}, and that {old.kind} gets a hash in its name; "
                        "a pod that waits for it by the old name would wait for ever"
                    )
                    hint = (
                        f"If this object means the {old.kind}, write {old.kind.lower()}/{old.name}, which gitops-gen "
                        f"updates to the new name, or select the {old.kind} by a label."
                    )
                    yield manifest.advice(message, hint)


def _mentioned(deliverable: Deliverable, manifest: Manifest, renamed: list[Renamed]) -> list[Renamed]:
    """Return the runs of the same add-on or namespace whose names occur anywhere in the object.

    Return none for a Cluster API object, so that machines are never changed.
    """
    group, kind, namespace, _ = manifest.identity
    if deliverable.name in LAYERS or group.endswith("cluster.x-k8s.io") or kind == "CustomResourceDefinition":
        return []
    near = [
        run
        for run in renamed
        if run.owner == deliverable.key or (run.owner.side == deliverable.side and run.old.namespace == namespace)
    ]
    text = "\n".join(strings(manifest.body)) if near else ""
    return sorted((run for run in near if run.old.name in text), key=lambda run: run.old.namespace != namespace)


def _that_may_wait(body: Obj) -> Iterator[str]:
    """Yield the texts that may wait for a run.

    They are the commands and variables of init containers and of containers that mention jobs, waiting or kubectl, and
    the values of a ConfigMap that mention waiting or kubectl.
    """
    if body["kind"] == "ConfigMap":
        yield from (text for text in strings(body.get("data")) if re.search("wait|kubectl", text))
    if template := pod_template(body):
        for container in containers(template["spec"]):
            if container in maps_at(template, "spec", "initContainers") or any(
                map(_WAITING.search, strings(container))
            ):
                values = [variable.get("value") for variable in maps_at(container, "env")]
                yield from strings([container.get("command"), container.get("args"), values])


class _Follower:
    """A rewriter that replaces one run's old name wherever the run's kind stands beside it."""

    def __init__(self, run: Renamed) -> None:
        self.kind, self.old, self.new = run.old.kind, run.old.name, run.name
        kind = self.kind.lower()
        resource = rf"{kind}s?(?:(?:\.v1)?\.batch)?"
        # Flags may come before the name, as in `get job -n apps NAME`.
        # `job-wr` and `job-we` are modes of k8s-wait-for.
        flags = r"(?:(?:-n|--namespace|-o|--output)[ \0]+[^\s\0]+[ \0]+|--[-\w]+=[^\s\0]+[ \0]+)*"
        leads = (
            rf"{resource}/",
            rf"{resource}(?:-w[er])?[\"']?[ \0]+{flags}",
            rf"--{kind}(?:-?name)?[= \0]",
            rf"{kind}[-_]?name={{1,2}}(?!\")",  # a selector or a shell variable; with a double quote it may be PromQL
        )
        self.pattern = re.compile(rf"({_START}(?i:{'|'.join(leads)})[\"']?){re.escape(self.old)}{_END}")

    def in_map(self, data: Obj) -> Obj:
        found = {key: self._in_value(key, value) for key, value in data.items()}
        if data.get("kind") == self.kind and data.get("name") == self.old:
            found["name"] = self.new
        if f"{self.kind.lower()}s" in texts_at(data, "resources") and self.old in texts_at(data, "resourceNames"):
            found["resourceNames"] = [*data["resourceNames"], self.new]  # the rule may be for other kinds too
        return found

    def _in_value(self, key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return self.in_map(value)
        if isinstance(value, str):
            is_label = self.kind == "Job" and key in _JOB_LABELS and value == self.old
            return self.new if is_label else value if key == "image" else self._in_text(value)
        if not isinstance(value, list):
            return value
        if key in ("command", "args") and value and all(isinstance(word, str) and "\0" not in word for word in value):
            return self._in_text("\0".join(value)).split("\0")
        items = [self._in_value(key, item) for item in value]
        return list(map(self._in_variable, items)) if key == "env" else items

    def _in_variable(self, variable: Any) -> Any:
        """Replace the name in a variable such as `JOB_NAME: migrate` or `DEPENDENCY_JOBS: setup,migrate`."""
        if not (isinstance(variable, dict) and isinstance(variable.get("value"), str)):
            return variable
        if not re.search(rf"(^|_){self.kind}S?(_?NAMES?)?$", str(variable.get("name")), re.IGNORECASE):
            return variable
        return variable | {"value": re.sub(_START + re.escape(self.old) + _END, lambda _: self.new, variable["value"])}

    def _in_text(self, text: str) -> str:
        return self.pattern.sub(lambda match: match[1] + self.new, text)
