"""What the lock records about delivery. Only this module parses the records that format 1 writes as one line."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from gitops_gen.model.layout import SIDES, DeliverableKey

Scope = Literal["namespace", "kind", "cluster-kind"]
_SCOPES: dict[str, Scope] = {"namespace": "namespace", "kind": "kind", "cluster-kind": "cluster-kind"}
_SIDES = {str(side): side for side in SIDES}


class ChartReference(NamedTuple):
    """A chart that is not in git, with a digest of the values that it is installed with."""

    repo: str
    name: str
    version: str
    values_digest: str

    @classmethod
    def parse(cls, text: str) -> ChartReference:
        address, version, values_digest = text.split(" ")
        repo, name = address.rsplit("/", 1)
        return cls(repo, name, version, values_digest)

    def text(self) -> str:
        return f"{self.address} {self.version} {self.values_digest}"

    @property
    def address(self) -> str:
        return f"{self.repo}/{self.name}"


@dataclass(frozen=True)
class Delivered:
    """How one folder of objects reaches its cluster."""

    delivery: str
    namespace: str = ""
    release: ChartReference | None = None
    critical: bool = False  # nodes do not become ready without it

    @classmethod
    def parse(cls, data: dict[str, Any]) -> Delivered:
        delivery, namespace, release = (str(data.get(key, "")) for key in ("delivery", "namespace", "release"))
        return cls(delivery, namespace, ChartReference.parse(release) if release else None, bool(data.get("critical")))

    def data(self) -> dict[str, str]:
        return {
            "delivery": self.delivery,
            "namespace": self.namespace,
            "release": self.release.text() if self.release else "",
            "critical": "true" if self.critical else "",
        }

    @property
    def chart(self) -> str:
        """The name of the referenced chart, if there is one."""
        return self.release.name if self.release else ""

    def is_another_release_than(self, other: Delivered) -> bool:
        """Return whether the chart or the namespace differs. Neither engine makes such a change in place."""
        return (self.chart, self.namespace) != (other.chart, other.namespace)


class Permission(NamedTuple):
    """One thing that an engine's project may write: a namespace, a namespaced kind or a cluster-wide kind."""

    project: str
    scope: Scope
    name: str
    group: str = ""  # the API group, if `name` is a kind

    @classmethod
    def parse(cls, text: str) -> Permission:
        project, scope, what = text.split(" ", 2)
        group, name = ("", what) if scope == "namespace" else what.rsplit("/", 1)
        return cls(project, _SCOPES[scope], name, group)

    def text(self) -> str:
        what = self.name if self.scope == "namespace" else f"{self.group}/{self.name}"
        return f"{self.project} {self.scope} {what}"


def parse_deliverable_key(text: str) -> DeliverableKey:
    side, name = text.split("/", 1)
    return DeliverableKey(_SIDES[side], name)


def deliverable_key_text(deliverable: DeliverableKey) -> str:
    return f"{deliverable.side}/{deliverable.name}"
