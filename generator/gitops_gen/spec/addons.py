"""The add-ons that are on. Each is declared by its `addon.yaml.j2`, with the user's settings on top."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.spec import formats
from gitops_gen.spec.config import Config
from gitops_gen.support.kube.merge import merge_values

DECLARATION, VALUES = "addon.yaml.j2", "values.yaml.j2"
CATALOGUE = "catalogue"
_DEFAULTS: dict[str, Any] = {
    "enabled": True,
    "side": "workload",
    "critical": False,
    "podSecurity": "",
    "dependsOn": [],
    "chart": None,
    "repo": None,
    "version": None,
}


@dataclass(frozen=True)
class Addon:
    name: str
    side: Literal["management", "workload"]
    namespace: str
    delivery: str
    depends_on: tuple[str, ...]  # may name add-ons that are off
    is_critical: bool  # whether nodes need the add-on to become ready
    is_cni: bool
    pod_security: str  # the level for its namespace; empty if the level is derived from its pods
    chart: str  # a name, a path or an OCI address; empty if the add-on has only objects
    repo: str
    version: str
    is_bundled: bool
    is_from_catalogue: bool
    values: dict[str, Any]  # the user's chart values
    fields: dict[str, Any]  # the add-on as templates see it, with any other key that its declaration has


def _shelves(config: Config, shelf: str) -> list[str]:
    """Return the blueprint's folders called `shelf` that apply to this cluster. A later folder wins."""
    return [shelf, *(f"{folder}/{shelf}" for folder in (*_roles(config), config.provider_folder))]


def _roles(config: Config) -> list[str]:
    """Return the optional folders of the blueprint that apply to this cluster, such as `management-cluster`."""
    is_management = bool(config.keys["management"]["providers"])
    applies = {"made-elsewhere": config.origin != "generated", "management-cluster": is_management}
    return [folder for folder, does_apply in applies.items() if does_apply]


def _implied(config: Config) -> set[str]:
    """Return the catalogue entries that the folders of `_roles` may turn on, even if no setting names them."""
    return {name for folder in _roles(config) for name in config.blueprint.subfolders(f"{folder}/{CATALOGUE}")}


def in_blueprint(config: Config) -> set[str]:
    """Return the add-ons that every cluster considers, whether or not its settings name them."""
    return {name for folder in _shelves(config, "addons") for name in config.blueprint.subfolders(folder)}


def in_catalogue(config: Config) -> list[str]:
    return [name for name in config.blueprint.subfolders(CATALOGUE) if means_catalogue(config, name)]


def means_catalogue(config: Config, name: str) -> bool:
    """Return whether `name` refers to the catalogue's add-on.

    It does not if the user gives the add-on a `chart`, or if the blueprint has an add-on folder of that name.
    """
    written = config.keys["addons"].get(name)
    is_offered = config.blueprint.has(f"{CATALOGUE}/{name}/{DECLARATION}")
    return is_offered and not (written and written["chart"]) and name not in in_blueprint(config)


def about(config: Config, name: str, key: Literal["description", "whenRemoved"]) -> str:
    """Return the sentence under `key` in the `about.yaml` of an add-on of the catalogue."""
    return config.blueprint.mapping(f"{CATALOGUE}/{name}/about.yaml").text_at(key)


def folders_of(config: Config, addon: str) -> list[str]:
    """Return the folders of the blueprint that can hold the add-on's templates."""
    shelf = CATALOGUE if means_catalogue(config, addon) else "addons"
    return [f"{folder}/{addon}" for folder in _shelves(config, shelf)]


def merged_template(config: Config, addon: str, template: str, context: dict[str, Any]) -> dict[str, Any]:
    """Render the add-on's template in each of its folders, and merge the results. The provider's result wins."""
    merged: dict[str, Any] = {}
    for folder in folders_of(config, addon):
        if config.blueprint.has(path := f"{folder}/{template}"):
            given = config.blueprint.map(path, context)
            if template == DECLARATION:
                formats.check(config.blueprint, path, "addon", given)
            merged = merge_values(merged, given)
    return merged


