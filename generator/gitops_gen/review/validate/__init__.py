"""The quick, offline check of a repository's inputs and of the output on disk."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from gitops_gen.errors import Advice, Problem
from gitops_gen.model.build import Manifest
from gitops_gen.model.generated import Generated
from gitops_gen.review import checks, schemas
from gitops_gen.review.report import Report
from gitops_gen.review.schemas.store import Crds, lacks_version
from gitops_gen.review.validate import engines, payloads
from gitops_gen.review.validate.kinds import Kinds
from gitops_gen.spec.accepted import sift
from gitops_gen.state import Snapshot
from gitops_gen.support import paths


def examine(root: Path, generated: Generated, differences: list[Problem]) -> Report:
    """Check the output on disk, whether or not it is up to date, because that output is what would be applied."""
    config, snapshot = generated.build.config, Snapshot.on_disk(root)
    subject = replace(snapshot.subject, allowed_secrets=frozenset(config.keys["secrets"]["allow"]))
    hidden, problems = payloads.objects_not_shown(subject)
    subject = replace(subject, workload=[*subject.workload, *hidden])
    problems += [
        *snapshot.problems,
        *checks.findings(subject, config),
        *engines.dangling_references(snapshot, config.keys["gitops"]["path"]),
    ]
    report = Report(differences + [p for p in problems if not isinstance(p, Advice)], [], generated.warnings)
    sources = {(folder.path, m.identity): m for folder in generated.output.folders for m in folder.manifests}
    crds = schemas.available_crds()
    for side in (subject.management, subject.workload):
        kinds = Kinds(config.version, crds, [manifest.body for manifest in side])
        for manifest in side:
            source = sources.get((manifest.origin.file.rpartition("/")[0], manifest.identity))
            if source and (reason := _of_another_release(source, crds)):
                report.unchecked.append(reason)
                continue
            kinds.check(manifest, snapshot.files[manifest.origin.file], source, report)
    report.unchecked = sorted(set(report.unchecked))
    if report.unchecked and not crds:
        uncached = Problem("upstream's CRDs are not cached", hint="Run: gitops-gen schemas pull")
        report.warnings += sift([uncached], config.source, "validate").to_tell
    report.note_unvendored(generated.build)
    return report


def _of_another_release(source: Manifest, crds: Crds) -> str:
    """Return why an imported object cannot be checked, or an empty string if it can.

    An imported object keeps its API version, which the provider release that gitops-gen knows may not serve.
    """
    body = source.body
    if source.origin.file.startswith(f"{paths.IMPORTED}/") and lacks_version(crds, body):
        return f"{body['kind']} ({body['apiVersion']}): the CRD that gitops-gen has does not serve this version"
    return ""
