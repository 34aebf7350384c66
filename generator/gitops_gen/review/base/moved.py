"""Finding a cluster's output in the base, also when its folder has moved since. A copy is a new cluster."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gitops_gen.model.layout import RENDERED
from gitops_gen.review.base.commit import Base, Vanished, cluster_in
from gitops_gen.review.base.likeness import INPUTS, Settings
from gitops_gen.support import paths

_ALIKE, _UNLIKE = 0.8, 0.5  # the share of two clusters' settings that are equal


class Before(NamedTuple):
    files: dict[str, bytes]  # the output and the lock; none for a new cluster
    note: str = ""  # says where the files were, if the folder has moved
    check: str = ""  # why a cluster that looks new may not be


def find_before(base: Base, root: Path, name: str, *, in_fleet: bool = False) -> Before:
    place = base.place_of(root)
    files = base.files(place)
    if any(path.startswith(f"{RENDERED}/") for path in files):
        return Before(files)
    vanished = [one for one in base.vanished if one.place != place]
    if namesakes := [one for one in vanished if one.name == name]:
        return _moved(base, root, namesakes)
    # When a fleet's cluster gets a new name, the old one has its own row as a dropped cluster.
    others = [one for one in vanished if not (in_fleet and one.is_of_fleet)]
    return _renamed(base, root, name, others) if others and root.is_dir() else Before(files)


def _moved(base: Base, root: Path, namesakes: list[Vanished]) -> Before:
    if len(namesakes) > 1:
        own = Settings.on_disk(root)
        scores = {one: own.likeness(_settings_of(base, one)) for one in namesakes}
        namesakes = [one for one in namesakes if scores[one] == max(scores.values())]
    if len(namesakes) > 1:
        return _unclear(namesakes)
    old = namesakes[0].place
    return Before(
        base.files(old), f"The cluster's folder has moved from {old}, so this plan compares with that folder."
    )


def _renamed(base: Base, root: Path, name: str, vanished: list[Vanished]) -> Before:
    """Find the old folder of a cluster that was both moved and renamed.

    A lock or a gitops.path that is not yet updated names the old folder. After that, only the settings can identify it.
    """
    place, own, lock = base.place_of(root), Settings.on_disk(root), root / paths.LOCK_FILE
    neighbours = [Settings.on_disk(base.top / other) for other in base.present if other != place]
    living = {one.name for one in neighbours}
    vanished = [one for one in vanished if one.name not in living]
    locked = cluster_in(lock.read_bytes()) if lock.is_file() else ""
    if locked not in ("", name):
        found, is_clear = [one for one in vanished if one.name == locked], True
    elif own.path not in (".", place):
        found, is_clear = [one for one in vanished if one.place == own.path], True
    else:
        scores = {one: own.likeness(_settings_of(base, one)) for one in vanished}
        rival = max((own.likeness(other) for other in neighbours), default=0.0)
        found = [one for one in vanished if scores[one] >= max(_UNLIKE, rival)]
        is_clear = len(vanished) == 1 and all(score >= _ALIKE and score > rival for score in scores.values())
    if not found:
        return Before({})
    if len(found) > 1 or not is_clear:
        return _unclear(found)
    old = found[0].place
    note = f"The cluster seems to have been renamed and moved from {old}, so this plan compares with that folder."
    return Before(base.files(old), note)


def _settings_of(base: Base, cluster: Vanished) -> Settings:
    return Settings.of(base.files(cluster.place, INPUTS))


def _unclear(candidates: Iterable[Vanished]) -> Before:
    places = " or ".join(one.place for one in candidates)
    check = (
        f"Check whether this folder was {places} in the base. "
        "If so, move one folder at a time and keep the cluster's name, because a new name creates an empty cluster."
    )
    return Before({}, check=check)