def declare(
    config: Config, context: dict[str, Any], needs: Mapping[str, str]
) -> tuple[dict[str, Addon], dict[str, Any]]:
    """Return the add-ons that are on, and the template context with those add-ons added.

    `needs` maps a name in the context to the add-on that it needs. The name's value is empty while that add-on is off.
    """
    declarations = _Declarations(config, context)
    declarations.context |= {name: {} for name, addon in needs.items() if not declarations.is_on(addon)}
    addons = {
        name: _addon(config, name, declarations.of(name)) for name in declarations.names if declarations.is_on(name)
    }
    return addons, declarations.context | {"addons": {name: addon.fields for name, addon in addons.items()}}


def turned_off(config: Config, context: dict[str, Any]) -> list[Addon]:
    """Return each add-on that is off, as it would be if it were on. `context` is the one that `declare` returned."""
    declarations = _Declarations(config, context)
    names = sorted({*declarations.names, *in_catalogue(config)})
    return [_addon(config, name, declarations.of(name)) for name in names if not declarations.is_on(name)]


def declared_version(config: Config, context: dict[str, Any], name: str) -> str:
    """Return the version that the add-on has if the user chooses none, or "" for the user's own chart."""
    written = config.keys["addons"].get(name)
    if written and written["chart"]:
        return ""
    return str(merged_template(config, name, DECLARATION, context | {"written": written or {}}).get("version") or "")


class _Declarations:
    """The add-ons' declarations. Each is read once, on first use, because it may ask whether another add-on is on."""

    def __init__(self, config: Config, context: dict[str, Any]) -> None:
        self.config, self.context = config, context | {"is_on": self.is_on, "from_catalogue": self.from_catalogue}
        self._known = in_blueprint(config)
        self.names = sorted(self._known | _implied(config) | config.keys["addons"].keys())
        self._read: dict[str, dict[str, Any]] = {}
        self._asking: list[str] = []

    def is_on(self, name: str) -> bool:
        return name in self.names and bool(self.of(name)["enabled"])

    def from_catalogue(self, name: str) -> bool:
        return name in self.names and means_catalogue(self.config, name) and self.is_on(name)

    def of(self, name: str) -> dict[str, Any]:
        if name in self._asking:
            cycle = " -> ".join([*self._asking[self._asking.index(name) :], name])
            templates = (f"{folder}/{DECLARATION}" for folder in folders_of(self.config, name))
            at = Location(self.config.blueprint.label(next(filter(self.config.blueprint.has, templates))))
            message = f"the declarations of these add-ons call is_on in a cycle: {cycle}"
            raise InputError(Problem(message, at, hint="Remove one of the is_on calls."))
        if name not in self._read:
            self._asking.append(name)
            context: dict[str, Any] = self.context | {"written": self.config.keys["addons"].get(name, {})}
            self._read[name] = self._with_settings(name, merged_template(self.config, name, DECLARATION, context))
            self._asking.pop()
        return self._read[name]

    def _with_settings(self, name: str, declared: dict[str, Any]) -> dict[str, Any]:
        is_ours = name in self._known or means_catalogue(self.config, name)
        fields: dict[str, Any] = _DEFAULTS | {"namespace": name, "system": is_ours} | declared
        written: Mapping[str, Any] = self.config.keys["addons"].get(name, {})
        settings: dict[str, Any] = {key: value for key, value in written.items() if value not in (None, [])}
        if "chart" in settings:  # The user's chart does not inherit the declared chart's repo or version.
            fields |= {"repo": None, "version": None, "bundled": False}
        return fields | settings | {"dependsOn": [*fields["dependsOn"], *settings.get("dependsOn", [])]}


def _addon(config: Config, name: str, fields: dict[str, Any]) -> Addon:
    side, delivery, pod_security = ((fields.get(key) or "").lower() for key in ("side", "delivery", "podSecurity"))
    is_management = side == "management"
    return Addon(
        name=name,
        side="management" if is_management else "workload",
        namespace=str(fields["namespace"]),
        delivery="sync" if is_management else delivery or config.keys["gitops"]["delivery"],
        depends_on=tuple(map(str, fields["dependsOn"])),
        is_critical=bool(fields["critical"]),
        is_cni=bool(fields.get("cni")),
        pod_security=pod_security,
        chart=str(fields["chart"] or ""),
        repo=str(fields["repo"] or ""),
        version=str(fields["version"] or ""),
        is_bundled=bool(fields.get("bundled")),
        is_from_catalogue=means_catalogue(config, name),
        values=fields.get("values") or {},
        fields=fields,
    )
