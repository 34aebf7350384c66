"""The APIs that each chart finds in `.Capabilities`: what its cluster will serve, as far as the inputs show it.

The add-ons' CRDs are known only after the add-ons are rendered. So a chart that asks for APIs is rendered a second time
if there are such CRDs.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from gitops_gen.errors import Advice
from gitops_gen.model.build import Build, Deliverable
from gitops_gen.support import charts
from gitops_gen.support.charts import Release, Rendering
from gitops_gen.support.kube import api_versions, definitions
from gitops_gen.support.kube.objects import malformed, unlisted

_ASKED_FOR = re.compile(rb'APIVersions\.Has\s+"([-a-z0-9]+(?:\.[-a-z0-9]+)+)/v[a-z0-9]+(?:/\w+)?"')
_NEVER_FROM_A_CHART = ("openshift.io", "gke.io", "google.com")


def of_kubernetes(build: Build, deliverable: Deliverable) -> tuple[str, ...]:
    """Return the APIs that the chart sees before any add-on is rendered. Bundled charts ask for none."""
    if not deliverable.chart or deliverable.chart.bundled:
        return ()
    built_in = api_versions.built_in(definitions.nearest_minor(build.config.version))
    return tuple(sorted(built_in | api_versions.with_groups(_declared(build, deliverable))))


def with_crds(
    build: Build, releases: Sequence[Release], renderings: Sequence[Rendering]
) -> tuple[list[Rendering], list[Advice]]:
    """Return `renderings` as they are once each chart sees the add-ons' CRDs, and warnings about unknown CRDs."""
    done = {release.name: rendering for release, rendering in zip(releases, renderings, strict=True)}
    asking = {release.name: release for release in releases if _may_ask(release)}
    if not asking:
        return list(renderings), []
    defined = {one.name: _defined(one, done.get(one.name)) for one in build.deliverables}
    needs = _prerequisites(build)
    warnings: list[Advice] = []
    for deliverable in build.deliverables:
        if not (release := asking.get(name := deliverable.name)):
            continue
        # A chart does not see the CRDs of an add-on that waits for it, because they would never arrive. A critical
        # chart sees only those of its dependencies, so that nodes do not wait for another add-on by accident.
        peers = [] if deliverable.critical else [one.name for one in build.side(deliverable.side)]
        others = {api for peer in peers if name != peer and name not in needs[peer] for api in defined[peer]}
        # Of its own CRDs, a chart sees only those that Helm installs first. It may have rendered the others only
        # because they were missing.
        seen = (others - defined[name]) | _installed_first(done[name])
        seen |= {api for needed in needs[name] for api in defined[needed]}
        apis = tuple(sorted(api_versions.with_groups(seen).union(release.api_versions)))
        if apis != release.api_versions:
            (done[name],) = charts.render_all([replace(release, api_versions=apis)])
            defined[name] = _defined(deliverable, done[name])
        warnings += _unseen(build, deliverable, needs[name], apis)
    return list(done.values()), warnings


def _declared(build: Build, deliverable: Deliverable) -> list[str]:
    written = build.config.keys["addons"].get(deliverable.name)
    return written["apiVersions"] if written else []


def _may_ask(release: Release) -> bool:
    """Return whether the chart may read `.Capabilities`. A packed subchart may, and so may values that `tpl` runs."""
    return not release.chart.bundled and (
        any(name.endswith(".tgz") or b"Capabilities" in content for name, content in release.chart.files.items())
        or "Capabilities" in json.dumps(release.values)
    )


def _prerequisites(build: Build) -> dict[str, set[str]]:
    """Return the direct and indirect dependencies of each deliverable."""
    needs: dict[str, set[str]] = {}
    for one in build.deliverables:
        needs[one.name] = {found for name in one.depends_on if name in needs for found in (name, *needs[name])}
    return needs


def _defined(deliverable: Deliverable, rendering: Rendering | None) -> frozenset[str]:
    documents = [document.body for document in rendering.documents] if rendering else []
    return _apis_in([*documents, *(manifest.body for manifest in deliverable.manifests)])


def _installed_first(rendering: Rendering) -> frozenset[str]:
    return _apis_in([body for source, body in rendering.documents if "templates" not in PurePosixPath(source).parts])


def _apis_in(documents: list[object]) -> frozenset[str]:
    return api_versions.defined_by(body for document in documents for body in unlisted(document) if not malformed(body))


def _unseen(build: Build, deliverable: Deliverable, needs: set[str], apis: Sequence[str]) -> Iterator[Advice]:
    """Yield a warning if the chart asks for API groups that a referenced chart among its dependencies may define.

    The CRDs of a referenced chart are in the cluster, but nowhere in the inputs.
    """
    assert deliverable.chart is not None
    referenced = [one.name for one in build.deliverables if one.name in needs and one.referenced_chart]
    is_foreseen = build.spec.addons[deliverable.name].is_from_catalogue and not build.config.source.get(
        "addons", deliverable.name, "dependsOn"
    )
    if not referenced or is_foreseen or _declared(build, deliverable):
        return
    kinds = definitions.served_kinds(definitions.nearest_minor(build.config.version))
    known = {api.partition("/")[0] for api in (*apis, *(api_version for api_version, _ in kinds))}
    asked = {group.decode() for content in deliverable.chart.files.values() for group in _ASKED_FOR.findall(content)}
    if groups := sorted(group for group in asked - known if not group.endswith(_NEVER_FROM_A_CHART)):
        message = (
            f"its chart is rendered as if the cluster had no {' or '.join(groups)}, "
            f"because the CRDs of {' and '.join(referenced)} are not known"
        )
        hint = f"List the cluster's APIs in addons.{deliverable.name}.apiVersions, or run: gitops-gen vendor"
        yield build.config.advice(("addons", deliverable.name), message, hint)
