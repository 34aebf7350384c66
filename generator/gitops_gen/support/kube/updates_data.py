"""The updates that the API server refuses only in some cases, for the kinds that hold data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.support.kube.objects import annotations_of, dig, is_encrypted, map_at, maps_at
from gitops_gen.support.kube.updates_model import Refusal, Update
from gitops_gen.support.kube.updates_stored import Quantity

CLAIM_SIZE = "spec.resources.requests.storage"
MOVE_DATA = "deleting the object can delete its data, so add a second object with a new name and copy the data over"
_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"
_FREE_IN_A_VOLUME = (
    *("accessModes", "capacity", "claimRef", "mountOptions", "persistentVolumeReclaimPolicy", "storageClassName"),
    *("csi", "nodeAffinity", "volumeAttributesClassName"),
)
_RENAMED_LABELS = {
    **{f"beta.kubernetes.io/{name}": f"kubernetes.io/{name}" for name in ("arch", "os")},
    **{f"failure-domain.beta.kubernetes.io/{name}": f"topology.kubernetes.io/{name}" for name in ("region", "zone")},
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
}


def sealed(update: Update) -> Iterator[Refusal]:
    """Yield the refusals for a ConfigMap or Secret with `immutable: true`. No refusal holds a Secret's value."""
    if update.old.get("immutable") is not True:
        return
    yield from update.changed("immutable")
    is_unreadable = is_encrypted(update.old) or is_encrypted(update.new)
    check = "that the values are the same once they are decrypted" if is_unreadable else ""
    for field in ("data", "binaryData"):
        before, after = map_at(update.old, field), map_at(update.new, field)
        for key in (key for key in before | after if before.get(key) != after.get(key)):
            old, new = before.get(key), after.get(key)
            if update.new["kind"] == "Secret":
                old, new = "(old value)" if key in before else None, "(new value)" if key in after else None
            yield Refusal(f"{field}.{key}", old, new, check=check)


def class_parameters(update: Update) -> Iterator[Refusal]:
    if update.manifest.get("parameters") == {} and "parameters" not in update.old:
        remedy = "the API server stores no empty map and treats one as a change, so leave the key parameters out"
        yield Refusal("parameters", None, {}, remedy)
    yield from update.changed("parameters")


def volume(update: Update) -> Iterator[Refusal]:
    fixed = [
        *update.fields_but("spec", *_FREE_IN_A_VOLUME),
        *update.fields_but("spec.csi", "controllerExpandSecretRef"),
    ]
    yield from update.changed(*fixed, remedy=MOVE_DATA)
    yield from update.changed_once_set("spec.csi.controllerExpandSecretRef", remedy=MOVE_DATA)
    before, after = update.at("spec.nodeAffinity")
    if before is not None and not _is_same_affinity(before, after):
        yield Refusal("spec.nodeAffinity", before, after, MOVE_DATA)
    before, after = update.at("spec.volumeAttributesClassName")
    if before and not after:
        yield Refusal("spec.volumeAttributesClassName", before, None, "name another VolumeAttributesClass instead")


def _is_same_affinity(before: Any, after: Any) -> bool:
    """Return whether two node affinities are the same. A beta label may be replaced by its successor."""
    if isinstance(before, dict) and isinstance(after, dict):
        return before.keys() == after.keys() and all(_is_same_affinity(before[key], after[key]) for key in before)
    if isinstance(before, list) and isinstance(after, list):
        return len(before) == len(after) and all(map(_is_same_affinity, before, after))
    return after in (before, _RENAMED_LABELS.get(str(before), before))


def claim(update: Update) -> Iterator[Refusal]:
    """Yield the refusals for a PersistentVolumeClaim, which is assumed to be bound, as a claim in use is."""
    free = ("resources", "storageClassName", "volumeAttributesClassName", "volumeName")
    fixed = [*update.fields_but("spec", *free), "spec.resources.limits"]
    yield from update.changed(*fixed, remedy=MOVE_DATA)
    yield from update.changed_once_set("spec.storageClassName", "spec.volumeName", remedy=MOVE_DATA)
    old_note, new_note = (annotations_of(side).get(_CLASS_ANNOTATION) for side in (update.old, update.new))
    old_class, new_class = update.at("spec.storageClassName")
    if old_class is None and old_note is not None and new_class is not None:  # the class moves into the field
        if new_class != old_note or new_note not in (None, old_note):
            yield Refusal("spec.storageClassName", old_note, new_class, MOVE_DATA)
    elif old_note != new_note:
        yield Refusal(f"metadata.annotations.{_CLASS_ANNOTATION}", old_note, new_note, MOVE_DATA)
    elif old_class is None and new_class is not None:
        check = f"that the cluster gave the claim {f'the class {new_class}' if new_class else 'no class'}"
        yield Refusal("spec.storageClassName", None, new_class, MOVE_DATA, check)
    before, after = update.at("spec.volumeName")
    if after and not before:
        yield Refusal("spec.volumeName", None, after, MOVE_DATA, f"that the claim is bound to {after}, or to nothing")
    before, after = update.at("spec.volumeAttributesClassName")
    if before and not after:
        check = f"that {before} has never been applied to the volume"
        yield Refusal(
            "spec.volumeAttributesClassName", before, None, "name another VolumeAttributesClass instead", check
        )
    yield from _size(update, old_class if old_note is None else old_note)


def _size(update: Update, class_name: Any) -> Iterator[Refusal]:
    before, after = update.at(CLAIM_SIZE)
    if not (isinstance(before, Quantity) and isinstance(after, Quantity)) or before == after:
        return
    if after.amount < before.amount:
        yield Refusal(CLAIM_SIZE, before, after, f"a claim cannot shrink, and {MOVE_DATA}")
    elif class_name == "":
        yield Refusal(CLAIM_SIZE, before, after, f"a claim with no StorageClass cannot grow, and {MOVE_DATA}")
    elif not dig(known := update.storage_classes.get(str(class_name)), "allowVolumeExpansion"):
        storage_class = f"the StorageClass {class_name}" if class_name else "the claim's StorageClass"
        check = "" if known else f"that the claim is bound, and that {storage_class} has allowVolumeExpansion: true"
        yield Refusal(CLAIM_SIZE, before, after, f"set allowVolumeExpansion: true in {storage_class}", check)


def definition(update: Update) -> Iterator[Refusal]:
    remedy = (
        "deleting the CRD deletes every object of its kind, "
        "so save those objects, delete the CRD by hand, and restore the objects"
    )
    yield from update.changed("spec.scope", "spec.names.kind", remedy=remedy)
    kept = [version.get("name") for version in maps_at(update.new, "spec", "versions")]
    for version in maps_at(update.old, "spec", "versions"):
        if (name := version.get("name")) not in kept:
            remedy = (
                f"keep {name} in spec.versions until its objects are stored in another version "
                f"and you have taken {name} out of status.storedVersions"
            )
            check = "" if version.get("storage") else f"that status.storedVersions does not list {name}"
            yield Refusal("spec.versions", name, None, remedy, check)
