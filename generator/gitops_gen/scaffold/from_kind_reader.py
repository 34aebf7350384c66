"""A reader of kind configurations that reports every key that the conversion drops."""

from __future__ import annotations

from dataclasses import dataclass, field

from gitops_gen.errors import Advice, Problem
from gitops_gen.support.yamlio import Node
from gitops_gen.support.yamlio.scalars import resolve

_CONTAINERD = "Write containerd's configuration with a pool's files and preKubeadmCommands."
_LOAD_BALANCER = "The docker provider chooses the address of its load balancer."
_INSTEAD = {
    "apiserveraddress": _LOAD_BALANCER,
    "apiserverport": _LOAD_BALANCER,
    "containerdconfigpatches": _CONTAINERD,
    "containerdconfigpatchesjson6902": _CONTAINERD,
    "extraportmappings": "The docker provider publishes no ports of a machine. Use kubectl port-forward instead.",
    "controlplane": "Use the pool's preKubeadmCommands and postKubeadmCommands instead.",
}


@dataclass
class Reader:
    """Reads the values of a kind configuration, and collects the notes and errors about them.

    Each method that reads takes a node that may be absent. A value of the wrong shape is an error, and reads as absent.
    """

    notes: list[Problem] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)

    def note(self, node: Node, message: str, hint: str = "") -> None:
        self.notes.append(Advice(message, node.at, node.key, hint))

    def refuse(self, node: Node, message: str, hint: str = "") -> None:
        self.errors.append(node.problem(message, hint))

    def fields(self, node: Node | None, *wanted: str) -> dict[str, Node]:
        """Return the `wanted` entries of a map. Every other entry gets a note."""
        entries = self.entries(node)
        for key, child in entries.items():
            if key not in wanted:
                self.note(
                    child, "not carried over", _INSTEAD.get(key.lower(), "There is no such setting in cluster.yaml.")
                )
        return {key: child for key, child in entries.items() if key in wanted and not child.is_null}

    def entries(self, node: Node | None) -> dict[str, Node]:
        return node.fields if node and self._is(node, dict, "a map") else {}

    def items(self, node: Node | None) -> list[Node]:
        return node.items if node and self._is(node, list, "a list") else []

    def text(self, node: Node | None) -> str:
        return node.text if node and self._is(node, str, "text") else ""

    def boolean(self, node: Node | None) -> bool:
        value = resolve(node.text.lower()) if node else False
        if node and not isinstance(value, bool):
            self.refuse(node, "the value must be true or false")
        return value is True

    def _is(self, node: Node, shape: type, noun: str) -> bool:
        if not (node.is_null or isinstance(node.value, shape)):
            self.refuse(node, f"the value must be {noun}")
        return isinstance(node.value, shape)
