"""Applying a base to an API server and then the change, so that the server judges each update."""

from __future__ import annotations

import time
from collections.abc import Collection
from dataclasses import dataclass, field
from http import HTTPStatus

from gitops_gen.engines import manner_of
from gitops_gen.engines.manner import Manner
from gitops_gen.model.build import Manifest
from gitops_gen.model.layout import Side, side_of
from gitops_gen.model.lock import Lock
from gitops_gen.review.plan.rules.updates import recreate_id
from gitops_gen.review.rig import ApiError, Client
from gitops_gen.review.verify.base import AppliedBase
from gitops_gen.review.verify.sync import POLICY_DELAY, Sync, has_policies, in_order
from gitops_gen.state import Snapshot
from gitops_gen.support.kube.objects import CALLBACK_KINDS, Identity, Obj, identity, map_at
from gitops_gen.support.kube.updates import refusals, storage_classes
from gitops_gen.support.kube.version import Version
from gitops_gen.support.programs.pins import KUBERNETES

_SERVERS_MINOR = Version.parse(KUBERNETES).minor
_LEFT_IN_PLACE = ("CustomResourceDefinition", "Namespace")  # nothing prunes these, and other objects need them


@dataclass
class UpdateTrial:
    """A trial of the change on one cluster. `lock` and `accepted` come from the change, not from the base."""

    sync: Sync
    base: AppliedBase
    lock: Lock
    accepted: Collection[str]
    _stored: dict[Identity, Obj] = field(default_factory=dict)  # the base's objects that the server accepted
    _manners: dict[Identity, Manner] = field(default_factory=dict)
    _classes: dict[str, Obj] = field(default_factory=dict)

    def apply(self, snapshot: Snapshot, side: Side, existing_namespaces: list[str]) -> None:
        before, after = (in_order(one.subject.on(side)) for one in (self.base.snapshot, snapshot))
        self._classes = storage_classes(manifest.body for manifest in after)
        self._manners = {
            manifest.identity: manner_of(manifest.body, folder.path, self.lock, snapshot.files)
            for folder in snapshot.folders
            if side_of(folder.path) == side
            for manifest in folder.manifests
        }
        self.sync.prepare([*before, *after], side, existing_namespaces)
        self._apply_base(before, {manifest.identity: manifest.body for manifest in after})
        self._remove_what_goes(after)
        waiting = [manifest for manifest in after if not self._is_applied(manifest)]
        if waiting or has_policies([*before, *after]):
            time.sleep(POLICY_DELAY)  # a sync tries again, and by then a changed CRD or policy is in force
        for manifest in waiting:
            self._apply_again(manifest)

    def _apply_base(self, manifests: list[Manifest], after: dict[Identity, Obj]) -> None:
        for manifest in (one for one in manifests if one.verbatim is None and one.body["kind"] not in CALLBACK_KINDS):
            try:
                self.sync.send(manifest.body)
            except ApiError as error:
                if after.get(manifest.identity, manifest.body) != manifest.body:
                    reason = f"the API server refuses the object as it is in {self.base.ref}: {_first_line(error)}"
                    self.sync.report.unchecked.append(f"the update of {manifest.identity}: {reason}")
                continue
            self._stored[manifest.identity] = manifest.body
            if manifest.identity[:2] == ("", "PersistentVolumeClaim"):
                _bind(self.sync.client, manifest.body)
        if has_policies(manifests):
            time.sleep(POLICY_DELAY)

    def _remove_what_goes(self, after: list[Manifest]) -> None:
        """Delete the objects that left git, as a clean-up would.

        Objects that are never updated are deleted too, so that they are judged as new objects.
        """
        for manifest in after:
            is_changed = self._stored.get(manifest.identity, manifest.body) != manifest.body
            if is_changed and self._manners[manifest.identity] is Manner.ONCE:
                message = "it is applied once, so its change will not arrive"
                self.sync.report.warnings.append(
                    manifest.problem(
                        message,
                        "This object is never updated after it is created. "
                        "Make the same change in the cluster by hand.",
                    )
                )
        for name in reversed(list(self._stored)):
            if name.kind not in _LEFT_IN_PLACE and self._manners.get(name) in (None, Manner.HOOK, Manner.ONCE):
                self._delete(self._stored[name])

    def _delete(self, body: Obj) -> bool:
        try:
            self.sync.client.delete(body)
        except ApiError:  # an admission policy may forbid it, and the server protects some objects of its own
            return False
        del self._stored[identity(body)]
        return True

    def _send(self, manifest: Manifest) -> ApiError | None:
        is_replaced = manifest.identity in self._stored and self._manners[manifest.identity] is Manner.REPLACE
        try:
            self.sync.send(manifest.body, replace=is_replaced)
        except ApiError as error:
            return error
        self.sync.report.checked += 1
        return None

    def _is_applied(self, manifest: Manifest) -> bool:
        return manifest.verbatim is None and not self._send(manifest)

    def _apply_again(self, manifest: Manifest) -> None:
        """Apply the object again, and report a refusal.

        If the server will create the object but not update it, the update is at fault. Otherwise the object itself is.
        """
        if not (old := self._stored.get(manifest.identity)) or manifest.verbatim is not None:
            self.sync.apply_one(manifest)
        elif error := self._send(manifest):
            if manifest.identity.kind == "Namespace" or not self._delete(manifest.body):
                self.sync.note_refusal(manifest, error)
            elif fault := self._send(manifest):
                self.sync.note_refusal(manifest, fault)
            elif self._manners[manifest.identity] is not Manner.FORCE and error.status != HTTPStatus.NOT_FOUND:
                self._note_refused_update(old, manifest, error)

    def _note_refused_update(self, old: Obj, manifest: Manifest, error: ApiError) -> None:
        report, name = self.sync.report, recreate_id(manifest.identity)
        is_replaced = self._manners[manifest.identity] is Manner.REPLACE
        known = refusals(old, manifest.body, self._classes, is_replaced=is_replaced, minor=_SERVERS_MINOR)
        if known and all(refusal.check for refusal in known):
            checks = "; ".join(dict.fromkeys(refusal.check for refusal in known))
            report.unchecked.append(
                f"the update of {manifest.identity}: the result depends on the cluster, so check {checks}"
            )
            return
        message = f"the API server refuses the update from {self.base.ref}: {_first_line(error)}"
        clauses = dict.fromkeys(refusal.remedy for refusal in known if not refusal.check)
        remedies = [f"{clause[:1].upper()}{clause[1:]}." for clause in clauses]
        if old == manifest.body:
            report.warnings.append(
                manifest.problem(message, "\n".join([*remedies, f"The object has not changed since {self.base.ref}."]))
            )
        elif name in self.accepted:
            report.warnings.append(
                manifest.problem(
                    message, "\n".join([*remedies, f"This is only a warning, because review.accept lists {name}."])
                )
            )
        else:
            hint = "\n".join([*remedies, f"To make this change anyway, add {name} to review.accept."])
            report.problems.append(manifest.problem(message, hint))


def _bind(client: Client, claim: Obj) -> None:
    """Mark the claim as bound, because no controller runs here and the server lets only a bound claim grow."""
    status = {"phase": "Bound", "capacity": map_at(claim, "spec", "resources", "requests")}
    client.merge(claim, {"status": status}, "/status")


def _first_line(error: ApiError) -> str:
    """Return the error's first line, shortened. The server may print a whole pod template, and then a diff."""
    line = str(error).partition("\n")[0]
    return line if len(line) <= 400 else f"{line[:200]} ... {line[-150:]}"
