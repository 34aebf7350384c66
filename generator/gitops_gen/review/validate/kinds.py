"""Checking objects against the strict schema of their kind."""

from __future__ import annotations

import functools
import json
from dataclasses import replace
from typing import Any, NamedTuple

from gitops_gen.errors import Problem, did_you_mean
from gitops_gen.model.build import Manifest
from gitops_gen.review.report import Report
from gitops_gen.review.schemas.store import Crds, by_kind
from gitops_gen.review.validate.dialect import Translation
from gitops_gen.review.validate.metadata import metadata_faults
from gitops_gen.support import yamlio
from gitops_gen.support.kube import definitions
from gitops_gen.support.kube.objects import Obj, map_at, maps_at
from gitops_gen.support.kube.schema import Fault, faults, validator_for
from gitops_gen.support.kube.version import Version

_METADATA = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
# These API versions were removed before the oldest Kubernetes for which gitops-gen has definitions.
_LONG_GONE = (
    *("extensions/v1beta1", "apps/v1beta1", "apps/v1beta2", "batch/v1beta1", "policy/v1beta1", "autoscaling/v2beta1"),
    *(
        f"{group}.k8s.io/v1beta1"
        for group in ("apiextensions", "apiregistration", "discovery", "node", "rbac.authorization")
    ),
)


class _Custom(NamedTuple):
    validator: Any
    schema: dict[str, Any]
    translation: Translation


class Kinds:
    """The kinds that one cluster serves: Kubernetes' own, upstream's CRDs, and the CRDs among `objects`."""

    def __init__(self, version: Version, crds: Crds, objects: list[Obj]) -> None:
        self._minor = definitions.nearest_minor(version)
        self._crds = crds | by_kind(objects)
        self._compiled: dict[tuple[str, str], _Custom | None] = {}  # by apiVersion and kind
        self._documents: dict[str, yamlio.Node] = {}  # by file, only for the files that have a problem

    def check(self, manifest: Manifest, content: bytes, source: Manifest | None, report: Report) -> None:
        """Add the manifest's faults to `report`. `content` is its file, and `source` says what it was rendered from."""
        body, group_kind = manifest.body, manifest.identity[:2]
        if manifest.verbatim is not None:
            report.unchecked.append(f"{manifest.identity}: the object is encrypted")
            return
        if name := definitions.served_kinds(self._minor).get((body["apiVersion"], body["kind"])):
            found = list(faults(*_built_in(self._minor, name), body))
        elif group_kind in self._crds:
            found = self._custom_faults(body, self._crds[group_kind], report)
        elif fault := self._not_served(body):
            found = [fault]
        else:
            report.unchecked.append(f"{body['kind']} ({body['apiVersion']}): there is no schema for this kind")
            return
        report.checked += 1
        found += metadata_faults(body)
        file = manifest.origin.file
        if found and file not in self._documents:
            self._documents[file] = yamlio.read_documents(content, file)[0]
        report.problems += [_located(fault, manifest, self._documents[file], source) for fault in found]

    def _custom_faults(self, body: Obj, crd: Obj, report: Report) -> list[Fault]:
        served = {
            str(version.get("name")): version for version in maps_at(crd, "spec", "versions") if version.get("served")
        }
        if not (version := served.get(body["apiVersion"].rpartition("/")[2])):
            return [
                Fault(
                    ("apiVersion",),
                    f"the CRD of this kind does not serve {body['apiVersion']}",
                    f"Use {' or '.join(map(str, served))}." if served else "Make the CRD serve that version.",
                )
            ]
        if (key := (body["apiVersion"], body["kind"])) not in self._compiled:
            self._compiled[key] = compiled = _custom(json.dumps(map_at(version, "schema", "openAPIV3Schema")))
            for pattern in compiled.translation.skipped if compiled else ():
                report.unchecked.append(f"{key[1]} ({key[0]}): the pattern {pattern} cannot be evaluated by gitops-gen")
        if not (compiled := self._compiled[key]):
            return [Fault(("kind",), "the schema in the CRD of this kind is not valid")]
        own = faults(compiled.validator, compiled.schema, body, compiled.translation.originals)
        in_metadata = faults(*_built_in(self._minor, _METADATA), body["metadata"])
        return [*own, *(fault._replace(path=("metadata", *fault.path)) for fault in in_metadata)]

    def _not_served(self, body: Obj) -> Fault | None:
        api_version, kind = body["apiVersion"], body["kind"]
        served = definitions.served_kinds(self._minor)
        instead = sorted(version for version, other in served if other == kind)
        hint = f"Use {' or '.join(instead)}." if instead else ""
        minors = definitions.minors_serving(api_version, kind)
        if api_version in _LONG_GONE or (minors and minors[-1] < self._minor):
            return Fault(("apiVersion",), f"Kubernetes 1.{self._minor} no longer serves {kind} in {api_version}", hint)
        if minors:
            return Fault(("apiVersion",), f"Kubernetes serves {kind} in {api_version} only from 1.{minors[0]}", hint)
        group = api_version.rpartition("/")[0]
        if siblings := [other for version, other in served if version.rpartition("/")[0] == group]:
            return Fault(("kind",), f"Kubernetes has no {kind} in {api_version}", hint or did_you_mean(kind, siblings))
        return None


@functools.cache
def _built_in(minor: int, name: str) -> tuple[Any, dict[str, Any]]:
    schema = definitions.schema_of(minor, name)
    return validator_for(schema), schema


@functools.cache
def _custom(openapi: str) -> _Custom | None:
    translation = Translation()
    try:
        schema = definitions.strict(translation.of(json.loads(openapi)))
        schema["properties"] = schema.get("properties", {}) | {"apiVersion": {}, "kind": {}, "metadata": {}}
        return _Custom(validator_for(schema), schema, translation)
    except (AttributeError, TypeError, ValueError):
        return None


def _located(fault: Fault, manifest: Manifest, node: yamlio.Node, source: Manifest | None) -> Problem:
    """Return the fault as a problem at the field's line in the rendered file. The hint names the user's own file."""
    if node.text_at("kind") != manifest.body["kind"] or node.text_at("metadata", "name") != manifest.identity.name:
        node = yamlio.Node({}, node.at)  # the object is inside a ClusterResourceSet's ConfigMap
    problem = node.problem(fault.message, fault.hint, fault.path)
    origin = (source.patched_by or source.origin) if source else None
    hints = [problem.hint, f"The object comes from {origin}." if origin and not origin.file.startswith("<") else ""]
    return replace(problem, key=f"{manifest.identity}: {problem.key}", hint="\n".join(filter(None, hints)))
