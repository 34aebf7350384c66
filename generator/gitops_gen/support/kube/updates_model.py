"""An update of one object, and a reason for which the API server refuses it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from gitops_gen.support.kube.objects import Obj, dig

RECREATE = "give the object a new name, or delete it by hand so that the next sync creates it again"


class Refusal(NamedTuple):
    """A change of one field that the API server refuses. `before` or `after` is None where the field is absent."""

    path: str
    before: Any
    after: Any
    remedy: str = RECREATE
    check: str = ""  # what must hold in the cluster for the update to be accepted, if only the cluster can tell


@dataclass(frozen=True)
class Update:
    """An update of one object. `old` and `new` are as the API server would store them."""

    old: Obj
    new: Obj
    manifest: Obj  # the new object, as it is written
    storage_classes: Mapping[str, Obj]
    is_replaced: bool
    minor: int | None  # of the API server's version, if that is known

    def at(self, path: str) -> tuple[Any, Any]:
        steps = path.split(".")
        return dig(self.old, *steps), dig(self.new, *steps)

    def changed(self, *paths: str, remedy: str = RECREATE, check: str = "") -> Iterator[Refusal]:
        for path in paths:
            before, after = self.at(path)
            if before != after:
                yield Refusal(path, before, after, remedy, check)

    def changed_once_set(self, *paths: str, remedy: str = RECREATE) -> Iterator[Refusal]:
        return self.changed(*(path for path in paths if self.at(path)[0] is not None), remedy=remedy)

    def fields_but(self, path: str, *free: str) -> list[str]:
        """Return the paths of the fields that the old or the new object has in the map at `path`, except `free`."""
        keys = {str(key) for side in self.at(path) if isinstance(side, dict) for key in side}
        return [f"{path}.{key}" for key in sorted(keys - set(free))]
