"""What an entry of `cells` says about membership."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from gitops_gen.spec.keys import CellKeys, FeaturesKeys, FeatureTermKeys

# Where Linux and node-feature-discovery spell a CPU flag differently, beyond its case and an underscore.
_CPU_FLAGS = {"FMA": "FMA3", "PCLMULQDQ": "CLMUL", "SHA_NI": "SHA", "SSE4_1": "SSE4", "SSE4_2": "SSE42"}


def covers(cell: CellKeys, pool: str, role: str, zone: str | None) -> bool:
    """Return whether the cell includes the pool's machines in this zone. It includes the control plane only by name."""
    in_pools = pool in cell["pools"] if cell["pools"] else role == "worker"
    return in_pools and (not cell["zones"] or zone in cell["zones"])


def feature_terms(features: FeaturesKeys) -> list[dict[str, Any]]:
    """Return the `matchFeatures` of a NodeFeatureRule. A node must meet all of them."""
    kernel = features["kernel"]
    terms = [
        ("cpu.cpuid", {_cpu_flag(flag): {"op": "Exists"} for flag in features["cpu"]}),
        *(("pci.device", {key: _one_of(id_) for key, id_ in _given(device).items()}) for device in features["pci"]),
        ("kernel.loadedmodule", {module.replace("-", "_"): {"op": "Exists"} for module in kernel["modules"]}),
        ("kernel.config", {key.removeprefix("CONFIG_"): _one_of("y", "m") for key in kernel["config"]}),
        ("kernel.version", {"full": _at_least(kernel["minVersion"])} if kernel["minVersion"] else {}),
    ]
    ours = [{"feature": feature, "matchExpressions": expressions} for feature, expressions in terms if expressions]
    return [*ours, *map(_as_written, features["expressions"])]


def _cpu_flag(flag: str) -> str:
    name = flag.upper()
    return _CPU_FLAGS.get(name) or (name.replace("_", "") if re.match("(AMX|AVX|AVX512)_", name) else name)


def _one_of(*values: str) -> dict[str, Any]:
    return {"op": "In", "value": [value.lower() for value in values]}


def _at_least(version: str) -> dict[str, Any]:
    """Return a test for this version or later. It is a pattern, as a term cannot compare major and minor together."""
    major, minor = map(int, version.split("."))
    later_major = "|".join(map(str, range(major + 1, 10))) or "10"
    patterns = [rf"^({later_major}|[1-9][0-9])\.", rf"^{major}\.({_numbers_from(minor)})([^0-9]|$)"]
    return {"op": "InRegexp", "value": patterns}


def _numbers_from(lowest: int) -> str:
    tens, ones = divmod(lowest, 10)
    return f"{tens or ''}[{ones}-9]" + (f"|[{tens + 1}-9][0-9]" if tens < 9 else "")


def _as_written(term: FeatureTermKeys) -> dict[str, Any]:
    tests = {key: _given(test) for key, test in term["matchExpressions"].items()}
    return _given({**term, "matchExpressions": tests, "matchName": _given(term["matchName"] or {})})


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {field: value for field, value in fields.items() if value}
