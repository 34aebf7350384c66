"""The chart versions and image tags of `versions.yaml`, for one cluster's version of Kubernetes."""

from __future__ import annotations

from dataclasses import dataclass

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError
from gitops_gen.spec.layers.merge import merge
from gitops_gen.support.kube.version import Version
from gitops_gen.support.paths import OWN_BLUEPRINT
from gitops_gen.support.yamlio import Node

_FILE = "versions.yaml"
FOLLOWERS = ("cloud-controller", "cluster-autoscaler")  # these add-ons must not be newer than the API server


@dataclass(frozen=True)
class Versions:
    """The object that templates see as `versions`. The sandbox hides its fields, which start with an underscore."""

    _blueprint: Blueprint
    _settings: Node
    _kubernetes: Version
    _lagging_minor: int = 0

    @property
    def followed_minor(self) -> int:
        """Return the minor version for which the cloud controller and the autoscaler are chosen."""
        return self._lagging_minor or self._kubernetes.minor

    def chart(self, name: str) -> str:
        return self._find("charts", name, ())

    def chart_for_minor(self, name: str) -> str:
        """Return the chart's version from `olderCharts` if that lists the cluster's minor version, or else `chart`.

        A version that the user's blueprint sets under `charts` wins over `olderCharts`.
        """
        own = self._blueprint.mapping(_FILE).get("charts", name)
        is_own = own is not None and own.text != Blueprint.bundled().mapping(_FILE).text_at("charts", name)
        older = self._entry("olderCharts", name)
        return (older.text_at(self._minor) if older and not is_own else "") or self.chart(name)

    def chart_image(self, name: str, chart_version: str) -> str:
        """Return the tag of an image that this version of a chart brings, or "" if the tag is not known."""
        entry = self._entry("chartImages", name)
        return entry.text_at(chart_version) if entry else ""

    def image(self, name: str, *keys: str) -> str:
        """Return the image's tag.

        `keys` are the dotted keys of cluster.yaml that set the tag. They are required if the minor version has no tag.
        """
        return self._find("images", name, keys)

    def provider(self, name: str) -> str:
        return self._find("providers", name, ())

    def changed_image(self, name: str) -> str | None:
        """Return the image's tag, or None if it is the bundled tag, which a bundled chart has as its default."""
        tag = self.image(name)
        return None if tag == Blueprint.bundled().mapping(_FILE).text_at("images", name) else tag

    def tested_from(self, chart: str, version: str) -> str:
        """Return the oldest minor version on which upstream tests this version of the chart, or "" if unknown."""
        for blueprint in (self._blueprint, Blueprint.bundled()):
            versions = blueprint.mapping(_FILE)
            if versions.text_at("charts", chart) == version and (minor := versions.text_at("testedFrom", chart)):
                return minor
        return ""

    @property
    def _minor(self) -> str:
        return f"{self._kubernetes.major}.{self._kubernetes.minor}"

    def _find(self, section: str, name: str, keys: tuple[str, ...]) -> str:
        if not (entry := self._entry(section, name)):  # The template engine reports this error at the template's line.
            raise LookupError(f"{_FILE} has no {section}.{name}")
        minor = f"{self._kubernetes.major}.{self.followed_minor}" if name.endswith(FOLLOWERS) else self._minor
        if found := entry.get(minor) if entry.fields else entry:
            if not found.text:
                raise InputError(found.problem("the value must be a version"))
            return found.text
        unset = [key for key in keys if not self._settings.get(*key.split("."))]
        if keys and not unset:
            return self._settings.text_at(*keys[0].split("."))
        what = f"tag of the image {name}" if section == "images" else f"version of the chart {name}"
        addition = f'"{minor}" to {section}.{name} in {OWN_BLUEPRINT}/{_FILE}'
        hint = f"Set {' and '.join(unset)}, or add {addition}." if unset else f"Add {addition}."
        message = f"no {what} is known for Kubernetes {minor}"
        raise InputError(self._settings.problem(message, hint, ("kubernetesVersion",)))

    def _entry(self, section: str, name: str) -> Node | None:
        bundled, own = (one.mapping(_FILE).get(section, name) for one in (Blueprint.bundled(), self._blueprint))
        return merge(bundled, own, top=False) if own else bundled
