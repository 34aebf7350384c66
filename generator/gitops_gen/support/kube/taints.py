"""Node taints, written as for `kubectl taint`."""

from __future__ import annotations

from typing import NamedTuple

from gitops_gen.support.kube.objects import Obj, maps_at

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


class Taint(NamedTuple):
    key: str
    value: str
    effect: str

    @classmethod
    def parse(cls, text: str) -> Taint:
        """Split `key=value:Effect` or `key:Effect`. A part that is missing is empty."""
        pair, _, effect = text.partition(":")
        key, _, value = pair.partition("=")
        return cls(key, value, effect)

    def is_tolerated_by(self, pod_spec: Obj) -> bool:
        return any(
            one.get("key") in (None, "", self.key)
            and one.get("effect") in (None, "", self.effect)
            and (one.get("operator") == "Exists" or (one.get("value") or "") == self.value)
            for one in maps_at(pod_spec, "tolerations")
        )

    def __str__(self) -> str:
        return f"{self.key}={self.value}:{self.effect}" if self.value else f"{self.key}:{self.effect}"
