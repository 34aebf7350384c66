"""Commands that delete the objects of a chart that git never held, by rendering it as it was installed."""

from __future__ import annotations

import json
import shlex
from typing import Any

from gitops_gen.engines.interface import Controller
from gitops_gen.engines.protection import IRREPLACEABLE_KINDS
from gitops_gen.model.layout import DeliverableKey, values_file
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.support import yamlio

LASTING_OBJECTS = "CRDs, namespaces, volumes and objects marked keep"
# An awk pattern that matches those objects. Flux keeps all of them at an uninstall, and plain Helm keeps only some.
_LASTING = rf"/\nkind:[^A-Z]*({'|'.join(IRREPLACEABLE_KINDS)})([^A-Za-z]|$)|resource-policy[^a-z]*keep/"


def delete_replaceable(comparison: Comparison, deliverable: DeliverableKey, fetcher: Controller | None) -> str:
    """Return a command that deletes all but the chart's CRDs, namespaces, volumes and objects marked keep."""
    return _delete(comparison, deliverable, _values(comparison.before, deliverable, fetcher), f"!{_LASTING}")


def delete_lasting(comparison: Comparison, deliverable: DeliverableKey, fetcher: Controller | None) -> str:
    """Return a command that deletes the chart's CRDs, namespaces, volumes and objects marked keep."""
    return _delete(comparison, deliverable, _values(comparison.before, deliverable, fetcher), _LASTING)


def _delete(comparison: Comparison, deliverable: DeliverableKey, values: Any, pattern: str) -> str:
    """Return a command that renders the chart and deletes the objects that match the awk `pattern`.

    The command holds Helm's output in a variable, because a pipe would hide a failure of Helm.
    """
    kubectl, namespace = comparison.kubectl(deliverable.side), comparison.before.lock.units[deliverable].namespace
    select = shlex.join(["awk", r'BEGIN {RS = ORS = "\n---"} ' + pattern])
    delete = shlex.join([*kubectl, "delete", "--namespace", namespace, "--ignore-not-found", "--filename", "-"])
    template = _template(comparison, deliverable, values)
    return f"""objects=$({template}) && printf '%s\\n' "$objects" | {select} | {delete}"""


def _template(comparison: Comparison, deliverable: DeliverableKey, values: Any) -> str:
    was = comparison.before.lock.units[deliverable]
    chart = was.release
    assert chart is not None
    source = [chart.address] if chart.repo.startswith("oci://") else [chart.name, "--repo", chart.repo]
    flags = ["--version", chart.version, "--namespace", was.namespace, "--kube-version", str(comparison.config.version)]
    served = f"{shlex.join([*comparison.kubectl(deliverable.side), 'api-versions'])} | paste -s -d , -"
    helm = shlex.join(["helm", "template", deliverable.name, *source, *flags, "--include-crds", "--skip-tests"])
    helm += f' --api-versions "$({served})"'
    return f"printf %s {shlex.quote(_on_one_line(values))} | {helm} --values -" if values else helm


def _values(before: State, deliverable: DeliverableKey, fetcher: Controller | None) -> Any:
    """Return the chart's values in the base. They go into the command, because their file is gone after the merge."""
    if not fetcher:
        return yamlio.load(before.snapshot.files.get(values_file(deliverable.name), b""))
    own = (placed.body for placed in before.objects.values() if placed.belongs_to_engine)
    return next((values for body in own for values in fetcher.values_in(body, deliverable.name)), None)


def _on_one_line(values: Any) -> str:
    """Return `values` as one line of printable YAML. JSON's escapes will not do, as YAML has no surrogate pairs."""
    text = json.dumps(values, ensure_ascii=False)
    return "".join(character if character.isprintable() else f"\\U{ord(character):08x}" for character in text)
